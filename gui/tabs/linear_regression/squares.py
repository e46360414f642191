"""A layer that draws residuals as squares."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import LayerStyle


class Squares(Layer):
    """Each is square on the screen, so its area is in proportion to the squared residual."""

    depth = 10
    legend_sample_width = 12
    default_style = LayerStyle(role="probe", opacity=0.14)

    def set(self, xy: Array, residuals: Array, slope: float) -> None:
        """Hang a square from each point of `xy` (n, 2), on the side away from the line."""
        self.store(xy, residuals, slope)

    def paint(self, painter: QPainter, *data: Any) -> None:
        xy, residuals, slope = data
        left, top = self.plot.scaled(*xy.T)
        heights = self.plot.scaled(xy[:, 0], xy[:, 1] - residuals)[1] - top
        widths = -heights if slope >= 0 else heights
        area = self.plot.area.adjusted(-2, -2, 2, 2)
        # A square that would leave the plot hangs towards its middle.
        is_outside = (left + widths < area.left()) | (left + widths > area.right())
        widths = np.where(is_outside, np.copysign(widths, area.center().x() - left), widths)
        corners = np.array([(left, top), (left + widths, top + heights)])
        corners = corners.clip([[area.left()], [area.top()]], [[area.right()], [area.bottom()]])
        boxes = np.vstack([corners.min(axis=0), np.ptp(corners, axis=0)]).T.round()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._draw(painter, [QRectF(*box) for box in boxes.tolist()])

    def _draw(self, painter: QPainter, boxes: list[QRectF]) -> None:
        painter.setPen(self.plot.theme.pen(self.style.role, 1, opacity=0.55))
        painter.setBrush(self.colour)
        painter.drawRects(boxes)

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        self._draw(painter, [box])
