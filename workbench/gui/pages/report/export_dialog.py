"""Asking who an export is for and where it goes, and saying what was written."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from workbench.actions.exporting import export
from workbench.actions.exporting.export import ExportResult, Order
from workbench.actions.exporting.export_jobs import save_report_beside
from workbench.actions.exporting.naming import edition_in_name
from workbench.base.file_names import InFolder
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_place
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.dialogs.placeholder_key import ask_to_save_key
from workbench.gui.field_labels import with_labels
from workbench.gui.pages.report.export_options import ExportOptionsForm
from workbench.gui.tasks import run_task
from workbench.gui.widgets.basic import Text, button, column, row
from workbench.gui.widgets.verification import in_groups
from workbench.pack import format as names
from workbench.pack.bag import is_zip
from workbench.report.edition import edition_name

_READERS = (("The customer", (True,)), ("A reviewer", (False,)), ("Both", (True, False)))
WHAT_IT_HOLDS = {
    True: "The customer's edition has their names, references and files. It stays with them.",
    False: "The reviewer's edition is scrubbed, and has only approved pictures. It may leave.",
}


def ask_to_export(
    parent: QWidget,
    context: Context,
    options: ExportOptionsForm,
    start: Callable[[list[Order]], None],
) -> None:
    previewed = options.chosen().raw
    dialog = FormDialog(parent, "Export the signed report", confirm="Sign and export", width=660)
    if context.assessment.is_draft:
        effect = "It is not signed off, so it recommends nothing."
        dialog.notice(Tone.WARN, "This is a draft", effect)
    if options.chosen().one_time_key:
        effect = "It shows that nothing changed, but not who signed."
        advice = "To sign as yourself, choose or create a signer under ‘Pack and key’."
        dialog.notice(Tone.WARN, "This will be signed with a one-time key", f"{effect} {advice}")
    readers = dialog.choice("Who is it for?", _READERS)
    readers.setCurrentIndex(0 if previewed else 1)
    explained = Text(role="small")
    dialog.form.add_row("", explained)
    as_zip = dialog.choice("As", (("A folder", ""), ("One ZIP file", ".zip")))
    place = ask_place(dialog, context.preferences, lambda: as_zip.value)

    def explain() -> None:
        lines = [WHAT_IT_HOLDS[raw] for raw in readers.value]
        if unseen := [raw for raw in readers.value if raw != previewed]:
            lines.append(f"The preview does not show the {edition_name(unseen[0])}.")
        explained.setText("\n".join(lines))

    def order(raw: bool) -> Order:
        out = place()
        if isinstance(out, Path) and len(readers.value) > 1:
            stem = out.name.removesuffix(as_zip.value)
            out = out.with_name(f"{stem}-{edition_in_name(raw)}{as_zip.value}")
        return Order(options.of_edition(raw), out)

    def check() -> None:
        for each in map(order, readers.value):
            if not isinstance(each.out, InFolder):
                export.refuse_unless_free(context.session.folder, each.out)

    readers.currentIndexChanged.connect(explain)
    explain()
    dialog.accepted.connect(lambda: start([order(raw) for raw in readers.value]))
    dialog.ask(check)


def show_exported(
    parent: QWidget, context: Context, packs: Sequence[ExportResult], problems: list[str]
) -> None:
    dialog = FormDialog(parent, "Exported", confirm="Close", width=840)
    if problems:
        title = "The written pack does not verify. Do not send it."
        dialog.notice(Tone.BAD, title, "\n".join(problems))
    else:
        dialog.notice(Tone.GOOD, "Checked: intact, signed, and its figures reproduce")
    if warnings := dict.fromkeys(warning for pack in packs for warning in pack.warnings):
        dialog.notice(Tone.WARN, "", "\n".join(map(with_labels, warnings)))

    def opener(label: str, path: Path) -> QWidget:
        return button(label, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))

    def save_alone(pack: ExportResult) -> None:
        def saved(path: Path) -> None:
            tell(dialog, "Saved", f"{path}\n\nIt is signed, and can be sent without the pack.")

        run_task(dialog, "Saving", lambda _: save_report_beside(pack.path), saved)

    for pack in packs:
        offers = [opener("Show the folder", pack.path.parent if is_zip(pack.path) else pack.path)]
        if not is_zip(pack.path):
            offers += [
                opener("Open the report", pack.path / names.REPORT),
                opener("Open the summary", pack.path / names.SUMMARY),
                opener("Open in a browser", pack.path / names.INDEX),
            ]
        offers.append(button("Save the report alone", partial(save_alone, pack)))
        lines = (
            Text(edition_name(pack.about.raw).capitalize(), "strong"),
            Text(str(pack.path)).selectable(),
            Text(f"Report SHA-256: {in_groups(pack.report_sha256)}", "small").selectable(),
        )
        dialog.include(column(*lines, row(*offers, None), gap=5))
    if any(pack.stored_key for pack in packs) and not context.read_only:
        dialog.add_button("Save the key…", lambda: ask_to_save_key(dialog, context))
    dialog.inform()
