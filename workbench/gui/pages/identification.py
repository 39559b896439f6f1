"""Who the report is for, what is being qualified, and the evidence imported so far."""

from collections.abc import Sequence

from workbench.base.formatting import count, listing, moment
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.dialogs import rulings
from workbench.gui.pages.kept_files import KeptFilesTable
from workbench.gui.pages.page import Page, bring_into_view
from workbench.gui.widgets.basic import Banner, Text, scrolling
from workbench.gui.widgets.fields import ChoiceField, Field, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.help import HelpButton, heading
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.evidence.batch import Import
from workbench.model.evidence.problem import Problem
from workbench.report.words import SEVERITY_TONES
from workbench.rules.finding import Topic
from workbench.rules.sprint.binding import Candidate
from workbench.rules.sprint.identification import LABELS, NOT_FOR_ASSISTANTS, REMOTE_ONLY
from workbench.rules.sprint.integrity import can_be_set_aside, rule_for

_LONG = ("environment", "transport")
_HINTS = {
    "customer": "The organisation that the report is for",
    "consultant": "Your name, for the record of what you decide",
    "application": "The system that the workflow works in, such as SAP",
    "application_version": "Such as S/4HANA 2023, or the tenant's name",
    "release_channel": "Optional",
    "engine_versions": "The automation tool and its version",
    "verifier_version": "Optional: whatever confirms effects in the system of record",
    "client": "The client and its version",
    "transport": "Gateway, protocol and display settings",
    "environment": "Test tenant, snapshot or broker: the evidence holds nowhere else",
}


def _step_count(candidate: Candidate) -> str:
    return str(len(candidate.steps or candidate.bundle.defined_steps) or "–")


def _bundle_cell(candidate: Candidate) -> Cell:
    return Cell(candidate.bundle.setting.workflow_name, detail=candidate.bundle.path)


class IdentificationPage(Page):
    lead = "Exactly what is being qualified. Whatever the evidence says is filled in for you."

    def build(self) -> None:
        self.banner = Banner()
        start = self.context.import_wanted.emit
        importing = self.action("Import evidence…", start, primary=True, icon="import")
        self.banner.line.addWidget(HelpButton("bundle"))
        self.banner.line.addWidget(importing)
        self.body.addWidget(self.banner)
        self.add_tab("Details", scrolling(self._build_form()))
        self._build_evidence()
        self.kept = self.tables["file"] = KeptFilesTable(self.context)
        self.add_tab("Files and attachments", self.kept)

    def _build_form(self) -> Form:
        self._form = Form(185)
        self._fields: dict[str, tuple[Field, Text]] = {}
        for name, label in LABELS.items():
            key, lines = ("identification", name), 2 if name in _LONG else 1
            field: Field = (
                ChoiceField(self.context, key, label)
                if name == "substrate"
                else TypedField(self.context, key, label, lines=lines)
            )
            source = Text(role="small", wrap=False)
            source.setFixedWidth(112)
            self._form.add(field, name if name == "substrate" else "", beside=source)
            self._fields[name] = (field, source)
        return self._form

    def _build_evidence(self) -> None:
        context = self.context
        self.bundles = self.tables["bundle"] = RowTable[Candidate](
            context,
            "Bundles",
            [
                TableColumn("Bundle", _bundle_cell, 3),
                TableColumn("Digest", lambda c: Cell(c.bundle.digest, mono=True), 2),
                TableColumn("Steps", _step_count, 0.7, numeric=True),
                TableColumn("Standing", self._bundle_standing, 2),
            ],
            lambda candidate: candidate.bundle.contract,
            empty="No bundle yet. Import the workflow's bundle, or a campaign that holds it.",
            fit_rows=4,
        )
        self.bundles.add_action(
            "Qualify this bundle",
            lambda rows: rulings.choose_bundle(self, context, rows[0]),
            lambda rows: len(rows) == 1 and rows[0] is not context.sprint.binding.chosen,
        )
        self.problems = self.tables["problem"] = RowTable[Problem](
            context,
            "Problems in the evidence",
            [
                TableColumn("File and cause", lambda p: Cell(p.path, detail=p.cause), 5),
                TableColumn("Standing", self._problem_standing, 2.4),
            ],
            lambda problem: problem.id,
            empty="No problem was found in the files, hashes or signatures.",
            fit_rows=6,
        )
        self.problems.add_action(
            "Set aside…",
            lambda rows: rulings.set_aside(self, context, [problem.id for problem in rows]),
            lambda rows: bool(rows) and all(map(can_be_set_aside, rows)),
        )
        self._imports = RowTable[Import](
            context,
            "Imports",
            [
                TableColumn("Source", lambda item: listing(item.sources), 3),
                TableColumn("When", lambda item: moment(item.at), 2),
                TableColumn("By", lambda item: item.by, 2),
                number_column("Files", lambda item: item.files, 0.8),
            ],
            empty="Nothing has been imported.",
            row_height=30,
            fit_rows=6,
        )
        bundles = heading("Bundles", "binding")
        parts = (bundles, self.bundles, heading("Problems"), self.problems, heading("Imports"))
        self.add_tab("Evidence", scrolling(*parts, self._imports, gap=6))

    def _bundle_standing(self, candidate: Candidate) -> Cell:
        if candidate is self.context.sprint.binding.chosen:
            return Cell("Under qualification", Tone.GOOD)
        return Cell("Another candidate", Tone.MUTED)

    def _problem_standing(self, problem: Problem) -> Cell:
        rule = rule_for(problem, self.context.assessment.facts, self.context.sprint.binding)
        return Cell(rule.severity.label, SEVERITY_TONES[rule.severity], rule.title)

    def reveal(self, refs: Sequence[str]) -> None:
        if refs[0] == "field:workflow.bundle":
            bring_into_view(self.bundles)
        elif refs[0].startswith("run:"):
            self.context.go_to.emit(Topic.CASES, refs)
        else:
            super().reveal(refs)

    def refresh(self) -> None:
        sprint = self.context.sprint
        evidence, chosen = sprint.facts.evidence, sprint.binding.chosen
        runs = count(len(evidence.runs), "run")
        if chosen:
            title = f"Bundle {chosen.bundle.digest[:12]} is under qualification"
            trials = count(len(sprint.tally.counted), "trial")
            held = (
                f"That is the exact version tested, with {count(len(sprint.steps), 'step')}. "
                f"{runs}, of which {trials}."
            )
            if not sprint.is_workflow:
                cases = count(sprint.methods.cases, "case")
                held = f"It is the assistant's frozen configuration. The tables hold {cases}."
                if evidence.runs:
                    held += f" {runs}, of which {trials}."
            self.banner.present(Tone.PLAIN, title, held)
        else:
            title = "Start with the evidence"
            advice = "Drop the customer's folder or files anywhere in this window."
            if evidence.runs:
                title = f"{runs.capitalize()}, and no bundle yet"
                advice = "The bundle is the workflow's own package. Drop it on this window."
            self.banner.present(Tone.INFO, title, advice)
        self._refresh_fields()
        self.bundles.present(sprint.binding.candidates)
        self.problems.present(evidence.problems)
        self._imports.present(evidence.imports)
        self.kept.present(evidence.kept)

    def _refresh_fields(self) -> None:
        identified = self.context.sprint.identified
        for name, (field, source) in self._fields.items():
            given = identified.fields[name]
            overrides = given.stated and given.in_evidence not in ("", given.stated)
            from_evidence = f"From the {given.source.lower()}" if given.source else ""
            source.setText("Typed" if given.source == "Consultant" else from_evidence)
            field.hint.show_text(f"The evidence says: {given.in_evidence}" if overrides else "")
            if isinstance(field, TypedField):
                field.offer(given.in_evidence, _HINTS.get(name, ""))
            elif isinstance(field, ChoiceField):
                found = f"{given.in_evidence}, as the evidence says"
                field.choice.setItemText(0, found if given.in_evidence else "Not stated")
            if name in NOT_FOR_ASSISTANTS and not self.context.sprint.is_workflow:
                self._form.show_row(field, bool(given.value))
            elif name in REMOTE_ONLY:
                self._form.show_row(field, identified.is_remote or bool(given.stated))
