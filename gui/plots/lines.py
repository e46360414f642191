"""Layers made of lines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .layer import Layer
from .pyqtgraph_adapter import CurveItem

_MAX_DEVIATION = 0.1  # pixels that a line may stray when vertices are dropped from it
_MAX_PATH_VERTICES = 250


def _simplified(pixels: Array) -> Array:
    """Drop the vertices of a line (n, 2) that make no visible difference, to draw it faster.

    A chord across an arc of length s that turns by the angle t strays from it by about s·t/8.
    """
    steps = np.diff(pixels[:, 0] + 1j * pixels[:, 1])
    lengths = np.abs(steps)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    importance = np.sqrt(turns * np.maximum(lengths[1:], lengths[:-1]) / (8 * _MAX_DEVIATION))
    # Gaps, and the vertices beside them or beside a repeated point, are always kept.
    importance[~(lengths[1:] * lengths[:-1] > 0)] = 1
    is_kept = np.diff(np.floor(np.cumsum(importance)), prepend=0) > 0
    # A long straight run must end where it does, however gently the line then turns.
    is_kept[1:] |= importance[1:] > 3 * importance[:-1] + 1e-3
    is_kept[:-1] |= importance[:-1] > 3 * importance[1:] + 1e-3
    return pixels.compress(np.concatenate([[True], is_kept, [True]]), axis=0)


class Stroke(Layer):
    """The base of layers that are drawn as one line, which may have gaps."""

    depth = 20

    def make_item(self) -> Any:
        return CurveItem()

    def stroke(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw through these values, with a gap at each NaN."""
        pen, pixels = self.pen, self.plot.pixels(x, y)
        is_thick = pen.widthF() > 1 and not self.plot.is_exporting
        if is_thick and len(pixels) > 60:
            pixels = _simplified(pixels)
        # Qt draws separate segments five times faster than one path, but restarts any dashes.
        as_segments = is_thick and self.style.dash == "solid" and self._is_long(pixels)
        self.item.set_line(pixels, pen, as_segments=as_segments)
        self.item.setVisible(bool(np.isfinite(pixels[:, 0] + pixels[:, 1]).any()))

    def _is_long(self, pixels: Array) -> bool:
        if len(pixels) > _MAX_PATH_VERTICES:
            return True
        width, height = self.plot.area.width(), self.plot.area.height()
        steps = np.minimum(np.abs(pixels[1:] - pixels[:-1]), (width, height))
        return bool(steps.sum(where=steps > 0) > 8 * (width + height))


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
