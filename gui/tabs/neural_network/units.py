"""Layers for a network's units: each one's own picture, and the frames, names and buttons."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.topics.neural_network import pictures
from mlchalk.engine.topics.neural_network.inputs import INPUTS
from mlchalk.engine.topics.neural_network.state import State
from mlchalk.engine.topics.neural_network.weights import Layers
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.text import write
from mlchalk.gui.theme.style import Style

from .edges import blended, signed_colours
from .layout import MAX_DRAWN, Button, Layout, Network

_SAMPLES = 28  # along each side of a unit's picture
Align = Qt.AlignmentFlag


class Picture(NamedTuple):
    values: Array  # (rows, columns) from −1 to 1, with the top row first
    role: str = ""  # one colour for values from 0 to 1, in place of a colour for each sign


def in_range(values: Array, activation: str = "") -> Array:
    """Activations as they are where they are bounded, and otherwise as shares of the largest."""
    return values if activation in ("tanh", "sigmoid") else values / (np.abs(values).max() or 1)


def unit_pictures(state: State, weights: Layers, network: Network) -> list[list[Picture]]:
    """A picture for each drawn unit, column by column."""
    if network.is_image:
        side = pictures.image_side(state.points.d)
        example = in_range(state.points.X[state.followed - 1]).reshape(side, side)
        return [
            [Picture(example, "ink" if example.min() >= 0 else "")],
            *(
                [Picture(in_range(row).reshape(side, side)) for row in rows]
                for rows in pictures.sensitivities(state, weights, MAX_DRAWN)
            ),
        ]
    plane = state.plane
    xy = plane.places(state.points)
    middle, half = (xy.max(axis=0) + xy.min(axis=0)) / 2, 0.6 * np.ptp(xy, axis=0)
    half = np.full(2, half.max() or 1) if half.max() <= 3 * half.min() else np.where(half, half, 1)
    xs, ys = np.linspace(middle - half * (1, -1), middle + half * (1, -1), _SAMPLES).T
    *hidden, z = pictures.on_grid(state, weights, xs, ys)
    X, names, inputs = plane.lift(pictures.grid_points(xs, ys)), state.input_names, []
    for unit in network.columns[0]:
        row = unit.row or 0
        values = INPUTS[unit.choice or names[row]].of(X) if names else X[:, row] - plane.anchor[row]
        inputs.append(Picture(in_range(values).reshape(_SAMPLES, _SAMPLES)))
    p = pictures.output_probabilities(z)
    outputs = [Picture(each, class_style(c)["role"]) for c, each in enumerate(p[:MAX_DRAWN])]
    return [
        inputs,
        *([Picture(in_range(a, state.activation)) for a in layer[:MAX_DRAWN]] for layer in hidden),
        outputs if len(p) > 1 else [Picture(2 * p[0] - 1)],
    ]


@lru_cache(maxsize=32)
def _colour_table(theme: Style, role: str) -> Array:
    """Qt's 32-bit colours (255,) for values from −1 to 1."""
    values = np.linspace(-1, 1, 255)
    amounts = 0.85 * np.abs(values)
    rgb = blended(theme, role, amounts) if role else signed_colours(theme, values, amounts)
    return np.asarray(rgb.astype(int) @ (1 << 16, 1 << 8, 1) + (255 << 24), np.uint32)


class Pictures(Layer):
    """Fills each unit's tile with its picture."""

    depth = 20

    def set(self, layout: Layout, columns: Sequence[Sequence[Picture]]) -> None:
        self.hide()  # lists of arrays cannot be compared with the last ones
        self.store(layout, columns)

    def paint(self, painter: QPainter, *data: Any) -> None:
        layout, columns = data
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, not layout.network.is_image
        )
        for column in zip(layout.network.columns, layout.boxes, columns, strict=False):
            for unit, box, (values, role) in zip(*column, strict=True):
                colours = _colour_table(self.plot.theme, role)[(127.5 + 127 * values).astype(int)]
                rows, count = values.shape
                image = QImage(colours.tobytes(), count, rows, QImage.Format.Format_RGB32).copy()
                painter.setOpacity(0.3 if unit.row is None else 1)
                painter.drawImage(_tile(box, unit.row).adjusted(0.5, 0.5, -0.5, -0.5), image)


def _tile(box: QRectF, row: int | None) -> QRectF:
    """An input that is switched off is smaller."""
    inset = round(box.width() / 7) if row is None else 0
    return box.adjusted(inset, inset, -inset, -inset)


class Frames(Layer):
    """Draws the architecture: each unit's outline, the names and sizes, and the buttons."""

    depth = 30

    def set(self, layout: Layout) -> None:
        self.store(layout)

    def place(self, *data: Any) -> None:
        """It stays the same through training, so on screen Qt keeps a picture of it."""
        self.item.setCacheMode(self.item.CacheMode.NoCache)
        super().place(*data)
        if not self.plot.is_exporting:
            self.item.setCacheMode(self.item.CacheMode.DeviceCoordinateCache)

    def paint(self, painter: QPainter, *data: Any) -> None:
        layout, theme = data[0], self.plot.theme
        network, radius = layout.network, theme.px(3)
        on, off = theme.pen("muted", 1.4), theme.pen("line", 1.2)
        for units, boxes in zip(network.columns, layout.boxes, strict=True):
            for unit, box in zip(units, boxes, strict=True):
                painter.setPen(off if unit.row is None else on)
                painter.drawRoundedRect(_tile(box, unit.row), radius, radius)
        for column in range(len(network.columns)):
            self._write_column(painter, layout, column)
        painter.setPen(theme.colour("ink"))
        layers = counted(len(network.sizes) - 2, "hidden layer")
        write(painter, layout.footing, Align.AlignCenter, layers, theme.font(12.5))
        for button in layout.buttons:
            self._draw_button(painter, button)

    def _write_column(self, painter: QPainter, layout: Layout, column: int) -> None:
        network, theme, area = layout.network, self.plot.theme, layout.area
        units, boxes, font = network.columns[column], layout.boxes[column], theme.font(12)
        size, is_last = network.sizes[column], column == len(network.columns) - 1
        heading = counted(size, "input") if column == 0 else f"{size:,}"
        if is_last:
            heading = "softmax" if size > 1 else "sigmoid"
        painter.setPen(theme.colour("muted" if is_last or column == 0 else "ink"))
        write(painter, layout.heading(column), Align.AlignCenter, heading, font)
        below = layout.heading(column)
        below.moveTop(boxes[-1].bottom() + 1)
        if more := network.left_out(column):
            painter.setPen(theme.colour("muted"))
            write(
                painter,
                below,
                Align.AlignCenter,
                f"+{more:,}" if layout.is_narrow else f"{more:,} more",
                font,
            )
        for unit, box in zip(units, boxes, strict=True):
            painter.setPen(theme.colour("muted" if unit.row is None else "ink"))
            place, align = QRectF(box), Align.AlignCenter
            if len(units) == 1 and (is_last or network.is_image):
                place = below & area
            elif column == 0:
                place.setCoords(area.left(), box.top(), box.left() - theme.px(5), box.bottom())
                align = Align.AlignRight | Align.AlignVCenter
            else:
                place.setCoords(box.right() + theme.px(5), box.top(), area.right(), box.bottom())
                align = Align.AlignLeft | Align.AlignVCenter
            if unit.label:
                write(painter, place, align, unit.label, font)

    def _draw_button(self, painter: QPainter, button: Button) -> None:
        theme, centre = self.plot.theme, button.box.center()
        painter.setPen(theme.pen("line", 1))
        painter.setBrush(theme.colour("panel"))
        painter.drawEllipse(button.box)
        painter.setPen(theme.pen("line" if button.hidden is None else "accent", 1.6))
        x, y, arm = centre.x(), centre.y(), button.box.width() / 4
        painter.drawLine(QLineF(x - arm, y, x + arm, y))
        if button.sign > 0:
            painter.drawLine(QLineF(x, y - arm, x, y + arm))


class DeadUnits(Layer):
    """Crosses out the units that are 0 on every training example."""

    depth, legend_sample_width = 32, 10

    def set(self, layout: Layout, is_dead: Array) -> None:
        """`is_dead` has an entry for each hidden unit, layer after layer."""
        layers = np.split(is_dead, np.cumsum(layout.network.sizes[1:-1]))
        boxes = [
            box
            for column, layer in zip(layout.boxes[1:], layers, strict=True)
            for box, dead in zip(column, layer, strict=False)
            if dead
        ]
        if boxes:
            self.store(boxes)
        else:
            self.hide()

    def paint(self, painter: QPainter, *data: Any) -> None:
        for box in data[0]:
            inset = box.width() / 3
            self.draw_legend_sample(painter, box.adjusted(inset, inset, -inset, -inset))

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.plot.theme.pen("bad", 2))
        painter.drawLine(box.topLeft(), box.bottomRight())
        painter.drawLine(box.bottomLeft(), box.topRight())
