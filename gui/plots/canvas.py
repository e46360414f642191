"""The point canvas: the one place where points are added, moved, flipped and deleted."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import SIGNS, Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.plane import Plane

from .axis import Axis
from .coordinates import Drawable
from .handles import Handle
from .layer_style import class_style
from .plot import DragHandles, HeldHandle, Key, Plot, pixel_of
from .shapes import Dots

CLASS_STYLES = {1: class_style(1), -1: class_style(0)}  # by the label ±1
_BRUSH_RADIUS, _BRUSH_SPACING = 18, 9  # in pixels
MAX_EDITED_CELLS = 500_000  # each step that can be undone keeps a copy of the table


class Canvas(Plot):
    """A plot of a dataset that the user edits with the mouse or the keyboard.

    It reports each edit by emitting the whole new dataset in `points_edited`. Test points are
    hollow, and cannot be edited.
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
        empty = Dataset.of_values([], []) if kind.mode == "values" else Dataset.of([], [])
        self.plane = Plane.of(empty)
        self.xy: Array = np.empty((0, 2))  # where each training point is drawn
        self.tool = "edit"  # or "brush", or "erase"
        self.new_class = 1  # the index of the class that new points get
        self.selection: int | None = None
        self.dots: dict[int, Dots] = {}  # by class index; points with no class are in dots[1]
        for index in (1, 0):
            self._dots_for(index)
        self._plain_dots = Dots(self, given=True, role="muted")
        self.test_dots: dict[int, Dots] = {}
        self._test_legend = Dots(self, "test", given=True, role="muted", hollow=True)
        self._wrong_marks = Dots(self, "misclassified", role="bad", hollow=True, width=1.3)
        self._selection_ring = Dots(self, given=True, role="gold", hollow=True, size=21, width=2.5)
        self._handles = DragHandles(self, move=self._move, pick=self.selected.emit, reach=9)
        self.probe, self._is_probe_bare = None, False
        if probe:
            self.probe = Handle(self, probe, self._move_probe)
        self._points_and_probe: Array = np.empty((0, 2))
        self._also_in_view: Array = np.empty((0, 2))
        self._rng = np.random.default_rng(0)
        self._last_brush_pixel: Array | None = None
        self._last_add_time = 0.0
        self._is_fitted = False

    @property
    def points(self) -> Dataset:
        return self.plane.data

    def keep(self, points: Dataset) -> None:
        """Take these as the points that the next edit builds on."""
        self.plane = replace(self.plane, data=points)
        self.xy = self.plane.places(points)
        self._handles.set(self.xy)

    def set_points(self, plane: Plane, probe: Sequence[float] | float | None = None) -> None:
        """Show the plane's data and the probe, which is a point (d,) or, on a line, a number."""
        self.plane, points = plane, plane.data
        self.keep(points)
        self.new_class = min(self.new_class, max(1, points.k - 1))
        self.set_axes(*self._axes())
        self.set_caption(plane.caption)
        if points.target is not None and points.classes:
            names = [f"y = {name}" if name in SIGNS else name for name in points.classes]
            self.colour_by(points.target, names)
        else:
            self.colour_by(np.ones(len(points), dtype=int), ["", "data"])
        self._points_and_probe = np.vstack([self.xy, self._show_test_points()])
        if self.probe and probe is not None:
            self._is_probe_bare = isinstance(probe, float | int)
            place = plane.project(probe)[0]
            self.probe.handles.along = "both" if len(plane.columns) == 2 else "x"
            self.probe.handles.reach = 12 if len(plane.columns) == 2 else 7
            self.probe.set(place)
            if points.has_response and len(points):
                place = np.array([place[0], self.xy[:, 1].mean()])  # the probe keeps its own
            self._points_and_probe = np.vstack([self._points_and_probe, place])
        self.select(self.selection)
        self._keep_in_view()

    def _axes(self) -> list[Axis]:
        """A categorical feature has its values as ticks, and so have the classes of a line."""
        plane, points = self.plane, self.points
        ticks = [points.categories[j] if points.categories else () for j in plane.columns]
        ticks.append((points.classes or ("",)) if plane.is_line else ())
        return [
            Axis(name, ticks=dict(enumerate(words)) or None)
            for name, words in zip(plane.axes, ticks, strict=False)
        ]

    def _show_test_points(self) -> Array:
        """Draw the test points, and return where they are (m, 2)."""
        test = self.points.test
        if test is None:
            for dots in (*self.test_dots.values(), self._test_legend):
                dots.hide()
            return np.empty((0, 2))
        xy, size = self.plane.places(test), dot_size(len(self.points))
        groups = test.target if test.target is not None and test.classes else np.ones(len(test))
        for index in range(max(2, test.k)):
            if index not in self.test_dots:
                style = class_style(index)
                self.test_dots[index] = Dots(self, given=True, hollow=True, width=1.2, **style)
        for index, dots in self.test_dots.items():
            dots.update_style(size=size - 1.5)
            dots.at(xy[groups == index])
        self._test_legend.set(np.nan, np.nan)
        return xy[np.isfinite(xy).all(axis=1)]

    def mark_wrong(self, is_wrong: Array | None) -> None:
        """On a slice, ring the misclassified training points (n,), as their places cannot tell."""
        if is_wrong is None or not self.plane.is_slice or len(is_wrong) != len(self.xy):
            self._wrong_marks.hide()
        else:
            self._wrong_marks.update_style(size=1.8 * dot_size(len(self.xy)))
            self._wrong_marks.at(self.xy[is_wrong])

    def colour_by(self, groups: Array, names: Sequence[str]) -> None:
        """Give each point the colour and symbol of its group, such as its class or its cluster.

        groups: (n,) each point's index in `names`.
        """
        for index, name in enumerate(names):
            self._dots_for(index).update_style(name, size=dot_size(len(self.points)))
        for index, dots in self.dots.items():
            dots.at(self.xy[groups == index])
        self._plain_dots.hide()

    def colour_plain(self, *, shown: bool = True) -> None:
        """Draw every point in grey, or if not `shown` leave the points to another layer."""
        self.colour_by(np.full(len(self.xy), -1), ())
        self._plain_dots.update_style(size=dot_size(len(self.xy)))
        self._plain_dots.at(self.xy if shown else [])

    def named_layers(self) -> list[Drawable]:
        """Return the legend's layers, with more than two classes together and in their order."""
        named = super().named_layers()
        classes: list[Drawable] = [self.dots[index] for index in sorted(self.dots)]
        first = [layer for layer in classes if layer in named and self.points.k > 2]
        return [*first, *(layer for layer in named if layer not in first)]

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
        self._selection_ring.at(self.xy[index : index + 1] if index is not None else [])

    def reset_view(self) -> None:
        super().reset_view()
        self._is_fitted = False
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """Fit the view to the points once, and again only if one of them leaves the view."""
        xy = np.vstack(
            [self._points_and_probe, self._also_in_view, np.zeros((int(self.origin), 2))]
        )
        xy = xy[np.isfinite(xy).all(axis=1)]  # a missing category is not drawn
        low, high = np.transpose(self._with_aspect(self._requested_extent))
        if self._is_fitted and (self.held or self.camera or ((xy >= low) & (xy <= high)).all()):
            return
        if len(self.points) < 2:
            centre = xy.mean(axis=0) if len(xy) else np.zeros(2)
            xy = np.vstack([xy, centre - 2, centre + 2])
        spans = np.ptp(xy, axis=0)
        # Features in unlike units get a scale each; otherwise circles stay circles.
        has_units = self.points.feature_names[:2] != ("x₁", "x₂") and self.points.scaling is None
        is_unlike = has_units and spans.max() > 3 * spans.min()
        self.square = len(self.plane.columns) == 2 and not is_unlike
        self.fit(xy[:, 0], xy[:, 1], padding=0.1)
        self._is_fitted = True

    def _edit(self, points: Dataset) -> None:
        # Events can outrun drawing, and each edit must build on the last.
        self.keep(points)
        self.points_edited.emit(points)

    def _try_edit(self, edited: Callable[[], Dataset]) -> None:
        """Make an edit, or emit `refused` with the reason."""
        try:
            self.require_editable()
            self._edit(edited())
        except InputError as error:
            self.refused.emit(str(error))

    def require_editable(self) -> None:
        if self.points.features.size > MAX_EDITED_CELLS:
            raise InputError(
                f"A table of more than {MAX_EDITED_CELLS:,} cells cannot be edited here. "
                "Change its file, and open it again."
            )

    def add(self, pixels: Array, class_index: int) -> None:
        """Add a point at each of `pixels` (k, 2), or emit `refused` with the reason."""
        if len(self.points) + len(pixels) > self.kind.max_points:
            self.refused.emit(
                f"The limit is {self.kind.max_points:,} points: delete one to add another."
            )
            return
        xy = [self.values_at(pixel) for pixel in pixels]
        self._try_edit(lambda: self.plane.added(xy, class_index))

    def delete(self, indices: Iterable[int]) -> None:
        """Clear the selection and delete these points.

        A menu or a table can be a step behind the points, so an index that is gone is ignored.
        """
        self.hold = None
        self.selected.emit(None)
        self.remove([index for index in indices if index < len(self.points)])

    def remove(self, indices: list[int]) -> None:
        """Make the edit for `delete`. A subclass overrides this to change other settings too."""
        self._try_edit(lambda: self.points.without(indices))

    def flip(self, index: int) -> None:
        """Move a point to the next class, or emit `flipped` if the data has no classes."""
        if index >= len(self.points):
            return
        if self.kind.mode == "classes":
            self._try_edit(lambda: self.points.flipped(index))
        else:
            self.flipped.emit(index)

    def _move(self, index: int, to: Pair) -> None:
        self._try_edit(lambda: self.plane.moved(index, to))

    def _move_probe(self, to: Pair) -> None:
        point = tuple(self.plane.lift(to)[0].tolist())
        self.probe_moved.emit(point[0] if self._is_probe_bare else point)

    def _class_to_add(self, event: QMouseEvent | QKeyEvent) -> int:
        wants_next_class = (
            self.kind.mode == "classes" and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        return (self.new_class + 1) % self.points.k if wants_next_class else self.new_class

    def _point_at(self, pixel: Array) -> int | None:
        """Return the index of the point under a pixel, if there is one."""
        hold = super().handle_at(pixel)
        return hold[1] if hold and hold[0] is self._handles else None

    @property
    def _tool(self) -> str:
        """A brush that was left in hand does not follow the lecturer into a presentation."""
        return "edit" if self.theme.strong else self.tool

    def handle_at(self, pixel: Array) -> HeldHandle | None:
        return super().handle_at(pixel) if self._tool == "edit" else None

    def _apply_brush(self, pixel: Array) -> None:
        """Erase the points near a pixel or spray new ones there, depending on the tool."""
        radius = self.theme.px(_BRUSH_RADIUS)
        if self._tool == "erase":
            near = np.flatnonzero(np.hypot(*(self.pixels(*self.xy.T) - pixel).T) <= radius)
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
        if self._tool != "edit" and self.held and event.button() == Qt.MouseButton.LeftButton:
            self._apply_brush(pixel_of(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self._point_at(pixel_of(event))
        is_new = time.monotonic() - self._last_add_time < QApplication.doubleClickInterval() / 1000
        if self._tool == "edit" and index is not None and not (is_new or self.theme.strong):
            self.flip(index)
        else:
            self.mousePressEvent(event)

    def drag_background(self, start: Array, end: Array) -> None:
        if self._tool == "edit" or not QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            super().drag_background(start, end)
        elif self.area.contains(*end):
            self._apply_brush(end)

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        """Add a point. While presenting, a plain click only points, and adding needs Ctrl."""
        is_meant = not self.theme.strong or event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if is_meant and self._tool == "edit" and event.button() == Qt.MouseButton.LeftButton:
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
                text = "Flip this point's class" if self.points.k == 2 else "Give it the next class"
                menu.addAction(text, lambda: self.flip(index))
            if self.probe and self.plane.is_slice:
                point = tuple(self.points.X[index].tolist())
                menu.addAction("Move the probe to this point", lambda: self.probe_moved.emit(point))
            menu.addAction("Delete this point", lambda: self.delete([index]))
            menu.addSeparator()
        super().fill_menu(menu, pixel)


def dot_size(count: int) -> float:
    """Return the size in pixels for each of `count` dots: the more dots, the smaller."""
    return 11 if count <= 30 else 9 if count <= 150 else 7 if count <= 1000 else 5
