"""The base of every plot: its list of layers, and the map between values and pixels."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.gui.theme.style import Style

from .layer_style import LayerStyle
from .pyqtgraph_adapter import GraphicsView, PixelBox
from .scale import Axis

Extent = tuple[Pair, Pair]  # scaled (left, right) and (bottom, top)
GridFunction = Callable[[Array, Array], Array]  # (xs, ys) -> values[len(ys), len(xs)]


class Drawable(Protocol):
    """What a plot needs from each of its layers. `layer.Layer` provides it."""

    name: str
    given: bool
    style: LayerStyle
    sample_width: int
    data: tuple[Any, ...] | None

    @property
    def visible(self) -> bool: ...
    def refresh(self) -> None: ...
    def hide(self) -> None: ...
    def set_depth(self, depth: float) -> None: ...
    def sample(self, painter: QPainter, box: QRectF) -> None: ...


class CoordinateView(GraphicsView):
    def __init__(self, title: str, has_axes: bool) -> None:
        self.layers: list[Drawable] = []
        self.stale: set[Drawable] = set()  # those to redraw at the next flush
        super().__init__(background=None)
        self.title, self.note, self.has_axes = title, "", has_axes
        self.theme = Style()
        self.revealed = True  # False hides every layer that is not given
        self.as_vectors = False  # True while the plot is being exported
        self.axes: tuple[Axis, Axis] = (Axis(), Axis())
        self.extent: Extent = ((-1, 1), (-1, 1))
        self.area = QRectF(0, 0, 1, 1)  # the pixels that `extent` fills
        self.box = PixelBox()
        self._grids: dict[GridFunction, Array] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)

    def touch(self) -> None:
        """Ask for a redraw on the next turn of the event loop."""
        self._timer.start()

    @property
    def shown_note(self) -> str:
        return self.note if self.revealed else ""

    @property
    def is_blank(self) -> bool:
        """All of it is an answer, and hidden. Even its range could give that away."""
        return not self.revealed and not any(layer.visible for layer in self.layers)

    def named_layers(self) -> list[Drawable]:
        return [layer for layer in self.layers if layer.name and layer.visible]

    def scaled(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Where values are in the widget. Far ones are drawn in to where Qt can paint them."""
        shares = []
        for axis, values, (low, high) in zip(self.axes, (x, y), self.extent, strict=True):
            span = high - low
            near = np.atleast_1d(axis.scaled(values)).clip(low - 1e4 * span, high + 1e4 * span)
            shares.append((near - low) / span)
        across, up = np.broadcast_arrays(*shares)
        area = self.area
        return area.left() + across * area.width(), area.bottom() - up * area.height()

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Like `scaled`, with one row a point."""
        return np.stack(self.scaled(x, y), axis=-1)

    def position(self, pixel: Any) -> Pair:
        """The scaled position of a place in the widget."""
        (left, right), (bottom, top) = self.extent
        x = left + (pixel[0] - self.area.left()) / self.area.width() * (right - left)
        y = bottom + (self.area.bottom() - pixel[1]) / self.area.height() * (top - bottom)
        return float(x), float(y)

    def values_at(self, pixel: Any) -> Pair:
        """The values at a place in the widget, rounded to about a pixel."""
        (left, right), (bottom, top) = self.extent
        x, y = self.position(pixel)
        across, up = (right - left) / self.area.width(), (top - bottom) / self.area.height()
        return self.axes[0].value(x, across), self.axes[1].value(y, up)

    def samples(self, axis: int, spacing: float) -> Array:
        """Values right across one axis, about `spacing` pixels apart."""
        length = self.area.height() if axis else self.area.width()
        positions = np.linspace(*self.extent[axis], max(8, round(length / spacing)))
        return 10 ** positions.clip(-300, 300) if self.axes[axis].log else positions

    def grid(self, function: GridFunction) -> Array:
        """`function` over the range on show, computed once for all the layers that draw it."""
        if function not in self._grids:
            spacing = max(3.0, (self.area.width() * self.area.height()) ** 0.5 / 140)
            self._grids[function] = function(self.samples(0, spacing), self.samples(1, spacing))
        return self._grids[function]
