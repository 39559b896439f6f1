"""One page of outgoing texts, drawn as a document. It knows which of them were shown whole.

Text is inserted as characters and never as markup.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextOption,
)
from PySide6.QtWidgets import QTextBrowser

from workbench.actions.review.review_texts import Piece, ReviewText
from workbench.base.formatting import count, listing, shorten
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.widgets.basic import plain_tip
from workbench.scrub.passages import Lifting, Mask

_LABEL_WIDTH = 150
_LINE_BREAK = re.compile("\r\n|[\r\n\u2028\u2029]")
_HIGHLIGHT = 0.32
_SMALL = theme.TEXT_PIXELS - 1


@dataclass(frozen=True)
class Row:
    group: str
    text: ReviewText
    approved: bool
    kept_masked: bool
    """The reviewer has passed it over, so approving a page leaves it out."""


def _visible(text: str) -> str:
    """Spell out the characters that would hide or reorder text, and keep it in one paragraph."""

    def spelt(line: str) -> str:
        if line.isprintable():
            return line
        return "".join(c if c.isprintable() or c in "\t\xa0" else ascii(c)[1:-1] for c in line)

    return "\u2028".join(map(spelt, _LINE_BREAK.split(text)))


def _style(
    tone: Tone = Tone.PLAIN, *, tinted: bool = False, small: bool = False
) -> QTextCharFormat:
    style, colours = QTextCharFormat(), theme.current()
    style.setForeground(QColor(colours.text if tinted else colours.ink(tone)))
    if tinted:
        highlight = QColor(theme.DARK.ink(tone))  # Its inks are as bright as a marker pen.
        highlight.setAlphaF(_HIGHLIGHT)
        style.setBackground(highlight)
    if small:
        style.setProperty(QTextFormat.Property.FontPixelSize, _SMALL)
    return style


def _add_placeholder(cursor: QTextCursor, placeholder: str) -> None:
    unbroken = f" {placeholder}".replace(" ", "\xa0")
    cursor.insertText(unbroken, _style(Tone.MUTED, small=True))


class TextView(QTextBrowser):
    approval_wanted = Signal(object)
    withdrawal_wanted = Signal(object)
    """Each gives a `ReviewText`."""
    release_wanted = Signal(str, bool)
    """The masked words, and whether to release them or mask them again."""
    shown_changed = Signal()

    def __init__(self, *, editable: bool) -> None:
        super().__init__()
        self.setAccessibleName("Outgoing text")
        self.setOpenLinks(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(12)
        self.document().setUndoRedoEnabled(False)
        self._editable = editable
        self.rows: Sequence[Row] = ()
        self.shown: set[str] = set()
        """The keys of this page's texts that have been on the screen from start to end."""
        self._blocks: list[int] = []
        """The paragraph of each row's text."""
        self._shown_down_to: dict[str, float] = {}
        self._links: list[tuple[int, Callable[[], object]]] = []
        """Each link's row, and what it does."""
        self._followed: int | None = None
        """The row of the link that was last followed."""
        self.anchorClicked.connect(self._follow)

    def present(self, rows: Sequence[Row]) -> None:
        """Draw the rows. If they are the same texts as before, the reader's place is kept."""
        if rows == self.rows:
            return
        is_same_page = [row.text.key for row in rows] == [row.text.key for row in self.rows]
        scrolled = self.verticalScrollBar().value() if is_same_page else 0
        if not is_same_page:
            self.shown, self._shown_down_to, self._followed = set(), {}, None
        self.rows, self._blocks, self._links = rows, [], []
        self.clear()
        cursor, group = QTextCursor(self.document()), ""
        cursor.beginEditBlock()
        for row in rows:
            if row.group != group:
                group = row.group
                self._heading(cursor, group)
            self._text(cursor, row)
            self._notes(cursor, row)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        if is_same_page and self._followed is not None:
            self._focus_row(self._followed)
        self._scroll(scrolled)

    def _focus_row(self, place: int) -> None:
        """Have Tab go on from this row. Qt starts from the top unless something is selected."""
        cursor = QTextCursor(self.document().findBlockByNumber(self._blocks[place]))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        cursor.movePosition(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def _scroll(self, to: float) -> None:
        self.document().size()  # It finishes the layout, on which the scroll bar's range depends.
        self.verticalScrollBar().setValue(int(to))

    def _heading(self, cursor: QTextCursor, title: str) -> None:
        style, block = _style(), QTextBlockFormat()
        style.setFontWeight(QFont.Weight.Bold)
        style.setProperty(QTextFormat.Property.FontPixelSize, theme.TEXT_PIXELS + 1)
        if cursor.atStart():
            cursor.setBlockFormat(block)
        else:
            block.setTopMargin(16)
            cursor.insertBlock(block)
        cursor.insertText(title, style)

    def _text(self, cursor: QTextCursor, row: Row) -> None:
        text, block = row.text, QTextBlockFormat()
        block.setTopMargin(7)
        block.setLeftMargin(_LABEL_WIDTH)
        block.setTextIndent(-_LABEL_WIDTH)
        block.setTabPositions([QTextOption.Tab(_LABEL_WIDTH, QTextOption.TabType.LeftTab)])
        block.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        cursor.insertBlock(block)
        self._blocks.append(cursor.blockNumber())
        label = _style(Tone.MUTED, small=True)
        uses = f"{count(text.count, 'use')}: {listing(text.where, 4)}"
        label.setToolTip(plain_tip(f"{text.label}\n{uses}"))
        fitted = self.fontMetrics().elidedText(
            text.label, Qt.TextElideMode.ElideRight, _LABEL_WIDTH
        )
        cursor.insertText(f"{fitted}\t", label)
        is_replaced = text.is_replaced_whole and not (row.approved and text.can_be_approved)
        for piece in text.pieces:
            cursor.insertText(_visible(piece.text), _style_of(piece, row, is_replaced))
            if piece.mask and piece.mask.stands(approved=row.approved) and not is_replaced:
                _add_placeholder(cursor, piece.mask.placeholder)
        if is_replaced:
            _add_placeholder(cursor, text.placeholder)

    def _notes(self, cursor: QTextCursor, row: Row) -> None:
        text = row.text
        approve = partial(self.approval_wanted.emit, text)
        withdraw = partial(self.withdrawal_wanted.emit, text)
        if text.obstacle:
            self._note(cursor, Tone.BAD, "Cannot be approved.", text.obstacle)
        elif text.gains_by_approval and row.approved:
            self._note(cursor, Tone.GOOD, "Approved.", "", ("Withdraw", withdraw))
        elif text.gains_by_approval and (row.kept_masked or not text.is_approved_with_its_group):
            self._note(cursor, Tone.MUTED, "Kept masked.", "", ("Approve", approve))
        elif text.gains_by_approval:
            why = "It is replaced whole."
            if not text.is_replaced_whole:
                why = f"It holds {listing(text.why_masked, 8)}."
            links = (("Approve", approve), ("Keep masked", withdraw))
            self._note(cursor, Tone.WARN, "Masked until approved.", why, *links)
        for mask in text.held_masks:
            self._held_note(cursor, mask)

    def _held_note(self, cursor: QTextCursor, mask: Mask) -> None:
        why = f"‘{shorten(' '.join(mask.found.split()), 60)}’ is {mask.concern.label}."
        change = partial(self.release_wanted.emit, mask.found, not mask.released)
        if mask.lifting is Lifting.NEVER:
            self._note(cursor, Tone.BAD, "Never leaves.", why)
        elif mask.released:
            self._note(cursor, Tone.GOOD, "Released.", why, ("Mask again", change))
        else:
            self._note(cursor, Tone.BAD, "Stays masked.", why, ("Release everywhere", change))

    def _note(
        self,
        cursor: QTextCursor,
        tone: Tone,
        state: str,
        why: str,
        *links: tuple[str, Callable[[], object]],
    ) -> None:
        block = QTextBlockFormat()
        block.setLeftMargin(_LABEL_WIDTH)
        cursor.insertBlock(block)
        muted = _style(Tone.MUTED, small=True)
        cursor.insertText(state, _style(tone, small=True))
        cursor.insertText(f" {_visible(why)}".rstrip(), muted)
        for label, act in links if self._editable else ():
            link = _style(Tone.INFO, small=True)
            link.setAnchor(True)
            link.setAnchorHref(f"link:{len(self._links)}")
            link.setFontUnderline(True)
            self._links.append((len(self._blocks) - 1, act))
            cursor.insertText("   ", muted)
            cursor.insertText(label.replace(" ", "\xa0"), link)

    def _follow(self, url: QUrl) -> None:
        self._followed, act = self._links[int(url.path())]
        act()

    def _extent(self, place: int) -> tuple[float, float]:
        """The top and bottom of a row's text in the document."""
        document = self.document()
        block = document.findBlockByNumber(self._blocks[place])
        area = document.documentLayout().blockBoundingRect(block)
        return area.top(), area.bottom()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        view_top = self.verticalScrollBar().value()
        view_bottom, before = view_top + self.viewport().height(), len(self.shown)
        for place, row in enumerate(self.rows):
            top, bottom = self._extent(place)
            key = row.text.key
            reached = top + self._shown_down_to.get(key, 0)
            # A text taller than the view counts only as far as it was shown without a gap.
            if view_top <= reached < view_bottom:
                self._shown_down_to[key] = min(bottom, view_bottom) - top
                if bottom <= view_bottom:
                    self.shown.add(key)
        if len(self.shown) != before:
            self.shown_changed.emit()

    def scroll_to(self, keys: Collection[str]) -> None:
        """Bring into view the first of these texts, or the part of it that is still to be shown."""
        place = next((n for n, row in enumerate(self.rows) if row.text.key in keys), None)
        if place is not None:
            key, context = self.rows[place].text.key, 2 * self.fontMetrics().height()
            read = 0 if key in self.shown else self._shown_down_to.get(key, 0)
            self._scroll(self._extent(place)[0] + read - context)


def _style_of(piece: Piece, row: Row, is_replaced: bool) -> QTextCharFormat:
    mask = piece.mask
    if mask is None:
        return _style(Tone.WARN, tinted=True) if is_replaced else _style()
    if mask.stands(approved=True):
        style = _style(Tone.BAD, tinted=True)
        style.setFontStrikeOut(True)
    elif is_replaced or mask.stands(approved=row.approved):
        style = _style(Tone.WARN, tinted=True)
    else:
        style = _style(Tone.GOOD, tinted=True)
    style.setToolTip(plain_tip(f"This is {mask.concern.label}."))
    return style
