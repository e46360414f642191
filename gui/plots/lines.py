"""Layers made of lines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .layer import Layer
from .pyqtgraph_adapter import CurveItem

_TOLERANCE = 0.1  # pixels that a line may stray when vertices are dropped from it
_MANY_CORNERS = 250


def _corners(places: Array) -> Array:
    """Without the vertices that make no visible difference: a thick line costs by the vertex.

    A chord across an arc of length s that turns by the angle t strays from it by about s·t/8.
    """
    steps = np.diff(places[:, 0] + 1j * places[:, 1])
    lengths = np.abs(steps)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    share = np.sqrt(turns * np.maximum(lengths[1:], lengths[:-1]) / (8 * _TOLERANCE))
    # Gaps, and the vertices beside them or beside a repeated point, are always kept.
    share[~(lengths[1:] * lengths[:-1] > 0)] = 1
    is_kept = np.diff(np.floor(np.cumsum(share)), prepend=0) > 0
    # A long straight run must end where it does, however gently the line then turns.
    is_kept[1:] |= share[1:] > 3 * share[:-1] + 1e-3
    is_kept[:-1] |= share[:-1] > 3 * share[1:] + 1e-3
    return places.compress(np.concatenate([[True], is_kept, [True]]), axis=0)


class Stroke(Layer):
    depth = 20

    def make_item(self) -> Any:
        return CurveItem()

    def stroke(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw through these values, with a gap at each NaN."""
        pen, places = self.pen, self.plot.pixels(x, y)
        is_slow = pen.widthF() > 1 and not self.plot.as_vectors
        if is_slow and len(places) > 60:
            places = _corners(places)
        # Qt draws separate segments five times faster than one path, but restarts any dashes.
        width, height = self.plot.area.width(), self.plot.area.height()
        length = np.nansum(np.minimum(np.abs(np.diff(places, axis=0)), (width, height)))
        is_tangle = len(places) > _MANY_CORNERS or length > 8 * (width + height)
        in_pieces = is_slow and is_tangle and self.style.dash == "solid"
        self.item.set_line(places, pen, as_segments=in_pieces)
        self.item.setVisible(bool(np.isfinite(places).all(axis=1).any()))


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
