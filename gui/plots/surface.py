"""The drawing side of a plot: it chooses the visible range, and lays out what surrounds it."""

from collections.abc import Sequence

from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent

from mlchalk.engine.core.arrays import Pair
from mlchalk.gui.theme.style import Style

from .axis import Axis
from .coordinates import CoordinateView, Extent
from .decorations import Axes, Heading, Legend


class Surface(CoordinateView):
    """A plot without input handling: it draws the layers, the heading, the legend and the axes.

    The visible range is the user's pan and zoom if there is one. Otherwise it follows the range
    requested by `fit`, but ignores small changes so that the picture holds still.
    """

    def __init__(
        self, title: str, x: Axis | str, y: Axis | str, *, square: bool = False, axes: bool = True
    ) -> None:
        """Make the plot. `square` gives both axes one scale, and `axes=False` hides them."""
        self.is_wanted, self.is_left_out = True, False  # by its tab, and by a scene
        super().__init__(title, axes)
        self.square = square
        self.steady = False  # during any drag the range may grow, but not shrink
        self.held = False  # during a drag on this plot it may not move at all
        self._auto_extent: Extent | None = None
        self._requested_extent: Extent = self.extent
        self._user_extent: Extent | None = None
        self._arranged_for: object = None
        self._redraw_timer.timeout.connect(self.flush)
        self.heading, self.legend, self.axes_item = Heading(self), Legend(self), Axes(self)
        for item in (self.axes_item, self.heading, self.legend, self.box):
            self.scene().addItem(item)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.setViewportUpdateMode(self.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # pyqtgraph keeps a picture of the blank
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # the axes paint every pixel
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 100)
        self.set_axes(x, y)

    def setVisible(self, visible: bool) -> None:
        """Record what the tab wants. A plot that a scene leaves out stays hidden even so."""
        self.is_wanted = visible
        super().setVisible(visible and not self.is_left_out)

    def leave_out(self, whole: bool, layers: frozenset[str], legend: frozenset[str]) -> None:
        """Hide the whole plot, or some of its layers and legend entries, as a scene asks."""
        if whole != self.is_left_out:
            self.is_left_out = whole
            self.setVisible(self.is_wanted)
        if (layers, legend) != (self.hidden_layers, self.hidden_legend):
            self.hidden_layers, self.hidden_legend, self.legend.rows = layers, legend, 0
            self.stale.update(self.layers)
            self.request_redraw()

    def set_title(self, title: str) -> None:
        self.title = title
        self.request_redraw()

    def set_note(self, note: str) -> None:
        """Show a few words on the result after the title. They are concealed like any answer."""
        self.note = note
        self.request_redraw()

    def set_caption(self, caption: str) -> None:
        """Show a line under the title on how to read the plot, such as that it is a slice."""
        if caption != self.caption:
            self.caption = caption
            self.request_redraw()

    def set_axes(self, x: Axis | str | None = None, y: Axis | str | None = None) -> None:
        """Replace either axis. A string is the label of a linear axis, and None keeps the axis."""
        before = self.axes
        first, second = (Axis(new) if isinstance(new, str) else new for new in (x, y))
        self.axes = (first or before[0], second or before[1])
        if [axis.log for axis in self.axes] != [axis.log for axis in before]:
            self.reset_view()
            self._requested_extent = ((-1, 1), (-1, 1))
            self.stale.update(self.layers)
        self.request_redraw()

    def fit(self, x: ArrayLike, y: ArrayLike, padding: float | Pair = 0.06) -> None:
        """Ask for a range that holds these values. The plot moves only when it has to."""
        across, up = padding if isinstance(padding, tuple) else (padding, padding)
        self._requested_extent = (self.axes[0].extent(x, across), self.axes[1].extent(y, up))
        self.request_redraw()

    def reset_view(self) -> None:
        """Drop the user's pan and zoom, and any spare room that was kept from earlier results."""
        self._auto_extent = self._user_extent = None
        self.legend.rows, self.axes_item.tick_width = 0, 0.0
        self.request_redraw()

    @property
    def camera(self) -> tuple[float, ...]:
        """The user's pan and zoom as (left, right, bottom, top), or () if there is none."""
        return (*self._user_extent[0], *self._user_extent[1]) if self._user_extent else ()

    def set_camera(self, numbers: Sequence[float]) -> None:
        """Restore a value of `camera`. Anything that is not a usable range clears the zoom."""
        self._user_extent = None
        if len(numbers) == 4:
            left, right, bottom, top = numbers
            if min(right - left, top - bottom) > 1e-13 * max(1e-80, *map(abs, numbers)):
                self._user_extent = ((left, right), (bottom, top))
        self.request_redraw()

    def description(self) -> str:
        """Describe the plot in words: its title, note, axes and legend."""
        x, y = self.axes
        names = ", ".join(layer.name for layer in self.named_layers())
        axes = f"{y.label} against {x.label}" if self.has_axes else ""
        parts = self.title, self.shown_note, self.caption[:-1], axes, names and f"Shows {names}"
        return ". ".join(filter(None, parts)) + "."

    def restyle(self, style: Style) -> None:
        self.theme = style
        self.legend.rows, self.axes_item.tick_width = 0, 0.0
        self.stale.update(self.layers)
        self.request_redraw()

    def reveal(self, revealed: bool) -> None:
        """Show or conceal the layers that are answers, which are those that are not `given`."""
        if revealed != self.revealed:
            self.revealed = revealed
            self.stale.update(self.layers)
            self.request_redraw()

    def flush(self) -> None:
        """Bring the scene up to date with all that has been set, each layer at most once."""
        self._redraw_timer.stop()
        if not self.isVisible():
            return
        self._update_auto_extent()
        if self._layout_inputs() == self._arranged_for:
            self.heading.arrange(self.viewport().width())  # its note may have changed
        else:
            self._arrange()
            self._arranged_for = self._layout_inputs()
        stale, self.stale = self.stale, set()
        for layer in stale:
            layer.refresh()
        self._grid_cache.clear()

    def _update_auto_extent(self) -> None:
        if self._auto_extent is None:
            self._auto_extent = self._requested_extent
        elif not self.held:
            x, y = map(self._next_range, self._auto_extent, self._requested_extent)
            self._auto_extent = (x, y)

    def _next_range(self, current: Pair, requested: Pair) -> Pair:
        """Return an axis's next range: the current one, unless the request is too far from it."""
        span = requested[1] - requested[0]
        slack = 0.03 * span
        below, above = requested[0] < current[0] - slack, requested[1] > current[1] + slack
        if self.steady:
            return (
                requested[0] - 0.2 * span if below else current[0],
                requested[1] + 0.2 * span if above else current[1],
            )
        return requested if below or above or span < 0.85 * (current[1] - current[0]) else current

    def _layout_inputs(self) -> object:
        """All that `_arrange` depends on. In most frames of a drag, none of it changes."""
        return (
            (self.viewport().size(), self.theme, self.title, self.caption),
            (self.legend.rows, [(each, each.name, each.style) for each in self.named_layers()]),
            (
                self.axes,
                self.has_axes,
                self.axes_item.tick_width,
                self.is_blank,
                self.hides_heights,
            ),
            self._user_extent or self._auto_extent,
            (self.square, self.area, self.extent),
        )

    def _arrange(self) -> None:
        """Lay out the heading, legend and axes, and give the remaining area to the data."""
        width, height = self.viewport().width(), self.viewport().height()
        top = self.legend.arrange(self.heading.arrange(width), width) + self.theme.px(5)
        before = self.area, self.extent
        for _ in range(3):
            left, right, below = self.axes_item.margins()
            left, top = round(left), round(top)
            self.area = QRectF(
                left, top, max(10, width - left - right), max(10, height - top - below)
            )
            self.extent = self._with_aspect(
                self._user_extent or self._auto_extent or self._requested_extent
            )
            if not (self.has_axes and self.axes_item.widen(self.area)):
                break
        self.axes_item.arrange(self.area, QRectF(0, 0, width, height))
        if (self.area, self.extent) != before:
            self.box.setRect(self.area)
            self.stale.update(self.layers)

    def _with_aspect(self, extent: Extent) -> Extent:
        """Widen one axis of a `square` plot's extent, so that both axes have the same scale."""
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
        for part in (self.heading, self.legend, self.axes_item):
            part.forget()
