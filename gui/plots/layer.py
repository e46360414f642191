"""The base of everything drawn on a plot: made once, then `set` with each new result."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ..style import Dash

if TYPE_CHECKING:
    from .surface import Surface


_ANY_SCREEN = QRectF(0, 0, 20_000, 20_000)  # the plot clips it
_UNIT_VECTORS = pg.Point(1, 0), pg.Point(0, 1)


@dataclass(frozen=True)
class Ink:
    role: str = "model"  # a colour of the style
    width: float = 2.0
    dash: Dash = "solid"
    opacity: float = 1.0
    symbol: str = "o"  # one of pyqtgraph's: o, s, t1 (triangle), d, x, +, star
    size: float = 9.0
    hollow: bool = False


class InkOptions(TypedDict, total=False):
    role: str
    width: float
    dash: Dash
    opacity: float
    symbol: str
    size: float
    hollow: bool


class Layer:
    """A layer with a `name` is in the legend. One that is `given` is part of the question: it
    stays when answers are concealed or there is no result. Later layers lie on top of earlier
    ones of the same `depth`: shading, then areas, lines, dots, and text.
    """

    depth = 0
    sample_width = 18
    default_ink = Ink()

    def __init__(
        self, plot: "Surface", name: str = "", *, given: bool = False, **ink: Unpack[InkOptions]
    ) -> None:
        self.plot, self.name, self.given = plot, name, given
        self.ink = replace(self.default_ink, **ink)
        self.data: tuple[Any, ...] | None = None
        self.item = self.make_item()
        self.lie_at(self.depth + len(plot.layers) / 1000)
        self.item.hide()
        if isinstance(self.item, Overlay):
            self.item.setParentItem(plot.box)
        else:
            plot.box.addItem(self.item, ignoreBounds=True)
        plot.layers.append(self)

    def lie_at(self, depth: float) -> None:
        """Go over or under other layers, out of the usual order."""
        self.item.setZValue(depth)

    def make_item(self) -> Any:
        return Overlay(self)

    def place(self, *data: Any) -> None:
        """Put `data` into the item, for the plot's present range and style."""
        self.item.cover(self.plot.area)

    def paint(self, painter: QPainter, *data: Any) -> None:
        """For a layer whose item is an overlay: draw in the widget's pixels."""

    def sample(self, painter: QPainter, box: QRectF) -> None:
        """Draw this layer's key in the legend."""
        painter.setPen(self.pen)
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))

    def store(self, *data: Any) -> None:
        """Take new data. The same as last time costs nothing, so never change it in place."""
        if self.data is None or not all(map(_same, data, self.data)):
            self.data = data
            self._changed()

    def hide(self) -> None:
        if self.data is not None:
            self.data = None
            self._changed()

    def change(self, name: str | None = None, **ink: Unpack[InkOptions]) -> None:
        """Rename the layer, or alter its ink."""
        before = self.name, self.ink
        self.name, self.ink = self.name if name is None else name, replace(self.ink, **ink)
        if (self.name, self.ink) != before:
            self._changed()

    def _changed(self) -> None:
        self.plot.stale.add(self)
        self.plot.touch()

    @property
    def visible(self) -> bool:
        if self.data is None or not (self.given or self.plot.revealed):
            return False
        return not (isinstance(self.data[0], np.ndarray) and self.data[0].size == 0)

    def refresh(self) -> None:
        self.item.setVisible(self.visible)
        if self.visible and self.data is not None:
            self.place(*self.data)

    @property
    def pen(self) -> QPen:
        return self.plot.look.pen(self.ink.role, self.ink.width, self.ink.dash, self.ink.opacity)

    @property
    def colour(self) -> QColor:
        return self.plot.look.colour(self.ink.role, self.ink.opacity)


def _same(new: Any, old: Any) -> bool:
    if new is old:
        return True
    if isinstance(new, np.ndarray) or isinstance(old, np.ndarray):
        return bool(np.array_equal(new, old))
    return bool(new == old)


class InPixels:
    """For a pyqtgraph item: it skips measuring its data and its pixels on every paint."""

    def boundingRect(self) -> QRectF:
        return _ANY_SCREEN

    def pixelVectors(self, direction: object = None) -> tuple[Any, Any]:
        return _UNIT_VECTORS


class Overlay(pg.GraphicsObject):
    """An item for a layer that paints itself in pixels, such as text and arrowheads."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.layer, self._box = layer, QRectF()

    def cover(self, area: QRectF) -> None:
        if area.size() != self._box.size():
            self.prepareGeometryChange()
            self._box = QRectF(0, 0, area.width(), area.height())
        self.update()

    def boundingRect(self) -> QRectF:
        return self._box

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.layer.data is not None:
            painter.translate(-self.layer.plot.area.topLeft())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            self.layer.paint(painter, *self.layer.data)
