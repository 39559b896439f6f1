"""The recommendation and its basis, the decision's text, and the sign-off."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from workbench.actions import acceptance, sign_off
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.formatting import count, day, moment, sentence
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import Condition, conditions_of
from workbench.document.blocks import Block, Bullets, Callout, Cell, Heading
from workbench.document.tone import Tone
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.pages.deployment import COMMITMENT_FIELDS
from workbench.gui.pages.page import Page
from workbench.gui.pages.write_ups import PROCESS, WriteUpEditor
from workbench.gui.step_names import finding_message
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets.basic import Banner, Text, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.fields import ChoiceField, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.help import HelpButton, heading
from workbench.gui.widgets.table.list_table import ListTable
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.gui.widgets.tiles import TileRow
from workbench.gui.widgets.values import to_date
from workbench.model.project.decision import Acceptance, Recommendation
from workbench.report import disclosures, figures
from workbench.report.customer.next_steps import steps_for
from workbench.report.customer.page_one import main_risk
from workbench.report.stage_words import stage_line, verdict_with_stage
from workbench.report.words import (
    RECOMMENDATION_TONES,
    RULES_DIFFER,
    severity_cell,
    sign_off_line,
)
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import Finding, Severity


def _how_accepted(accepted: Acceptance) -> Cell:
    if accepted.fingerprint:
        return Cell("Countersigned", detail=f"Fingerprint {accepted.fingerprint}")
    return Cell("As you recorded it")


def _rule_changes(assessment: Assessment) -> list[Block]:
    if assessment.rule_changes is None:
        return []
    advice = "The other pages use today's rules. To export anew, withdraw and sign off again."
    return [
        Callout(Tone.WARN, RULES_DIFFER, advice),
        Bullets(assessment.rule_changes.differences),
        Heading("As it was signed"),
    ]


def _account(assessment: Assessment) -> list[Block]:
    sprint = assessment.sprint
    blocks: list[Block] = []
    if sprint.is_workflow or sprint.trials:
        blocks += [Heading("Every execution in the evidence"), disclosures.account_table(sprint)]
    if samples := disclosures.samples_table(sprint):
        blocks += [Heading("Samples of record checks"), samples]
    return blocks


def _needed(text: str) -> Cell:
    return Cell(text) if text else Cell("Needed", Tone.INFO)


def _editable(
    title: str, read: Callable[[Condition], Cell], width: float, name: str
) -> TableColumn[Condition]:
    return TableColumn(title, read, width, key=lambda condition: (*condition.key, name))


class DecisionPage(Page):
    lead = "The recommendation follows from the findings. You may be stricter, never more lenient."

    def build(self) -> Iterator[None]:
        context = self.context
        self.header.addWidget(Text("A go allows", "muted", wrap=False))
        self.header.addWidget(HelpButton("stage"))
        self.header.addWidget(ChoiceField(context, "decision.stage", "A go allows"))
        self.banner = Banner("figure")
        self._sign = self.action("Sign off…", self._sign_off, primary=True)
        self._withdraw = self.action("Withdraw", lambda: context.change(sign_off.withdraw_sign_off))
        self.banner.line.addWidget(self._withdraw)
        self.banner.line.addWidget(self._sign)
        self.body.addWidget(self.banner)
        self._unfinished = Text(role="error")
        self.body.addWidget(self._unfinished)

        self.tiles = TileRow(context, across=3)
        self._basis = RowTable[Finding](
            context,
            "Findings",
            [
                TableColumn("Severity", severity_cell),
                TableColumn(
                    "Finding", lambda f: Cell(f.title, detail=finding_message(f, context.sprint)), 6
                ),
            ],
            lambda finding: f"{finding.code} {finding.topic}",
            empty="No blocker, gap, condition or note.",
            fit_rows=40,
        )
        self._basis.activated.connect(lambda finding: context.finding_chosen.emit(finding))
        self._differences = BlockView(context)
        findings = heading("Findings", "severity")
        self._disclosures = BlockView(context)
        self._disclosing = DebouncedTask(self)
        self._disclosing.succeeded.connect(
            lambda lines: self._disclosures.present([Bullets(lines)] if lines else [])
        )
        basis = (self._differences, self._disclosures, self.tiles, findings, self._basis)
        self.add_tab("Basis", scrolling(*basis, gap=8))
        self._build_rulings()
        self.add_tab("Boundary and limits", scrolling(self._text_form()))
        yield
        self._build_conditions()
        self.write_ups = WriteUpEditor(context)
        self.refresh_in_view(self.add_tab("Write-ups", self.write_ups), self.write_ups.refresh)
        self._build_acceptance()

    def _build_rulings(self) -> None:
        self._as_found = Text().selectable()
        self._rulings = RowTable[RulingSummary](
            self.context,
            "Rulings",
            [TableColumn("Made after results were in", lambda ruling: sentence(ruling.text))],
            empty="No ruling was made after results were in.",
            fit_rows=12,
        )
        self._rulings.activated.connect(
            lambda ruling: self.context.go_to.emit(None, ruling.evidence)
        )
        self._account = BlockView(self.context)
        parts = (heading("Rulings", "ruling"), self._as_found, self._rulings, self._account)
        self._rulings_tab = self.add_tab("Rulings and runs", scrolling(*parts, gap=6))

    def reveal(self, refs: Sequence[str]) -> None:
        """Whatever is no field of this page is something that a ruling was about."""
        if refs[0].startswith("field:decision."):
            super().reveal(refs)
            return
        rulings = self.context.assessment.as_found.rulings
        named = [str(n) for n, ruling in enumerate(rulings) if set(ruling.evidence) & set(refs)]
        self.tabs.setCurrentWidget(self._rulings_tab)
        self._rulings.select(named)
        self._rulings.setFocus()

    def show_key(self, key: Sequence[str]) -> None:
        """A write-up's fields exist only while it is the chosen one."""
        if key[1] == PROCESS:
            self.write_ups.choose(PROCESS)
        elif key[1] in ("write_ups", "owners") and len(key) > 2:
            self.write_ups.choose(key[2])
        super().show_key(key)

    def _text_form(self) -> Form:
        form = self._form = Form(170)

        def field(
            name: str, label: str, hint: str = "", lines: int = 2, term: str = ""
        ) -> TypedField:
            key = ("decision", name)
            made = TypedField(self.context, key, label, lines=lines, placeholder=hint)
            form.add(made, term)
            return made

        scope = "Which work, in which application and environment, under what supervision"
        field("boundary", "Boundary", scope, lines=3, term="boundary")
        printed = "Printed beside the amendments"
        self._reason = field("amendment_reason", "Why the plan changed", printed)
        field("summary", "Summary for page one", "Optional: the decision in your own words")
        self._risk = field("main_risk", "Main risk, for page one")
        field("expires", "Expires on", lines=1)
        field("limitations", "Limitations", "One a line: what this qualification does not show")
        field("triggers", "Requalification triggers", "One a line")
        effect = "One a line. Any ground makes the recommendation no-go"
        field("grounds", "Own grounds for a no-go", effect)
        return form

    def _action_cell(self, condition: Condition) -> Cell:
        """Give the action as the report words it for the customer."""
        assessment = self.context.assessment
        own = (f for f in assessment.findings if condition.key == ("decision", "owners", f.code))
        finding = next(own, None)
        action = steps_for(finding, assessment)[0].text if finding else condition.action
        return Cell(action, detail=condition.title)

    def _build_conditions(self) -> None:
        self.conditions = RowTable[Condition](
            self.context,
            "Conditions",
            [
                _editable("What must change or be accepted", self._action_cell, 5, "text"),
                _editable("Owner", lambda c: _needed(c.owner), 2.4, "owner"),
                _editable("By", lambda c: _needed(day(c.due) if c.due else ""), 1.6, "due"),
            ],
            lambda condition: ".".join(condition.key),
            empty="There are no conditions.",
            fit_rows=12,
        )
        self.conditions.add_action(
            "Give an owner and date…", self._assign, lambda _: bool(self.conditions.model.every)
        )
        own = ListTable(
            self.context,
            "Your own conditions",
            "decision.conditions",
            COMMITMENT_FIELDS,
            add_label="Add a condition",
            empty="A condition of your own turns a go into a go with conditions.",
        )
        further = ListTable(
            self.context,
            "Further next steps",
            "decision.next_steps",
            COMMITMENT_FIELDS,
            add_label="Add a step",
            empty="What else should happen, such as starting the pilot. These are no conditions.",
        )
        lists = (heading("Your own conditions"), own, heading("Further next steps"), further)
        self.add_tab("Conditions", scrolling(self.conditions, *lists, gap=6))

    def _build_acceptance(self) -> None:
        self._accepted = RowTable[Acceptance](
            self.context,
            "Acceptances",
            [
                TableColumn("Accepted by", lambda a: Cell(a.name, detail=a.role), 3),
                TableColumn("On", lambda a: day(a.date), 1.3),
                TableColumn("How", _how_accepted, 4),
                TableColumn("SHA-256 of the report", lambda a: Cell(a.report_sha256, mono=True), 4),
            ],
            lambda item: f"{item.name} {item.report_sha256}",
            empty="Once a signed-off report has been exported, the customer can sign it in their "
            "PDF reader. Open the file that they return, or record who accepted it.",
            fit_rows=6,
        )
        self._accepted.add_action(
            "Open a countersigned report…", lambda _: self._open_returned(), self._can_be_accepted
        )
        self._accepted.add_action(
            "Record an acceptance…", lambda _: self._record_acceptance(), self._can_be_accepted
        )
        advice = Text(
            "The customer accepts one exact report. That is kept apart, and changes nothing in it.",
            "muted",
        )
        self.add_tab("Customer's acceptance", scrolling(advice, self._accepted))

    def _open_returned(self) -> None:
        def check(paths: list[Path]) -> None:
            from workbench.gui.review import check_report

            check_report(self, self.context.preferences, paths[0], self.context)

        title = "Choose the report that the customer signed"
        ask_paths(self, self.context.preferences, title, check, kinds="Reports (*.pdf)")

    def _can_be_accepted(self, _chosen: list[Acceptance]) -> bool:
        return not self.context.read_only and bool(acceptance.final_exports(self.context.session))

    def _assign(self, chosen: list[Condition]) -> None:
        every = list(self.conditions.model.every)
        conditions = chosen or [condition for condition in every if not condition.is_owned] or every
        dialog = FormDialog(
            self, f"Owner and date of {count(len(conditions), 'condition')}", confirm="Save"
        )
        owner = dialog.line("Owner", conditions[0].owner)
        due = dialog.line("By", date=True)

        def save() -> Change:
            if not all(each in conditions_of(self.context.assessment) for each in conditions):
                raise Refusal("These conditions have changed. Cancel, and choose them again.")
            stated = {"owner": owner.text().strip(), "due": to_date(due.text())}
            changes = {(*c.key, name): value for c in conditions for name, value in stated.items()}
            return self.context.edit("Give conditions an owner", changes)

        dialog.ask(save)

    def _sign_off(self) -> None:
        self.context.flush()
        check = partial(sign_off.check_stored_evidence, self.context.session)
        run_task(self, "Checking the evidence", check, lambda _: self._ask_who_signs())

    def _ask_who_signs(self) -> None:
        session, assessment = self.context.session, self.context.assessment
        intro = "If the evidence or your statements change later, you will need to sign off again."
        if assessment.computed is Recommendation.INCOMPLETE:
            gaps = count(len(assessment.of_severity(Severity.GAP)), "gap")
            intro = f"With {gaps} open, this can only be a no-go for want of evidence. {intro}"
        dialog = FormDialog(self, "Sign off on the decision", intro, "Sign off")
        earlier = assessment.project.sign_off
        choice = dialog.choice(
            "Recommendation", ((item.label, item) for item in assessment.may_sign)
        )
        stage = Text(stage_line(assessment.project))
        dialog.form.add_row("Stage", stage)
        name = dialog.line("Name", earlier.name if earlier else session.user)
        role = dialog.line("Role", earlier.role if earlier else "", needed=False)
        reason = dialog.text(
            "Reason", "Needed where you are stricter than the evidence", needed=False
        )

        def warn() -> None:
            dialog.form.show_row(stage, choice.value is not Recommendation.NO_GO)
            dialog.error.show_text(sign_off.obstacle_in(session, choice.value))

        choice.currentIndexChanged.connect(warn)
        warn()
        dialog.ask(
            lambda: self.context.change(
                sign_off.sign_off,
                name.text(),
                role.text(),
                choice.value,
                reason.text(),
                evidence_is_checked=True,
            )
        )

    def _record_acceptance(self) -> None:
        intro = "This goes on record, and cannot be undone."
        dialog = FormDialog(self, "Record the customer's acceptance", intro, "Record", 600)
        reports = []
        for export in acceptance.final_exports(self.context.session):
            sha256 = export.get("report_sha256")
            reports.append((f"{export.get('name')}, {moment(export.at)} ({sha256[:12]})", sha256))
        report = dialog.choice("Report", reports)
        name, role = dialog.line("Name"), dialog.line("Role")
        when = dialog.line("Date", clock.today().isoformat(), date=True)

        def record() -> Change:
            who, date = (name.text(), role.text()), to_date(when.text())
            return self.context.change(acceptance.record_acceptance, *who, date, report.value)

        dialog.ask(record)

    def refresh(self) -> None:
        assessment = self.context.assessment
        recommendation, conditions = assessment.recommendation, conditions_of(assessment)
        line = f"{sign_off_line(assessment)}."
        if assessment.is_draft:
            line += " Exports are drafts."
            unowned = sum(not condition.is_owned for condition in conditions)
            if unowned and recommendation is Recommendation.GO_WITH_CONDITIONS:
                line += f" An owner and a date are needed for {count(unowned, 'condition')}."
        if recommendation is not assessment.computed:
            line += f" The evidence alone gives {assessment.computed.label.lower()}."
        tone = RECOMMENDATION_TONES[recommendation]
        if assessment.rule_changes:
            line += f" Today's rules give {assessment.today.computed.label.lower()}."
            tone = Tone.WARN if tone is Tone.GOOD else tone
        self.banner.present(tone, verdict_with_stage(assessment), line)
        if override := self.context.status_override:
            self.banner.present(Tone.BAD, *override)
        self._unfinished.show_text(self.context.unfinished)
        editable = not self.context.read_only
        self._sign.setHidden(not (editable and assessment.is_draft))
        self._withdraw.setHidden(not editable or assessment.is_draft)
        self._differences.present(_rule_changes(assessment))
        self._differences.setHidden(assessment.rule_changes is None)
        self.tiles.work_out(lambda: figures.deciding_tiles(assessment))
        lines = partial(disclosures.disclosure_lines, assessment)
        self._disclosing.work_out(lines, at_once=self.context.is_small)
        self._as_found.show_text(disclosures.as_found_line(assessment))
        self._rulings.present(assessment.as_found.rulings)
        self._account.present(_account(assessment))
        self._basis.present(assessment.findings)
        self.conditions.present(conditions)
        self._risk.offer(main_risk(assessment), "")
        self._accepted.present(assessment.project.acceptances)
        asked_for = any(
            "field:decision.amendment_reason" in f.evidence for f in assessment.findings
        )
        self._form.show_row(
            self._reason, bool(asked_for or assessment.sprint.amendments or self._reason.stored)
        )
