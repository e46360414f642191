"""Layers that only k-means draws: Voronoi cells, and colours that come from a picture."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.k_means.cells import cells
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import LayerStyle, class_style
from mlchalk.gui.plots.pyqtgraph_adapter import ImageItem, polygon


class VoronoiCells(Layer):
    legend_sample_width = 12
    default_style = LayerStyle(role="muted", width=1, opacity=0.11)

    def set(self, sites: Array, offsets: Array) -> None:
        """Draw cells round `sites` (k, 2), which are at squared `offsets` (k,) from the slice."""
        self.store(sites, offsets)

    def paint(self, painter: QPainter, *data: Any) -> None:
        theme = self.plot.theme
        found = cells(data[0], data[1], self.plot.extent)
        shapes = {j: polygon(*self.plot.scaled(*np.transpose(c))) for j, c in enumerate(found) if c}
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        for j, shape in shapes.items():
            painter.setBrush(theme.colour(class_style(j)["role"], self.style.opacity))
            painter.drawPolygon(shape)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.pen(self.style.role, self.style.width))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for shape in shapes.values():
            painter.drawPolygon(shape)


class Pixels(Layer):
    """Draws a picture with its top left corner at the origin, and one unit for each pixel."""

    def make_item(self) -> Any:
        return ImageItem()

    def set(self, pixels: Array, colours: Array | None = None) -> None:
        """`pixels` is (height, width, 3), or (height, width) of indices in `colours` (k, 3)."""
        self.store(pixels, colours)

    def place(self, *data: Any) -> None:
        pixels, colours = data
        self.item.smooth = False  # smoothing would add colours
        self.item.set_pixels(pixels, colours)
        height, width = pixels.shape[:2]
        first, last = self.plot.pixels([0, width], [0, -height])
        self.item.setRect(QRectF(*first, *(last - first)))


class ColouredBars(Layer):
    """Draws a bar for each cluster at x = 1, 2, …, in the colour of its points or its pixels."""

    depth = 10

    def set(self, heights: Array, colours: Array | None) -> None:
        self.store(heights, colours)

    def paint(self, painter: QPainter, *data: Any) -> None:
        (heights, colours), theme = data, self.plot.theme
        painter.setPen(theme.pen("line"))
        for j, height in enumerate(heights):
            role = class_style(j)["role"]
            painter.setBrush(
                theme.colour(role, 0.85) if colours is None else QColor(*colours[j].tolist())
            )
            first, last = self.plot.pixels([j + 0.62, j + 1.38], [height, 0])
            painter.drawRect(QRectF(*first, *(last - first)))
