"""The evaluation harness: its results, vectors, targets, confidence bands, replay and drift."""

from collections.abc import Sequence

from workbench.gui.pages.method.collect_tab import add_collect_tab
from workbench.gui.pages.method.method_page import MethodPage
from workbench.gui.pages.method.targets_form import add_targets_tab
from workbench.gui.widgets.basic import row, scrolling
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.form import Form
from workbench.methods.harness.page.bands import BandTrial
from workbench.methods.harness.page.replay import DriftView, Replay
from workbench.methods.harness.page.vectors import VectorTable
from workbench.methods.harness.scorecard import BANDS, TARGETS, Scorecard
from workbench.rules.finding import Topic

_REPLY_PATHS = (
    ("confidence", "Confidence", "From 0 to 1"),
    ("justification", "Justification", ""),
    ("claims", "Claims", "A list, with sources and validity windows"),
    ("escalated", "Escalated", "True or false"),
    ("human_decision", "Person's decision", ""),
    ("escalation_s", "Escalation seconds", ""),
)


class HarnessPage(MethodPage[Scorecard]):
    topic = Topic("harness")
    lead = "Whether the system's decisions are right, and whether it knows when they are not."

    def build(self) -> None:
        super().build()
        context = self.context
        self.vectors = VectorTable(context)
        self.add_tab("Vectors", self.vectors)
        bands = [TypedField(context, f"harness.{t.key}", t.label, percent=True) for t in BANDS]
        beside = row(*(Form(230).add(field) for field in bands), gap=24)
        add_targets_tab(self, TARGETS, "these figures decide nothing", beside)
        self.bands = BandTrial(context)
        self.replay = Replay(context)
        self.drift = DriftView(context)
        self.add_tab("Confidence bands", scrolling(self.bands))
        self.add_tab("Replay", self.replay)
        self.add_tab("Drift", self.drift)
        add_collect_tab(self, _REPLY_PATHS)
        self.tables["harness-row"] = self.replay.table

    def present(self, card: Scorecard) -> None:
        self.vectors.present(list(card.vectors.values()))
        self.bands.present(card)
        self.replay.present(card.sets.every)
        self.drift.present(card.sets.every)

    def reveal(self, refs: Sequence[str]) -> None:
        self.replay.show_scored()
        kind = refs[0].partition(":")[0]
        if kind == "harness-row":
            # A vector that was never run has no decision to show.
            self.tables[kind] = self.replay.table
            table = self.tables[kind] = self.replay.table if self.can_reveal(refs) else self.vectors
            super().reveal(refs)
            ids = [ref.partition(":")[2] for ref in refs]
            table.narrow_to(ids)
            table.select(ids[:1])
        else:
            super().reveal(refs)
