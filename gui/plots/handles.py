"""A marker that the user drags with the mouse or moves with the keyboard."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Pair

from .layer import Layer
from .layer_style import LayerStyle, LayerStyleOptions
from .plot import Along, DragHandles, Plot


class Handle(Layer):
    """Draws one draggable marker, such as a probe. It stays visible when answers are concealed.

    A drag calls `move` with the new (x, y). The marker itself moves only when `set` is called.
    An export has no knob: it marks the place with a cross, or with the dashed line alone.
    """

    depth = 45
    legend_sample_width = 12
    default_style = LayerStyle(role="probe", size=15)

    def __init__(
        self,
        plot: Plot,
        name: str,
        move: Callable[[Pair], object],
        *,
        along: Along = "both",
        **style: Unpack[LayerStyleOptions],
    ) -> None:
        super().__init__(plot, name, given=True, **style)
        self.has_height = along != "x"
        self.handles = DragHandles(
            plot, move=lambda _, to: move(to), along=along, reach=12 if along == "both" else 7
        )

    def set(self, at: ArrayLike) -> None:
        """Put the marker at (x, y), or at one number if it is a line that moves along one axis."""
        pair = np.broadcast_to(np.asarray(at, dtype=float), 2)
        self.handles.set(pair)
        self.store(pair)

    def hide(self) -> None:
        self.handles.set([])
        super().hide()

    def paint(self, painter: QPainter, *data: Any) -> None:
        area, theme = self.plot.area, self.plot.theme
        x, y = self.plot.pixels(*data[0])[0].tolist()
        painter.setPen(theme.pen(self.style.role, 1.4, "dash"))
        if self.handles.along == "x":
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            y = area.bottom() - theme.px(11)
        elif self.handles.along == "y":
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            x = area.left() + theme.px(11)
        if self.handles.along == "both" or not self.plot.is_exporting:
            self._draw_marker(painter, QPointF(x, y), theme.px(self.style.size) / 2)

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        if self.handles.along == "both" or not self.plot.is_exporting:
            self._draw_marker(painter, box.center(), box.height() / 2)
        else:
            painter.setPen(self.plot.theme.pen(self.style.role, 1.4, "dash"))
            painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))

    def _draw_marker(self, painter: QPainter, centre: QPointF, radius: float) -> None:
        painter.setPen(self.plot.theme.pen(self.style.role, 2.2))
        if self.plot.is_exporting:
            for arm in (QPointF(0.6, 0.6) * radius, QPointF(0.6, -0.6) * radius):
                painter.drawLine(centre - arm, centre + arm)
            return
        painter.setBrush(self.plot.theme.colour("paper", 0.0 if self.style.hollow else 0.85))
        painter.drawEllipse(centre, radius, radius)
        if not self.style.hollow:
            painter.setBrush(self.colour)
            painter.drawEllipse(centre, radius / 5, radius / 5)
