"""The base of every plot: its list of layers, and the map between values and pixels."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.gui.theme.style import Style

from .axis import Axis
from .layer_style import LayerStyle
from .pyqtgraph_adapter import GraphicsView, PixelBox

Extent = tuple[Pair, Pair]  # the positions (left, right) and (bottom, top)
GridFunction = Callable[[Array, Array], Array]  # (xs, ys) -> values[len(ys), len(xs)]
_FAR_PIXELS = 5e6  # from the corner of the widget
ALL, NOTE = "*", "note"  # what a scene calls a whole legend, and the words after a title


class Drawable(Protocol):
    """What a plot needs from each of its layers. `layer.Layer` provides it."""

    name: str
    key: str
    given: bool
    has_height: bool
    style: LayerStyle
    legend_sample_width: int
    data: tuple[Any, ...] | None

    @property
    def has_data(self) -> bool: ...
    @property
    def visible(self) -> bool: ...
    def refresh(self) -> None: ...
    def hide(self) -> None: ...
    def set_depth(self, depth: float) -> None: ...
    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None: ...


class CoordinateView(GraphicsView):
    """Holds a plot's layers, and converts between values, positions and pixels.

    A value is in the data's units. A position is the value itself on a linear axis, and its log₁₀
    on a logarithmic one. A pixel is a place in the widget, with y pointing down.
    """

    def __init__(self, title: str, has_axes: bool) -> None:
        self.layers: list[Drawable] = []
        self.stale: set[Drawable] = set()  # the layers to redraw at the next `flush`
        super().__init__(background=None)
        self.title, self.note, self.caption, self.has_axes = title, "", "", has_axes
        self.prompt = ""  # what to do with the mouse, which an export leaves out
        self.hidden_layers: frozenset[str] = frozenset()  # by key or by name
        self.hidden_legend: frozenset[str] = frozenset()  # the same, or ALL, or NOTE
        self.theme = Style()
        self.revealed = True  # False hides every layer that is not given
        self.is_exporting = False  # True while the plot is being exported
        self.axes: tuple[Axis, Axis] = (Axis(), Axis())
        self.extent: Extent = ((-1, 1), (-1, 1))
        self.area = QRectF(0, 0, 1, 1)  # the pixels that `extent` fills
        self.box = PixelBox()
        self._grid_cache: dict[GridFunction, Array] = {}
        self._redraw_timer = QTimer(self, singleShot=True, interval=0)

    def request_redraw(self) -> None:
        """Ask for a redraw on the next turn of the event loop. A hidden plot redraws when shown."""
        if not self._redraw_timer.isActive() and self.isVisible():
            self._redraw_timer.start()

    @property
    def shown_note(self) -> str:
        """What follows the title: the note, unless answers are concealed, and the prompt."""
        note = self.note if self.revealed else ""
        prompt = "" if self.is_exporting else self.prompt
        return "" if NOTE in self.hidden_legend else "; ".join(filter(None, (note, prompt)))

    @property
    def is_blank(self) -> bool:
        """Whether every layer is concealed. The ticks are then hidden, as they could be a hint."""
        return not self.revealed and not any(layer.visible for layer in self.layers)

    @property
    def hides_heights(self) -> bool:
        """Whether only concealed layers need the y axis, whose range could then be a hint."""
        return not self.revealed and not any(
            layer.visible and layer.has_height for layer in self.layers
        )

    def named_layers(self) -> list[Drawable]:
        """Return the layers that the legend lists."""
        hidden = self.hidden_legend
        named = (layer for layer in self.layers if layer.name and layer.visible)
        return [layer for layer in named if hidden.isdisjoint((layer.key, layer.name, ALL))]

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Convert values to pixels (..., 2), clipped to what Qt is able to paint."""
        across, up = self.axes[0].scaled(x), self.axes[1].scaled(y)
        found = np.empty((*(np.broadcast(across, up).shape or (1,)), 2))
        area, ((left, right), (bottom, top)) = self.area, self.extent
        with np.errstate(over="ignore"):
            found[..., 0] = (across - left) * (area.width() / (right - left)) + area.left()
            found[..., 1] = (bottom - up) * (area.height() / (top - bottom)) + area.bottom()
        np.minimum(np.maximum(found, -_FAR_PIXELS, out=found), _FAR_PIXELS, out=found)
        return found

    def scaled(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Convert values to pixels, as an x and a y array."""
        found = self.pixels(x, y)
        return found[..., 0], found[..., 1]

    def position(self, pixel: Any) -> Pair:
        """Convert a pixel to its position on each axis."""
        (left, right), (bottom, top) = self.extent
        x = left + (pixel[0] - self.area.left()) / self.area.width() * (right - left)
        y = bottom + (self.area.bottom() - pixel[1]) / self.area.height() * (top - bottom)
        return float(x), float(y)

    def values_at(self, pixel: Any) -> Pair:
        """Convert a pixel to values, with no more digits than a pixel can tell apart."""
        (left, right), (bottom, top) = self.extent
        x, y = self.position(pixel)
        across, up = (right - left) / self.area.width(), (top - bottom) / self.area.height()
        return self.axes[0].value(x, across), self.axes[1].value(y, up)

    def samples(self, axis: int, spacing: float) -> Array:
        """Return values across the x axis (0) or the y axis (1), about `spacing` pixels apart."""
        length = self.area.height() if axis else self.area.width()
        positions = np.linspace(*self.extent[axis], max(8, round(length / spacing)))
        return 10 ** positions.clip(-300, 300) if self.axes[axis].log else positions

    def grid(self, function: GridFunction) -> Array:
        """Evaluate `function` over the visible range, once for all the layers that draw it."""
        if function not in self._grid_cache:
            spacing = max(3.0, (self.area.width() * self.area.height()) ** 0.5 / 140)
            self._grid_cache[function] = function(
                self.samples(0, spacing), self.samples(1, spacing)
            )
        return self._grid_cache[function]
