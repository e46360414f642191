"""Layers made of lines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from mlchalk.engine.core.arrays import Array

from .layer import Layer
from .pyqtgraph_adapter import CurveItem
from .strokes import strokes


class Stroke(Layer):
    """The base of layers that are drawn as one line, which may have gaps."""

    depth = 20

    def make_item(self) -> Any:
        return CurveItem()

    def stroke(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw through these values, with a gap at each NaN."""
        pen, pixels = self.pen, self.plot.pixels(x, y)
        ratio = self.plot.devicePixelRatioF()
        if self.plot.is_exporting or pen.widthF() * ratio <= 1:  # Qt is quick with a hairline
            self.item.set_line(pixels, pen)
            self.item.setVisible(bool(np.isfinite(pixels[:, 0] + pixels[:, 1]).any()))
            return
        dashes = [length * pen.widthF() for length in pen.dashPattern()]
        is_faint = self.style.opacity <= 0.7  # so an overlap would show as a dark spot
        overlap = 0 if is_faint else max(0.7 / ratio, 0.2 * pen.widthF())
        ends = strokes(pixels, dashes, overlap, self.plot.area)
        pen.setStyle(Qt.PenStyle.SolidLine)
        self.item.set_strokes(ends, pen)
        self.item.setVisible(len(ends) > 0)


class Curve(Stroke):
    """Draws a line through given points."""

    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw through x, y (n,), with a gap at each NaN. Arrays (k, n) give k lines."""
        self.store(np.asarray(x, dtype=float), np.asarray(y, dtype=float))

    def place(self, *data: Any) -> None:
        x, y = np.broadcast_arrays(*data)
        if x.ndim == 2:
            gap = np.full((len(x), 1), np.nan)
            x, y = np.hstack([x, gap]).ravel(), np.hstack([y, gap]).ravel()
        self.stroke(x, y)


class Segments(Curve):
    """Draws separate straight line segments."""

    def join(self, starts: ArrayLike, ends: ArrayLike) -> None:
        """Draw a segment from each row of `starts` (k, 2) to the same row of `ends`."""
        both = np.stack(
            np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))), axis=1
        )
        self.set(both[..., 0], both[..., 1])


class Graph(Stroke):
    """Draws the graph of a function of x."""

    def set(self, function: Callable[[Array], Array]) -> None:
        """Draw y = `function(x)`, evaluated afresh whenever the visible range changes."""
        self.store(function)

    def place(self, *data: Any) -> None:
        x = self.plot.samples(0, 2.5)
        self.stroke(x, data[0](x))


class Line(Stroke):
    """Draws an infinite straight line."""

    def set(self, a: float, b: float, c: float) -> None:
        """Draw the line a·x + b·y + c = 0."""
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
