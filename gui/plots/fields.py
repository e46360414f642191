"""Layers that show a value at every place: shading, contours and matrices."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.gui.theme.style import Style

from .coordinates import GridFunction
from .layer import Layer
from .layer_style import LayerStyle, class_style
from .lines import Stroke
from .pyqtgraph_adapter import ImageItem


@lru_cache(maxsize=32)
def _ramp(style: Style, role: str, opacity: float) -> Array:
    """255 colours from the lowest value to the highest, then one for no value."""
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


class _Coloured(Layer):
    """With the role "classes", values run from the negative colour through the paper's to the
    positive colour; with any other, from the paper's to that role's. NaN is grey.
    """

    sample_width = 26
    default_style = LayerStyle(role="classes", opacity=0.28)

    def make_item(self) -> Any:
        return ImageItem()

    def show(self, values: Array, low: float, high: float, corners: Array) -> None:
        """`corners` are the pixels at the outer corners of the first entry and the last."""
        span = (high - low) or 1
        shade = (values.clip(low, high) - low) / span * 254
        # Rounding away from the middle leaves it to values that are exactly there.
        index = np.where(shade > 127, np.ceil(shade), np.floor(shade))
        ramp = _ramp(self.plot.theme, self.style.role, self.style.opacity)
        self.item.setImage(
            np.nan_to_num(index, nan=255).astype(np.uint8), lut=ramp, levels=None, autoLevels=False
        )
        self.item.setRect(QRectF(*corners[0], *(corners[1] - corners[0])))

    def sample(self, painter: QPainter, box: QRectF) -> None:
        ramp = _ramp(self.plot.theme, self.style.role, self.style.opacity)
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for index in (0, 127, 254):
            gradient.setColorAt(index / 254, QColor(*ramp[index].tolist()))
        painter.fillRect(box, gradient)


class Shading(_Coloured):
    def set(self, function: GridFunction, low: float = -1, high: float = 1) -> None:
        """Colour the range on show by `function`(xs, ys), which gives one row for each y."""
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
        """`function`(xs, ys) gives class indices, with one row for each y."""
        self.store(function, class_count)

    def place(self, *data: Any) -> None:
        indices, theme = self.plot.grid(data[0]), self.plot.theme
        colours = [theme.colour(class_style(k)["role"], self.style.opacity) for k in range(data[1])]
        self.item.setImage(
            np.array([c.getRgb() for c in colours], np.uint8)[indices],
            levels=None,
            autoLevels=False,
        )
        first, last = _grid_corners(self.plot.area, indices)
        self.item.setRect(QRectF(*first, *(last - first)))


class Cells(_Coloured):
    default_style = LayerStyle(role="classes", opacity=0.9)

    def set(
        self,
        values: ArrayLike,
        low: float,
        high: float,
        box: tuple[float, float, float, float] | None = None,
    ) -> None:
        """A matrix, with entry [i, j] centred on x = j, y = i, or spread over `box`: the x and y
        of the first entry's outer corner, then a width and a height, which may be negative.
        """
        self.store(np.asarray(values, dtype=float), low, high, box)

    def place(self, *data: Any) -> None:
        values, low, high, box = data
        self.item.smooth = False
        x, y, width, height = box or (-0.5, -0.5, *values.shape[::-1])
        self.show(values, low, high, self.plot.pixels([x, x + width], [y, y + height]))


class Contours(Stroke):
    default_style = LayerStyle(role="ink")

    def set(self, function: GridFunction, levels: Sequence[float] | Array = (0,)) -> None:
        self.store(function, tuple(levels))

    def place(self, *data: Any) -> None:
        values = self.plot.grid(data[0])
        axes = [np.linspace(*self.plot.extent[axis], values.shape[1 - axis]) for axis in (0, 1)]
        tracer = contourpy.contour_generator(axes[0], axes[1], values, line_type="ChunkCombinedNan")
        chunks: list[Any] = [tracer.lines(level)[0][0] for level in data[1]]
        gap = np.full((1, 2), np.nan)
        found = [piece for chunk in chunks if chunk is not None for piece in (chunk, gap)]
        xy = np.vstack([gap, *found])
        self.stroke(
            *(10 ** xy[:, i] if axis.log else xy[:, i] for i, axis in enumerate(self.plot.axes))
        )
