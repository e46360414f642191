"""Places on a plot that the mouse or the keyboard can take hold of."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Array, Pair

from .layer import Ink, InkOptions, Layer

if TYPE_CHECKING:
    from .plot import Plot

Along = Literal["both", "x", "y"]


class Grips:
    """Invisible places to drag (`move`) or click (`pick`), laid over what other layers draw.

    With `along` "x", only the distance in x counts, so the grip is a whole vertical line.
    """

    def __init__(
        self,
        plot: "Plot",
        *,
        move: Callable[[int, Pair], object] | None = None,
        pick: Callable[[int], object] | None = None,
        along: Along = "both",
        reach: float = 11,
    ) -> None:
        self.move, self.pick, self.along, self.reach = move, pick, along, reach
        self.xy: Array = np.empty((0, 2))
        plot.grips.insert(0, self)

    def set(self, xy: ArrayLike) -> None:
        self.xy = np.reshape(xy, (-1, 2))


class Handle(Layer):
    """One marker that is dragged, such as a probe. It is part of the question, so always shown."""

    depth = 45
    sample_width = 12
    default_ink = Ink(role="probe", size=15)

    def __init__(
        self,
        plot: "Plot",
        name: str,
        move: Callable[[Pair], object],
        *,
        along: Along = "both",
        **ink: Unpack[InkOptions],
    ) -> None:
        super().__init__(plot, name, given=True, **ink)
        self.grips = Grips(
            plot, move=lambda _, to: move(to), along=along, reach=12 if along == "both" else 7
        )

    def set(self, at: ArrayLike) -> None:
        """Put it at a pair or, if it moves along one axis, at a number: it is then a whole line."""
        pair = np.broadcast_to(np.asarray(at, dtype=float), 2)
        self.grips.set(pair)
        self.store(pair)

    def hide(self) -> None:
        self.grips.set([])
        super().hide()

    def paint(self, painter: QPainter, *data: Any) -> None:
        area, look = self.plot.area, self.plot.look
        x, y = self.plot.pixels(*data[0])[0].tolist()
        painter.setPen(look.pen(self.ink.role, 1.4, "dash"))
        if self.grips.along == "x":
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            y = area.bottom() - look.px(11)
        elif self.grips.along == "y":
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            x = area.left() + look.px(11)
        self._mark(painter, QPointF(x, y), look.px(self.ink.size) / 2)

    def sample(self, painter: QPainter, box: QRectF) -> None:
        self._mark(painter, box.center(), box.height() / 2)

    def _mark(self, painter: QPainter, centre: QPointF, radius: float) -> None:
        painter.setPen(self.plot.look.pen(self.ink.role, 2.2))
        painter.setBrush(self.plot.look.colour("paper", 0.0 if self.ink.hollow else 0.85))
        painter.drawEllipse(centre, radius, radius)
        if not self.ink.hollow:
            painter.setBrush(self.colour)
            painter.drawEllipse(centre, radius / 5, radius / 5)
