"""A plot of a function of two variables as a landscape, for methods that walk across it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .coordinates import GridFunction
from .fields import Contours, Shading
from .layer_style import LayerStyle
from .plot import Plot

# Shares of the view that lie below each contour. Squares space a bowl's rings evenly.
_SHARES = np.linspace(0, 1, 12) ** 2


def _levels(values: Array) -> Array:
    """Heights that suit whatever is in view, however steeply the function grows."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.zeros(1)
    ordered = np.sort(finite[:: 1 + 2 * (len(finite) // 3000)])
    return np.unique(ordered[(_SHARES * (len(ordered) - 1)).astype(int)])


class _Depth(Shading):
    default_style = LayerStyle(role="cool", opacity=0.3)

    def show(self, values: Array, low: float, high: float, box: Any) -> None:
        levels = _levels(values)
        super().show(np.interp(values, levels, np.linspace(1, 0, len(levels))), low, high, box)


class _HeightLines(Contours):
    default_style = LayerStyle(role="positive", width=1, opacity=0.4)

    def place(self, *data: Any) -> None:
        super().place(data[0], _levels(self.plot.grid(data[0]))[1:-1])


class Landscape(Plot):
    """It is framed once, and then holds still for as long as it shows what it must."""

    def __init__(self, title: str, x: str, y: str, *, square: bool = False) -> None:
        super().__init__(title, x, y, square=square)
        self.depth_shading, self.height_lines = _Depth(self), _HeightLines(self)
        self._must_hold: Array = np.zeros((1, 2))
        self._framed: Array | None = None

    def set_heights(self, function: GridFunction) -> None:
        """Low ground is shaded darkest, and NaN is grey."""
        self.depth_shading.set(function, 0, 1)
        self.height_lines.set(function)

    def keep_in_view(self, xy: ArrayLike) -> None:
        self._must_hold = xy = np.reshape(xy, (-1, 2))
        spans = np.ptp(xy, axis=0)
        if self._framed is not None:
            low, high = np.transpose(self._squared(self._wanted))
            shares = spans / self._framed
            is_lost = (shares.max() if self.square else shares.min()) < 0.15
            if self.held or (((xy >= low) & (xy <= high)).all() and not is_lost):
                return
        self.fit(xy[:, 0], xy[:, 1], padding=0.16)
        self._framed = np.maximum(spans, 1e-100)

    def reframe(self) -> None:
        super().reframe()
        self._framed = None
        self.keep_in_view(self._must_hold)
