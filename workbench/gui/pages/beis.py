"""The page of an added method."""

from workbench.gui.pages.method import MethodPage
from workbench.methods.finding import Topic


class BeisPage(MethodPage):
    topic = Topic.BEIS
