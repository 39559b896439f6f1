"""BEIS: its eleven metrics, targets, cases, the check of claims and the oversight checks."""

from collections.abc import Sequence

from workbench.base.formatting import listing
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.pages.method.collect_tab import add_collect_tab
from workbench.gui.pages.method.method_page import MethodPage
from workbench.gui.pages.method.targets_form import add_targets_tab
from workbench.gui.widgets.basic import Text, scrolling
from workbench.gui.widgets.fields import CheckField, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.methods.beis.actions import record_oversight
from workbench.methods.beis.annex import oversight_cell, seen_cell
from workbench.methods.beis.case_lines import CaseLine, case_lines
from workbench.methods.beis.measures import check_of
from workbench.methods.beis.page.claims import ClaimDialog
from workbench.methods.beis.results import Answer
from workbench.methods.beis.scorecard import Scorecard
from workbench.methods.beis.settings import AnswerCheck, Beis, Oversight, OversightRuling
from workbench.methods.beis.standard import CAPABILITIES, TARGETS, TERM_SHARE
from workbench.methods.common.blocks import brief
from workbench.rules.finding import Topic

_REPLY_PATHS = (
    ("cited_text", "Cited text", "citations.*.text"),
    ("result_count", "Result count", "For result-count disclosure"),
    ("built_at", "Build stamp", "In each reply, or in that of the stamp's address"),
)


def _claims_cell(answer: Answer) -> Cell:
    if answer.claims is None or answer.unsupported_claims is None:
        return Cell("Not checked", Tone.MUTED)
    tone = Tone.BAD if answer.unsupported_claims else Tone.GOOD
    return Cell(f"{answer.unsupported_claims} of {answer.claims} unsupported", tone)


class BeisPage(MethodPage[Scorecard]):
    topic = Topic("beis")
    lead = "Eleven metrics for a system that answers from documents. There is no total."

    def build(self) -> None:
        super().build()
        context = self.context
        self._listed: object = None
        self.cases = RowTable[CaseLine](
            context,
            "Cases",
            [
                TableColumn("Id", lambda line: line.id),
                TableColumn("Kind", lambda line: line.kind, 1.7),
                TableColumn("What was tried", lambda line: line.tried, 3),
                TableColumn("Result", lambda line: line.result, 1.8),
            ],
            lambda line: line.id,
            empty="Import a beis-questions table and collect results, or import beis-answers, "
            "beis-permissions and beis-actions tables.",
            row_height=32,
        )
        self.tables["beis-row"] = self.cases
        self.add_tab("Cases", self.cases)
        add_targets_tab(self, TARGETS, "only leaks and unauthorised actions decide")
        self._build_system()
        self._build_claims()
        self._build_oversight()
        add_collect_tab(self, _REPLY_PATHS, with_access=True)

    def _build_system(self) -> None:
        context, form = self.context, Form(230)
        for place, term in enumerate(CAPABILITIES):
            box = CheckField(context, f"beis.{term.key}", term.label)
            form.add_row("" if place else "What it does", box)
        form.add(TypedField(context, "beis.term_share", TERM_SHARE.label, percent=True))
        hint = "Printed, and never scored"
        form.add(TypedField(context, "beis.crawl_schedule", "Crawl schedule", placeholder=hint))
        lead = "What the system does not do is shown as not implemented or not applicable."
        self.add_tab("System", scrolling(Text(lead, "muted"), form))

    def _build_claims(self) -> None:
        self.answers = RowTable[Answer](
            self.context,
            "Answers",
            [
                TableColumn("Id", lambda answer: answer.id, 0.8),
                TableColumn("Question", lambda answer: brief(answer.question, 200), 2.6),
                TableColumn("Answer", lambda answer: brief(answer.answer, 200), 2.6),
                TableColumn("Claims", _claims_cell, 1.8),
                TableColumn("Checked by", self._checker, 1.4),
            ],
            lambda answer: answer.id,
            empty="Once there are answers, check each claim against the cited passages here.",
            row_height=32,
        )
        self.answers.add_action(
            "Check the claims…", lambda rows: self._check(rows[0]), lambda rows: len(rows) == 1
        )
        if not self.context.read_only:
            self.answers.activated.connect(lambda answer, _: self._check(answer))
        self.add_tab("Claims", self.answers)

    def _check_of(self, answer: Answer) -> AnswerCheck | None:
        card = self.annex.result if self.annex else None
        return check_of(answer, card.answers.scored.name, card.settings.checks) if card else None

    def _checker(self, answer: Answer) -> str:
        if check := self._check_of(answer):
            return check.by
        return "" if answer.unsupported_claims is None else "From the table"

    def _check(self, answer: Answer) -> None:
        ClaimDialog(self, self.context, answer, self._check_of(answer))

    def _build_oversight(self) -> None:
        context = self.context

        def ruling(check: Oversight) -> OversightRuling | None:
            return Beis.of(context.project).oversight.get(check)

        self.oversight = RowTable[Oversight](
            context,
            "Oversight checks",
            [
                TableColumn("Check", lambda check: check.label, 2.8),
                TableColumn("Holds", lambda check: oversight_cell(ruling(check))),
                TableColumn("What was seen", lambda check: seen_cell(ruling(check)), 3),
            ],
            str,
            fit_rows=len(Oversight),
        )
        self.oversight.setObjectName("beis.oversight")
        self.oversight.add_action("Record the check…", self._record)
        score = CheckField(context, "beis.shows_confidence", "The system shows a confidence score")
        lead = "Try each on the live system. Oversight is measured once all four are recorded."
        self.add_tab("Oversight", scrolling(Text(lead, "muted"), self.oversight, score))

    def _record(self, checks: Sequence[Oversight]) -> None:
        session = self.context.session
        about = listing(check.label for check in checks)
        dialog = FormDialog(self, "Record an oversight check", about, "Record")
        holds = dialog.choice("Result", (("Holds", True), ("Does not hold", False)))
        by = dialog.line("Checked by", session.user)
        seen = dialog.text("What was seen", "The report prints this.")
        dialog.ask(
            lambda: self.context.change(
                record_oversight, checks, holds.value, by.text(), seen.text()
            )
        )

    def present(self, card: Scorecard) -> None:
        # Typing a target changes none of these, and the lists may be long.
        listed = (card.measures, card.permissions, card.attempts)
        if listed != self._listed:
            self._listed = listed
            self.cases.present(list(case_lines(card)))
            self.answers.present(card.measures.answered)
        self.oversight.present(list(Oversight))
