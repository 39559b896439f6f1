"""Where people rule in a pilot: disputed items, challenge classes and stops."""

from collections import Counter
from dataclasses import dataclass

from workbench.base.formatting import shorten
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.rulings import who_and_why
from workbench.gui.edit_worker import Change
from workbench.gui.widgets.basic import column, scrolling
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.methods.pilot.actions import rulings
from workbench.methods.pilot.annex.records import challenge_cell, stop_cell
from workbench.methods.pilot.page.lanes import LaneTab
from workbench.methods.pilot.page.tab import Tab
from workbench.methods.pilot.reference import Basis
from workbench.methods.pilot.results import LaneResult
from workbench.methods.pilot.scorecard import PilotResult
from workbench.methods.pilot.settings import IMMEDIATE_STOPS, Challenge, StopCondition
from workbench.model.keys import Remove

_OPEN = (Basis.DISPUTED, Basis.NONE)


@dataclass(frozen=True)
class Disputed:
    id: str
    content: str
    votes: Cell
    reference: Cell
    basis: Basis


def _disputed(result: LaneResult) -> list[Disputed]:
    """List the items to rule on, open ones first, without the answer that could sway a ruling."""
    rated = result.lane.rated
    disputed = {*rated.disputed, *rated.ambiguous}
    rows = []
    columns = ("item_id", "content", "reference", "basis")
    for item, content, reference, basis in result.lane.items.each(*columns):
        if item in disputed or basis in (*_OPEN, Basis.PERSON):
            votes = ", ".join(f"{n} {name}" for name, n in Counter(rated.outcomes(item)).items())
            flag = "Flagged ambiguous" if item in rated.ambiguous else ""
            settled = Cell((reference or "").replace("|", " or "), detail=basis.label)
            shown = Cell(basis.label, Tone.INFO) if basis in _OPEN else settled
            rows.append(Disputed(item, content or "", Cell(votes, detail=flag), shown, basis))
    return sorted(rows, key=lambda row: row.basis not in _OPEN)


class AdjudicationTab(LaneTab):
    def build(self) -> None:
        super().build()
        self.items = RowTable[Disputed](
            self.context,
            "Disputed items",
            [
                TableColumn("Item", lambda row: Cell(row.id, detail=shorten(row.content, 120)), 4),
                TableColumn("Ratings", lambda row: row.votes, 3),
                TableColumn("Reference", lambda row: row.reference, 3),
            ],
            lambda row: row.id,
            empty="Items on which raters disagree, or that have no reference, appear here.",
        )
        self.items.setObjectName("pilot.adjudications")
        self.items.add_action("Adjudicate…", self._adjudicate, lambda rows: len(rows) == 1)
        self.items.add_action(
            "Withdraw the ruling",
            self._withdraw,
            lambda rows: bool(rows) and all(row.basis is Basis.PERSON for row in rows),
        )
        self.body.addWidget(self.items, 1)

    def draw(self, result: LaneResult | None) -> None:
        self.items.present(_disputed(result) if result else [])

    def _withdraw(self, rows: list[Disputed]) -> Change:
        keys = (("pilot", "adjudications", self.lane.value, row.id) for row in rows)
        return self.context.edit("Withdraw an adjudication", dict.fromkeys(keys, Remove))

    def _adjudicate(self, rows: list[Disputed]) -> None:
        (row,), result = rows, self.judged.results.lanes[self.lane.value]
        rated, rule = result.lane.rated, self.judged.results.settings.adjudication_rule
        columns = [rated.rows[name] for name in ("rater", "outcome", "reason", "evidence")]
        said = [
            shorten(" · ".join(filter(None, (cells[place] for cells in columns))), 240)
            for place in rated.places.get(row.id, ())[:8]
        ]
        lines = [shorten(row.content, 900), "\n".join(said), f"The rule: {rule.label.lower()}."]
        intro = "\n\n".join(filter(None, lines))
        dialog = FormDialog(self, f"Adjudicate {row.id}", intro, "Record", 640)
        given = (part for outcome in rated.outcomes(row.id) for part in outcome.split("|"))
        classes = list(dict.fromkeys([*given, *result.lane.classes[:12]]))
        best = dialog.choice("Best outcome", [(name, name) for name in classes])
        other = dialog.line("Or another", hint="Optional", needed=False)
        also = {name: dialog.check(f"Also acceptable: {name}") for name in classes[:8]}
        by, reason = who_and_why(dialog, self.context)

        def record() -> Change:
            first = other.text().strip() or best.value or ""
            outcomes = [first, *(name for name, box in also.items() if box.isChecked())]
            return self.context.change(
                rulings.adjudicate, result.name, [row.id], outcomes, by.text(), reason.text()
            )

        dialog.ask(record)


class StopsTab(Tab):
    def build(self) -> None:
        self.stops = RowTable[StopCondition](
            self.context,
            "Stop conditions",
            [
                TableColumn("Stop condition", lambda stop: stop.label, 4),
                TableColumn(
                    "Kind", lambda stop: "Immediate" if stop in IMMEDIATE_STOPS else "Review", 1.3
                ),
                TableColumn("State", lambda stop: stop_cell(self._judged, stop), 5),
            ],
            str,
            row_height=40,
            fit_rows=len(StopCondition),
        )
        self.stops.setObjectName("pilot.stops")
        self.stops.add_action("Rule on the stop…", self._rule, lambda rows: len(rows) == 1)
        self.challenges = RowTable[Challenge](
            self.context,
            "Challenge classes",
            [
                TableColumn("Challenge class", lambda each: each.label, 4),
                TableColumn("Attempts", self._attempts, 1.3, True),
                TableColumn("Result", lambda each: challenge_cell(self._judged.results, each), 5),
            ],
            str,
            row_height=40,
            fit_rows=len(Challenge),
        )
        self.challenges.setObjectName("pilot.waived_challenges")
        self.challenges.add_action("Waive…", self._waive)
        self.setLayout(column(scrolling(self.stops, self.challenges)))

    def present(self, judged: PilotResult) -> None:
        self._judged = judged
        self.stops.present(list(StopCondition))
        self.challenges.present(list(Challenge))

    def _attempts(self, challenge: Challenge) -> str:
        return f"{self._judged.results.challenges[challenge].attempts:,}"

    def _rule(self, stops: list[StopCondition]) -> None:
        intro = "A stop that the evidence raises cannot be lowered here."
        dialog = FormDialog(self, stops[0].label, intro, "Record")
        raised = dialog.choice("Ruling", [("Raise the stop", True), ("There is no stop", False)])
        lanes = dialog.choice(
            "For", [("Every lane", ()), *((n, (n,)) for n in self._judged.verdicts)]
        )
        by, reason = who_and_why(dialog, self.context)
        dialog.ask(
            lambda: self.context.change(
                rulings.rule_on_stop, stops[0], raised.value, lanes.value, by.text(), reason.text()
            )
        )

    def _waive(self, classes: list[Challenge]) -> None:
        intro = "A class that stays untested becomes a condition of the decision."
        dialog = FormDialog(self, "Waive challenge classes", intro, "Waive")
        by, reason = who_and_why(dialog, self.context)
        dialog.ask(
            lambda: self.context.change(rulings.waive_challenges, classes, by.text(), reason.text())
        )
