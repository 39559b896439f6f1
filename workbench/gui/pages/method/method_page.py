"""The base of an added method's page: its annex first, then whatever the method needs stated."""

from typing import ClassVar, Generic, TypeVar

from workbench.gui.pages.page import Page
from workbench.gui.widgets.basic import scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.methods.method import Annex
from workbench.rules.finding import Topic

R = TypeVar("R")


class MethodPage(Page, Generic[R]):
    topic: ClassVar[Topic]

    def build(self) -> None:
        """A method's page calls this first, then adds its own tabs."""
        self.results = BlockView(self.context)
        self.refresh_in_view(self.add_tab("Results", scrolling(self.results)), self._draw_results)

    @property
    def annex(self) -> Annex[R] | None:
        """None for a moment, when the method has just been switched off."""
        annexes = self.context.assessment.annexes
        return next((annex for method, annex in annexes if method.topic is self.topic), None)

    def refresh(self) -> None:
        if self.annex:
            self.present(self.annex.result)

    def present(self, result: R) -> None:
        """Show the method's result on the page's own tabs."""

    def _draw_results(self) -> None:
        if self.annex:
            self.results.present(self.annex.blocks())
