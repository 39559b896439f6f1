"""Plain input widgets, before they are bound to anything."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QResizeEvent, QTextCharFormat, QWheelEvent
from PySide6.QtWidgets import (
    QCalendarWidget,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QToolButton,
    QWidgetAction,
)

from workbench.gui import theme

_TALLEST_LINES = 12
_CALENDAR_HEIGHT = 220  # Its own hint forgets the style sheet, and cuts off the sixth week.


class Choice(QComboBox):
    """Holds Python values as they are; Qt would turn an enumeration into a bare string."""

    def __init__(self, options: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.set_options(options)

    def set_options(self, options: Iterable[tuple[str, Any]]) -> None:
        self.clear()
        self._values = []
        for label, value in options:
            self._values.append(value)
            self.addItem(label)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a page must never change a value that it passes over.


def _calendar() -> QCalendarWidget:
    """Qt's own red weekends and black arrows cannot be read in the dark theme."""
    calendar = QCalendarWidget()
    calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
    calendar.setMinimumHeight(_CALENDAR_HEIGHT)
    for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
        calendar.setWeekdayTextFormat(day, QTextCharFormat())
    for name, side in (("prev", "left"), ("next", "right")):
        if arrow := calendar.findChild(QToolButton, f"qt_calendar_{name}month"):
            arrow.setIcon(theme.icon(f"chevron-{side}"))
    return calendar


class DateEdit(QLineEdit):
    """Typed, or picked from a calendar. Unlike Qt's own, it can be empty."""

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText("yyyy-mm-dd")
        pick = self.addAction(theme.icon("calendar"), QLineEdit.ActionPosition.TrailingPosition)
        pick.setText("Pick a date")
        pick.triggered.connect(self._pick)

    def _pick(self) -> None:
        if self.isReadOnly():
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar = _calendar()
        calendar.setSelectedDate(QDate.fromString(self.text(), Qt.DateFormat.ISODate))
        calendar.clicked.connect(self._take)
        calendar.clicked.connect(menu.close)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _take(self, picked: QDate) -> None:
        self.setText(picked.toString(Qt.DateFormat.ISODate))
        self.textEdited.emit(self.text())
        self.editingFinished.emit()


class TextBox(QPlainTextEdit):
    """Grows with its text, up to a point. Tab moves on, as in any form."""

    def __init__(self, lines: int = 2) -> None:
        super().__init__()
        self._fewest = lines
        self.setTabChangesFocus(True)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def _fit(self) -> None:
        # Qt wraps a paragraph only once it is in view, and counts it as one line until then.
        document = self.document()
        for number in range(min(document.blockCount(), _TALLEST_LINES)):
            document.documentLayout().blockBoundingRect(document.findBlockByNumber(number))
        lines = min(max(self._fewest, round(self.document().size().height())), _TALLEST_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 16)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
