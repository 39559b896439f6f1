"""The page of an added method."""

from workbench.gui.pages.method import MethodPage
from workbench.methods.finding import Topic


class HarnessPage(MethodPage):
    topic = Topic.HARNESS
