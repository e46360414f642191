"""Layers that draw the rectangles of decision trees: those of one tree, or the vote of many."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.trees.rectangles import Rectangles
from mlchalk.gui.theme.style import Style

from .canvas import Canvas
from .coordinates import Extent
from .layer import Layer
from .layer_style import LayerStyle, class_style
from .pyqtgraph_adapter import ImageItem

_SHADES, _BORDER = 12, 255  # a vote's colours: so many for each class, and one for the boundary


class StretchedCanvas(Canvas):
    """A canvas whose axes each fill the plot. A tree does not depend on the scale of a feature."""

    def set_points(self, plane: Plane, probe: Sequence[float] | float | None = None) -> None:
        """Each value of a categorical feature gets a whole strip."""
        super().set_points(plane, probe)
        corners = plane.project([plane.anchor] * 2)
        categories = plane.data.categories
        for axis, j in enumerate(plane.columns if categories else ()):
            if categories[j]:
                corners[:, axis] = -0.35, len(categories[j]) - 0.65
        self.include(corners if categories else [])

    def _with_aspect(self, extent: Extent) -> Extent:
        return extent


def shading_role(index: int) -> str:
    """The colour that shades the region of a class."""
    return ("warm", "cool")[index] if index < 2 else class_style(index)["role"]


def whole_pixels(corners: Array, area: QRectF) -> Array:
    """Rectangles (r, 4) as left, right, bottom and top pixels, rounded and kept within `area`."""
    low, high = np.repeat([(area.left(), area.top()), (area.right(), area.bottom())], 2, axis=1)
    return np.asarray(corners.clip(low, high).round()).astype(int)


def fill_rectangles(
    painter: QPainter, theme: Style, pixels: Array, labels: Array, opacity: float
) -> None:
    """Fill rectangles (r, 4) from `whole_pixels` in the colours of their classes (r,)."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    is_seen = (pixels[:, 0] < pixels[:, 1]) & (pixels[:, 3] < pixels[:, 2])
    for index in np.unique(labels[is_seen]).tolist():
        colour = theme.colour(shading_role(index), opacity)
        for left, right, bottom, top in pixels[is_seen & (labels == index)].tolist():
            painter.fillRect(left, top, right - left, bottom - top, colour)


class _OfRectangles(Layer):
    def pixels(self, edges: Array) -> Array:
        corners = np.hstack(self.plot.scaled(edges[:, :2], edges[:, 2:]))
        return whole_pixels(corners, self.plot.area)


class Leaves(_OfRectangles):
    """Fills each rectangle in the colour of its class."""

    default_style = LayerStyle(opacity=0.2)

    def set(self, rectangles: Rectangles) -> None:
        self.store(rectangles.edges, rectangles.label)

    def paint(self, painter: QPainter, *data: Any) -> None:
        fill_rectangles(painter, self.plot.theme, self.pixels(data[0]), data[1], self.style.opacity)


class Outlines(_OfRectangles):
    """Draws the sides of rectangles that are inside the plot."""

    depth = 15
    default_style = LayerStyle(role="ink", width=1)

    def set(self, edges: Array) -> None:
        """Outline rectangles (r, 4), each given as its left, right, bottom and top."""
        self.store(edges)

    def paint(self, painter: QPainter, *data: Any) -> None:
        corners = np.hstack(self.plot.scaled(data[0][:, :2], data[0][:, 2:]))
        pixels = whole_pixels(corners, self.plot.area.adjusted(-4, -4, 4, 4))
        pen = self.pen
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen)
        for left, right, bottom, top in pixels.tolist():
            painter.drawRect(left, top, right - left, bottom - top)


@lru_cache(maxsize=8)
def _vote_colours(theme: Style, k: int) -> Array:
    """RGB rows (256, 3): for each class from a bare win to all the votes, and last the boundary."""

    def rgb(role: str) -> Array:
        return np.array(theme.colour(role).getRgb()[:3])  # type: ignore[index]

    paper, amounts = rgb("paper"), np.linspace(0.04, 0.34, _SHADES)[:, None]
    shades = np.vstack([paper + amounts * (rgb(shading_role(c)) - paper) for c in range(k)])
    return np.vstack([shades, np.tile(rgb("ink"), (256 - len(shades), 1))]).astype(np.uint8)


class Vote(_OfRectangles):
    """Shades each place by the class that wins there, more strongly the more it wins by.

    Each rectangle adds its weight at its four corners, and two running sums then fill them all.
    The picture is exact to the pixel, and costs little more for many trees than for one.
    """

    default_style = LayerStyle(role="ink", width=1.2)

    def make_item(self) -> Any:
        item = ImageItem()
        item.smooth = False
        return item

    def set(self, rectangles: Rectangles, weights: Array, k: int) -> None:
        """Draw the vote among k classes, in which each tree has one of `weights` (trees,)."""
        # Whole numbers add up exactly, so that a tied vote stays tied.
        whole = np.round(2**29 * weights / weights.sum())
        self.store(rectangles.edges, rectangles.label, whole[rectangles.tree], whole.sum(), k)

    def place(self, *data: Any) -> None:
        edges, labels, weights, total, k = data
        area = self.plot.area
        width, height = round(area.width()), round(area.height())
        pixels = self.pixels(edges) - np.repeat([round(area.left()), round(area.top())], 2)
        # Between two neighbouring edges nothing changes, so one cell stands for all those pixels.
        columns, across = _cells(pixels[:, :2].clip(0, width), width)
        rows, down = _cells(pixels[:, 2:].clip(0, height), height)
        shape = (rows[-1] + 2, columns[-1] + 2)

        def votes(index: int) -> Array:
            chosen = np.flatnonzero(labels == index)
            corners = down[chosen][:, :, None] * shape[1] + across[chosen][:, None, :]
            signed = weights[chosen, None] * (-1, 1, 1, -1)
            changes = np.bincount(corners.ravel(), signed.ravel(), shape[0] * shape[1])
            sums = changes.astype(np.int32).reshape(shape).cumsum(axis=1, dtype=np.int32)
            return np.asarray(sums.cumsum(axis=0, dtype=np.int32))

        most = votes(0)
        winner = np.zeros(shape, np.uint8)
        for index in range(1, k):
            these = votes(index) if k > 2 else int(total) - most
            winner[these > most] = index
            most = np.maximum(most, these)
        strength = (most - int(total / k)) // int(total * (1 - 1 / k) / _SHADES + 1)
        cells = winner * _SHADES + strength.astype(np.uint8)
        image, winner = (each.take(columns, axis=1).take(rows, axis=0) for each in (cells, winner))
        image[1:][winner[1:] != winner[:-1]] = _BORDER
        image[:, 1:][winner[:, 1:] != winner[:, :-1]] = _BORDER
        colours = _vote_colours(self.plot.theme, k)
        self.item.set_pixels(image, colours)
        self.item.setRect(area)


def _cells(edges: Array, length: int) -> tuple[Array, Array]:
    """Cut `length` pixels at these edges (r, 2). Gives the cell of each pixel, and of each edge."""
    is_edge = np.zeros(length + 1, bool)
    is_edge[edges] = is_edge[0] = is_edge[length] = True
    cells = is_edge.cumsum() - 1
    return cells[:-1], cells[edges]
