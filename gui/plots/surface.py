"""The drawing side of a plot: its layers, the range on show, and the layout around them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent

from engine.arrays import Array, Pair

from ..style import Style
from .chrome import Axes, Heading, Legend
from .scale import Axis

if TYPE_CHECKING:
    from .layer import Layer

Extent = tuple[Pair, Pair]  # scaled (left, right) and (bottom, top)
GridFunction = Callable[[Array, Array], Array]  # (xs, ys) -> values[len(ys), len(xs)]


class Surface(pg.GraphicsView):
    def __init__(
        self, title: str, x: Axis | str, y: Axis | str, *, square: bool = False, axes: bool = True
    ) -> None:
        """A `square` plot has one scale on both axes. One without `axes` is a bare picture."""
        self.layers: list[Layer] = []
        self.stale: set[Layer] = set()
        super().__init__(background=None)
        self.title, self.note = title, ""
        self.square, self.has_axes = square, axes
        self.look = Style()
        self.revealed = True  # False hides all that is not given
        self.steady = False  # during any drag the range may grow, but not shrink
        self.held = False  # during a drag on this plot it may not move at all
        self.extent: Extent = ((-1, 1), (-1, 1))
        self.area = QRectF(0, 0, 1, 1)
        self._home: Extent | None = None
        self._wanted: Extent = self.extent
        self._zoom: Extent | None = None
        self._grids: dict[GridFunction, Array] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.flush)
        self.as_vectors = False  # while it is being exported
        # Items are placed in pixels: Qt's transforms lose data as small as 1e-9 or as far as 1e11.
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, invertY=True, defaultPadding=0)
        self.box.disableAutoRange()
        self.heading, self.legend, self.rulers = Heading(self), Legend(self), Axes(self)
        for item in (self.rulers, self.heading, self.legend, self.box):
            self.scene().addItem(item)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.setViewportUpdateMode(self.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 100)
        self.axes: tuple[Axis, Axis] = (Axis(), Axis())
        self.set_axes(x, y)

    def set_title(self, title: str) -> None:
        self.title = title
        self.touch()

    def set_note(self, note: str) -> None:
        """A few words after the title on the current result. They count as an answer."""
        self.note = note
        self.touch()

    def set_axes(self, x: Axis | str | None = None, y: Axis | str | None = None) -> None:
        before = self.axes
        first, second = (Axis(new) if isinstance(new, str) else new for new in (x, y))
        self.axes = (first or before[0], second or before[1])
        if [axis.log for axis in self.axes] != [axis.log for axis in before]:
            self.reframe()
            self._wanted = ((-1, 1), (-1, 1))
            self.stale.update(self.layers)
        self.touch()

    def fit(self, x: ArrayLike, y: ArrayLike, padding: float | Pair = 0.06) -> None:
        """Ask for a range that holds these values. The plot moves only when it has to."""
        across, up = padding if isinstance(padding, tuple) else (padding, padding)
        self._wanted = (self.axes[0].extent(x, across), self.axes[1].extent(y, up))
        self.touch()

    def reframe(self) -> None:
        """Drop the user's zoom, and whatever room was being kept for an earlier picture."""
        self._home = self._zoom = None
        self.legend.rows, self.rulers.tick_width = 0, 0.0
        self.touch()

    @property
    def camera(self) -> tuple[float, ...]:
        """The user's zoom, as numbers that a scene can keep; empty if there is none."""
        return (*self._zoom[0], *self._zoom[1]) if self._zoom else ()

    def set_camera(self, numbers: Sequence[float]) -> None:
        self._zoom = None
        if len(numbers) == 4:
            left, right, bottom, top = numbers
            if min(right - left, top - bottom) > 1e-13 * max(1e-80, *map(abs, numbers)):
                self._zoom = ((left, right), (bottom, top))
        self.touch()

    @property
    def shown_note(self) -> str:
        return self.note if self.revealed else ""

    @property
    def is_blank(self) -> bool:
        """All of it is an answer, and hidden. Even its range could give that away."""
        return not self.revealed and not any(layer.visible for layer in self.layers)

    def named_layers(self) -> list["Layer"]:
        return [layer for layer in self.layers if layer.name and layer.visible]

    def description(self) -> str:
        """The plot in words."""
        x, y = self.axes
        names = ", ".join(layer.name for layer in self.named_layers())
        axes = f"{y.label} against {x.label}" if self.has_axes else ""
        return (
            ". ".join(filter(None, (self.title, self.shown_note, axes, names and f"Shows {names}")))
            + "."
        )

    def restyle(self, style: Style) -> None:
        self.look = style
        self.setBackground(style.colour("paper"))
        self.legend.rows, self.rulers.tick_width = 0, 0.0
        self.stale.update(self.layers)
        self.touch()

    def reveal(self, revealed: bool) -> None:
        if revealed != self.revealed:
            self.revealed = revealed
            self.stale.update(self.layers)
            self.touch()

    def touch(self) -> None:
        self._timer.start()

    def flush(self) -> None:
        """Bring the scene up to date with all that has been set, each layer at most once."""
        self._timer.stop()
        if not self.isVisible():
            return
        self._settle_home()
        self._arrange()
        stale, self.stale = self.stale, set()
        for layer in stale:
            layer.refresh()
        self._grids.clear()

    def _settle_home(self) -> None:
        if self._home is None:
            self._home = self._wanted
        elif not self.held:
            x, y = map(self._kept, self._home, self._wanted)
            self._home = (x, y)

    def _kept(self, home: Pair, wanted: Pair) -> Pair:
        span = wanted[1] - wanted[0]
        slack = 0.03 * span
        below, above = wanted[0] < home[0] - slack, wanted[1] > home[1] + slack
        if self.steady:
            return (
                wanted[0] - 0.2 * span if below else home[0],
                wanted[1] + 0.2 * span if above else home[1],
            )
        return wanted if below or above or span < 0.85 * (home[1] - home[0]) else home

    def _arrange(self) -> None:
        width, height = self.viewport().width(), self.viewport().height()
        top = self.legend.arrange(self.heading.arrange(width), width) + self.look.px(5)
        before = self.area, self.extent
        for _ in range(3):
            left, right, below = self.rulers.margins()
            left, top = round(left), round(top)
            self.area = QRectF(
                left, top, max(10, width - left - right), max(10, height - top - below)
            )
            self.extent = self._squared(self._zoom or self._home or self._wanted)
            if not (self.has_axes and self.rulers.widen(self.area)):
                break
        self.rulers.arrange(self.area, QRectF(0, 0, width, height))
        if (self.area, self.extent) != before:
            box = self.area.adjusted(0, 0, -0.5, -0.5)  # pyqtgraph clips half a pixel wider
            self.box.setGeometry(box)
            across, down = (box.left(), box.right()), (box.top(), box.bottom())
            self.box.setRange(xRange=across, yRange=down, padding=0)
            self.box.updateMatrix()
            self.stale.update(self.layers)

    def _squared(self, extent: Extent) -> Extent:
        if not self.square:
            return extent
        (left, right), (bottom, top) = extent
        unit = max((right - left) / self.area.width(), (top - bottom) / self.area.height())
        x, y = (left + right) / 2, (bottom + top) / 2
        across, up = unit * self.area.width() / 2, unit * self.area.height() / 2
        return (x - across, x + across), (y - up, y + up)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.layers and event is not None:
            self.legend.rows = 0
            self.flush()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.flush()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for part in (self.heading, self.legend, self.rulers):
            part.forget()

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
