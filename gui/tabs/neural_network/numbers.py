"""Layers that write one example's forward and backward pass on the diagram."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.neural_network.result import Trace
from mlchalk.engine.topics.neural_network.weights import Layers
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.text import write

from .edges import edge_values
from .layout import Layout

Line = tuple[str, str]  # a text, and the role of its colour
_CENTRE = Qt.AlignmentFlag.AlignCenter
_PLACES = np.array([0.5, 0.36, 0.64, 0.28, 0.72])  # along an edge, for its label
_MAX_LABELLED, _LABEL_WIDTH = 6, 72


class Progress(NamedTuple):
    """How far the player has come: forward through every layer, and then back."""

    step: int
    depth: int

    def has_values(self, layer: int) -> bool:
        return self.step > layer

    def has_delta(self, layer: int) -> bool:
        return self.step >= 2 * self.depth - layer

    @property
    def layer(self) -> int | None:
        """The layer that this step works on, from 0, or None at the first step and the last."""
        if self.step in (0, 2 * self.depth):
            return None
        return self.step - 1 if self.step <= self.depth else 2 * self.depth - self.step


def _short(value: float) -> str:
    """Three digits, or fewer where zeros after the point would make that long."""
    size = abs(value)
    return show(float(value), 3 if size >= 0.1 else 2 if size >= 0.001 else 1)


class UnitNumbers(Layer):
    """Writes z, a and δ in each unit."""

    depth, legend_sample_width = 25, 10

    def set(self, layout: Layout, trace: Trace, progress: Progress) -> None:
        tiles: list[tuple[QRectF, list[Line], bool]] = []
        if not layout.network.is_image:
            for unit, box in zip(layout.network.columns[0], layout.boxes[0], strict=True):
                tiles.append((box, [(_short(trace.x[unit.row or 0]), "ink")], progress.step == 0))
        for layer, boxes in enumerate(layout.boxes[1:]):
            name = "p" if layer == progress.depth - 1 else "a"
            for row, box in enumerate(boxes):
                z, a, delta = (_short(v[layer][row]) for v in (trace.z, trace.a, trace.deltas))
                lines = [
                    (f"z = {z}" if progress.has_values(layer) else "", "muted"),
                    (f"{name} = {a}" if progress.has_values(layer) else "", "ink"),
                    (f"δ = {delta}" if progress.has_delta(layer) else "", "probe"),
                ]
                tiles.append((box, lines, layer == progress.layer))
        self.store(tiles)

    def paint(self, painter: QPainter, *data: Any) -> None:
        theme = self.plot.theme
        for box, lines, is_current in data[0]:
            painter.fillRect(box, theme.colour("tint" if is_current else "paper"))
            inner = box.adjusted(2, 2, -2, -2)
            height = inner.height() / len(lines)
            font = theme.font(max(8, min(12.5, 0.85 * height / theme.scale)))
            for index, (text, role) in enumerate(lines):
                row = QRectF(inner.left(), inner.top() + index * height, inner.width(), height)
                painter.setPen(theme.colour(role))
                is_narrow = box.width() < theme.px(52)
                write(painter, row, _CENTRE, text.rpartition("= ")[2] if is_narrow else text, font)

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.plot.theme.colour("probe"))
        write(painter, box, _CENTRE, "δ", self.plot.theme.font(12.5))


def labelled_layers(layout: Layout) -> list[bool]:
    """For each layer, whether there is room for a label on every one of its edges."""
    return [
        len(sources) * len(targets) <= _MAX_LABELLED
        and targets[0].left() - sources[0].right() >= _LABEL_WIDTH * layout.scale
        and not (layer == 0 and layout.network.is_image)
        for layer, (sources, targets) in enumerate(pairwise(layout.boxes))
    ]


class EdgeNumbers(Layer):
    """Writes the biases, and the weights with their derivatives in the layers that have room."""

    depth, legend_sample_width = 45, 10

    def set(
        self,
        layout: Layout,
        weights: Layers,
        gradient: Layers,
        progress: Progress,
        unit: tuple[int, int] | None = None,
    ) -> None:
        """The edges into `unit`, which is a layer and a row, are labelled whatever they cover."""
        has_room, labels = labelled_layers(layout), []
        edges = zip(
            layout.edge_keys.tolist(),
            layout.edge_ends.tolist(),
            layout.along_edges(_PLACES).tolist(),
            edge_values(layout, weights),
            edge_values(layout, gradient),
            strict=True,
        )
        for (layer, row, _), (x, y, end, _), places, value, derivative in edges:
            is_pointed_at = (layer, row) == unit and not (layer == 0 and layout.network.is_image)
            if not (has_room[layer] or is_pointed_at):
                continue
            lines = [(f"w = {_short(value)}", "ink")]
            if progress.has_delta(layer):
                lines.append((f"∂ = {_short(derivative)}", "probe"))
            # In the middle of an edge that crosses another, a label could be for either.
            is_level = abs(places[1][1] - places[2][1]) < 5
            are_crossing = min(map(len, layout.boxes[layer : layer + 2])) > 1 and not is_level
            beside_source = [(x + min(end - x, _LABEL_WIDTH * layout.scale) / 2, y)]
            labels.append((places[are_crossing:] if has_room[layer] else beside_source, lines))
        for layer, boxes in enumerate(layout.boxes[1:]):
            gap = boxes[1].top() - boxes[0].bottom() if len(boxes) > 1 else np.inf
            for row, box in enumerate(boxes if gap > 24 * layout.scale else ()):
                above = (box.center().x(), box.top() - 11 * layout.scale)
                labels.append(([above], [(f"b = {_short(weights[layer][row, 0])}", "muted")]))
        self.store(labels)

    def paint(self, painter: QPainter, *data: Any) -> None:
        font = self.plot.theme.font(11.5)
        metrics, taken = QFontMetricsF(font), list[QRectF]()
        painter.setFont(font)
        for places, lines in data[0]:
            width = max(metrics.horizontalAdvance(text) for text, _ in lines) + 4
            box = QRectF(0, 0, width, metrics.height() * len(lines))
            for place in places:
                box.moveCenter(QPointF(*place))
                if not any(map(box.intersects, taken)):
                    taken.append(box)
                    self._write(painter, box, lines)
                    break

    def _write(self, painter: QPainter, box: QRectF, lines: list[Line]) -> None:
        theme, height = self.plot.theme, box.height() / len(lines)
        painter.fillRect(box, theme.colour("paper", 0.94))
        for index, (text, role) in enumerate(lines):
            painter.setPen(theme.colour(role))
            row = QRectF(box.left(), box.top() + index * height, box.width(), height)
            painter.drawText(row, _CENTRE, text)

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.plot.theme.colour("probe"))
        write(painter, box, _CENTRE, "∂", self.plot.theme.font(12.5))
