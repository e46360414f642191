"""A plot that responds to the mouse and the keyboard: drag handles, panning and zooming."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu

from mlchalk.engine.core.arrays import Array, Pair

from .axis import Axis
from .surface import Surface

Key = Qt.Key
_ARROW_KEYS = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Key.Key_Plus: 0.8, Key.Key_Equal: 0.8, Key.Key_Minus: 1.25}
_MAX_ZOOM = 1000
Along = Literal["both", "x", "y"]


class DragHandles:
    """Invisible points that can be dragged or clicked, laid over what the layers draw.

    move: called with a handle's index and its new (x, y) while it is dragged.
    pick: called with a handle's index when it is pressed.
    along: with "x", only the distance in x counts, so each handle is a whole vertical line.
    reach: how many pixels away the mouse may be.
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
        plot.handles.insert(0, self)

    def set(self, xy: ArrayLike) -> None:
        """Put the handles at the values `xy` (k, 2)."""
        self.xy = np.reshape(xy, (-1, 2))


HeldHandle = tuple[DragHandles, int]  # the handles that are being dragged, and which of them


def pixel_of(event: QMouseEvent | QWheelEvent) -> Array:
    return np.array([event.position().x(), event.position().y()])


class Plot(Surface):
    """The widget that tabs draw on. It adds mouse and keyboard input to `Surface`.

    Space steps through the handles, and the arrow keys move the held one or else pan. Enter clicks
    the held handle, + and − zoom, and 0 fits the view.
    """

    repeats_table = False  # whether it only draws a table, which a report prints anyway
    gesture = Signal(bool)  # a drag, or a held key, starts or ends
    menu_wanted = Signal(QMenu)  # the context menu is about to show, and can be added to

    def __init__(
        self,
        title: str,
        x: Axis | str = "",
        y: Axis | str = "",
        *,
        square: bool = False,
        axes: bool = True,
        zoomable: bool = True,
    ) -> None:
        super().__init__(title, x, y, square=square, axes=axes)
        self.zoomable = zoomable
        self.handles: list[DragHandles] = []  # the latest first, since it lies on top
        self.hold: HeldHandle | None = None
        self._press_pixel: Array | None = None
        self._last_pixel: Array = np.zeros(2)
        self._grab_offset: Array = np.zeros(2)
        self._has_dragged = self._shows_focus = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setAccessibleName(title)

    # The methods that a subclass may override.

    def drag_background(self, start: Array, end: Array) -> None:
        """Pan the view: the mouse or an arrow key moved between pixels with no handle held."""
        if self.zoomable:
            (dx, dy), ((left, right), (bottom, top)) = (
                np.subtract(self.position(start), self.position(end)),
                self.extent,
            )
            self.set_camera((left + dx, right + dx, bottom + dy, top + dy))

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        """Respond to a click that hit no handle. By default it does nothing."""

    def fill_menu(self, menu: QMenu, pixel: Array) -> None:
        """Add the actions of the context menu that was asked for at `pixel`."""
        menu.addAction("Fit the view", self.reset_view)

    def zoom(self, factor: float, pixel: Array) -> None:
        """Multiply the visible range by `factor`, keeping the point at `pixel` still."""
        spans = np.ptp(self.extent, axis=1) * factor / np.ptp(self._requested_extent, axis=1)
        is_too_far = spans.min() > _MAX_ZOOM if factor > 1 else spans.max() < 1 / _MAX_ZOOM
        if self.zoomable and not is_too_far:
            centre = np.array(self.position(pixel))[:, None]
            self.set_camera((centre + factor * (self.extent - centre)).ravel().tolist())
            self.flush()

    def handle_at(self, pixel: Array) -> HeldHandle | None:
        """Return the nearest handle of the topmost set that is within reach of `pixel`, if any."""
        for handles in self.handles:
            if len(handles.xy):
                offsets = self.places(handles, pixel) - pixel
                distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
                if distances.min() <= self.theme.px(handles.reach):
                    return handles, int(distances.argmin())
        return None

    def places(self, handles: DragHandles, near: Array) -> Array:
        """Return the handles' pixels (k, 2). For a line, it is the pixel nearest to `near`."""
        places = self.pixels(*handles.xy.T)
        if handles.along != "both":
            other = int(handles.along == "x")
            places[:, other] = near[other]
        return places

    @property
    def middle(self) -> Array:
        """The pixel (2,) at the centre of the data area."""
        return np.array([self.area.center().x(), self.area.center().y()])

    def _held_pixel(self) -> Array | None:
        if self.hold is None or self.hold[1] >= len(self.hold[0].xy):
            return None
        return np.asarray(self.places(self.hold[0], self.middle)[self.hold[1]])

    def _move_held(self, to: Array) -> None:
        if self.hold and self.hold[0].move and self.hold[1] < len(self.hold[0].xy):
            area = self.area
            inside = to.clip((area.left(), area.top()), (area.right(), area.bottom()))
            self.hold[0].move(self.hold[1], self.values_at(inside))

    def _set_gesture(self, active: bool) -> None:
        """Record that a drag or a key press has started or ended, and emit `gesture`."""
        if active != self.held:
            self.held = active
            self.gesture.emit(active)
            self.request_redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = pixel_of(event)
        if event.button() == Qt.MouseButton.RightButton or not self.area.contains(event.position()):
            return
        self._press_pixel, self._last_pixel, self._has_dragged, self._shows_focus = (
            pixel,
            pixel,
            False,
            False,
        )
        self._set_gesture(True)
        self.hold = self.handle_at(pixel) if event.button() == Qt.MouseButton.LeftButton else None
        if self.hold:
            handles, index = self.hold
            self._grab_offset = self.places(handles, pixel)[index] - pixel
            if handles.pick:
                handles.pick(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = pixel_of(event)
        if self._press_pixel is None:
            hovered = self.handle_at(pixel) if self.area.contains(event.position()) else None
            shapes = Qt.CursorShape
            hand = (
                shapes.OpenHandCursor if hovered and hovered[0].move else shapes.PointingHandCursor
            )
            self.viewport().setCursor(hand if hovered else shapes.ArrowCursor)
        elif self._has_dragged or np.hypot(*(pixel - self._press_pixel)) > 3:
            self._has_dragged = True
            if self.hold:
                self._move_held(pixel + self._grab_offset)
            else:
                self.drag_background(self._last_pixel, pixel)
                self.flush()
            self._last_pixel = pixel

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press_pixel is not None and not (self._has_dragged or self.hold):
            self.click_background(self._press_pixel, event)
        self._press_pixel = None
        self._set_gesture(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(0.85 ** (event.angleDelta().y() / 120), pixel_of(event))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu, np.array([event.x(), event.y()]))
        self.menu_wanted.emit(menu)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_shifted = event.key(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._shows_focus |= key in _ARROW_KEYS or key == Key.Key_Space
        if key in _ARROW_KEYS:
            self._set_gesture(True)
            step, place = np.array(_ARROW_KEYS[Key(key)]), self._held_pixel()
            if place is None or self.hold is None:
                self.drag_background(self.middle, self.middle - 20 * step)
                self.flush()
            elif self.hold[0].move:
                self._move_held(place + step * (2 if is_shifted else 10))
            else:
                self._hold_next(int(step.sum()))
        elif key == Key.Key_Space:
            self._hold_next(-1 if is_shifted else 1)
        elif key in (Key.Key_Return, Key.Key_Enter) and self._held_pixel() is not None:
            if self.hold and self.hold[0].pick:
                self.hold[0].pick(self.hold[1])
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[Key(key)], self.middle)
        elif key == Key.Key_0:
            self.reset_view()
        elif key == Key.Key_M:  # few laptops have the Menu key
            at = self.viewport().rect().center()
            reason = QContextMenuEvent.Reason.Keyboard
            self.contextMenuEvent(QContextMenuEvent(reason, at, self.mapToGlobal(at)))
        else:
            event.ignore()
        self.viewport().update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and self._press_pixel is None:
            self._set_gesture(False)

    def _hold_next(self, direction: int) -> None:
        """Hold the next handle. After the last, hold none, so that the arrow keys pan."""
        order: list[HeldHandle | None] = [
            None,
            *((handles, i) for handles in self.handles for i in range(len(handles.xy))),
        ]
        now = order.index(self.hold) if self.hold in order else 0
        self.hold = order[(now + direction) % len(order)]
        if self.hold and self.hold[0].move and self.hold[0].pick:
            self.hold[0].pick(self.hold[1])

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._press_pixel, self._shows_focus = None, False
        self._set_gesture(False)
        self.viewport().update()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Let Tab move to the next widget, and not to an item in the scene."""
        return (
            bool(self.parentWidget().focusNextPrevChild(forward)) if self.parentWidget() else False
        )

    def leaveEvent(self, event: QEvent) -> None:
        """Do nothing, since pyqtgraph's hover handling is not used."""

    def drawForeground(self, painter: QPainter, _: Any) -> None:
        """Outline the plot and the held handle while the keyboard is in use."""
        if not self._shows_focus:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.theme.pen("accent", 2))
        painter.drawRect(self.area)
        place = self._held_pixel()
        if place is not None:
            painter.setPen(self.theme.pen("accent", 2, "dot"))
            painter.drawEllipse(QPointF(*place), self.theme.px(14), self.theme.px(14))
