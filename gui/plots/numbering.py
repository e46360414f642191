"""A layer that writes each point's number beside it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array

from .layer import Layer
from .layer_style import LayerStyle
from .text import laid_out

MAX_NUMBERED = 20
_CORNERS = np.array([(1, -1), (1, 1), (-1, -1), (-1, 1)])  # in order of preference
_OFFSET, _RADIUS = 13, 7.5


class Numbering(Layer):
    """Numbers points from 1, clear of any ring that is drawn around them."""

    depth = 45
    default_style = LayerStyle(role="muted", size=11)

    def set(self, xy: Array) -> None:
        """Number the points `xy` (n, 2), or none if there are more than `MAX_NUMBERED`."""
        self.store(xy if len(xy) <= MAX_NUMBERED else xy[:0])

    def paint(self, painter: QPainter, *data: Any) -> None:
        theme, points = self.plot.theme, self.plot.pixels(*data[0].T)
        radius = _RADIUS * theme.scale
        font = theme.font(self.style.size)
        painter.setBrush(theme.colour("paper", 0.7))
        for index, (x, y) in enumerate(self._label_centres(points).tolist()):
            if self.plot.area.contains(*points[index].tolist()):
                box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.drawEllipse(box)
                painter.setPen(self.colour)
                laid_out(str(index + 1), font).draw(painter, box)

    def _label_centres(self, points: Array) -> Array:
        """Return a pixel (n, 2) for each number: inside the plot, and clear of other points."""
        area, offset = self.plot.area, _OFFSET * self.plot.theme.scale
        corners = points[:, None] + offset * _CORNERS
        clearance = np.linalg.norm(corners[:, :, None] - points, axis=-1).min(axis=-1)
        low, high = (area.left(), area.top()), (area.right(), area.bottom())
        is_inside = ((corners - offset / 2 > low) & (corners + offset / 2 < high)).all(axis=-1)
        best = (is_inside * clearance.clip(max=1.3 * offset)).argmax(axis=1)
        return np.asarray(corners[np.arange(len(points)), best])
