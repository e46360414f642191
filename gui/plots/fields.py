"""Layers that show a value at every place: shading, contours and matrices."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.contours import level_curves
from mlchalk.gui.theme.style import Style

from .coordinates import GridFunction
from .layer import Layer
from .layer_style import LayerStyle, class_style
from .lines import Stroke
from .pyqtgraph_adapter import ImageItem


@lru_cache(maxsize=32)
def _colour_map(style: Style, role: str, opacity: float) -> Array:
    """Return RGB rows (256, 3): 255 from the lowest value to the highest, then one for NaN."""
    paper, low, high, none = (
        np.array(style.colour(name).getRgb()[:3])  # type: ignore[index]
        for name in ("paper", "warm", "cool" if role == "classes" else role, "line")
    )
    if role == "classes":
        # Each side starts already tinted, so that its class shows however small the score.
        signed = np.linspace(-1, 1, 255)[:, None]
        target, amount = np.where(signed > 0, high, low), 0.2 * (signed != 0) + 0.8 * np.abs(signed)
    else:
        target, amount = high, np.linspace(0, 1, 255)[:, None]
    return np.vstack([paper + opacity * amount * (target - paper), none]).round().astype(np.uint8)


class _ColourMapped(Layer):
    """The base of layers that draw an array of numbers as an image. NaN is grey.

    With the role "classes", colours run from the negative class's, through the background, to the
    positive class's. With any other role, they run from the background to that role's colour.
    """

    legend_sample_width = 26
    default_style = LayerStyle(role="classes", opacity=0.28)

    def make_item(self) -> Any:
        return ImageItem()

    def show(self, values: Array, low: float, high: float, corners: Array) -> None:
        """Draw `values` (rows, columns), with `low` and `high` at the ends of the colour map.

        corners: (2, 2), the pixels at the outer corners of the first entry and of the last.
        """
        span = (high - low) or 1
        signed = (values.clip(low, high) - low) / span * 254 - 127
        # Round away from the middle, so that only a value exactly there gets the middle colour.
        index = np.fmin(127 + np.copysign(np.ceil(np.abs(signed)), signed), 255)  # NaN is 255
        colours = _colour_map(self.plot.theme, self.style.role, self.style.opacity)
        self.item.set_pixels(index.astype(np.uint8), colours)
        self.item.setRect(QRectF(*corners[0], *(corners[1] - corners[0])))

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        colours = _colour_map(self.plot.theme, self.style.role, self.style.opacity)
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for index in (0, 127, 254):
            gradient.setColorAt(index / 254, QColor(*colours[index].tolist()))
        painter.fillRect(box, gradient)


class Shading(_ColourMapped):
    """Shades the whole plot by the value of a function of x and y."""

    def set(self, function: GridFunction, low: float = -1, high: float = 1) -> None:
        """Colour the visible range by `function(xs, ys)`, which gives one row for each y."""
        self.store(function, low, high)

    def place(self, *data: Any) -> None:
        values = self.plot.grid(data[0])
        self.show(values, data[1], data[2], _grid_corners(self.plot.area, values))


def _grid_corners(area: QRectF, values: Array) -> Array:
    """The outer corners (2, 2), in pixels, of a grid whose outermost samples lie on `area`."""
    corners = np.array([(area.left(), area.bottom()), (area.right(), area.top())])
    half_cell = (corners[1] - corners[0]) / (np.array(values.shape[::-1]) - 1) / 2
    return np.asarray(corners + np.array([-half_cell, half_cell]))


class Regions(Layer):
    """Shades each place in the colour of its class, for any number of classes."""

    default_style = LayerStyle(opacity=0.16)

    def make_item(self) -> Any:
        return ImageItem()

    def set(self, function: GridFunction, class_count: int) -> None:
        """Shade by `function(xs, ys)`, which gives class indices with one row for each y."""
        self.store(function, class_count)

    def place(self, *data: Any) -> None:
        indices, theme = self.plot.grid(data[0]), self.plot.theme
        colours = [theme.colour(class_style(k)["role"], self.style.opacity) for k in range(data[1])]
        self.item.set_pixels(indices, np.array([c.getRgb() for c in colours], np.uint8))
        first, last = _grid_corners(self.plot.area, indices)
        self.item.setRect(QRectF(*first, *(last - first)))


class Cells(_ColourMapped):
    """Draws a matrix as a heat map, with one sharp-edged cell for each entry."""

    default_style = LayerStyle(role="classes", opacity=0.9)

    def set(
        self,
        values: ArrayLike,
        low: float,
        high: float,
        box: tuple[float, float, float, float] | None = None,
    ) -> None:
        """Draw a matrix with entry [i, j] centred on x = j, y = i, or spread over `box`.

        box: the x and y of the first entry's outer corner, then a width and a height, which may
            be negative.
        """
        self.store(np.asarray(values, dtype=float), low, high, box)

    def place(self, *data: Any) -> None:
        values, low, high, box = data
        self.item.smooth = False
        x, y, width, height = box or (-0.5, -0.5, *values.shape[::-1])
        self.show(values, low, high, self.plot.pixels([x, x + width], [y, y + height]))


class Contours(Stroke):
    """Draws the level curves of a function of x and y."""

    default_style = LayerStyle(role="ink")

    def set(self, function: GridFunction, levels: Sequence[float] | Array = (0,)) -> None:
        """Draw the curves on which `function(xs, ys)` equals each of `levels`."""
        self.store(function, tuple(levels))

    def place(self, *data: Any) -> None:
        values = self.plot.grid(data[0])
        axes = [np.linspace(*self.plot.extent[axis], values.shape[1 - axis]) for axis in (0, 1)]
        xy = level_curves(axes[0], axes[1], values, data[1])
        self.stroke(*(10 ** xy[i] if axis.log else xy[i] for i, axis in enumerate(self.plot.axes)))
