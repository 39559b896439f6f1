"""Reviewing screenshots: each one as it would leave, with boxes and approval."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QPaintEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from workbench.actions.review import screenshot_review as review
from workbench.actions.review.screenshot_review import Proposal, Screenshot
from workbench.actions.session import Session
from workbench.actions.snapshot import session_job
from workbench.base.files import sha256_bytes
from workbench.base.formatting import count, listing
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog, attempt, tell
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets.basic import Stretch, Text, button, column, row
from workbench.gui.widgets.box_editor import HOW_TO_DRAW, BoxEditor
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.jobs.runner import Worker
from workbench.model.project.scrubbing import Box
from workbench.scrub.screenshots import ocr

_HOW_TO_REVIEW = "A approves and moves on, N moves on, P goes back, and Enter enlarges."


def _hashes(shots: Sequence[Screenshot]) -> list[str]:
    return [shot.sha256 for shot in shots]


def _starting_with(hashes: Iterable[str], shots: Sequence[Screenshot]) -> list[Screenshot]:
    by_hash = {shot.sha256: shot for shot in shots}
    first = [by_hash.pop(sha256) for sha256 in hashes if sha256 in by_hash]
    return [*first, *by_hash.values()]


class _Frame(BoxEditor):
    """A screenshot as it would leave, which says when it has been painted on the screen."""

    painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The screenshot as it would leave")
        self.setToolTip(HOW_TO_DRAW)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.shown.isNull():
            self.painted.emit()


class PictureReview(QWidget):
    def __init__(self, context: Context, worker: Worker) -> None:
        super().__init__()
        self._context = context
        self._worker = worker
        self.setObjectName("scrub.pictures")
        self._listed_for: object = None
        self._exhibits: dict[str, str] = {}
        self._wanted: tuple[Screenshot | None, tuple[Box, ...]] = (None, ())
        self._png: bytes | None = None
        """The wanted picture with its boxes, once it is ready."""
        self._shown: dict[str, str] = {}
        """By picture, the hash of the PNG that was last painted of it."""
        self._editors: list[_Frame] = []
        self.editor = self._new_editor()
        self._caption = Text(role="strong")
        self._captions = [self._caption]
        self.listing, self.burning = DebouncedTask(self), DebouncedTask(self)
        self.naming = DebouncedTask(self)
        self.naming.succeeded.connect(self._take_exhibits)
        self.listing.succeeded.connect(self._present)
        self.burning.succeeded.connect(lambda png: self._show_png(png, ""))
        self.burning.refused.connect(lambda why: self._show_png(None, why))
        self.table = table = RowTable[Screenshot](
            context,
            "Screenshots",
            [TableColumn("Screenshot", self._standing, 1)],
            lambda shot: shot.sha256,
            empty="The evidence has no screenshots.",
        )
        actions = row(
            table.add_action("Approve (A)", self._approve),
            table.add_action(
                "Withdraw (W)",
                self._withdraw,
                lambda rows: any(self._approved_among(_hashes(rows))),
            ),
            table.add_action("Enlarge", lambda _: self._enlarge(), edits=False),
            table.add_action(
                "Box similar frames…",
                self._box_similar,
                lambda rows: len(rows) == 1 and bool(self._boxes(rows[0])),
            ),
            table.add_action("Find text", self._find_text, lambda rows: len(rows) == 1),
            None,
            gap=6,
        )
        table.setFixedWidth(220)
        table.selection_changed.connect(self._show_current)
        table.activated.connect(self._enlarge)
        self._add_keys(self)
        advice = Text(f"Drag over what must not leave. {_HOW_TO_REVIEW}", "small")
        viewer = column(self._caption, Stretch(self.editor), advice, gap=4)
        self.setLayout(column(actions, table.error, Stretch(row(table, Stretch(viewer), gap=12))))

    def _new_editor(self) -> _Frame:
        editor = _Frame()
        editor.edited.connect(self._set_boxes)
        editor.painted.connect(self._note_shown)
        self._editors.append(editor)
        return editor

    def _add_keys(self, widget: QWidget) -> None:
        keys: dict[str, Callable[[], object]] = {
            "A": self._approve_and_advance,
            "W": lambda: attempt(self, lambda: self._withdraw(self.table.selected())),
            "N": lambda: self._advance(1),
            "P": lambda: self._advance(-1),
        }
        for key, act in keys.items():
            shortcut = QShortcut(QKeySequence(key), widget, act)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.setAutoRepeat(key != "A")  # A key that is held down has looked at nothing.

    @property
    def _current(self) -> Screenshot | None:
        """The row under the cursor, so that a selection made with Shift shows each of its rows."""
        place, shots = self.table.view.currentIndex().row(), self.table.model.shown
        return shots[place] if 0 <= place < len(shots) else None

    def _advance(self, by: int) -> None:
        place, ids = self.table.view.currentIndex().row() + by, self.table.model.shown_ids
        if 0 <= place < len(ids):
            self.table.select([ids[place]])

    def _approve(self, shots: Sequence[Screenshot]) -> object:
        return self._context.change(review.approve_pictures, _hashes(shots), dict(self._shown))

    def _withdraw(self, shots: Sequence[Screenshot]) -> object:
        return self._context.change(review.revoke_pictures, _hashes(shots))

    def _approve_and_advance(self) -> None:
        """Do nothing while the frame is still on its way, so that quick keys skip none."""
        shot = self._current
        if shot and self._png and self._shown.get(shot.sha256) == sha256_bytes(self._png):
            attempt(self, lambda: self._approve(self.table.selected()))
            self._advance(1)

    def _boxes(self, shot: Screenshot) -> tuple[Box, ...]:
        return review.boxes_of(self._context.session, shot.sha256)

    def _standing(self, shot: Screenshot) -> Cell:
        use = self._exhibits.get(shot.sha256) or shot.first_use
        if self._context.project.scrub.approves_picture(shot.sha256):
            return Cell("Approved", Tone.GOOD, use)
        return Cell("Stays behind", detail=use)

    def _approved_among(self, hashes: Sequence[str]) -> Iterator[str]:
        scrub = self._context.project.scrub
        return filter(scrub.approves_picture, filter(scrub.pictures.__contains__, hashes))

    def refresh(self) -> None:
        self.table.present(self.table.model.every)

    def find_exhibits(self) -> None:
        sprint = self._context.sprint
        self.naming.work_out(lambda: review.exhibit_names(sprint), at_once=self._context.is_small)

    def _take_exhibits(self, exhibits: dict[str, str]) -> None:
        session = self._context.session
        if exhibits != self._exhibits:
            self._exhibits = exhibits
            self.table.present(self.table.model.every)
        listed_for = (session.evidence.imports, list(exhibits))
        if self._listed_for != listed_for:
            self._listed_for = listed_for
            self.listing.start(
                lambda progress: _starting_with(exhibits, review.screenshots(session, progress))
            )

    def _present(self, shots: list[Screenshot]) -> None:
        self.table.present(shots)
        if shots and self._current is None:
            self.table.select([shots[0].sha256])

    def _show_current(self) -> None:
        shot, session = self._current if self.isVisible() else None, self._context.session
        boxes = self._boxes(shot) if shot else ()
        for caption in self._captions:
            caption.setText(self._describe(shot) if shot else "")
        for editor in self._editors:
            editor.boxes = boxes
        if shot and self._wanted == (shot, boxes):
            return
        if shot is None or shot != self._wanted[0]:
            self._show_png(None, "Preparing…" if shot else "Choose a screenshot.")
        self._wanted, self._png = (shot, boxes), None
        if shot:
            self.burning.start(lambda _: review.preview(session, shot.sha256))
        else:
            self.burning.stop()

    def _describe(self, shot: Screenshot) -> str:
        place, total = self.table.view.currentIndex().row() + 1, len(self.table.model.shown)
        uses = count(len(shot.uses), "use")
        return f"{place:,} of {total:,} · {self._standing(shot)} · {uses}"

    def _show_png(self, png: bytes | None, otherwise: str) -> None:
        self._png = png
        for editor in self._editors:
            editor.present(png, otherwise)

    def _note_shown(self) -> None:
        if (shot := self._wanted[0]) and self._png:
            self._shown[shot.sha256] = sha256_bytes(self._png)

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
        dialog, editor = QDialog(self.window()), self._new_editor()
        dialog.setWindowTitle("Review screenshots")
        caption = Text(self._caption.text(), "strong")
        self._captions.append(caption)
        footer = row(
            Stretch(Text(HOW_TO_DRAW, "small")),
            button("Back (P)", lambda: self._advance(-1)),
            button("Next (N)", lambda: self._advance(1)),
            button("Approve and next (A)", self._approve_and_advance, primary=True),
            button("Done", dialog.accept),
        )
        dialog.setLayout(column(caption, Stretch(editor), footer, margin=12))
        dialog.resize(self.window().size() * 0.94)
        self._add_keys(dialog)
        dialog.finished.connect(lambda: self._editors.remove(editor))
        dialog.finished.connect(lambda: self._captions.remove(caption))
        dialog.finished.connect(dialog.deleteLater)
        editor.boxes = self.editor.boxes
        editor.present(self._png, self.editor.text())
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
