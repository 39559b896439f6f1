"""The result first: the one on record, or the preview of the files and rules being tried."""

from collections.abc import Sequence

from workbench.base.advice import for_the_window
from workbench.base.formatting import count, joined, listing, moment
from workbench.document.blocks import Block, Fields
from workbench.document.tone import Tone
from workbench.gui.context import ProjectContext
from workbench.gui.pages.page import Page
from workbench.gui.pages.reconciliation.counts import KindCounts
from workbench.gui.pages.reconciliation.differences import DifferenceTable
from workbench.gui.pages.reconciliation.draft import Draft
from workbench.gui.pages.reconciliation.guide import Guide
from workbench.gui.pages.reconciliation.recording import ask_to_record, ask_to_save
from workbench.gui.pages.reconciliation.rules_tab import FILE_FORMAT, RulesTab
from workbench.gui.widgets.basic import (
    Banner,
    Stretch,
    Text,
    column,
    holding,
    scrolling,
)
from workbench.gui.widgets.blocks import BlockView
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.reconciliation import Reconciliation
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found
from workbench.report import reconciliation_words as words
from workbench.rules.finding import Topic
from workbench.rules.sprint.reconciliation import describe_doubts

_WHY = "Only the system of record can show that a reported success left the wrong record, or none."
_IN_BRIEF = ("System of record", "Key", "Compared", "Not compared", "Tolerance", "Filter")


class ReconciliationPage(Page):
    lead = "What the robot says it did, held against what the system of record holds."

    def build(self) -> None:
        context = self.context
        self.draft = Draft(self, context)
        self.banner = Banner("strong")
        self._discard = self.action("Discard", self.draft.reset)
        self._discard.setToolTip("Go back to the rules on record, or to the proposed ones")
        self._again = self.action("Reconcile again", self._reconcile_again)
        self._record = self.action("Record…", self._ask_to_record, primary=True)
        for each in (self._discard, self._again, self._record):
            self.banner.line.addWidget(each)
        self.body.addWidget(self.banner)
        self.body.setSpacing(8)

        self.counts, self.table = KindCounts(), DifferenceTable(context)
        self.counts.chosen.connect(self.table.show_kind)
        self.table.narrowed.connect(self.counts.mark)
        self._save = self.table.add_action(
            "Save as a workbook…",
            lambda _: ask_to_save(self, context, self._results()[-1]),
            lambda _: not self.draft.is_busy,
            edits=False,
        )
        self._save.setHidden(not isinstance(context, ProjectContext))
        self._rules_in_brief = Text(role="small")
        self._result = holding(column(self.counts, Stretch(self.table), self._rules_in_brief))
        self._guide = Guide(context, self.draft)
        self._instead = scrolling(self._guide)
        self.add_tab("Differences", self._result, self._instead)

        self._on_record = BlockView(context)
        rules = self._on_record if context.read_only else RulesTab(context, self.draft)
        self._rules_tab = self.add_tab("Files and rules", scrolling(rules))
        self.refresh_in_view(self._rules_tab, self._describe)
        self.draft.changed.connect(self._present)
        self.draft.changed.connect(self._refresh_tab)

    def refresh(self) -> None:
        if not self.context.read_only:
            self.draft.follow_project()
        self._present()

    def reveal(self, refs: Sequence[str]) -> None:
        """Reconcile with the files that an import has just kept. Other findings ask for rules."""
        for file in self.context.sprint.facts.evidence.kept:
            if f"file:{file.id}" in refs and file.role is not FileRole.ATTACHMENT:
                self.draft.choose(file.role, file)
        is_for_rules = refs[0].startswith("run:") and not self.context.read_only
        self.tabs.setCurrentIndex(self.tabs.indexOf(self._rules_tab) if is_for_rules else 0)

    def _reconcile_again(self) -> None:
        self.draft.open()
        self.tabs.setCurrentWidget(self._rules_tab)

    def _results(self) -> Sequence[Reconciliation]:
        if self.draft.is_open:
            return [self.draft.preview.result] if self.draft.preview else []
        return self.context.sprint.run_results.reconciled.standing

    def _present(self) -> None:
        draft, results, can_edit = self.draft, self._results(), not self.context.read_only
        standing = self.context.sprint.run_results.reconciled.standing
        self.banner.present(*(self._about_draft() if draft.is_open else self._about_record()))
        self._record.setVisible(can_edit and draft.is_open and bool(results))
        self._record.setEnabled(not draft.is_busy)
        can_go_back = draft.is_edited or (bool(standing) and not self._held)
        self._discard.setVisible(can_edit and draft.is_open and can_go_back)
        self._again.setVisible(can_edit and not draft.is_open)
        self._result.setVisible(bool(results))
        self._instead.setVisible(not results)
        self._guide.present()
        self.counts.present(results)
        self.table.present_results(results, is_recorded=not draft.is_open)
        lines = dict(words.rule_lines(results[-1])) if results else {}
        brief = (f"{name}: {lines[name].rstrip('.')}." for name in _IN_BRIEF if name in lines)
        self._rules_in_brief.setText(" ".join(brief))
        if not can_edit:
            self._on_record.present(self._rules_on_record())
            self.show_tab(self._rules_tab, bool(standing or self._held))

    @property
    def _held(self) -> Reconciliation | None:
        return self.context.sprint.run_results.reconciled.held

    def _about_draft(self) -> tuple[Tone, str, str]:
        draft = self.draft
        if draft.refusal:
            return (
                Tone.WARN,
                "This cannot be reconciled yet",
                for_the_window(draft.refusal, FILE_FORMAT),
            )
        if not draft.records:
            return (
                Tone.INFO,
                "Nothing is reconciled yet",
                f"{_WHY} Drop the files here.",
            )
        if draft.is_busy or not draft.preview:
            return Tone.MUTED, "Comparing…", "The result shows here in a moment."
        result = draft.preview.result
        on_the_files = draft.description.notes if draft.description else ()
        notes = [
            for_the_window(note, FILE_FORMAT)
            for note in draft.preview.notes
            if note not in on_the_files
        ]
        if result.doubts:
            advice = (
                "Are the columns and the filter right? Look at the differences before you record."
            )
            held = "It is held back, as a gap." if self._held else ""
            return Tone.WARN, describe_doubts(result.doubts), joined(advice, held, *notes, by=" ")
        body = joined(
            self._stops(result), "None of this counts until you record it.", *notes, by=" "
        )
        return _tone(result, Tone.INFO), f"Preview: {words.summary(result)}", body

    def _stops(self, result: Reconciliation) -> str:
        """Account for the items that are neither right nor listed."""
        runs = self.context.sprint.facts.evidence.runs
        empty = (runs[place] for place in result.found.get(Found.NOTHING, ()))
        stops = [run for run in empty if run.reported not in CLAIMS_SUCCESS]
        declined = sum(run.declined for run in stops)
        kinds = (
            (declined, "business exception"),
            (len(stops) - declined, "halted or failed trial"),
        )
        counted = listing(count(total, noun) for total, noun in kinds if total)
        return f"{counted} left no record." if stops else ""

    def _about_record(self) -> tuple[Tone, str, str]:
        standing = self.context.sprint.run_results.reconciled.standing
        if held := self._held:
            return Tone.WARN, "The last reconciliation was held back", describe_doubts(held.doubts)
        if not standing:
            return Tone.MUTED, "No reconciliation is on record", _WHY
        last = standing[-1]
        findings = self.context.assessment.findings
        is_open = any(finding.topic is Topic.RECONCILIATION for finding in findings)
        tones = {_tone(each, Tone.WARN if is_open else Tone.GOOD) for each in standing}
        made = joined(self._stops(last), f"Recorded by {last.by}, {moment(last.at)}.", by=" ")
        tone = Tone.BAD if Tone.BAD in tones else tones.pop()
        return tone, " ".join(map(words.summary, standing)), made

    def _rules_on_record(self) -> list[Block]:
        standing = self.context.sprint.run_results.reconciled.standing
        shown = standing or ([self._held] if self._held else [])
        return [Fields(list(words.rule_lines(each))) for each in shown]

    def _describe(self) -> None:
        if not self.context.read_only:
            self.draft.describe()

    def _ask_to_record(self) -> None:
        if self.draft.preview:
            ask_to_record(self, self.context, self.draft.preview, self.draft.reset)


def _tone(result: Reconciliation, otherwise: Tone) -> Tone:
    is_wrong = any(words.kind_tone(each.kind) is Tone.BAD for each in result.differences)
    return Tone.BAD if is_wrong else otherwise
