"""Layers for a grid of unit cells: rounded tiles with a few characters in each, and bare text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from .layer import Ink, Layer
from .notes import Labels


class RowLabels(Labels):
    """In a short plot they shrink to fit their rows, where plain labels would be left out."""

    def paint(self, painter: QPainter, *data: Any) -> None:
        row = self.plot.area.height() / np.ptp(self.plot.extent[1]) / self.plot.look.scale
        ink, self.ink = self.ink, replace(self.ink, size=min(self.ink.size, max(0.72 * row, 5)))
        super().paint(painter, *data)
        self.ink = ink


class Tile(NamedTuple):
    x: float
    y: float
    texts: tuple[str, ...] = ()  # the first that fits is shown
    fill: float = 1.0  # from none of the ink's colour to all of it


class Tiles(Layer):
    """Each tile is one unit wide and high. `hollow` ones are outlines, to mark other tiles."""

    depth = 10
    sample_width = 14
    default_ink = Ink(size=12.5)

    def set(self, tiles: Sequence[Tile]) -> None:
        if tiles:
            self.store(tuple(tiles))
        else:
            self.hide()

    def paint(self, painter: QPainter, *data: Any) -> None:
        tiles: tuple[Tile, ...] = data[0]
        look = self.plot.look
        centres = self.plot.pixels([tile.x for tile in tiles], [tile.y for tile in tiles])
        width, height = np.abs(np.diff(self.plot.pixels([0, 1], [0, 1]), axis=0)[0]) - look.px(2.4)
        font = look.font(min(self.ink.size, max(8, min(width / 2.3, height / 1.25) / look.scale)))
        metrics, ink, paper = QFontMetricsF(font), look.colour("ink"), look.colour("paper")
        painter.setFont(font)
        for (x, y), tile in zip(centres.tolist(), tiles, strict=True):
            box = QRectF(x - width / 2, y - height / 2, width, height)
            self._shape(painter, box, tile.fill)
            fitting = (text for text in tile.texts if metrics.horizontalAdvance(text) <= width)
            if text := next(fitting, ""):
                painter.setPen(paper if tile.fill * self.ink.opacity > 0.7 else ink)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _shape(self, painter: QPainter, box: QRectF, fill: float) -> None:
        look = self.plot.look
        if self.ink.hollow:
            painter.setPen(self.pen)
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            shade = look.colour(self.ink.role, fill * self.ink.opacity)
            painter.setBrush(shade if fill else look.colour("grid"))
        painter.drawRoundedRect(box, look.px(3), look.px(3))

    def sample(self, painter: QPainter, box: QRectF) -> None:
        self._shape(painter, box, 1)
