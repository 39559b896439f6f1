"""Choosing which pictures the report prints."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from workbench.base.progress import Progress
from workbench.decision.exhibits import Candidate, candidates, printed
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.attachments import attach_files
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Stretch, Text, button, column, row
from workbench.gui.widgets.picture import Picture
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.keys import Key, Remove
from workbench.report.exhibits import exhibit_of
from workbench.rules.finding import Topic
from workbench.scrub.screenshots.pictures import for_print

_INTRO = (
    "By default the report prints the pictures attached to a run that went wrong, and the screen "
    "before and after for each kind of trial that did. Choosing otherwise keeps the sign-off."
)


class ExhibitsDialog(QDialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Exhibits")
        self._context = context
        self._numbers: dict[str, int] = {}
        columns = [
            TableColumn[Candidate]("Printed", self._printed, 1.3),
            TableColumn("Caption", self._caption, 5, key=_caption_key),
            TableColumn("For a reviewer", self._approval, 1.6),
        ]
        empty = "No run has screenshots, and no picture is attached."
        self.table = table = RowTable(context, "Exhibits", columns, lambda c: c.id, empty=empty)
        table.add_action("Print", partial(self._choose, True), partial(self._any_is, False))
        table.add_action("Leave out", partial(self._choose, False), partial(self._any_is, True))
        table.add_button("Attach pictures…", self._attach)
        table.selection_changed.connect(self._show_selected)
        self._frames = (Picture("The picture, or the screen before"), Picture("The screen after"))
        self._loading = DebouncedTask(self)
        self._loading.succeeded.connect(self._show)
        self._loading.refused.connect(lambda why: self._show([], why))
        footer = row(
            button("Approve for a reviewer…", self._review),
            None,
            button("Done", self.accept, primary=True),
        )
        frames = row(*map(Stretch, self._frames))
        parts = (
            Text("Exhibits", "heading"),
            Text(_INTRO),
            Stretch(table, 5),
            Stretch(frames, 4),
            footer,
        )
        self.setLayout(column(*parts, margin=16, gap=10))
        self.resize(parent.window().size() * 0.9)
        context.changed.connect(self._refresh)
        self.finished.connect(self._loading.stop)
        self.finished.connect(self.deleteLater)
        self._refresh()
        if table.model.shown_ids:
            table.select(table.model.shown_ids[:1])

    def _refresh(self) -> None:
        sprint = self._context.sprint
        self._numbers = {each.id: number for number, each in printed(sprint).items()}
        # The defaults go first, so that no row moves when it is chosen.
        self.table.present(sorted(candidates(sprint), key=lambda each: not each.by_default))

    def _printed(self, each: Candidate) -> Cell:
        number = self._numbers.get(each.id)
        return Cell(f"Exhibit {number}", Tone.GOOD) if number else Cell("No", Tone.MUTED)

    def _caption(self, each: Candidate) -> Cell:
        exhibit = exhibit_of(0, each, (), self._context.assessment)
        return Cell(exhibit.caption, detail=exhibit.source)

    def _approval(self, each: Candidate) -> Cell:
        scrub = self._context.project.scrub
        approved = [scrub.approves_picture(sha256) for _, sha256 in each.pictures]
        if any(approved):
            return Cell("Approved" if all(approved) else "Partly approved", Tone.GOOD)
        return Cell("Stays behind", Tone.MUTED)

    def _any_is(self, is_printed: bool, rows: Sequence[Candidate]) -> bool:
        return any((each.id in self._numbers) == is_printed for each in rows)

    def _choose(self, is_printed: bool, rows: Sequence[Candidate]) -> object:
        chosen = self._context.project.exhibits
        changes: dict[Key, object] = {
            ("exhibits", each.id): Remove if is_printed == each.by_default else is_printed
            for each in rows
            if is_printed != chosen.get(each.id, each.by_default)
        }
        return self._context.edit("Choose the exhibits", changes)

    def _attach(self) -> None:
        chosen, kinds = partial(attach_files, self, self._context), "Any file (*)"
        ask_paths(self, self._context.preferences, "Attach", chosen, kinds=kinds, many=True)

    def _review(self) -> None:
        self.accept()
        self._context.go_to.emit(Topic.SCRUB, ("field:scrub.pictures",))

    def _show_selected(self) -> None:
        hashes = [sha256 for each in self.table.selected()[:1] for _, sha256 in each.pictures]
        store = self._context.session.folder.store

        def load(_: Progress) -> list[bytes]:
            return [for_print(store.read(sha256))[0] for sha256 in hashes]

        self._loading.start(load)

    def _show(self, pictures: Sequence[bytes], otherwise: str = "") -> None:
        first, second = self._frames
        first.present(pictures[0] if pictures else None, otherwise)
        second.present(pictures[1] if pictures[1:] else None, "")
        second.setVisible(len(pictures) > 1)


def _caption_key(each: Candidate) -> Key | None:
    return ("attachments", each.id, "caption") if each.step is None else None
