"""A slider that goes where it is clicked, reports its gestures, and can mark values."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QSlider

from mlchalk.gui.theme.style import Style


class Slider(QSlider):
    """A horizontal slider that paints itself in the theme's colours, and ignores the wheel."""

    moved = Signal(int)  # by the user, and not by `setValue`
    gesture = Signal(bool)  # a drag, or a held key, starts or ends

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._style = Style()
        self._marks: dict[str, float] = {}
        self._has_marks = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.actionTriggered.connect(lambda _: self.moved.emit(self.sliderPosition()))
        self.restyle(self._style)

    def restyle(self, style: Style) -> None:
        self._style = style
        self.setFixedHeight(style.px(36 if self._has_marks else 24))
        self.setMinimumWidth(style.px(70))
        self.update()

    def set_marks(self, marks: Mapping[str, float]) -> None:
        """Label places, as text -> fraction along. One beyond an end is shown at that end."""
        if marks != self._marks:
            self._marks, self._has_marks = dict(marks), True
            self.restyle(self._style)

    def x_of(self, share: float) -> float:
        """Return the x, in pixels, of the place that is this fraction of the way along."""
        inset = self._style.px(9)
        return inset + min(max(share, 0), 1) * (self.width() - 2 * inset)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture.emit(True)
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self.x_of(0)) / (self.x_of(1) - self.x_of(0))
            self.setSliderPosition(
                round(self.minimum() + share * (self.maximum() - self.minimum()))
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self.gesture.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if Qt.Key.Key_Left <= event.key() <= Qt.Key.Key_Down and not event.isAutoRepeat():
            self.gesture.emit(True)
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and not self.isSliderDown():
            self.gesture.emit(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """End the gesture, since a hidden or inactive slider may never get the release event."""
        super().focusOutEvent(event)
        self.setSliderDown(False)
        self.gesture.emit(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        style, y = self._style, self._style.px(12)
        x = self.x_of((self.value() - self.minimum()) / max(1, self.maximum() - self.minimum()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for role, end in (("line", self.x_of(1)), ("accent", x)):
                pen = style.pen(role, 4)
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawLine(QPointF(self.x_of(0), y), QPointF(end, y))
            self._paint_marks(painter, y)
            painter.setPen(style.pen("accent", 2))
            painter.setBrush(style.colour("accent" if self.hasFocus() else "paper"))
            painter.drawEllipse(QPointF(x, y), style.px(7), style.px(7))

    def _paint_marks(self, painter: QPainter, y: int) -> None:
        """Draw the marks, shifting their labels so that all fit without overlapping."""
        style, font = self._style, self._style.font(11)
        painter.setFont(font)
        painter.setPen(style.pen("gold", 2))
        boxes: list[tuple[QRectF, str]] = []
        for text, share in sorted(self._marks.items(), key=lambda mark: mark[1]):
            x = self.x_of(share)
            if 0 <= share <= 1:
                painter.drawLine(QPointF(x, y - style.px(6)), QPointF(x, y + style.px(9)))
            shown = f"‹ {text}" if share < 0 else f"{text} ›" if share > 1 else text
            width = QFontMetricsF(font).horizontalAdvance(shown)
            left = max(x - width / 2, boxes[-1][0].right() + 5 if boxes else 0)
            boxes.append((QRectF(left, y + style.px(9), width, style.px(15)), shown))
        right_limit = float(self.width())
        for box, shown in reversed(boxes):
            box.moveRight(min(box.right(), right_limit))
            right_limit = box.left() - 5
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, shown)
