"""Layers made of lines."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from engine.arrays import Array

from .layer import Layer

# Antialiasing costs by the pixel. Past this much line it would take most of a frame.
_SMOOTH_PIXELS = 6000


class Stroke(Layer):
    depth = 20

    def make_item(self) -> Any:
        return pg.PlotCurveItem()

    def stroke(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw through these values, with a gap at each NaN."""
        pen, area = self.pen, self.plot.area
        places = self.plot.pixels(x, y)
        inside = places.clip((area.left(), area.top()), (area.right(), area.bottom()))
        length = np.nansum(np.abs(np.diff(inside, axis=0)))
        # Qt fills one long thick path slowly, and separate segments quickly.
        in_pieces = self.ink.dash == "solid" and self.ink.opacity == 1 and pen.widthF() > 1
        in_pieces = in_pieces and length > max(2500, 4 * len(inside)) and not self.plot.as_vectors
        if in_pieces:
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        self.item.opts["segmentedLineMode"] = "on" if in_pieces else "off"
        smooth = length < _SMOOTH_PIXELS * (3 if pen.widthF() <= 1 else 1)
        smooth = smooth or self.plot.as_vectors
        self.item.setData(*places.T, pen=pen, connect="finite", antialias=bool(smooth))


class Curve(Stroke):
    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        """A line through points. NaN breaks it, and each row of a 2D array is a line of its own."""
        self.store(np.asarray(x, dtype=float), np.asarray(y, dtype=float))

    def place(self, *data: Any) -> None:
        x, y = np.broadcast_arrays(*data)
        if x.ndim == 2:
            gap = np.full((len(x), 1), np.nan)
            x, y = np.hstack([x, gap]).ravel(), np.hstack([y, gap]).ravel()
        self.stroke(x, y)


class Segments(Curve):
    def join(self, starts: ArrayLike, ends: ArrayLike) -> None:
        """A line from each row of `starts` to the same row of `ends`."""
        both = np.stack(
            np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))), axis=1
        )
        self.set(both[..., 0], both[..., 1])


class Graph(Stroke):
    def set(self, function: Callable[[Array], Array]) -> None:
        """y = `function`(x), evaluated afresh across whatever range is on show."""
        self.store(function)

    def place(self, *data: Any) -> None:
        x = self.plot.samples(0, 2.5)
        self.stroke(x, data[0](x))


class Line(Stroke):
    def set(self, a: float, b: float, c: float) -> None:
        """The whole line a·x + b·y + c = 0."""
        self.store(a, b, c)

    def vertical(self, x: float) -> None:
        self.set(1, 0, -x)

    def horizontal(self, y: float) -> None:
        self.set(0, 1, -y)

    def place(self, *data: Any) -> None:
        a, b, c = data
        x, y = (self.plot.samples(axis, 1e9)[[0, -1]] for axis in (0, 1))
        with np.errstate(all="ignore"):
            if abs(b) * (y[1] - y[0]) >= abs(a) * (x[1] - x[0]):
                self.stroke(x, -(a * x + c) / b if b else x * np.nan)
            else:
                self.stroke(-(b * y + c) / a, y)
