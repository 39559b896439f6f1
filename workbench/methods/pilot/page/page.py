"""The measurement pilot: its results, and a tab for each thing that people do in it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.gui.pages.method.method_page import MethodPage
from workbench.methods.pilot.page.lanes import DecisionTab, LaneTab, TermsTab, ThresholdTab
from workbench.methods.pilot.page.registration import RegistrationTab
from workbench.methods.pilot.page.rulings import AdjudicationTab, StopsTab
from workbench.methods.pilot.page.sampling import SamplingTab
from workbench.methods.pilot.page.tab import Tab
from workbench.methods.pilot.scorecard import PilotResult
from workbench.rules.finding import Topic

_TABS: dict[str, type[Tab]] = {
    "Registration": RegistrationTab,
    "Lanes": TermsTab,
    "Sampling": SamplingTab,
    "Adjudication": AdjudicationTab,
    "Threshold": ThresholdTab,
    "Stops": StopsTab,
    "Decisions": DecisionTab,
}


class PilotPage(MethodPage[PilotResult]):
    topic = Topic("pilot")
    lead = "What one pinned configuration does on one population, with a decision for each lane."

    def build(self) -> None:
        super().build()
        self._parts: dict[QWidget, Tab] = {}
        for title, kind in _TABS.items():
            part = kind(self)
            self._parts[self.add_tab(title, part)] = part
        self.tabs.currentChanged.connect(lambda _: self.refresh())

    def present(self, result: PilotResult) -> None:
        if part := self._parts.get(self.tabs.currentWidget()):
            part.present(result)

    def reveal(self, refs: Sequence[str]) -> None:
        """Choose the lane first, since its fields exist only while it is chosen."""
        named = refs[0].split(".", 2)[-1].rpartition(".")[0]
        if self.annex and named in self.annex.result.verdicts:
            for part in self._parts.values():
                if isinstance(part, LaneTab):
                    part.show_lane(self.annex.result, named)
        super().reveal(refs)
