"""The only module that imports pyqtgraph, and so the only one that relies on its internals.

`PrimitiveArray`, `renderSymbol` and `_renderRequired` are not part of pyqtgraph's documented
interface, which is why pyproject.toml gives it an upper bound.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsRectItem

from mlchalk.engine.core.arrays import Array


@contextmanager
def _qt_classes_left_unbuilt() -> Iterator[None]:
    """PySide builds a class when it is first used, but pyqtgraph copies all that `dir` lists.

    That is an eighth of the launch. Here its copies of the modules look each name up instead.
    """
    modules = {"QtCore": QtCore, "QtGui": QtGui, "QtWidgets": QtWidgets}
    for name, module in modules.items():
        copy = ModuleType(f"pyqtgraph.Qt.{name}")
        vars(copy)["__getattr__"] = partial(getattr, module)
        sys.modules.setdefault(copy.__name__, copy)
        vars(module)["__dir__"] = list
    yield
    for module in modules.values():
        del vars(module)["__dir__"]


with _qt_classes_left_unbuilt():
    import pyqtgraph as pg
    from pyqtgraph import GraphicsView
    from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols, renderSymbol
    from pyqtgraph.Qt.internals import PrimitiveArray

__all__ = ["GraphicsView"]

_IMAGE_FORMATS = {  # by the number of channels: as they are given, and as they are drawn
    3: (QImage.Format.Format_RGB888, QImage.Format.Format_RGB32),
    4: (QImage.Format.Format_RGBA8888, QImage.Format.Format_ARGB32_Premultiplied),
}
_LARGER_THAN_ANY_SCREEN = QRectF(0, 0, 20_000, 20_000)  # the plot clips it
_FRAGMENTS = PrimitiveArray(QPainter.PixmapFragment, 10)  # reused by each `copy_picture`
_MAX_PICTURES = 200  # of one item's symbols


def draw_symbol(painter: QPainter, symbol: str, x: float, y: float, size: float) -> None:
    """Draw one of pyqtgraph's scatter symbols, centred on the pixel (x, y)."""
    painter.drawPath(QTransform(size, 0, 0, size, x, y).map(Symbols[symbol]))


def polygon(x: Array, y: Array) -> QPolygonF:
    """Convert x (n,) and y (n,) to a Qt polygon, without a Python loop."""
    corners: QPolygonF = pg.functions.arrayToQPolygonF(x, y)
    return corners


def copy_picture(
    painter: QPainter, picture: QPixmap, places: Array, opacities: Array | float = 1
) -> None:
    """Draw a picture of the screen's density, centred on each of the pixels `places` (n, 2)."""
    moved, shrink = painter.transform(), 1 / painter.device().devicePixelRatioF()
    _FRAGMENTS.resize(len(places))
    fragments = _FRAGMENTS.ndarray()  # centre, source box, scales, angle and opacity
    fragments[:, 0] = moved.m11() * places[:, 0] + moved.dx()
    fragments[:, 1] = moved.m22() * places[:, 1] + moved.dy()
    fragments[:, 2:9] = 0, 0, picture.width(), picture.height(), shrink, shrink, 0
    fragments[:, 9] = opacities
    pointer, count = _FRAGMENTS.drawargs()
    painter.resetTransform()  # with no transform at all, Qt copies pixels and does not resample
    painter.drawPixmapFragments(pointer, count, picture)
    painter.setTransform(moved)


class PixelItem(QGraphicsRectItem):
    """The base of items that are placed in the widget's pixels.

    Qt's own transforms lose data as small as 1e-9, or as far out as 1e11. Being a rectangle item
    lets Qt find its bounds without calling into Python.
    """

    def __init__(self) -> None:
        super().__init__(_LARGER_THAN_ANY_SCREEN)
        self.setPen(Qt.PenStyle.NoPen)


class PixelBox(PixelItem):
    """Holds a plot's items, and clips them to its own rectangle."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlags(
            self.GraphicsItemFlag.ItemClipsChildrenToShape | self.GraphicsItemFlag.ItemHasNoContents
        )


class CurveItem(PixelItem):
    """A line, which pyqtgraph hands from numpy to Qt without a Python loop."""

    def __init__(self) -> None:
        super().__init__()
        self._pen, self._strokes = QPen(), PrimitiveArray(QLineF, 4)
        self._path: QPainterPath | None = None

    def set_line(self, places: Array, pen: QPen) -> None:
        """Draw one path through `places` (n, 2), with a gap at each NaN."""
        self._pen, self._path = pen, pg.arrayToQPath(*places.T, connect="finite")
        self.update()

    def set_strokes(self, ends: Array, pen: QPen) -> None:
        """Draw a straight stroke between each pair of rows of `ends` (2k, 2)."""
        self._pen, self._path = pen, None
        self._strokes.resize(len(ends) // 2)
        self._strokes.ndarray()[:] = ends.reshape(-1, 4)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._path is None:
            painter.setPen(self._pen)
            painter.drawLines(*self._strokes.drawargs())
        else:
            painter.strokePath(self._path, self._pen)


class DotGroup(NamedTuple):
    """Symbols of one size and one fill."""

    places: Array  # (n, 2), in pixels
    size: float
    fill: QColor


class ScatterItem(PixelItem):
    """Symbols that are copied from cached pictures on screen, and drawn as paths for export.

    pyqtgraph's own scatter item does work in Python for every point, and this does none.
    """

    def __init__(self, is_exporting: Callable[[], bool]) -> None:
        super().__init__()
        self._is_exporting = is_exporting
        self._symbol, self._pen = "o", QPen()
        self._groups: list[DotGroup] = []
        self._pictures: dict[tuple[float, int, float], QPixmap] = {}

    def set_symbols(self, symbol: str, pen: QPen, groups: list[DotGroup]) -> None:
        if (symbol, pen) != (self._symbol, self._pen) or len(self._pictures) > _MAX_PICTURES:
            self._pictures.clear()
        self._symbol, self._pen, self._groups = symbol, pen, groups
        self.update()

    def _picture(self, group: DotGroup, ratio: float) -> QPixmap:
        key = group.size, group.fill.rgba(), ratio
        if key not in self._pictures:
            pen = QPen(self._pen)
            pen.setCosmetic(True)  # which is measured in the screen's own pixels
            image = renderSymbol(self._symbol, group.size, pen, QBrush(group.fill), dpr=ratio)
            self._pictures[key] = QPixmap.fromImage(image)
        return self._pictures[key]

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._is_exporting():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._pen)
            for places, size, fill in self._groups:
                painter.setBrush(fill)
                for x, y in places.tolist():
                    draw_symbol(painter, self._symbol, x, y, size)
            return
        ratio = painter.device().devicePixelRatioF()
        for group in (each for each in self._groups if len(each.places)):
            copy_picture(painter, self._picture(group, ratio), group.places)


class ImageItem(pg.ImageItem):
    """A pyqtgraph image, indexed [row, column], that is interpolated if `smooth` is set."""

    smooth = True

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self._colours: Array | None = None

    def set_pixels(self, pixels: Array, colours: Array | None = None) -> None:
        """Show RGB pixels (rows, columns, 3), or else indices (rows, columns) in `colours`.

        colours: (k, 3), or (k, 4) with opacities.
        """
        self._colours = colours
        self.setImage(pixels, autoLevels=False)

    def render(self) -> None:
        """Look the colours up in the screen's own format, which Qt scales fastest."""
        if self._colours is None:
            super().render()
            return
        given, native = _IMAGE_FORMATS[self._colours.shape[1]]
        colours = np.ascontiguousarray(self._colours)[None]
        table = pg.functions.ndarray_to_qimage(colours, given).convertToFormat(native)
        pixels = np.frombuffer(table.constBits(), np.uint32).take(self.image)
        self.qimage, self._renderRequired = pg.functions.ndarray_to_qimage(pixels, native), False

    def paint(self, painter: QPainter, *args: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        super().paint(painter, *args)
