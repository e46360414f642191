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
from .plot import DragHandles, Hold, Key, Plot, pixel_of
from .shapes import Dots

CLASS_STYLES = {1: class_style(1), -1: class_style(0)}  # by the label ±1
_BRUSH_RADIUS, _BRUSH_SPACING = 18, 9


class Canvas(Plot):
    points_edited = Signal(object)
    probe_moved = Signal(object)
    selected = Signal(object)
    flipped = Signal(int)  # where the points have no class of their own to flip
    refused = Signal(str)

    def __init__(
        self, title: str, kind: DatasetKind, *, probe: str = "", origin: bool = False
    ) -> None:
        """`probe` names the probe, if there is one. With `origin`, (0, 0) is kept in view."""
        super().__init__(title, "x₁", "x₂")
        self.kind, self.origin = kind, origin
        self.points = Dataset.of_values([], []) if kind.mode == "values" else Dataset.of([], [])
        self.tool = "edit"  # or "brush", or "erase"
        self.new_class = 1  # the index of the class that new points get
        self.selection: int | None = None
        self.dots: dict[int, Dots] = {}  # by class index; points with no class are in dots[1]
        for index in (1, 0):
            self._dots_for(index)
        self._ring = Dots(self, given=True, role="gold", hollow=True, size=21, width=2.5)
        self._handles = DragHandles(self, move=self._move, pick=self.selected.emit, reach=9)
        self.probe = None
        if probe:
            along: Any = "x" if kind.mode == "values" else "both"
            self.probe = Handle(self, probe, self._move_probe, along=along)
        self._must_hold: Array = np.empty((0, 2))
        self._included: Array = np.empty((0, 2))
        self._rng = np.random.default_rng(0)
        self._dabbed: Array | None = None
        self._added_at = 0.0
        self._framed = False

    def set_points(self, points: Dataset, probe: Pair | float | None = None) -> None:
        self.points = points
        self.set_axes(*points.axes)
        if points.target is not None and points.classes:
            names = [f"y = {name}" if name in SIGNS else name for name in points.classes]
            self.colour_by(points.target, names)
        else:
            self.colour_by(np.ones(len(points), dtype=int), ["", "data"])
        self._handles.set(points.xy)
        self._must_hold = points.xy
        if self.probe and probe is not None:
            self.probe.set(probe)
            place = probe if isinstance(probe, tuple) else (probe, points.centre[1])
            self._must_hold = np.vstack([points.xy, place])
        self.select(self.selection)
        self._keep_in_view()

    def colour_by(self, groups: Array, names: Sequence[str]) -> None:
        """Give each point the colour and symbol of its group, such as its class or its cluster.

        groups: (n,) each point's index in `names`.
        """
        for index, name in enumerate(names):
            self._dots_for(index).change(name, size=dot_size(len(self.points)))
        for index, dots in self.dots.items():
            dots.at(self.points.xy[groups == index])

    def _dots_for(self, index: int) -> Dots:
        if index not in self.dots:
            self.dots[index] = Dots(self, given=True, **class_style(index))
            self.dots[index].set_depth(Dots.depth + 1)
        return self.dots[index]

    def include(self, xy: ArrayLike) -> None:
        """Keep these rows in view as well as the points, until the next call."""
        rows = np.reshape(xy, (-1, 2))
        self._included = rows[np.isfinite(rows).all(axis=1)]
        self._keep_in_view()

    def select(self, index: int | None) -> None:
        self.selection = index
        if index is None and not self.held and self.hold and self.hold[0] is self._handles:
            self.hold = None
        self._ring.at(self.points.xy[index : index + 1] if index is not None else [])

    def reframe(self) -> None:
        super().reframe()
        self._framed = False
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """Frame the points once, and again only if one comes to lie outside the view."""
        xy = np.vstack([self._must_hold, self._included, np.zeros((int(self.origin), 2))])
        low, high = np.transpose(self._squared(self._wanted))
        if self._framed and (self.held or self.camera or ((xy >= low) & (xy <= high)).all()):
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
        self._framed = True

    def _edit(self, points: Dataset) -> None:
        # Events can outrun drawing, and each edit must build on the last.
        self.points = points
        self._handles.set(points.xy)
        self.points_edited.emit(points)

    def add(self, pixels: Array, class_index: int) -> None:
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
        """A menu or a table can be a step behind the points, so one that is gone is ignored."""
        self.hold = None
        self.selected.emit(None)
        self.remove([index for index in indices if index < len(self.points)])

    def remove(self, indices: list[int]) -> None:
        self._edit(self.points.without(indices))

    def flip(self, index: int) -> None:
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

    def _class_for(self, event: QMouseEvent | QKeyEvent) -> int:
        is_other = (
            self.kind.mode == "classes" and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        return (self.new_class + 1) % self.points.k if is_other else self.new_class

    def _point_at(self, pixel: Array) -> int | None:
        hold = super().handle_at(pixel)
        return hold[1] if hold and hold[0] is self._handles else None

    def handle_at(self, pixel: Array) -> Hold | None:
        return super().handle_at(pixel) if self.tool == "edit" else None

    def _dab(self, pixel: Array) -> None:
        radius = self.theme.px(_BRUSH_RADIUS)
        if self.tool == "erase":
            near = np.flatnonzero(np.hypot(*(self.pixels(*self.points.xy.T) - pixel).T) <= radius)
            if len(near):
                self.delete(near)
        elif self._dabbed is None or np.hypot(*(pixel - self._dabbed)) >= _BRUSH_SPACING:
            self._dabbed = pixel
            self.add(pixel + self._rng.normal(0, radius / 2, (2, 2)), self.new_class)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._dabbed = None
        if self.tool != "edit" and self.held and event.button() == Qt.MouseButton.LeftButton:
            self._dab(pixel_of(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self._point_at(pixel_of(event))
        is_new = time.monotonic() - self._added_at < QApplication.doubleClickInterval() / 1000
        if self.tool == "edit" and index is not None and not is_new:
            self.flip(index)
        else:
            self.mousePressEvent(event)

    def drag_background(self, start: Array, end: Array) -> None:
        if self.tool == "edit" or not QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            super().drag_background(start, end)
        elif self.area.contains(*end):
            self._dab(end)

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        if self.tool == "edit" and event.button() == Qt.MouseButton.LeftButton:
            self._added_at = time.monotonic()
            self.add(pixel[None], self._class_for(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.selection if self.selection in range(len(self.points)) else None
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and index is not None:
            self.delete([index])
        elif event.key() == Key.Key_F and index is not None:
            self.flip(index)
        elif event.key() == Key.Key_A:
            self.add(self.middle[None], self._class_for(event))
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
    return 11 if count <= 30 else 9 if count <= 150 else 7 if count <= 1000 else 5
