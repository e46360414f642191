"""Layers that annotate a plot: text and arrows, which keep their size at any zoom."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from .layer import Layer
from .layer_style import LayerStyle
from .text import laid_out

Corner = Literal["above left", "above right", "below left", "below right"]
Side = Literal["centre", "above", "below", "left", "right"] | Corner
_SIDES = {"centre": (0, 0), "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}
_SIDES |= {"above left": (-1, -1), "above right": (1, -1)}
_SIDES |= {"below left": (-1, 1), "below right": (1, 1)}


class Labels(Layer):
    """Draws short texts beside points, kept inside the plot.

    A label that would cover an earlier one of this layer is left out. Each has a translucent
    background, unless the style is `hollow`.
    """

    depth = 50
    default_style = LayerStyle(role="ink", size=12)

    def set(
        self,
        x: ArrayLike,
        y: ArrayLike,
        texts: str | Sequence[str],
        side: Side | tuple[Side, ...] = "above",
    ) -> None:
        """Put each text on a `side` of its point (x, y): the same for all, or one for each."""
        all_texts = (texts,) if isinstance(texts, str) else tuple(texts)
        self.store(np.atleast_1d(x), np.atleast_1d(y), all_texts, side, False)

    def pin(self, across: float, up: float, text: str) -> None:
        """Put text at a fraction of the plot's width and height: (0, 1) is the top left corner."""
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
        font = theme.font(self.style.size)
        sides = [side] * len(texts) if isinstance(side, str) else side
        bounds = area.adjusted(2, 2, -2, -2)
        occupied: list[QRectF] = []
        painter.setPen(self.colour)
        for (across, up), text, each in zip(places.tolist(), texts, sides, strict=True):
            if (
                not text
                or not area.adjusted(-1, -1, 1, 1).contains(across, up)
                or np.isnan(across + up)
            ):
                continue
            dx, dy = _SIDES[each]
            lines = [laid_out(line, font) for line in text.split("\n")]
            height = lines[0].height
            box = QRectF(0, 0, max(line.width for line in lines) + 4, len(lines) * height)
            across += dx * (box.width() / 2 + theme.px(8)) - box.width() / 2
            up += dy * (box.height() / 2 + theme.px(6)) - box.height() / 2
            box.moveLeft(max(bounds.left(), min(across, bounds.right() - box.width())))
            box.moveTop(max(bounds.top(), min(up, bounds.bottom() - box.height())))
            if any(box.adjusted(1, 2, -1, -2).intersects(other) for other in occupied):
                continue
            occupied.append(box)
            if not self.style.hollow:
                painter.fillRect(box, theme.colour("paper", 0.78))
            for row, line in enumerate(lines):
                line.draw(
                    painter, QRectF(box.left(), box.top() + row * height, box.width(), height)
                )


class Arrows(Layer):
    """Draws straight arrows."""

    depth = 40

    def set(self, starts: ArrayLike, ends: ArrayLike) -> None:
        """Draw an arrow from each row of `starts` (k, 2) to the same row of `ends`."""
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
            head_base, half_width = tip - along, 0.4 * np.array([-along[1], along[0]])
            painter.setPen(self.pen)
            painter.drawLine(QLineF(*tail, *head_base))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(
                QPolygonF(
                    [QPointF(*p) for p in (tip, head_base + half_width, head_base - half_width)]
                )
            )
