"""The measurement pilot: its results, and a tab for each thing that people do in it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.gui.pages.method.method_page import MethodPage
from workbench.methods.pilot.page.lanes import DecisionTab, LaneTab, TermsTab, ThresholdTab
from workbench.methods.pilot.page.registration import RegistrationTab
from workbench.methods.pilot.page.rulings import AdjudicationTab, StopsTab
from workbench.methods.pilot.page.sampling import SamplingTab
from workbench.methods.pilot.page.tab import Tab
from workbench.methods.pilot.scorecard import judge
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


class PilotPage(MethodPage):
    topic = Topic.PILOT
    lead = "What one pinned configuration does on one population, with a decision for each lane."

    def build(self) -> None:
        super().build()
        self._parts: dict[QWidget, Tab] = {}
        for title, kind in _TABS.items():
            part = kind(self)
            self._parts[self.add_tab(title, part)] = part
        self.tabs.currentChanged.connect(self._refresh_part)

    def refresh(self) -> None:
        super().refresh()
        self._refresh_part()

    def _refresh_part(self) -> None:
        if part := self._parts.get(self.tabs.currentWidget()):
            part.present(judge(self.context.assessment.facts, self.context.sprint))

    def reveal(self, refs: Sequence[str]) -> None:
        """A lane's fields exist only while that lane is chosen."""
        judged = judge(self.context.assessment.facts, self.context.sprint)
        named = refs[0].split(".", 2)[-1].rpartition(".")[0]
        for part in self._parts.values():
            if isinstance(part, LaneTab) and named in judged.verdicts:
                part.show_lane(judged, named)
        super().reveal(refs)
