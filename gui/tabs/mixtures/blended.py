"""Points whose colours are blends of their components' colours."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from mlchalk.engine.core.arrays import Array
from mlchalk.gui.plots.canvas import Canvas, dot_size
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.pyqtgraph_adapter import DotGroup
from mlchalk.gui.plots.shapes import Dots

_SHADES = 10  # between two components: few, so that each symbol is drawn once and then copied


class _BlendedDots(Dots):
    """One component's points, each tinted towards the component that is next likeliest."""

    def blend(self, xy: Array, tints: Array) -> None:
        """tints: (m,), the other component's index × `_SHADES` + its share in tenths."""
        self.store(xy[:, 0], xy[:, 1], None, tints)

    def recoloured(self, groups: list[DotGroup], *data: Any) -> list[DotGroup]:
        (places, size, own), tints, found = groups[0], data[3], []
        for tint in np.unique(tints).tolist():
            other = self.plot.theme.colour(class_style(tint // _SHADES)["role"])
            start, end = np.array([own.getRgbF(), other.getRgbF()])
            fill = QColor.fromRgbF(*start + tint % _SHADES / _SHADES * (end - start))
            found.append(DotGroup(places[tints == tint], size, fill))
        return found


class Responsibilities:
    """A point has the symbol of its likeliest component, and the colours of its likeliest two."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._layers: list[_BlendedDots] = []

    def set(self, xy: Array, R: Array) -> None:
        """Draw the points xy (n, 2) with the responsibilities R (k, n)."""
        while len(self._layers) < len(R):
            self._layers.append(_BlendedDots(self.canvas, **class_style(len(self._layers))))
            self._layers[-1].set_depth(Dots.depth + 1)
        first = R.argmax(axis=0)
        others = np.where(np.arange(len(R))[:, None] == first, 0, R)
        next_share = others.max(axis=0)
        shades = np.rint(_SHADES * next_share / (next_share + R.max(axis=0))).astype(int)
        tints = np.where(shades > 0, others.argmax(axis=0) * _SHADES + shades, 0)
        for j, layer in enumerate(self._layers):
            layer.update_style(size=dot_size(len(xy)))
            layer.blend(xy[first == j], tints[first == j])

    def hide(self) -> None:
        for layer in self._layers:
            layer.hide()
