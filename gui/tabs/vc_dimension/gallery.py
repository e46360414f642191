"""Galleries of labellings: a tile for each, drawn by a few layers that all the tiles share."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QMouseEvent

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.vc_dimension.labellings import as_rows, as_text
from mlchalk.gui.plots.canvas import CLASS_STYLES
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.notes import Labels
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots, Polygon
from mlchalk.gui.plots.tiles import RowLabels

Choose = Callable[[int], None]
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_OUTLINE = SQUARE[[0, 1, 2, 3, 0]]
HALF = 0.47  # of a tile's side; tiles are 1 apart
_MAX_GRIPS = 1024


def cut(corners: Array, lines: Array) -> tuple[Array, Array]:
    """For each line (w₁, w₂, b), the part of a polygon on its positive side, and the two ends of
    the line within the polygon. NaN pads the rows.
    """
    here = lines[:, :2] @ corners.T + lines[:, 2:]
    there, following = np.roll(here, -1, axis=1), np.roll(corners, -1, axis=0)
    crosses = (here > 0) != (there > 0)
    share = np.divide(here, here - there, out=np.full(here.shape, np.nan), where=crosses)
    crossings = corners + share[..., None] * (following - corners)
    kept = np.where((here > 0)[..., None], corners, np.nan)
    region = np.stack([kept, crossings], axis=2).reshape(len(lines), 2 * len(corners), 2)
    order = np.argsort(~crosses, axis=1, kind="stable")[:, :2, None]
    return region, np.take_along_axis(crossings, order, axis=1)


def box_outlines(boxes: Array, reach: float) -> Array:
    """Closed outlines from rows (low corner, high corner). An interval is `reach` high each way,
    and an empty box is all NaN.
    """
    if boxes.shape[1] == 2:
        boxes = np.insert(boxes, [1, 2], [-reach, reach], axis=1)
    boxes = np.where(np.isfinite(boxes).all(axis=1, keepdims=True), boxes, np.nan)
    return np.where(_OUTLINE < 0, boxes[:, None, :2], boxes[:, None, 2:])


class Gallery(Plot):
    def __init__(self, choose: Choose) -> None:
        super().__init__("Every labelling", axes=False, zoomable=False)
        self.labellings = np.empty(0, dtype=int)
        self.centres: Array = np.empty((0, 2))
        self.possible = Polygon(self, role="muted", opacity=0.08)
        self.regions = Polygon(self, role="cool", opacity=0.22)
        self.linear = Polygon(self, "linear threshold", role="positive", opacity=0.7)
        self.headings = RowLabels(self, hollow=True, role="muted", size=12)
        self.chosen_headings = RowLabels(self, role="probe", size=12)
        self.table: list[Layer] = [self.linear, self.headings, self.chosen_headings]
        self._dot_size = 9
        self.edges = Curve(self, role="muted", width=1, opacity=0.45)
        self.boundaries = Curve(self, role="ink", width=1.4)
        self.dots = {
            label: Dots(self, str(int(label > 0)), **CLASS_STYLES[label]) for label in (1, -1)
        }
        self.impossible = Polygon(self, role="bad", opacity=0.2)
        self.crosses = Dots(self, role="bad", symbol="x")
        self.frame = Curve(self, "chosen", role="probe", width=2.5)
        self.captions = Labels(self, hollow=True, size=11.5)
        self.drawings: list[Layer] = [self.regions, self.boundaries, *self.dots.values()]
        self._handles = DragHandles(
            self, pick=lambda index: choose(int(self.labellings[index])), reach=90
        )

    def show_tiles(
        self, labellings: Array, possible: Array, chosen: int, aspect: float = 1
    ) -> None:
        """An empty tile for each labelling, in a block about `aspect` times as wide as high."""
        across = math.ceil(math.sqrt(aspect * len(labellings)))
        row, place = np.divmod(np.arange(len(labellings)), across)
        self.labellings, self.centres = labellings, np.column_stack([place, -row])
        self.fit(
            (-0.5, across - 0.5), (0.5, 0.5 - max(row[-1] + 1, across / aspect)), padding=0.003
        )
        self._handles.set(self.centres)
        for layer, where in ((self.possible, possible), (self.impossible, ~possible)):
            self.stamp(layer, where, HALF * SQUARE)
        self.stamp(self.frame, labellings == chosen, (HALF + 0.01) * _OUTLINE)
        self._dot_size = min(3 + 30 // across, 12)
        self.crosses.change(size=self._dot_size)
        self.crosses.at(self.centres[~possible] + (0.39, 0.39) if across <= 8 else [])

    def keep_only(self, *wanted: Layer) -> None:
        """Hide what belongs to the other kinds of tile."""
        for layer in (*self.drawings, self.edges, self.captions, *self.table):
            if layer not in wanted:
                layer.hide()

    def show_points(self, xy: Array) -> None:
        """The labelled points, at `xy` from each tile's centre."""
        places, labels = self.centres[:, None] + xy, as_rows(self.labellings, len(xy))
        for label, dots in self.dots.items():
            dots.change(size=self._dot_size)
            dots.at(places[labels == (label > 0)])

    def show_table(self, linear: Array, chosen: int) -> None:
        """The 256 functions of three bits: four labels pick the row, and four more the column."""
        self.stamp(self.linear, linear, HALF * SQUARE)
        halves = [as_text(half, 4) for half in range(16)]
        texts = np.array([*(f"{half}…" for half in halves), *map("\n".join, halves)])
        places = np.array([*((-1.7, -k) for k in range(16)), *((k, 2.2) for k in range(16))])
        is_chosen = np.isin(np.arange(32), (chosen // 16, 16 + chosen % 16))
        for layer, where in ((self.headings, ~is_chosen), (self.chosen_headings, is_chosen)):
            layer.set(places[where, 0], places[where, 1], texts[where].tolist(), "centre")
        self.fit((-2.9, 15.5), (4, -15.5), padding=0.003)

    def stamp(self, layer: Curve | Polygon, where: Array, shapes: Array) -> None:
        """Draw one shape, or one each, on the tiles `where`."""
        placed = self.centres[where, None] + shapes
        layer.set(placed[..., 0], placed[..., 1])

    def show_lines(self, where: Array, lines: Array, corners: Array = HALF * SQUARE) -> None:
        regions, ends = cut(corners, lines)
        self.stamp(self.regions, where, regions)
        self.stamp(self.boundaries, where, ends)

    def show_boxes(self, where: Array, boxes: Array) -> None:
        for layer in (self.regions, self.boundaries):
            self.stamp(layer, where, box_outlines(boxes, 0.14))


class Map(Plot):
    """One cell for each labelling, where there are too many for a tile each."""

    def __init__(self, choose: Choose) -> None:
        super().__init__("All of them, in order", axes=False, zoomable=False)
        self._choose, self._across, self._count = choose, 1, 0
        self.cells = Bars(self, role="bad", opacity=0.14)
        self.marked = Bars(self, role="positive", opacity=0.8)
        self.page = Curve(self, role="ink", width=1.4)
        self.chosen = Dots(self, role="probe", symbol="s", hollow=True, size=13, width=2.2)
        self._handles = DragHandles(self, pick=choose, reach=12)

    def _places(self, labellings: Array) -> Array:
        row, place = np.divmod(labellings, self._across)
        return np.column_stack([place, -row])

    def show_all(self, m: int, realised: Array, chosen: int, page: Array | None) -> None:
        """`page` holds the labellings that the gallery is showing."""
        self._count = 2**m
        across = self._across = 32 if m < 9 else 64 if m < 16 else 256
        down = self._count // across
        self.fit((-0.5, across - 0.5), (0.5, 0.5 - down), padding=(0.004, 0.02))
        self.cells.set((across - 1) / 2, 0.5, 0.5 - down, across)
        x, y = self._places(realised).T
        self.marked.set(x, y + 0.5, y - 0.5, 1)
        self.chosen.at(self._places(np.array([chosen])))
        self._handles.set(self._places(np.arange(self._count)) if self._count <= _MAX_GRIPS else [])
        if page is None:
            self.page.hide()
        else:
            first, last = self._places(page[[0, -1]])
            self.page.set(*box_outlines(np.array([[*(first - 0.5), *(last + 0.5)]]), 0)[0].T)

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        x, y = self.position(pixel)
        labelling = round(-y) * self._across + min(max(round(x), 0), self._across - 1)
        if 0 <= labelling < self._count:
            self._choose(labelling)
