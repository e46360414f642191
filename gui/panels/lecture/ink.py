"""A clear sheet over the slide, for the pointer and the pen."""

from collections import defaultdict
from typing import Literal

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from mlchalk.gui.theme.style import Style

Tool = Literal["", "pointer", "pen"]
_RED = QColor("#f0202a")
_GLOW_RADIUS, _PEN_WIDTH = 15, 2.6


class Ink(QWidget):
    """With a tool in hand it takes the mouse, so that nothing under it is moved or added."""

    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.tool: Tool = ""
        self._strokes: defaultdict[int | None, list[QPolygonF]] = defaultdict(list)  # by scene
        self._scene: int | None = None
        self._spot: QPointF | None = None
        self._is_drawing, self._style = False, Style()
        self.setMouseTracking(True)
        self.take_up("")

    @property
    def strokes(self) -> list[QPolygonF]:
        """In shares of the sheet's width and height, so that they stretch with the slide."""
        return self._strokes[self._scene]

    @property
    def _to_pixels(self) -> QTransform:
        return QTransform.fromScale(self.width(), self.height())

    def _as_shares(self, pixel: QPointF) -> QPointF:
        return QPointF(pixel.x() / self.width(), pixel.y() / self.height())

    def restyle(self, style: Style) -> None:
        self._style = style

    def take_up(self, tool: Tool) -> None:
        """Take up a tool, or put it down if it is the one in hand."""
        self.tool = "" if tool == self.tool else tool
        self._spot, self._is_drawing = None, False
        if self.tool == "pointer":
            self._spot = QPointF(self.mapFromGlobal(self.cursor().pos()))
        shapes = Qt.CursorShape
        self.setCursor(shapes.BlankCursor if self.tool == "pointer" else shapes.CrossCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.tool)
        self._refresh()

    def turn_to(self, scene: int | None) -> None:
        """Each scene keeps its own strokes."""
        self._strokes.pop(None, None)
        self._scene, self._is_drawing = scene, False
        self._refresh()

    def erase(self, *, everywhere: bool = False) -> None:
        self._is_drawing = False
        (self._strokes if everywhere else self.strokes).clear()
        self._refresh()

    def _refresh(self) -> None:
        self.setVisible(bool(self.tool or self.strokes))
        self.update()
        self.changed.emit()

    def _update_around(self, *points: QPointF | None) -> None:
        reach = self._style.px(_GLOW_RADIUS) + 2
        box: QRectF = QPolygonF([point for point in points if point is not None]).boundingRect()
        self.update(box.adjusted(-reach, -reach, reach, reach).toAlignedRect())
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.tool == "pen" and event.button() == Qt.MouseButton.LeftButton:
            self._is_drawing = True
            dot = event.position(), event.position() + QPointF(0.1, 0)
            self.strokes.append(QPolygonF([self._as_shares(end) for end in dot]))
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.tool == "pointer":
            before, self._spot = self._spot, event.position()
            self._update_around(before, self._spot)
        elif self._is_drawing:
            before = self._to_pixels.map(self.strokes[-1].last())
            self.strokes[-1].append(self._as_shares(event.position()))
            self._update_around(before, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_drawing = False

    def leaveEvent(self, event: QEvent) -> None:
        before, self._spot = self._spot, None
        self._update_around(before)

    def paintEvent(self, event: QPaintEvent) -> None:
        pen = self._style.pen("bad", _PEN_WIDTH)
        pen.setColor(_RED)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            for shares in self.strokes:
                stroke = self._to_pixels.map(shares)
                if stroke.boundingRect().adjusted(-9, -9, 9, 9).intersects(event.rect()):
                    painter.drawPolyline(stroke)
            if self._spot is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(_RED)
                for radius, opacity in ((_GLOW_RADIUS, 0.25), (_GLOW_RADIUS / 3, 1)):
                    painter.setOpacity(opacity)
                    painter.drawEllipse(self._spot, self._style.px(radius), self._style.px(radius))
