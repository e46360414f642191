"""The point canvas: the one place where points are added, moved, flipped and deleted."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import SIGNS, Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind

from .handles import Handle
from .layer_style import class_style
from .plot import DragHandles, HeldHandle, Key, Plot, pixel_of
from .shapes import Dots

CLASS_STYLES = {1: class_style(1), -1: class_style(0)}  # by the label ±1
_BRUSH_RADIUS, _BRUSH_SPACING = 18, 9  # in pixels


class Canvas(Plot):
    """A plot of a dataset that the user edits with the mouse or the keyboard.

    It reports each edit by emitting the whole new dataset in `points_edited`.
    """

    points_edited = Signal(object)
    probe_moved = Signal(object)
    selected = Signal(object)
    flipped = Signal(int)  # a point's index, when the data has no classes to flip
    refused = Signal(str)  # why an edit was not made

    def __init__(
        self, title: str, kind: DatasetKind, *, probe: str = "", origin: bool = False
    ) -> None:
        """Make an empty canvas.

        probe: the legend name of a draggable query point, or "" for none.
        origin: whether (0, 0) is always kept in view.
        """
        super().__init__(title, "x₁", "x₂")
        self.kind, self.origin = kind, origin
        self.points = Dataset.of_values([], []) if kind.mode == "values" else Dataset.of([], [])
        self.tool = "edit"  # or "brush", or "erase"
        self.new_class = 1  # the index of the class that new points get
        self.selection: int | None = None
        self.dots: dict[int, Dots] = {}  # by class index; points with no class are in dots[1]
        for index in (1, 0):
            self._dots_for(index)
        self._selection_ring = Dots(self, given=True, role="gold", hollow=True, size=21, width=2.5)
        self._handles = DragHandles(self, move=self._move, pick=self.selected.emit, reach=9)
        self.probe = None
        if probe:
            along: Any = "x" if kind.mode == "values" else "both"
            self.probe = Handle(self, probe, self._move_probe, along=along)
        self._points_and_probe: Array = np.empty((0, 2))
        self._also_in_view: Array = np.empty((0, 2))
        self._rng = np.random.default_rng(0)
        self._last_brush_pixel: Array | None = None
        self._last_add_time = 0.0
        self._is_fitted = False

    def set_points(self, points: Dataset, probe: Pair | float | None = None) -> None:
        """Show these points and the probe, which is a single x for regression data."""
        self.points = points
        self.set_axes(*points.axes)
        if points.target is not None and points.classes:
            names = [f"y = {name}" if name in SIGNS else name for name in points.classes]
            self.colour_by(points.target, names)
        else:
            self.colour_by(np.ones(len(points), dtype=int), ["", "data"])
        self._handles.set(points.xy)
        self._points_and_probe = points.xy
        if self.probe and probe is not None:
            self.probe.set(probe)
            place = probe if isinstance(probe, tuple) else (probe, points.centre[1])
            self._points_and_probe = np.vstack([points.xy, place])
        self.select(self.selection)
        self._keep_in_view()

    def colour_by(self, groups: Array, names: Sequence[str]) -> None:
        """Give each point the colour and symbol of its group, such as its class or its cluster.

        groups: (n,) each point's index in `names`.
        """
        for index, name in enumerate(names):
            self._dots_for(index).update_style(name, size=dot_size(len(self.points)))
        for index, dots in self.dots.items():
            dots.at(self.points.xy[groups == index])

    def _dots_for(self, index: int) -> Dots:
        """Return the layer for one class, making it on first use."""
        if index not in self.dots:
            self.dots[index] = Dots(self, given=True, **class_style(index))
            self.dots[index].set_depth(Dots.depth + 1)
        return self.dots[index]

    def include(self, xy: ArrayLike) -> None:
        """Keep the positions `xy` (k, 2) in view as well as the points, until the next call."""
        rows = np.reshape(xy, (-1, 2))
        self._also_in_view = rows[np.isfinite(rows).all(axis=1)]
        self._keep_in_view()

    def select(self, index: int | None) -> None:
        """Draw a ring around one point, or around none. This emits no signal."""
        self.selection = index
        if index is None and not self.held and self.hold and self.hold[0] is self._handles:
            self.hold = None
        self._selection_ring.at(self.points.xy[index : index + 1] if index is not None else [])

    def reset_view(self) -> None:
        super().reset_view()
        self._is_fitted = False
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """Fit the view to the points once, and again only if one of them leaves the view."""
        xy = np.vstack(
            [self._points_and_probe, self._also_in_view, np.zeros((int(self.origin), 2))]
        )
        low, high = np.transpose(self._with_aspect(self._requested_extent))
        if self._is_fitted and (self.held or self.camera or ((xy >= low) & (xy <= high)).all()):
            return
        if len(self.points) < 2:
            centre = xy.mean(axis=0) if len(xy) else np.zeros(2)
            xy = np.vstack([xy, centre - 2, centre + 2])
        spans = np.ptp(xy, axis=0)
        # Features in unlike units get a scale each; otherwise circles stay circles.
        has_units = self.points.feature_names != ("x₁", "x₂") and self.points.scaling is None
        self.square = self.kind.mode != "values" and not (
            has_units and spans.max() > 3 * spans.min()
        )
        self.fit(xy[:, 0], xy[:, 1], padding=0.1)
        self._is_fitted = True

    def _edit(self, points: Dataset) -> None:
        # Events can outrun drawing, and each edit must build on the last.
        self.points = points
        self._handles.set(points.xy)
        self.points_edited.emit(points)

    def add(self, pixels: Array, class_index: int) -> None:
        """Add a point at each of `pixels` (k, 2), or emit `refused` with the reason."""
        if len(self.points) + len(pixels) > self.kind.max_points:
            self.refused.emit(
                f"The limit is {self.kind.max_points:,} points: delete one to add another."
            )
            return
        try:
            self._edit(self.points.added([self.values_at(pixel) for pixel in pixels], class_index))
        except InputError as error:
            self.refused.emit(str(error))

    def delete(self, indices: Iterable[int]) -> None:
        """Clear the selection and delete these points.

        A menu or a table can be a step behind the points, so an index that is gone is ignored.
        """
        self.hold = None
        self.selected.emit(None)
        self.remove([index for index in indices if index < len(self.points)])

    def remove(self, indices: list[int]) -> None:
        """Make the edit for `delete`. A subclass overrides this to change other settings too."""
        self._edit(self.points.without(indices))

    def flip(self, index: int) -> None:
        """Move a point to the next class, or emit `flipped` if the data has no classes."""
        if index >= len(self.points):
            return
        if self.kind.mode == "classes":
            self._edit(self.points.flipped(index))
        else:
            self.flipped.emit(index)

    def _move(self, index: int, to: Pair) -> None:
        try:
            self._edit(self.points.moved(index, to))
        except InputError as error:
            self.refused.emit(str(error))

    def _move_probe(self, to: Pair) -> None:
        self.probe_moved.emit(to[0] if self.kind.mode == "values" else to)

    def _class_to_add(self, event: QMouseEvent | QKeyEvent) -> int:
        wants_next_class = (
            self.kind.mode == "classes" and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        return (self.new_class + 1) % self.points.k if wants_next_class else self.new_class

    def _point_at(self, pixel: Array) -> int | None:
        """Return the index of the point under a pixel, if there is one."""
        hold = super().handle_at(pixel)
        return hold[1] if hold and hold[0] is self._handles else None

    def handle_at(self, pixel: Array) -> HeldHandle | None:
        return super().handle_at(pixel) if self.tool == "edit" else None

    def _apply_brush(self, pixel: Array) -> None:
        """Erase the points near a pixel or spray new ones there, depending on the tool."""
        radius = self.theme.px(_BRUSH_RADIUS)
        if self.tool == "erase":
            near = np.flatnonzero(np.hypot(*(self.pixels(*self.points.xy.T) - pixel).T) <= radius)
            if len(near):
                self.delete(near)
        elif (
            self._last_brush_pixel is None
            or np.hypot(*(pixel - self._last_brush_pixel)) >= _BRUSH_SPACING
        ):
            self._last_brush_pixel = pixel
            self.add(pixel + self._rng.normal(0, radius / 2, (2, 2)), self.new_class)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._last_brush_pixel = None
        if self.tool != "edit" and self.held and event.button() == Qt.MouseButton.LeftButton:
            self._apply_brush(pixel_of(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self._point_at(pixel_of(event))
        is_new = time.monotonic() - self._last_add_time < QApplication.doubleClickInterval() / 1000
        if self.tool == "edit" and index is not None and not is_new:
            self.flip(index)
        else:
            self.mousePressEvent(event)

    def drag_background(self, start: Array, end: Array) -> None:
        if self.tool == "edit" or not QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            super().drag_background(start, end)
        elif self.area.contains(*end):
            self._apply_brush(end)

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        if self.tool == "edit" and event.button() == Qt.MouseButton.LeftButton:
            self._last_add_time = time.monotonic()
            self.add(pixel[None], self._class_to_add(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.selection if self.selection in range(len(self.points)) else None
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and index is not None:
            self.delete([index])
        elif event.key() == Key.Key_F and index is not None:
            self.flip(index)
        elif event.key() == Key.Key_A:
            self.add(self.middle[None], self._class_to_add(event))
            self.hold = (self._handles, len(self.points) - 1)
            self.selected.emit(len(self.points) - 1)
        else:
            super().keyPressEvent(event)

    def fill_menu(self, menu: QMenu, pixel: Array) -> None:
        index = self._point_at(pixel)
        if index is not None:
            if self.kind.mode == "classes":
                menu.addAction("Flip this point's class", lambda: self.flip(index))
            menu.addAction("Delete this point", lambda: self.delete([index]))
            menu.addSeparator()
        super().fill_menu(menu, pixel)


def dot_size(count: int) -> float:
    """Return the size in pixels for each of `count` dots: the more dots, the smaller."""
    return 11 if count <= 30 else 9 if count <= 150 else 7 if count <= 1000 else 5
