"""Reviewing screenshots: the original beside what would leave, with boxes and approval."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from workbench.actions import picture_review as review
from workbench.actions.picture_review import Proposal, Screenshot
from workbench.actions.scrub_review import Survey
from workbench.base.errors import Refusal
from workbench.base.wording import count, listing
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog, attempt, tell
from workbench.gui.tasks import run_task
from workbench.gui.widgets.basic import Text, button, column, row
from workbench.gui.widgets.box_editor import HOW_TO_DRAW, BoxEditor
from workbench.gui.widgets.picture import Picture
from workbench.gui.widgets.table import RowTable
from workbench.gui.widgets.table_model import Col
from workbench.project.scrubbing import Box


def _hashes(shots: Sequence[Screenshot]) -> list[str]:
    return [shot.sha256 for shot in shots]


def _where(shot: Screenshot) -> str:
    first = shot.uses[0]
    return f"{first.run_id or 'Bundle'}, {first.step_id}, {first.moment}"


def _standing(shot: Screenshot) -> Cell:
    return Cell("Approved", Tone.GOOD) if shot.approved else Cell("Stays behind", Tone.MUTED)


class PictureReview(QWidget):
    def __init__(self, context: Context, survey: Callable[[], Survey | None]) -> None:
        super().__init__()
        self._context = context
        self._survey = survey
        self._editors = [BoxEditor()]
        self.editor, self.burnt = self._editors[0], Picture("The screenshot as it would leave")
        self.editor.edited.connect(self._set_boxes)
        self.editor.setToolTip(HOW_TO_DRAW)
        self.table = RowTable[Screenshot](
            context,
            "Screenshots",
            [
                Col("First used", _where, 3),
                Col("Uses", lambda shot: f"{len(shot.uses):,}", 0.8, numeric=True),
                Col("Boxes", lambda shot: str(len(shot.boxes)), 0.8, numeric=True),
                Col("In the pack", _standing, 1.6),
            ],
            lambda shot: shot.sha256,
            empty="The evidence has no screenshots.",
            row_height=28,
        )
        session, table = context.session, self.table
        table.add_action(
            "Approve", lambda rows: review.approve_pictures(session, _hashes(rows)), key="A"
        )
        table.add_action(
            "Withdraw",
            lambda rows: review.revoke_pictures(session, _hashes(rows)),
            lambda rows: any(shot.approved for shot in rows),
            key="W",
        )
        table.add_action("Enlarge", lambda _: self._enlarge(), lambda rows: len(rows) == 1)
        table.add_action(
            "Box similar frames…",
            self._box_similar,
            lambda rows: len(rows) == 1 and bool(rows[0].boxes),
        )
        table.add_action("Find text", self._find_text, lambda rows: len(rows) == 1)
        table.selection_changed.connect(self._show_current)
        table.activated.connect(self._enlarge)

        pair = row(gap=10)
        for caption, picture in (
            ("Original: drag to draw a box", self.editor),
            ("As it would leave", self.burnt),
        ):
            side = column(Text(caption, "small"), gap=2)
            side.addWidget(picture, 1)
            pair.addLayout(side, 1)
        layout = column()
        layout.addLayout(pair, 6)
        layout.addWidget(table, 5)
        self.setLayout(layout)

    @property
    def _current(self) -> Screenshot | None:
        return next(iter(self.table.selected()), None)

    def present(self, shots: list[Screenshot]) -> None:
        self.table.present(shots)
        if shots and self._current is None:
            self.table.select([shots[0].sha256])

    def _show_current(self) -> None:
        shot, original, burnt, why_not = self._current, None, None, "Choose a screenshot."
        if shot and self.isVisible():
            try:
                original = self._context.image(shot.sha256)
                burnt = review.preview(self._context.session, shot.sha256)
            except Refusal as refusal:
                why_not = str(refusal)
        for editor in self._editors:
            editor.boxes = shot.boxes if shot else ()
            editor.present(original, why_not)
        self.burnt.present(burnt, why_not)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_current()

    def _set_boxes(self, boxes: list[Box]) -> None:
        if shot := self._current:
            attempt(self, lambda: review.set_boxes(self._context.session, shot.sha256, boxes))

    def _enlarge(self) -> None:
        dialog, editor = QDialog(self.window()), BoxEditor()
        dialog.setWindowTitle("Draw boxes")
        footer = row(button("Done", dialog.accept, primary=True))
        footer.insertWidget(0, Text(HOW_TO_DRAW, "small"), 1)
        layout = column(footer, margin=12)
        layout.insertWidget(0, editor, 1)
        dialog.setLayout(layout)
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
            dialog.ask(lambda: review.add_boxes(session, similar, shot.boxes))

        run_task(
            self,
            "Finding similar frames",
            lambda p: review.similar_frames(session, shot.sha256, p),
            offer,
        )

    def _find_text(self, shots: list[Screenshot]) -> None:
        session, sha256, survey = self._context.session, shots[0].sha256, self._survey()
        if not review.can_read_text():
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
            dialog.ask(lambda: review.add_boxes(session, [sha256], [line.box for line in found]))

        if survey:
            run_task(
                self,
                "Reading the screenshot",
                lambda _: review.propose_boxes(session, sha256, survey),
                offer,
            )
