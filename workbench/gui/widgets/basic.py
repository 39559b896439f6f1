"""Labels, buttons and layouts. Text is always plain: evidence must never be read as markup."""

import html
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from workbench.base.advice import for_the_window
from workbench.document.tone import Tone
from workbench.gui import theme

W = TypeVar("W", bound=QWidget)


class Stretch(NamedTuple):
    """An item of a row or column that takes this share of the spare room."""

    item: QWidget | QLayout
    share: int = 1


Item = QWidget | QLayout | Stretch | None
"""None is empty space that stretches."""
Margin = int | tuple[int, int, int, int]
"""The same on every side, or left, top, right and bottom."""


class Holder(QWidget):
    """A widget that can hold unsaved input: a wrong value, or one whose save failed."""

    @property
    def unsaved(self) -> str:
        """What was typed here and has not reached the project, and why; else empty."""
        return ""


def unsaved_in(parent: QWidget) -> list[Holder]:
    return [holder for holder in parent.findChildren(Holder) if holder.unsaved]


def restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def plain_tip(text: str) -> str:
    """Escape text for a tool tip, which would otherwise guess at markup in it."""
    return f'<p style="white-space: pre-wrap">{html.escape(text[:1500])}</p>' if text else ""


class Text(QLabel):
    def __init__(self, text: str = "", role: str = "", *, wrap: bool = True) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        if wrap:
            self.setMinimumWidth(1)  # One very long word must not widen the window.

    def setText(self, text: str) -> None:
        super().setText(for_the_window(text))

    def selectable(self) -> "Text":
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return self

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone.value)

    def show_text(self, text: str) -> None:
        """Set the text, and hide the label while there is none."""
        self.setText(text)
        self.setHidden(not text)


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left to Qt, Enter on a dialog's Cancel would press its default button instead."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    label: str, action: Callable[[], object], *, primary: bool = False, icon: str = ""
) -> QPushButton:
    made = _Button(label.replace("&", "&&"))
    made.setProperty("primary", primary)
    made.setAutoDefault(False)
    if icon:
        made.setText(f" {made.text()}")
        made.setIcon(theme.icon(icon, "#ffffff" if primary else ""))
    made.clicked.connect(lambda: action())
    return made


def icon_label(icon: QIcon, size: int = 18) -> QLabel:
    label = QLabel()
    label.setPixmap(icon.pixmap(QSize(size, size), label.devicePixelRatioF()))
    label.setFixedWidth(size)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return label


def _fill(layout: QBoxLayout, items: tuple[Item, ...], margin: Margin, gap: int) -> None:
    sides = (margin, margin, margin, margin) if isinstance(margin, int) else margin
    layout.setContentsMargins(*sides)
    layout.setSpacing(gap)
    for item in items:
        add(layout, item)


def add(layout: QBoxLayout, item: Item, stretch: int = 0) -> None:
    if item is None:
        layout.addStretch(1)
    elif isinstance(item, Stretch):
        add(layout, item.item, item.share)
    elif isinstance(item, QLayout):
        layout.addLayout(item, stretch)
    else:
        layout.addWidget(item, stretch)


def row(*items: Item, margin: Margin = 0, gap: int = 8) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, margin, gap)
    return layout


def column(*items: Item, margin: Margin = 0, gap: int = 8) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin, gap)
    return layout


def holding(layout: QLayout, name: str = "") -> QWidget:
    """Wrap a layout in a widget. The style sheet finds it by its `name`."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


class _Scrolling(QScrollArea):
    def follow_range(self, least: int, most: int) -> None:
        """A stop for Tab while there is more to see, so that keys can scroll plain text too."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if most > least else Qt.FocusPolicy.NoFocus)


def scrolling(*items: Item, gap: int = 12) -> QScrollArea:
    area = _Scrolling(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.verticalScrollBar().rangeChanged.connect(area.follow_range)
    area.setAccessibleName("Scrolling area")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(holding(column(*items, None, margin=(0, 0, 10, 8), gap=gap)))
    return area


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def discard_item(layout: QLayout, place: int) -> None:
    item = layout.takeAt(place)
    assert item
    if widget := item.widget():
        discard(widget)
    elif inner := item.layout():
        clear(inner)


def clear(layout: QLayout) -> None:
    while layout.count():
        discard_item(layout, 0)


class Card(QFrame):
    """A framed panel. A clickable one also takes the keyboard's focus, Enter and Space."""

    clicked = Signal()

    def __init__(self, name: str = "", *, clickable: bool = False) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.setAccessibleName(name)
        self.setProperty("clickable", clickable)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if clickable else Qt.FocusPolicy.NoFocus)
        shape = Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        self.setCursor(shape)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        inside = self.rect().contains(event.position().toPoint())
        if self.property("clickable") and inside and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)


class Banner(QFrame):
    """A result or notice in a tone, with the tone's symbol."""

    def __init__(self, role: str = "heading") -> None:
        super().__init__()
        self.setProperty("callout", True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._shown: tuple[Tone, str, str] | None = None
        self._size = {"figure": 26, "verdict": 24}.get(role, 20)
        self._icon = icon_label(theme.tone_icon(Tone.PLAIN), self._size)
        self.title, self.body = Text(role=role), Text()
        words = column(self.title, self.body, gap=2)
        self.line = row(self._icon, Stretch(words), margin=11, gap=10)
        self.setLayout(self.line)

    def present(self, tone: Tone, title: str, body: str = "") -> "Banner":
        if (tone, title, body) == self._shown:
            return self  # A new symbol would have Qt lay out the whole window again.
        self._shown = (tone, title, body)
        restyle(self, "tone", tone.value)
        size = QSize(self._size, self._size)
        self._icon.setPixmap(theme.tone_icon(tone).pixmap(size, self.devicePixelRatioF()))
        self.title.set_tone(tone)
        self.title.show_text(title)
        self.body.show_text(body)
        self.setAccessibleName(f"{title}. {body}")
        return self
