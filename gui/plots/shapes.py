"""Layers made of symbols and filled shapes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from mlchalk.engine.core.arrays import Array

from .layer import Layer
from .layer_style import LayerStyle
from .pyqtgraph_adapter import DotGroup, ScatterItem, draw_symbol, polygon

# A triangle or a diamond looks smaller than a circle of the same width.
_SYMBOL_SCALE = {"t1": 1.2, "d": 1.3, "star": 1.5, "s": 0.9}


class Dots(Layer):
    """Draws one symbol at each of some points, as in a scatter plot."""

    depth = 30
    legend_sample_width = 12
    default_style = LayerStyle(width=1.6)

    def make_item(self) -> Any:
        return ScatterItem(lambda: self.plot.is_exporting)

    def set(self, x: ArrayLike, y: ArrayLike, sizes: ArrayLike | None = None) -> None:
        """Draw a symbol at each x, y (n,). `sizes` (n,), in pixels, overrides the style's size."""
        arrays = [np.atleast_1d(np.asarray(values, dtype=float)) for values in (x, y)]
        self.store(*arrays, None if sizes is None else np.asarray(sizes, dtype=float))

    def at(self, xy: ArrayLike, sizes: ArrayLike | None = None) -> None:
        """Draw a symbol at one point (2,), or at each row of `xy` (n, 2)."""
        rows = np.reshape(xy, (-1, 2))
        self.set(rows[:, 0], rows[:, 1], sizes)

    def _pen_and_fill(self) -> tuple[QPen, QColor]:
        if self.style.hollow:
            return self.pen, QColor(Qt.GlobalColor.transparent)
        is_thin = self.style.symbol in ("x", "+")
        return self.plot.theme.pen(self.style.role if is_thin else "paper", 0.8), self.colour

    def place(self, *data: Any) -> None:
        pixels, (pen, fill) = self.plot.pixels(*data[:2]), self._pen_and_fill()
        is_finite = np.isfinite(pixels[:, 0] + pixels[:, 1])
        scale = self.plot.theme.scale * _SYMBOL_SCALE.get(self.style.symbol, 1)
        if data[2] is None:
            places = pixels if is_finite.all() else pixels[is_finite]
            groups = [DotGroup(places, self.style.size * scale, fill)]
        else:  # whole-pixel sizes keep the number of cached symbols small
            sizes = np.where(is_finite, (data[2] * scale).round(), 0)
            different = np.unique(sizes[sizes > 0])[::-1].tolist()
            groups = [DotGroup(pixels[sizes == size], size, fill) for size in different]
        self.item.set_symbols(self.style.symbol, pen, self.recoloured(groups, *data))

    def recoloured(self, groups: list[DotGroup], *data: Any) -> list[DotGroup]:
        """A subclass overrides this to give some of the dots another fill."""
        return groups

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        pen, fill = self._pen_and_fill()
        painter.setPen(pen)
        painter.setBrush(fill)
        size = self.plot.theme.px(
            min(self.style.size, 10) * _SYMBOL_SCALE.get(self.style.symbol, 1)
        )
        draw_symbol(painter, self.style.symbol, box.center().x(), box.center().y(), size)


class _Filled(Layer):
    """The base of layers that fill shapes, or only outline them if the style is `hollow`."""

    depth = 10
    legend_sample_width = 12
    default_style = LayerStyle(opacity=0.18)

    @property
    def outline(self) -> QPen:
        is_hollow = self.style.hollow
        return self.plot.theme.pen(self.style.role, 1.5) if is_hollow else QPen(Qt.PenStyle.NoPen)

    @property
    def brush(self) -> QBrush:
        return QBrush() if self.style.hollow else QBrush(self.colour)

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        if self.style.hollow:
            painter.setPen(self.plot.theme.pen(self.style.role, 1.5))
            painter.drawRect(box)
        else:
            painter.fillRect(box, self.colour)


class _FillItem(QGraphicsPathItem):
    """A path item whose antialiasing can be switched off, to keep level edges sharp."""

    smooth = True

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.smooth)
        painter.fillPath(self.path(), self.brush())
        painter.strokePath(self.path(), self.pen())


class _Polygons(_Filled):
    """The base of layers that fill polygons."""

    def make_item(self) -> Any:
        return _FillItem()

    def fill(self, x: ArrayLike, y: ArrayLike, *, smooth: bool = True) -> None:
        """Fill the polygon through these values, or one polygon for each row of them."""
        across, up = np.atleast_2d(*self.plot.scaled(x, y))
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for xs, ys in zip(across, up, strict=True):
            is_finite = np.isfinite(xs + ys)
            if is_finite.sum() > 2:
                path.addPolygon(polygon(xs[is_finite], ys[is_finite]))
                path.closeSubpath()
        self.item.smooth = smooth
        self.item.setPen(self.outline)
        self.item.setBrush(self.brush)
        self.item.setPath(path)


class Polygon(_Polygons):
    """Draws one or more filled polygons."""

    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        """Fill the polygon with corners x, y (n,). Arrays (k, n) give k polygons."""
        self.store(np.asarray(x, dtype=float), np.asarray(y, dtype=float))

    def place(self, *data: Any) -> None:
        self.fill(*data)


class Band(_Polygons):
    """Fills the region between a lower and an upper curve."""

    def set(self, x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        """Fill between `low` (n,) and `high` (n,) over x (n,)."""
        self.store(*np.broadcast_arrays(x, low, high))

    def follow(self, function: Callable[[Array], tuple[Array, Array]]) -> None:
        """Fill between the two arrays that `function(x)` returns, across the visible range."""
        self.store(function, None, None)

    def place(self, *data: Any) -> None:
        x, low, high = data
        if callable(x):
            low, high = x(x := self.plot.samples(0, 2.5))
        self.fill(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))


class Bars(_Filled):
    """Draws the bars of a bar chart."""

    default_style = LayerStyle(opacity=0.85)

    def set(
        self,
        at: ArrayLike,
        value: ArrayLike,
        base: ArrayLike = 0,
        thickness: ArrayLike = 0.7,
        *,
        sideways: bool = False,
    ) -> None:
        """Draw a bar centred on each of `at` (n,), reaching from `base` to `value`."""
        self.store(*np.broadcast_arrays(np.atleast_1d(at), value, base, thickness), sideways)

    def paint(self, painter: QPainter, *data: Any) -> None:
        at, value, base, thickness, sideways = data
        across, along = at + thickness * np.array([[-0.5], [0.5]]), np.stack([base, value])
        first, last = self.plot.pixels(*((along, across) if sideways else (across, along)))
        boxes = np.hstack([np.minimum(first, last), np.abs(last - first)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # for sharp edges
        painter.setPen(self.outline)
        painter.setBrush(self.brush)
        painter.drawRects([QRectF(*box) for box in boxes[np.isfinite(boxes).all(axis=1)].tolist()])
