"""Layers that point and explain: text and arrows, the same size at any zoom."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPolygonF

from .layer import Layer
from .layer_style import LayerStyle

Side = Literal["centre", "above", "below", "left", "right"]
_SIDES = {"centre": (0, 0), "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Labels(Layer):
    """Text of the ink's size, kept inside the plot. A label that would cover an earlier one of
    the layer is left out. Unless `hollow`, each has a backing that lifts it off the picture.
    """

    depth = 50
    default_style = LayerStyle(role="ink", size=12)

    def set(
        self, x: ArrayLike, y: ArrayLike, texts: str | Sequence[str], side: Side = "above"
    ) -> None:
        words = (texts,) if isinstance(texts, str) else tuple(texts)
        self.store(np.atleast_1d(x), np.atleast_1d(y), words, side, False)

    def pin(self, across: float, up: float, text: str) -> None:
        """Text at a share of the plot's width and height: (0, 1) is its top left corner."""
        self.store(np.atleast_1d(across), np.atleast_1d(up), (text,), "centre", True)

    def paint(self, painter: QPainter, *data: Any) -> None:
        x, y, texts, side, pinned = data
        theme, area = self.plot.theme, self.plot.area
        if pinned:
            places = np.stack(
                [area.left() + x * area.width(), area.bottom() - y * area.height()], axis=1
            )
        else:
            places = self.plot.pixels(x, y)
        font, (dx, dy) = theme.font(self.style.size), _SIDES[side]
        metrics, room = QFontMetricsF(font), area.adjusted(2, 2, -2, -2)
        taken: list[QRectF] = []
        painter.setFont(font)
        painter.setPen(self.colour)
        for (across, up), text in zip(places.tolist(), texts, strict=True):
            if (
                not text
                or not area.adjusted(-1, -1, 1, 1).contains(across, up)
                or np.isnan(across + up)
            ):
                continue
            box = QRectF(QPointF(), metrics.size(0, text)).adjusted(-2, 0, 2, 0)
            across += dx * (box.width() / 2 + theme.px(8)) - box.width() / 2
            up += dy * (box.height() / 2 + theme.px(6)) - box.height() / 2
            box.moveLeft(max(room.left(), min(across, room.right() - box.width())))
            box.moveTop(max(room.top(), min(up, room.bottom() - box.height())))
            if any(box.adjusted(1, 2, -1, -2).intersects(other) for other in taken):
                continue
            taken.append(box)
            if not self.style.hollow:
                painter.fillRect(box, theme.colour("paper", 0.78))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


class Arrows(Layer):
    depth = 40

    def set(self, starts: ArrayLike, ends: ArrayLike) -> None:
        """An arrow from each pair in `starts` to the same pair in `ends`."""
        self.store(*np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))))

    def paint(self, painter: QPainter, *data: Any) -> None:
        tails, tips = (self.plot.pixels(*ends.T) for ends in data)
        painter.setBrush(self.colour)
        for tail, tip in zip(tails, tips, strict=True):
            length = np.hypot(*(tip - tail))
            if not length > 1:
                continue
            along = (
                (tip - tail) / length * min(length, self.plot.theme.px(5 + 3 * self.style.width))
            )
            neck, wing = tip - along, 0.4 * np.array([-along[1], along[0]])
            painter.setPen(self.pen)
            painter.drawLine(QLineF(*tail, *neck))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(QPolygonF([QPointF(*p) for p in (tip, neck + wing, neck - wing)]))
