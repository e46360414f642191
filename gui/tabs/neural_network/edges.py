"""Layers for a network's weights: edges, the dots of the biases, and a mark on one of them."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.neural_network.weights import Layers
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.theme.style import Style

from .layout import Layout

Key = tuple[int, int, int]  # a weight's layer, and its row and column in that layer's matrix
_MAX_PATHS = 30  # more edges than this are drawn in straight pieces, which is several times faster


def blended(theme: Style, role: str, amounts: Array) -> Array:
    """RGB (..., 3) from the paper's colour, at an amount of 0, to the role's, at 1."""
    paper, colour = (np.array(theme.colour(name).getRgb())[:3] for name in ("paper", role))
    return np.asarray(paper + amounts[..., None] * (colour - paper))


def sign_roles(theme: Style) -> tuple[str, str]:
    """The colours for − and +: in each theme, the brighter pair of the two classes'."""
    return ("negative", "positive") if theme.dark else ("warm", "cool")


def signed_colours(theme: Style, signs: Array, amounts: Array) -> Array:
    """RGB (..., 3) in the colour of the class that each sign stands for, and grey for 0."""
    warm, cool, grey = (blended(theme, role, amounts) for role in (*sign_roles(theme), "muted"))
    return np.where(signs[..., None] > 0, cool, np.where(signs[..., None] < 0, warm, grey))


def edge_values(layout: Layout, layers: Layers) -> Array:
    """Each edge's entry (edges,) in matrices that are shaped like the weights."""
    keys = layout.edge_keys
    return np.concatenate([W[tuple(keys[keys[:, 0] == i, 1:].T)] for i, W in enumerate(layers)])


def edge_path(layout: Layout, index: int) -> QPainterPath:
    x0, y0, x1, y1 = layout.edge_ends[index].tolist()
    path = QPainterPath(QPointF(x0, y0))
    path.cubicTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1)
    return path


class Edges(Layer):
    """Draws each weight as a curve, whose colour is its sign and whose width is its size."""

    depth, legend_sample_width = 10, 34

    def set(self, layout: Layout, weights: Layers, lit: int | None = None) -> None:
        """With no weights, every edge is a hairline. Only the layer `lit`, if any, is in colour."""
        signs, sizes = np.zeros((2, len(layout.edge_keys)))
        if weights:
            layers, values = layout.edge_keys[:, 0], edge_values(layout, weights)
            # A unit with many inputs needs only small weights.
            sizes = np.abs(values) * np.sqrt(
                np.maximum(1, np.take(layout.network.sizes, layers) / 4)
            )
            signs = np.sign(values)
            if layout.network.is_image:
                signs[layers == 0], sizes[layers == 0] = 0, 0.4
            if lit is not None:
                signs[layers != lit] = 0
        self.store(layout, signs, sizes)

    def paint(self, painter: QPainter, *data: Any) -> None:
        layout, signs, sizes = data
        theme, crowding = self.plot.theme, np.clip(28 / len(signs), 0.1, 1) ** 0.45
        widths = theme.scale * (0.8 + 5.5 * crowding * np.tanh(sizes / 4))
        amounts = np.where(signs, 0.2 + 0.8 * np.tanh(sizes / 2.2), 0.28)
        colours = signed_colours(theme, signs, amounts).astype(int).tolist()
        pen = QPen()
        # The colours are opaque, so that the pieces of a curve can overlap. Strong ones go on top.
        for index in np.argsort(amounts, kind="stable").tolist():
            pen.setColor(QColor(*colours[index]))
            pen.setWidthF(widths[index])
            painter.setPen(pen)
            if self.plot.is_exporting or len(signs) <= _MAX_PATHS:
                painter.drawPath(edge_path(layout, index))
            else:
                painter.drawLines(layout.edge_lines[index])

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        height, half = box.height() / 3, box.width() / 2
        for role, left in zip(sign_roles(self.plot.theme), (0, half + 1), strict=True):
            bar = QRectF(box.left() + left, box.top() + height, half - 1, height)
            painter.fillRect(bar, self.plot.theme.colour(role))


class Biases(Layer):
    """Draws each bias as a dot on the corner of its unit."""

    depth, legend_sample_width = 35, 10

    def set(self, layout: Layout, weights: Layers) -> None:
        self.store(layout, np.array([weights[layer][row, 0] for layer, row, _ in layout.biases]))

    def paint(self, painter: QPainter, *data: Any) -> None:
        layout, values = data
        theme = self.plot.theme
        colours = signed_colours(theme, np.sign(values), np.tanh(np.abs(values))).astype(int)
        radius = min(4.5 * theme.scale, layout.boxes[1][0].height() / 8)
        painter.setPen(theme.pen("muted", 1))
        for place, colour in zip(layout.biases.values(), colours.tolist(), strict=True):
            painter.setBrush(QColor(*colour))
            painter.drawEllipse(place, radius, radius)

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.plot.theme.pen("muted", 1))
        painter.setBrush(self.plot.theme.colour("cool", 0.6))
        painter.drawEllipse(box.center(), 0.4 * box.height(), 0.4 * box.height())


class Highlight(Layer):
    """Marks the edge, the bias or the unit that the user points at."""

    depth = 40

    def set(self, layout: Layout, target: Key | QRectF) -> None:
        self.store(layout, target)

    def paint(self, painter: QPainter, *data: Any) -> None:
        layout, target = data
        theme = self.plot.theme
        painter.setPen(theme.pen("probe", 2.4))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if isinstance(target, QRectF):
            painter.drawRoundedRect(target, theme.px(4), theme.px(4))
        elif target in layout.biases:
            painter.drawEllipse(layout.biases[target], theme.px(6), theme.px(6))
        else:
            for index in np.flatnonzero((layout.edge_keys == target).all(axis=1)):
                painter.drawPath(edge_path(layout, int(index)))
