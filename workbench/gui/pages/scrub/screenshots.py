"""Reviewing screenshots: the original beside what would leave, with boxes and approval."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from workbench.actions.review import screenshot_review as review
from workbench.actions.review.screenshot_review import Proposal, Screenshot
from workbench.actions.session import Session
from workbench.actions.snapshot import session_job
from workbench.base.formatting import count, listing
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets.basic import Stretch, Text, button, column, row
from workbench.gui.widgets.box_editor import HOW_TO_DRAW, BoxEditor
from workbench.gui.widgets.picture import Picture
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import RowTable
from workbench.jobs.runner import Worker
from workbench.model.project.scrubbing import Box
from workbench.scrub import ocr


def _hashes(shots: Sequence[Screenshot]) -> list[str]:
    return [shot.sha256 for shot in shots]


def _where(shot: Screenshot) -> str:
    first = shot.uses[0]
    return f"{first.run_id or 'Bundle'}, {first.step_id}, {first.moment}"


class PictureReview(QWidget):
    listed = Signal()

    def __init__(self, context: Context, worker: Worker) -> None:
        super().__init__()
        self._context = context
        self._worker = worker
        self._editors = [BoxEditor()]
        self.editor, self.burnt = self._editors[0], Picture("The screenshot as it would leave")
        self._listed_for: object = None
        self._burnt_for: object = None
        self.listing, self.burning = DebouncedTask(self), DebouncedTask(self)
        self.listing.succeeded.connect(self._present)
        self.burning.succeeded.connect(lambda png: self.burnt.present(png, ""))
        self.burning.refused.connect(lambda why: self.burnt.present(None, why))
        self.editor.edited.connect(self._set_boxes)
        self.editor.setToolTip(HOW_TO_DRAW)
        self.table = RowTable[Screenshot](
            context,
            "Screenshots",
            [
                TableColumn("First used", _where, 3),
                number_column("Uses", lambda shot: len(shot.uses), 0.8),
                number_column("Boxes", lambda shot: len(self._boxes(shot)), 0.8),
                TableColumn("In the pack", self._standing, 1.6),
            ],
            lambda shot: shot.sha256,
            empty="The evidence has no screenshots.",
            row_height=28,
        )
        table = self.table
        table.add_action(
            "Approve", lambda rows: context.change(review.approve_pictures, _hashes(rows)), key="A"
        )
        table.add_action(
            "Withdraw",
            lambda rows: context.change(review.revoke_pictures, _hashes(rows)),
            lambda rows: any(self._approved_among(_hashes(rows))),
            key="W",
        )
        table.add_action("Enlarge", lambda _: self._enlarge(), lambda rows: len(rows) == 1)
        table.add_action(
            "Box similar frames…",
            self._box_similar,
            lambda rows: len(rows) == 1 and bool(self._boxes(rows[0])),
        )
        table.add_action("Find text", self._find_text, lambda rows: len(rows) == 1)
        table.selection_changed.connect(self._show_current)
        table.activated.connect(self._enlarge)

        left = column(Text("Original: drag to draw a box", "small"), Stretch(self.editor), gap=2)
        right = column(Text("As it would leave", "small"), Stretch(self.burnt), gap=2)
        pair = row(Stretch(left), Stretch(right), gap=10)
        self.setLayout(column(Stretch(pair, 6), Stretch(table, 5)))

    @property
    def _current(self) -> Screenshot | None:
        return next(iter(self.table.selected()), None)

    def _boxes(self, shot: Screenshot) -> tuple[Box, ...]:
        return review.boxes_of(self._context.session, shot.sha256)

    def _standing(self, shot: Screenshot) -> Cell:
        if self._context.project.scrub.approves_picture(shot.sha256):
            return Cell("Approved", Tone.GOOD)
        return Cell("Stays behind", Tone.MUTED)

    def _approved_among(self, hashes: Sequence[str]) -> Iterator[str]:
        scrub = self._context.project.scrub
        return filter(scrub.approves_picture, filter(scrub.pictures.__contains__, hashes))

    def how_many_approved(self) -> str:
        ids = self.table.model.ids
        return f"{len(list(self._approved_among(ids))):,} of {len(ids):,}"

    def refresh(self) -> None:
        session = self._context.session
        self.table.present(self.table.model.every)
        if self._listed_for != session.evidence.imports:
            self._listed_for = session.evidence.imports
            self.listing.start(lambda progress: review.screenshots(session, progress))

    def _present(self, shots: list[Screenshot]) -> None:
        self.table.present(shots)
        if shots and self._current is None:
            self.table.select([shots[0].sha256])
        self.listed.emit()

    def _show_current(self) -> None:
        shot, session = self._current if self.isVisible() else None, self._context.session
        boxes = self._boxes(shot) if shot else ()
        original = self._context.image(shot.sha256) if shot else None
        why_not = "Its file is missing or has changed." if shot else "Choose a screenshot."
        for editor in self._editors:
            editor.boxes = boxes
            editor.present(original, why_not)
        if self._burnt_for == (shot, boxes):
            return
        self._burnt_for = (shot, boxes)
        self.burnt.present(None, "Preparing…" if shot else why_not)
        if shot:
            self.burning.start(lambda _: review.preview(session, shot.sha256))
        else:
            self.burning.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_current()

    def _set_boxes(self, boxes: list[Box]) -> None:
        """Only the difference is sent, since a box drawn just before may not be shown yet."""
        if (shot := self._current) is None:
            return
        shown = self.editor.boxes

        def redraw(session: Session) -> None:
            stored = review.boxes_of(session, shot.sha256)
            kept = [box for box in stored if box in boxes or box not in shown]
            review.set_boxes(session, shot.sha256, kept + [b for b in boxes if b not in shown])

        self._context.change(redraw)

    def _enlarge(self) -> None:
        dialog, editor = QDialog(self.window()), BoxEditor()
        dialog.setWindowTitle("Draw boxes")
        done = button("Done", dialog.accept, primary=True)
        footer = row(Stretch(Text(HOW_TO_DRAW, "small")), done)
        dialog.setLayout(column(Stretch(editor), footer, margin=12))
        dialog.resize(self.window().size() * 0.94)
        editor.edited.connect(self._set_boxes)
        self._editors.append(editor)
        dialog.finished.connect(lambda: self._editors.remove(editor))
        dialog.finished.connect(dialog.deleteLater)
        self._show_current()
        dialog.open()
        editor.setFocus()

    def _box_similar(self, shots: list[Screenshot]) -> None:
        session, shot = self._context.session, shots[0]

        def offer(similar: list[str]) -> None:
            if not similar:
                tell(self, "No similar frames", "No other screenshot has this size and layout.")
                return
            intro = "Their layout is the same, but their text may differ. Look at each one."
            dialog = FormDialog(
                self, f"Add these boxes to {count(len(similar), 'frame')}", intro, "Add the boxes"
            )
            dialog.accepted.connect(lambda: self.table.narrow_to([shot.sha256, *similar]))
            dialog.ask(lambda: self._context.change(review.add_boxes, similar, self._boxes(shot)))

        job = session_job(session, partial(review.similar_frames, sha256=shot.sha256))
        run_task(self, "Finding similar frames", partial(self._worker.run, job), offer)

    def _find_text(self, shots: list[Screenshot]) -> None:
        session, sha256 = self._context.session, shots[0].sha256
        if not ocr.is_installed():
            how = 'Install the optional text recognition with: pip install ".[ocr]"'
            tell(self, "Text recognition is not installed", how)
            return

        def offer(found: list[Proposal]) -> None:
            if not found:
                caveat = (
                    "It reads only some text, and knows only some values. Look for yourself too."
                )
                tell(self, "Nothing sensitive was read outside the boxes", caveat)
                return
            lines = listing((f"‘{line.text}’ ({line.why})" for line in found), 8)
            dialog = FormDialog(self, f"Cover {count(len(found), 'line')}", lines, "Add the boxes")
            dialog.accepted.connect(lambda: self._find_text(shots))  # Recheck the result.
            dialog.ask(
                lambda: self._context.change(
                    review.add_boxes, [sha256], [line.box for line in found]
                )
            )

        job = session_job(session, partial(review.find_sensitive_text, sha256=sha256))
        run_task(self, "Reading the screenshot", partial(self._worker.run, job), offer)
