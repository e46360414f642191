"""Layers for a grid of unit cells: rounded tiles with a few characters in each, and bare text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from .annotations import Labels
from .layer import Layer
from .layer_style import LayerStyle
from .text import laid_out


class RowLabels(Labels):
    """Draws labels in rows one unit apart, shrinking the text if the rows are too close."""

    def paint(self, painter: QPainter, *data: Any) -> None:
        row = self.plot.area.height() / np.ptp(self.plot.extent[1]) / self.plot.theme.scale
        style, self.style = (
            self.style,
            replace(self.style, size=min(self.style.size, max(0.72 * row, 5))),
        )
        super().paint(painter, *data)
        self.style = style


class Tile(NamedTuple):
    """One cell of `Tiles`, centred on (x, y)."""

    x: float
    y: float
    texts: tuple[str, ...] = ()  # alternatives, of which the first that fits is shown
    fill: float = 1.0  # the strength of the layer's colour, from 0 to 1


class Tiles(Layer):
    """Draws rounded tiles one unit wide and high. `hollow` ones are outlines, to mark others."""

    depth = 10
    legend_sample_width = 14
    default_style = LayerStyle(size=12.5)

    def set(self, tiles: Sequence[Tile]) -> None:
        if tiles:
            self.store(tuple(tiles))
        else:
            self.hide()

    def paint(self, painter: QPainter, *data: Any) -> None:
        tiles: tuple[Tile, ...] = data[0]
        theme = self.plot.theme
        centres = self.plot.pixels([tile.x for tile in tiles], [tile.y for tile in tiles])
        width, height = np.abs(np.diff(self.plot.pixels([0, 1], [0, 1]), axis=0)[0]) - theme.px(2.4)
        font = theme.font(
            min(self.style.size, max(8, min(width / 2.3, height / 1.25) / theme.scale))
        )
        ink, paper = theme.colour("ink"), theme.colour("paper")
        for (x, y), tile in zip(centres.tolist(), tiles, strict=True):
            box = QRectF(x - width / 2, y - height / 2, width, height)
            self._draw_tile(painter, box, tile.fill)
            lines = (laid_out(text, font) for text in tile.texts)
            if line := next((each for each in lines if each.width <= width), None):
                painter.setPen(paper if tile.fill * self.style.opacity > 0.7 else ink)
                line.draw(painter, box)

    def _draw_tile(self, painter: QPainter, box: QRectF, fill: float) -> None:
        theme = self.plot.theme
        if self.style.hollow:
            painter.setPen(self.pen)
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            shade = theme.colour(self.style.role, fill * self.style.opacity)
            painter.setBrush(shade if fill else theme.colour("grid"))
        painter.drawRoundedRect(box, theme.px(3), theme.px(3))

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        self._draw_tile(painter, box, 1)
