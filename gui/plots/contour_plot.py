"""A contour plot of a function of two variables, on which to draw an optimiser's path."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .coordinates import GridFunction
from .fields import Contours, Shading
from .layer_style import LayerStyle
from .plot import Plot

# The fraction of the view below each contour. Squaring spaces a quadratic's contours evenly.
_QUANTILES = np.linspace(0, 1, 12) ** 2


def _levels(values: Array) -> Array:
    """Choose contour levels as quantiles of `values`, so that they suit any steepness."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.zeros(1)
    ordered = np.sort(finite[:: 1 + 2 * (len(finite) // 3000)])
    return np.unique(ordered[(_QUANTILES * (len(ordered) - 1)).astype(int)])


class _HeightShading(Shading):
    """Shades by the rank of the height, with the lowest values darkest."""

    default_style = LayerStyle(role="cool", opacity=0.3)

    def show(self, values: Array, low: float, high: float, box: Any) -> None:
        levels = _levels(values)
        super().show(np.interp(values, levels, np.linspace(1, 0, len(levels))), low, high, box)


class _HeightContours(Contours):
    """Draws contours at levels that are chosen afresh for the visible range."""

    default_style = LayerStyle(role="positive", width=1, opacity=0.4)

    def place(self, *data: Any) -> None:
        super().place(data[0], _levels(self.plot.grid(data[0]))[1:-1])


class ContourPlot(Plot):
    """A shaded contour plot, whose view moves only when it has to."""

    def __init__(self, title: str, x: str, y: str, *, square: bool = False) -> None:
        super().__init__(title, x, y, square=square)
        self.depth_shading, self.height_lines = _HeightShading(self), _HeightContours(self)
        self._points_in_view: Array = np.zeros((1, 2))
        self._fitted_spans: Array | None = None

    def set_heights(self, function: GridFunction) -> None:
        """Show `function(xs, ys)`. Low values are shaded darkest, and NaN is grey."""
        self.depth_shading.set(function, 0, 1)
        self.height_lines.set(function)

    def keep_in_view(self, xy: ArrayLike) -> None:
        """Refit the view if any of `xy` (k, 2) is outside it, or if they fill too little of it."""
        self._points_in_view = xy = np.reshape(xy, (-1, 2))
        spans = np.ptp(xy, axis=0)
        if self._fitted_spans is not None:
            low, high = np.transpose(self._with_aspect(self._requested_extent))
            relative_spans = spans / self._fitted_spans
            is_too_small = (relative_spans.max() if self.square else relative_spans.min()) < 0.15
            if self.held or (((xy >= low) & (xy <= high)).all() and not is_too_small):
                return
        self.fit(xy[:, 0], xy[:, 1], padding=0.16)
        self._fitted_spans = np.maximum(spans, 1e-100)

    def reset_view(self) -> None:
        super().reset_view()
        self._fitted_spans = None
        self.keep_in_view(self._points_in_view)
