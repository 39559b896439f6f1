"""What is still missing, the pages that will be signed, and the export."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.actions.exporting import export
from workbench.actions.exporting.export import ExportOptions, ExportResult, record_export
from workbench.actions.exporting.export_jobs import export_previewed, problems_of_pack
from workbench.actions.snapshot import session_job
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.base.progress import Progress
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_new_file, file_name
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.placeholder_key import ask_to_save_key
from workbench.gui.dialogs.working_files import save_output
from workbench.gui.pages.catalog import topic_of_key
from workbench.gui.pages.page import Page
from workbench.gui.pages.report.branding import BrandingForm
from workbench.gui.pages.report.export_options import ExportOptionsForm
from workbench.gui.pages.report.preview import ReportPreview
from workbench.gui.tasks import run_task
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Card, Stretch, Text, button, column, row, scrolling
from workbench.gui.widgets.verification import in_groups
from workbench.pack.bag import is_zip
from workbench.rules.finding import Severity, Topic


class ReportPage(Page):
    lead = "Check the pages, then export the signed report with its evidence pack."

    def build(self) -> None:
        self.header.addWidget(button("DOCX, CSV, XLSX…", lambda: save_output(self, self.context)))
        self.header.addWidget(button("Export…", self.ask_where, primary=True, icon="shield-check"))
        self.options = ExportOptionsForm(self.context)
        self.preview = ReportPreview(self.context, self.options.chosen)
        self.options.changed.connect(self._options_changed)
        self.preview.settled.connect(self._list_what_is_missing)
        self._checklist = column(gap=6)
        self.add_tab("Checklist", scrolling(self._checklist, gap=6))
        self.add_tab("Pack and key", scrolling(self.options))
        self.add_tab("Branding", scrolling(BrandingForm(self.context)))
        self.tabs.setFixedWidth(310)

    def arrange(self) -> None:
        self.body.addLayout(row(self.tabs, self.preview, gap=12), 1)

    def refresh(self) -> None:
        self.preview.renew()
        self._list_what_is_missing()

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
            self._item(Tone.INFO, gap.title, gap.message, gap.topic, gap.evidence)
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
        if options.raw:
            self._field_item(Tone.WARN, "Raw pack", "It must stay with the customer.", "export.raw")
        else:
            advice = "Read its pages before it goes to a reviewer."
            self._field_item(Tone.GOOD, "Scrubbed pack", advice, "export.raw")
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
            self._item(Tone.WARN, "Before you sign", warning)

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
        context, options = self.context, self.options.chosen()
        context.flush()
        kind = "raw" if options.raw else "scrubbed"
        dialog = FormDialog(self, f"Export the {kind} pack", confirm="Sign and export", width=620)
        suggested = f"qualification-{clock.today()}"
        if options.raw:
            workflow = file_name(context.sprint.identified["workflow_name"])
            suggested = f"{workflow}-{clock.today()}-raw"
        if context.assessment.is_draft:
            suggested += "-draft"
            effect = "It is not signed off, so it recommends nothing."
            dialog.notice(Tone.WARN, "This is a draft", effect)
        as_zip = dialog.choice("As", (("A folder", ""), ("One ZIP file", ".zip")))
        out = ask_new_file(dialog, context.preferences, suggested, lambda: as_zip.value)
        dialog.accepted.connect(lambda: self._export(out(), options))
        dialog.ask(lambda: export.refuse_unless_free(context.session, out()))

    def _export(self, out: Path, options: ExportOptions) -> None:
        session, shown, worker = self.context.session, self.preview.current, self.preview.worker
        self.preview.stop()
        pages = shown.pdf if shown else b""
        job = session_job(session, partial(export_previewed, options=options, shown=pages, out=out))

        def work(progress: Progress) -> tuple[ExportResult, list[str]]:
            exported = worker.run(job, progress)
            try:  # The pack exists now, so neither Cancel nor a failure may hide it.
                return exported, worker.run(partial(problems_of_pack, out), Progress())
            except Refusal as refusal:
                return exported, [str(refusal)]

        def done(result: tuple[ExportResult, list[str]]) -> None:
            show_exported(self, self.context, *result)
            self.context.change(record_export, result[0])

        run_task(self, "Exporting", work, done).ended.connect(self.refresh)


def show_exported(
    parent: QWidget, context: Context, exported: ExportResult, problems: list[str]
) -> None:
    dialog = FormDialog(parent, "Exported", confirm="Close", width=620)
    if problems:
        title = "The written pack does not verify. Do not send it."
        dialog.notice(Tone.BAD, title, "\n".join(problems))
    else:
        dialog.notice(Tone.GOOD, "Checked: intact, signed, and its figures reproduce")
    for warning in exported.warnings:
        dialog.notice(Tone.WARN, "", warning)
    dialog.form.add_row("Pack", Text(str(exported.path)).selectable())
    dialog.form.add_row(
        "Report SHA-256", Text(in_groups(exported.report_sha256), "mono").selectable()
    )

    def offer(label: str, path: Path) -> None:
        dialog.add_button(label, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))

    if is_zip(exported.path):
        offer("Show the folder", exported.path.parent)
    else:
        offer("Show the folder", exported.path)
        offer("Open the report", Path(exported.report))
    if exported.stored_key and not context.read_only:
        dialog.add_button("Save the key…", lambda: ask_to_save_key(dialog, context))
    dialog.inform()
