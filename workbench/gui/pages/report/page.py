"""What is still missing, the pages that will be signed, and the export."""

from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent

from workbench.actions.exporting.export import ExportResult, Order, record_export
from workbench.actions.exporting.export_jobs import export_previewed, problems_of_pack
from workbench.actions.snapshot import ProjectSnapshot
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.progress import Progress
from workbench.decision.exhibits import Candidate, printed
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.dialogs.working_files import save_output
from workbench.gui.field_labels import with_labels
from workbench.gui.pages.catalog import topic_of_key
from workbench.gui.pages.page import Page
from workbench.gui.pages.report.branding import BrandingForm
from workbench.gui.pages.report.exhibits import ExhibitsDialog
from workbench.gui.pages.report.export_dialog import WHAT_IT_HOLDS, ask_to_export, show_exported
from workbench.gui.pages.report.export_options import ExportOptionsForm
from workbench.gui.pages.report.preview import ReportPreview
from workbench.gui.step_names import finding_message
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Card, Stretch, Text, button, column, row, scrolling
from workbench.report.edition import edition_name
from workbench.rules.finding import Severity, Topic


class ReportPage(Page):
    lead = "Check the pages, then export the signed report with its evidence pack."

    def build(self) -> None:
        self.header.addWidget(
            button("Exhibits…", lambda: ExhibitsDialog(self, self.context).open())
        )
        self.header.addWidget(button("DOCX, CSV, XLSX…", lambda: save_output(self, self.context)))
        self.header.addWidget(button("Export…", self.ask_where, primary=True, icon="shield-check"))
        self.options = ExportOptionsForm(self.context)
        self.preview = ReportPreview(self.context, self.options.chosen)
        self.options.changed.connect(self._options_changed)
        self.preview.settled.connect(self._list_what_is_missing)
        self._exhibits: list[Candidate] = []
        self._choosing = DebouncedTask(self)
        self._choosing.succeeded.connect(self._take_exhibits)
        self._checklist = column(gap=6)
        self.add_tab("Checklist", scrolling(self._checklist, gap=6))
        self.add_tab("Pack and key", scrolling(self.options))
        self.add_tab("Branding", scrolling(BrandingForm(self.context)))
        self.tabs.setFixedWidth(310)
        self.options.kind.setFixedWidth(310)

    def arrange(self) -> None:
        self.body.addLayout(
            row(column(self.options.kind, Stretch(self.tabs)), self.preview, gap=12), 1
        )

    def refresh(self) -> None:
        self.preview.renew()
        sprint = self.context.sprint
        self._choosing.work_out(lambda: printed(sprint), at_once=self.context.is_small)

    def _options_changed(self) -> None:
        self.preview.renew(anyway=True)
        self._list_what_is_missing()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.preview.stop()

    def _list_what_is_missing(self) -> None:
        assessment, prepared = self.context.assessment, self.preview.prepared
        project, options = assessment.project, self.options.chosen()
        gaps = assessment.of_severity(Severity.GAP)
        basic.clear(self._checklist)
        for gap in gaps:
            message = finding_message(gap, assessment.sprint)
            self._item(Tone.INFO, gap.title, message, gap.topic, gap.evidence)
        if not gaps:
            self._item(Tone.GOOD, "Every required field and trial is there")
        if assessment.is_draft:
            effect = "Every page will say DRAFT, and recommend nothing."
            self._item(Tone.WARN, "Not signed off", effect, Topic.DECISION)
        else:
            self._item(Tone.GOOD, f"Signed off: {assessment.recommendation.label.lower()}")
        if project.decision.expires is None:
            self._field_item(Tone.MUTED, "No expiry date", "Optional.", "decision.expires")
        if not project.branding.firm:
            self._field_item(Tone.MUTED, "No firm's name", "Optional.", "branding.firm")
        edition = edition_name(options.raw).capitalize()
        self._field_item(Tone.GOOD, edition, WHAT_IT_HOLDS[options.raw], "export.raw")
        if not options.raw and (withheld := self._exhibits_not_approved()):
            title = f"{count(withheld, 'exhibit')} not approved for a reviewer"
            advice = "Look at the pictures in the scrub review, and approve those that may leave."
            self._field_item(Tone.MUTED, title, advice, "scrub.pictures")
        if options.one_time_key:
            effect = "It shows that nothing changed, but not who signed."
            self._field_item(Tone.WARN, "One-time key", effect, "export.key")
        else:
            signer = self.options.key.currentText()
            self._field_item(Tone.GOOD, "Signed with your key", signer, "export.key")
        if prepared and (masked := prepared.placeholders_on_page_one):
            detail = f"{listing(masked)}. The scrub review shows what is behind them."
            self._field_item(Tone.WARN, "Page one has placeholders", detail, "scrub.approved")
        for warning in prepared.warnings if prepared else ():
            self._item(Tone.WARN, "Before you sign", with_labels(warning))

    def _take_exhibits(self, exhibits: dict[int, Candidate]) -> None:
        self._exhibits = list(exhibits.values())
        self._list_what_is_missing()

    def _exhibits_not_approved(self) -> int:
        approves = self.context.project.scrub.approves_picture
        return sum(not all(approves(sha) for _, sha in each.pictures) for each in self._exhibits)

    def _field_item(self, tone: Tone, title: str, detail: str, key: str) -> None:
        self._item(tone, title, detail, topic_of_key(key) or Topic.REPORT, (f"field:{key}",))

    def _item(
        self,
        tone: Tone,
        title: str,
        detail: str = "",
        topic: Topic | None = None,
        refs: tuple[str, ...] = (),
    ) -> None:
        card = Card(f"{title}. {detail}", clickable=topic is not None)
        card.clicked.connect(lambda: self.context.go_to.emit(topic, refs))
        words = column(Text(title), *([Text(detail, "small")] if detail else []), gap=1)
        card.setLayout(row(basic.icon_label(theme.tone_icon(tone), 17), Stretch(words), margin=9))
        self._checklist.addWidget(card)

    def ask_where(self) -> None:
        self.context.flush()
        ask_to_export(self, self.context, self.options, self._export)

    def _export(self, orders: list[Order]) -> None:
        session, shown, worker = self.context.session, self.preview.current, self.preview.worker
        self.preview.stop()
        pages = shown.pdf if shown else b""
        job = partial(export_previewed, ProjectSnapshot.of(session), orders, pages)

        def check(pack: ExportResult) -> list[str]:
            try:  # The pack exists now, so neither Cancel nor a failure may hide it.
                return worker.run(partial(problems_of_pack, pack.path), Progress())
            except Refusal as refusal:
                return [str(refusal)]

        def work(progress: Progress) -> tuple[list[ExportResult], list[str]]:
            packs = worker.run(job, progress)
            return packs, [problem for pack in packs for problem in check(pack)]

        def done(result: tuple[list[ExportResult], list[str]]) -> None:
            show_exported(self, self.context, *result)
            for pack in result[0]:
                self.context.change(record_export, pack)

        run_task(self, "Exporting", work, done).ended.connect(self.refresh)
