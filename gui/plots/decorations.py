"""What surrounds a plot's data: title, legend, grid, ticks and axis labels.

The legend has its own rows under the title, so it never covers data. What stays the same from one
frame to the next is copied from a cached pixmap.
"""

import math
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsRectItem

from .coordinates import CoordinateView, Drawable
from .text import CENTRE, LEFT, RIGHT, laid_out, write


class Decoration(QGraphicsRectItem):
    """The base of the heading, the legend and the axes: an opaque item that caches its picture."""

    def __init__(self, plot: CoordinateView) -> None:
        super().__init__()
        self.plot, self._box = plot, QRectF()
        self._drawn_from: object = None
        self.setPen(Qt.PenStyle.NoPen)
        self.setZValue(-1000)
        self._pixmap: QPixmap | None = None
        self._is_new = True  # a picture is cached only when it is needed a second time

    def refresh(self, box: QRectF, content: object) -> None:
        """Move to `box`, and drop the cached picture if the box, `content` or theme changed."""
        if (box, content, self.plot.theme) != self._drawn_from:
            self._box, self._drawn_from = box, (box, content, self.plot.theme)
            self.forget()
            self.setRect(box)
            self.update()

    def forget(self) -> None:
        """Drop the cached picture, to free its memory."""
        self._pixmap, self._is_new = None, True

    def draw(self, painter: QPainter) -> None:
        """Draw the item afresh, in the widget's pixels."""
        raise NotImplementedError

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._box.isEmpty():
            return
        if self.plot.is_exporting:
            self.draw(painter)
        elif self._is_new:
            self._is_new = False
            painter.fillRect(self._box, self.plot.theme.colour("paper"))
            self.draw(painter)
        else:
            painter.drawPixmap(self._box.topLeft(), self._picture())

    def _picture(self) -> QPixmap:
        """Qt's own item cache keeps stale parts of the old picture when an item grows."""
        ratio = self.plot.devicePixelRatioF()
        if self._pixmap is None or self._pixmap.devicePixelRatio() != ratio:
            size = self._box.size() * ratio
            self._pixmap = QPixmap(math.ceil(size.width()), math.ceil(size.height()))
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(self.plot.theme.colour("paper"))
            with QPainter(self._pixmap) as cached:
                cached.translate(-self._box.topLeft())
                self.draw(cached)
        return self._pixmap


class Heading(Decoration):
    """Shows the plot's title, followed by a note on the current result, and any caption."""

    def arrange(self, width: float) -> float:
        """Lay the heading out at the top of the plot, and return its height."""
        height = self.plot.theme.px(24) if self.plot.title else 0
        height += self.plot.theme.px(16) if self.plot.caption else 0
        content = self.plot.title, self.plot.shown_note, self.plot.caption
        self.refresh(QRectF(0, 0, width, height), content)
        return height

    def draw(self, painter: QPainter) -> None:
        theme, box = self.plot.theme, self._box.adjusted(4, 0, -4, 0)
        if self.plot.caption:
            painter.setPen(theme.colour("gold"))
            below = box.adjusted(0, theme.px(22), 0, -theme.px(2))
            write(painter, below, LEFT, self.plot.caption, theme.font(12))
            box.setHeight(theme.px(24))
        font = theme.font(13.5, bold=True)
        painter.setPen(theme.colour("ink"))
        write(painter, box, LEFT, self.plot.title, font)
        box.setLeft(box.left() + laid_out(self.plot.title, font).width + theme.px(10))
        painter.setPen(theme.colour("muted"))
        write(painter, box, LEFT, self.plot.shown_note, theme.font(12.5))


class Legend(Decoration):
    """Shows a sample and a name for each visible named layer, in as many rows as it needs."""

    def __init__(self, plot: CoordinateView) -> None:
        super().__init__(plot)
        self._entries: list[tuple[Drawable, QRectF]] = []
        self.rows = 0  # only grows until the plot is refitted, so that the data does not jump

    def arrange(self, top: float, width: float) -> float:
        """Lay the entries out from `top` downwards, and return the y of the legend's bottom."""
        theme = self.plot.theme
        font, height, x, row = theme.font(12), theme.px(17), 4.0, 0
        self._entries = []
        for layer in self.plot.named_layers():
            entry_width = min(
                theme.px(layer.legend_sample_width + 5) + laid_out(layer.name, font).width,
                width - 8,
            )
            if x + entry_width > width - 4:
                x, row = 4.0, row + 1
            self._entries.append((layer, QRectF(x, top + row * height, entry_width, height)))
            x += entry_width + theme.px(11)
        self.rows = max(self.rows, row + 1 if self._entries else 0)
        box = QRectF(0, top, width, self.rows * height)
        self.refresh(box, [(layer, layer.name, layer.style, at) for layer, at in self._entries])
        return box.bottom()

    def draw(self, painter: QPainter) -> None:
        theme = self.plot.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer, box in self._entries:
            width = theme.px(layer.legend_sample_width)
            painter.save()
            layer.draw_legend_sample(
                painter, QRectF(box.left(), box.center().y() - theme.px(5), width, theme.px(10))
            )
            painter.restore()
            painter.setPen(theme.colour("ink"))
            write(
                painter,
                box.adjusted(width + theme.px(4), 0, 0, 0),
                LEFT,
                layer.name,
                theme.font(12),
            )


class Axes(Decoration):
    """Shows the grid, the ticks and the axis labels, or a question mark if all is concealed."""

    def __init__(self, plot: CoordinateView) -> None:
        super().__init__(plot)
        self._area = QRectF()
        self.tick_width = 0.0  # like the legend's rows, it only grows

    def margins(self) -> tuple[float, float, float]:
        """Return the pixels needed to the left of the data area, to its right and below it."""
        px = self.plot.theme.px
        if not self.plot.has_axes:
            return 4, 4, 4
        return px(27) + max(self.tick_width, px(16)), px(10), px(39)

    def ticks(self, axis: int, area: QRectF) -> list[tuple[float, str]]:
        """Return (pixel, text) for each tick on the x axis (0) or the y axis (1)."""
        low, high = self.plot.extent[axis]
        length = area.height() if axis else area.width()
        marks = self.plot.axes[axis].marks(
            low, high, min(10, int(length / self.plot.theme.px(28 if axis else 46)))
        )
        start, scale = (area.bottom(), -length) if axis else (area.left(), length)
        return [(start + scale * (place - low) / (high - low), text) for place, text in marks]

    def widen(self, area: QRectF) -> bool:
        """Make room for the y tick labels, and return whether the margin grew."""
        font = self.plot.theme.font(11.5)
        widest = max((laid_out(text, font).width for _, text in self.ticks(1, area)), default=0)
        before, self.tick_width = (
            self.tick_width,
            max(self.tick_width, min(widest, self.plot.theme.px(110))),
        )
        return self.tick_width > before

    def arrange(self, area: QRectF, whole: QRectF) -> None:
        """Place the axes around the data `area`, within the `whole` widget."""
        self._area = area
        self.refresh(
            whole,
            (
                area,
                self.plot.extent,
                self.plot.axes,
                self.plot.has_axes,
                self.tick_width,
                self.plot.is_blank,
                self.plot.hides_heights,
            ),
        )

    def draw(self, painter: QPainter) -> None:
        theme, area, is_blank = self.plot.theme, self._area, self.plot.is_blank
        if is_blank:
            painter.fillRect(area, theme.colour("panel"))
            painter.setPen(theme.colour("muted"))
            write(painter, area, CENTRE, "?", theme.font(40))
        if not self.plot.has_axes:
            return
        x_ticks = [] if is_blank else self.ticks(0, area)
        y_ticks = [] if self.plot.hides_heights else self.ticks(1, area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(theme.pen("grid"))
        if self.plot.axes[0].ticks is None:
            painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x, _ in x_ticks])
        if self.plot.axes[1].ticks is None:
            painter.drawLines([QLineF(area.left(), y, area.right(), y) for y, _ in y_ticks])
        painter.setPen(theme.pen("line"))
        painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
        painter.drawLines(
            [QLineF(x, area.bottom(), x, area.bottom() + theme.px(3)) for x, _ in x_ticks]
        )
        painter.drawLines(
            [QLineF(area.left() - theme.px(4), y, area.left(), y) for y, _ in y_ticks]
        )
        painter.setPen(theme.colour("muted"))
        self._draw_tick_labels(painter, x_ticks, y_ticks)
        painter.setPen(theme.colour("ink"))
        line, font = theme.px(18), theme.font(12.5)
        below = QRectF(area.left(), area.bottom() + theme.px(20), area.width(), line)
        write(painter, below, CENTRE, self.plot.axes[0].label, font)
        painter.translate(QPointF(theme.px(2), area.center().y()))
        painter.rotate(-90)
        length = area.height() + theme.px(30)
        write(painter, QRectF(-length / 2, 0, length, line), CENTRE, self.plot.axes[1].label, font)

    def _draw_tick_labels(
        self, painter: QPainter, x_ticks: list[tuple[float, str]], y_ticks: list[tuple[float, str]]
    ) -> None:
        """Draw the tick labels, leaving out any that would overlap the one before."""
        theme, area = self.plot.theme, self._area
        font, line = theme.font(11.5), theme.px(15)
        occupied_to = -1e9
        for x, text in sorted(x_ticks):
            width = laid_out(text, font).width
            left = min(x - width / 2, self._box.right() - width - 1)
            if left > occupied_to:
                write(
                    painter,
                    QRectF(left, area.bottom() + theme.px(4), width, line),
                    CENTRE,
                    text,
                    font,
                )
                occupied_to = left + width + 3
        occupied_to, right = -1e9, area.left() - theme.px(6)
        for y, text in sorted(y_ticks):
            if y > occupied_to:
                write(
                    painter,
                    QRectF(right - self.tick_width, y - line / 2, self.tick_width, line),
                    RIGHT,
                    text,
                    font,
                )
                occupied_to = y + theme.px(10)
