"""A screenshot on which opaque boxes are drawn, with the mouse or the keyboard."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform

from workbench.gui import theme
from workbench.gui.widgets.picture import Picture
from workbench.model.project.scrubbing import Box

HOW_TO_DRAW = (
    "Drag to draw a box, and right-click to remove one. Or move with the arrow keys: "
    "Space sets each corner, and Delete removes a box."
)
_ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
_KEY_STEP = 12
_SMALLEST = 3


def _area(box: Box) -> QRectF:
    return QRectF(box.x, box.y, box.width, box.height)


class BoxEditor(Picture):
    edited = Signal(object)
    """The boxes as they should now be."""

    def __init__(self) -> None:
        super().__init__("Original screenshot")
        self.setAccessibleDescription(HOW_TO_DRAW)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.boxes: Sequence[Box] = ()
        # Both in the picture's own pixels.
        self._point = QPointF(_KEY_STEP, _KEY_STEP)
        self._corner: QPointF | None = None

    def _to_screen(self) -> QTransform:
        frame = self.frame()
        scale = frame.width() / max(1, self.true_size.width())
        return QTransform().translate(frame.x(), frame.y()).scale(scale, scale)

    def _move_to(self, point: QPointF) -> None:
        x, y = max(0.0, point.x()), max(0.0, point.y())
        self._point = QPointF(min(x, self.true_size.width()), min(y, self.true_size.height()))
        self.update()

    def _finish(self) -> None:
        corner, self._corner = self._corner, None
        if corner is not None and not self.shown.isNull():
            area = QRectF(corner, self._point).normalized().toAlignedRect()
            if min(area.width(), area.height()) >= _SMALLEST:
                drawn = Box(x=area.x(), y=area.y(), width=area.width(), height=area.height())
                self.edited.emit([*self.boxes, drawn])
        self.update()

    def _remove(self) -> None:
        kept = [box for box in self.boxes if not _area(box).contains(self._point)]
        if len(kept) < len(self.boxes):
            self.edited.emit(kept)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_to(self._to_screen().inverted()[0].map(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.RightButton:
            self._remove()
        else:
            self._corner = self._point

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self._move_to(self._point + _ARROWS[key] * _KEY_STEP)
        elif key is Qt.Key.Key_Space and self._corner is None:
            self._corner = self._point
        elif key is Qt.Key.Key_Space:
            self._finish()
        elif key is Qt.Key.Key_Delete:
            self._remove()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.shown.isNull():
            return
        place, areas = self._to_screen(), [_area(box) for box in self.boxes]
        if self._corner is not None:
            areas.append(QRectF(self._corner, self._point).normalized())
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(theme.LIGHT.bad), 1.5))
            painter.setBrush(QColor(179, 38, 30, 60))
            for area in areas:
                painter.drawRect(place.mapRect(area))
            if self.hasFocus():
                painter.drawEllipse(place.map(self._point), 3, 3)
