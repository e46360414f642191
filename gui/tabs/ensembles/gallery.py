"""Small pictures of the latest single trees, to stand beside their vote."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.trees.rectangles import Rectangles
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.pyqtgraph_adapter import polygon
from mlchalk.gui.plots.regions import fill_rectangles, whole_pixels

COLUMNS, ROWS = 3, 2
_MAX_POINTS = 400  # more would hide the regions


class Member(NamedTuple):
    number: int
    caption: str
    leaves: Rectangles
    is_drawn: Array  # (n,), whether the tree learnt from each example


class _Pictures(Layer):
    def set(self, members: list[Member], xy: Array, y: Array) -> None:
        """Draw each member over the training examples, which are at `xy` (n, 2)."""
        self._members = members
        arrays = [each for member in members for each in (*member.leaves, member.is_drawn)]
        self.store(xy, y, [member.caption for member in members], *arrays)

    def paint(self, painter: QPainter, *data: Any) -> None:
        (xy, y), theme, area = data[:2], self.plot.theme, self.plot.area
        low, high = np.nan_to_num([np.fmin.reduce(xy), np.fmax.reduce(xy)])
        spans = np.where(high > low, high - low, 1) * 1.2
        centre, rows = (low + high) / 2, _rows(len(self._members))
        width, height, caption = area.width() / COLUMNS, area.height() / rows, theme.px(15)
        painter.setFont(theme.font(11))
        for index, member in enumerate(self._members):
            left, top = (
                area.left() + index % COLUMNS * width,
                area.top() + index // COLUMNS * height,
            )
            box = QRectF(
                QRectF(left + 2, top, width - 4, min(height - caption, 1.3 * width)).toRect()
            )
            middle = np.array([box.center().x(), box.center().y()])
            scale = np.array([box.width(), -box.height()]) / spans
            corners = (member.leaves.edges - centre.repeat(2)) * scale.repeat(2) + middle.repeat(2)
            fill_rectangles(painter, theme, whole_pixels(corners, box), member.leaves.label, 0.34)
            if len(xy) <= _MAX_POINTS:
                is_drawn = member.is_drawn & np.isfinite(xy).all(axis=1)
                self._draw_points(painter, (xy[is_drawn] - centre) * scale + middle, y[is_drawn])
            painter.setPen(theme.colour("ink" if index + 1 == len(self._members) else "muted"))
            text = painter.fontMetrics().elidedText(
                member.caption, Qt.TextElideMode.ElideRight, int(width)
            )
            below = QRectF(left, box.bottom(), width, caption)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _draw_points(self, painter: QPainter, pixels: Array, y: Array) -> None:
        for index in np.unique(y).tolist():
            pen = self.plot.theme.pen(class_style(index)["role"], 4 if len(y) < 30 else 2)
            painter.setPen(pen)
            painter.drawPoints(polygon(*pixels[y == index].T))


def _rows(members: int) -> int:
    return 1 if members <= COLUMNS else ROWS


class Gallery(Plot):
    """A click on a picture calls `pick` with that tree's number."""

    def __init__(self, pick: Callable[[int], object]) -> None:
        super().__init__("Single trees", axes=False, zoomable=False)
        self.pictures = _Pictures(self)
        self._numbers: list[int] = []
        self.picks = DragHandles(self, pick=lambda i: pick(self._numbers[i]), reach=50)
        self.fit([0, COLUMNS], [0, 1], padding=0)

    def draw(self, members: list[Member], xy: Array, y: Array) -> None:
        self._numbers = [member.number for member in members]
        row, place = np.divmod(np.arange(len(members)), COLUMNS)
        self.picks.set(np.column_stack([place + 0.5, 1 - (row + 0.45) / _rows(len(members))]))
        if members:
            self.pictures.set(members, xy, y)
        else:
            self.pictures.hide()
