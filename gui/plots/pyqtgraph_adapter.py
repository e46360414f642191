"""The only module that imports pyqtgraph, and so the only one that relies on its internals.

`opts`, `fragmentAtlas`, `pixelVectors` and `updateMatrix` are not part of pyqtgraph's documented
interface, which is why pyproject.toml gives the dependency an upper bound.
"""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from pyqtgraph import GraphicsObject, GraphicsView
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QPainter, QPen, QPolygonF, QTransform

from mlchalk.engine.core.arrays import Array

__all__ = ["GraphicsObject", "GraphicsView"]

_LARGER_THAN_ANY_SCREEN = QRectF(0, 0, 20_000, 20_000)  # the plot clips it
_UNIT_VECTORS = pg.Point(1, 0), pg.Point(0, 1)


def draw_symbol(painter: QPainter, symbol: str, x: float, y: float, size: float) -> None:
    """Draw one of pyqtgraph's scatter symbols, centred on the pixel (x, y)."""
    painter.drawPath(QTransform(size, 0, 0, size, x, y).map(Symbols[symbol]))


def polygon(x: Array, y: Array) -> QPolygonF:
    """Convert x (n,) and y (n,) to a Qt polygon, without a Python loop."""
    corners: QPolygonF = pg.functions.arrayToQPolygonF(x, y)
    return corners


class PixelBox(pg.ViewBox):
    """Holds and clips a plot's items, which are placed in pixels.

    Qt's own transforms lose data as small as 1e-9, or as far out as 1e11.
    """

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False, invertY=True, defaultPadding=0)
        self.disableAutoRange()

    def cover(self, area: QRectF) -> None:
        """Fill `area` of the widget, with one unit to each pixel."""
        box = area.adjusted(0, 0, -0.5, -0.5)  # pyqtgraph clips half a pixel wider
        self.setGeometry(box)
        self.setRange(xRange=(box.left(), box.right()), yRange=(box.top(), box.bottom()), padding=0)
        self.updateMatrix()


class _InPixels:
    """Stops an item from measuring its data and its pixels on every paint."""

    def boundingRect(self) -> QRectF:
        return _LARGER_THAN_ANY_SCREEN

    def pixelVectors(self, direction: object = None) -> tuple[Any, Any]:
        return _UNIT_VECTORS


class CurveItem(_InPixels, pg.PlotCurveItem):
    """A pyqtgraph curve whose coordinates are pixels."""

    def set_line(self, places: Array, pen: QPen, *, as_segments: bool) -> None:
        """Draw through `places` (n, 2), with a gap at each NaN."""
        self.opts["segmentedLineMode"] = "on" if as_segments else "off"
        self.setData(*places.T, pen=pen, connect="finite", antialias=True)


class ScatterItem(_InPixels, pg.ScatterPlotItem):
    """Symbols that are copied from cached pictures on screen, and drawn as paths for export."""

    def __init__(self, is_exporting: Callable[[], bool]) -> None:
        super().__init__(antialias=True)
        self._is_exporting = is_exporting

    def set_symbol(self, symbol: str, size: float, pen: QPen, brush: QBrush) -> None:
        """Set the one symbol, size and colouring that all the points share."""
        self.fragmentAtlas.clear()
        self.opts.update(pen=pen, brush=brush, symbol=symbol, size=size)

    def paint(self, painter: QPainter, *args: Any) -> None:
        if not self._is_exporting():
            super().paint(painter, *args)
            return
        pen = QPen(self.opts["pen"])
        pen.setCosmetic(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        for x, y, size, brush in self.data[["x", "y", "size", "brush"]].tolist():
            painter.setBrush(self.opts["brush"] if brush is None else brush)
            draw_symbol(painter, self.opts["symbol"], x, y, self.opts["size"] if size < 0 else size)


class ImageItem(pg.ImageItem):
    """A pyqtgraph image, indexed [row, column], that is interpolated if `smooth` is set."""

    smooth = True

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")

    def paint(self, painter: QPainter, *args: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        super().paint(painter, *args)
