"""Layers for a grid of unit cells: rounded tiles with a few characters in each, and bare text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap

from mlchalk.engine.core.arrays import Array

from .annotations import Labels
from .layer import Layer
from .layer_style import LayerStyle
from .pyqtgraph_adapter import copy_picture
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
        fills = np.array([tile.fill for tile in tiles], dtype=float)
        boxes = [QRectF(x - width / 2, y - height / 2, width, height) for x, y in centres.tolist()]
        if self.plot.is_exporting or self.style.hollow:
            for box, tile in zip(boxes, tiles, strict=True):
                self._draw_tile(painter, box, tile.fill)
        else:
            self._copy_tiles(painter, boxes[0].size(), centres, fills)
        is_strong = fills * self.style.opacity > 0.7
        for role, chosen in (("paper", is_strong), ("ink", ~is_strong)):
            painter.setPen(theme.colour(role))
            for index in np.flatnonzero(chosen).tolist():
                for text in tiles[index].texts:
                    if (line := laid_out(text, font)).width <= width:
                        line.draw(painter, boxes[index])
                        break

    def _copy_tiles(self, painter: QPainter, size: QSizeF, centres: Array, fills: Array) -> None:
        """Draw one empty tile and one full one, and copy them, which is far quicker."""
        ratio = painter.device().devicePixelRatioF()
        for fill, chosen in ((0, fills == 0), (1, fills > 0)):
            if chosen.any():
                picture = QPixmap((size * ratio).toSize().expandedTo(QSize(1, 1)))
                picture.fill(Qt.GlobalColor.transparent)
                with QPainter(picture) as once:
                    once.setRenderHint(QPainter.RenderHint.Antialiasing)
                    once.scale(ratio, ratio)
                    self._draw_tile(once, QRectF(QPointF(), picture.size().toSizeF() / ratio), fill)
                copy_picture(painter, picture, centres[chosen], fills[chosen] if fill else 1)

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
