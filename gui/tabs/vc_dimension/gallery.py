"""Galleries of labellings: a tile for each, drawn by a few layers that all the tiles share."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QMouseEvent

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.vc_dimension.labellings import as_rows, as_text
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.canvas import CLASS_STYLES
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots, Polygon
from mlchalk.gui.plots.tiles import RowLabels

Choose = Callable[[int], None]
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_OUTLINE = SQUARE[[0, 1, 2, 3, 0]]
HALF_TILE = 0.47  # half the side of a tile, whose centres are 1 apart
_MAX_HANDLES = 1024


def clip_polygon(corners: Array, lines: Array) -> tuple[Array, Array]:
    """Clip a convex polygon (c, 2) by each of k lines (w₁, w₂, b).

    Returns the parts on the positive sides (k, 2c, 2) and the lines' ends (k, 2, 2), NaN-padded.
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


def box_outlines(boxes: Array, half_height: float) -> Array:
    """Turn k rows (low corner, high corner) into outlines (k, 5, 2). An empty box is all NaN."""
    if boxes.shape[1] == 2:
        boxes = np.insert(boxes, [1, 2], [-half_height, half_height], axis=1)
    boxes = np.where(np.isfinite(boxes).all(axis=1, keepdims=True), boxes, np.nan)
    return np.where(_OUTLINE < 0, boxes[:, None, :2], boxes[:, None, 2:])


class Gallery(Plot):
    """Shows a small picture of each labelling. Clicking a tile chooses its labelling."""

    def __init__(self, choose: Choose) -> None:
        super().__init__("Every labelling", axes=False, zoomable=False)
        self.labellings = np.empty(0, dtype=int)
        self.centres: Array = np.empty((0, 2))
        self.possible = Polygon(self, role="muted", opacity=0.08)
        self.regions = Polygon(self, role="cool", opacity=0.22)
        self.linear = Polygon(self, "linear threshold", role="positive", opacity=0.7)
        self.headings = RowLabels(self, hollow=True, role="muted", size=12)
        self.chosen_headings = RowLabels(self, role="probe", size=12)
        self.grid_layers: list[Layer] = [self.linear, self.headings, self.chosen_headings]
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
        self.picture_layers: list[Layer] = [self.regions, self.boundaries, *self.dots.values()]
        self._handles = DragHandles(
            self, pick=lambda index: choose(int(self.labellings[index])), reach=90
        )

    def show_tiles(
        self, labellings: Array, possible: Array, chosen: int, aspect: float = 1
    ) -> None:
        """Lay out an empty tile for each labelling, in a block of about this width ÷ height."""
        columns = math.ceil(math.sqrt(aspect * len(labellings)))
        row, place = np.divmod(np.arange(len(labellings)), columns)
        self.labellings, self.centres = labellings, np.column_stack([place, -row])
        self.fit(
            (-0.5, columns - 0.5), (0.5, 0.5 - max(row[-1] + 1, columns / aspect)), padding=0.003
        )
        self._handles.set(self.centres)
        for layer, where in ((self.possible, possible), (self.impossible, ~possible)):
            self.draw_on_tiles(layer, where, HALF_TILE * SQUARE)
        self.draw_on_tiles(self.frame, labellings == chosen, (HALF_TILE + 0.01) * _OUTLINE)
        self._dot_size = min(3 + 30 // columns, 12)
        self.crosses.update_style(size=self._dot_size)
        self.crosses.at(self.centres[~possible] + (0.39, 0.39) if columns <= 8 else [])

    def keep_only(self, *wanted: Layer) -> None:
        """Hide the layers that belong to other kinds of tile."""
        for layer in (*self.picture_layers, self.edges, self.captions, *self.grid_layers):
            if layer not in wanted:
                layer.hide()

    def show_points(self, xy: Array) -> None:
        """Draw the labelled points on every tile, at `xy` (m, 2) from its centre."""
        places, labels = self.centres[:, None] + xy, as_rows(self.labellings, len(xy))
        for label, dots in self.dots.items():
            dots.update_style(size=self._dot_size)
            dots.at(places[labels == (label > 0)])

    def show_function_grid(self, linear: Array, chosen: int) -> None:
        """Draw the 256 functions of three bits: four labels pick the row, and four the column."""
        self.draw_on_tiles(self.linear, linear, HALF_TILE * SQUARE)
        halves = [as_text(half, 4) for half in range(16)]
        texts = np.array([*(f"{half}…" for half in halves), *map("\n".join, halves)])
        places = np.array([*((-1.7, -k) for k in range(16)), *((k, 2.2) for k in range(16))])
        is_chosen = np.isin(np.arange(32), (chosen // 16, 16 + chosen % 16))
        for layer, where in ((self.headings, ~is_chosen), (self.chosen_headings, is_chosen)):
            layer.set(places[where, 0], places[where, 1], texts[where].tolist(), "centre")
        self.fit((-2.9, 15.5), (4, -15.5), padding=0.003)

    def draw_on_tiles(self, layer: Curve | Polygon, where: Array, shapes: Array) -> None:
        """Draw one shape (c, 2), or one each (k, c, 2), on the tiles that `where` selects."""
        placed = self.centres[where, None] + shapes
        layer.set(placed[..., 0], placed[..., 1])

    def show_lines(self, where: Array, lines: Array, corners: Array = HALF_TILE * SQUARE) -> None:
        regions, ends = clip_polygon(corners, lines)
        self.draw_on_tiles(self.regions, where, regions)
        self.draw_on_tiles(self.boundaries, where, ends)

    def show_boxes(self, where: Array, boxes: Array) -> None:
        for layer in (self.regions, self.boundaries):
            self.draw_on_tiles(layer, where, box_outlines(boxes, 0.14))


class LabellingMap(Plot):
    """Shows one small cell for each labelling, when there are too many for a tile each."""

    def __init__(self, choose: Choose) -> None:
        super().__init__("All of them, in order", axes=False, zoomable=False)
        self._choose, self._columns, self._count = choose, 1, 0
        self.cells = Bars(self, role="bad", opacity=0.14)
        self.marked = Bars(self, role="positive", opacity=0.8)
        self.page = Curve(self, role="ink", width=1.4)
        self.chosen = Dots(self, role="probe", symbol="s", hollow=True, size=13, width=2.2)
        self._handles = DragHandles(self, pick=choose, reach=12)

    def _positions(self, labellings: Array) -> Array:
        row, place = np.divmod(labellings, self._columns)
        return np.column_stack([place, -row])

    def show_all(self, m: int, realised: Array, chosen: int, page: Array | None) -> None:
        """Draw all 2ᵐ cells, and outline the `page` of labellings that the gallery shows."""
        self._count = 2**m
        columns = self._columns = 32 if m < 9 else 64 if m < 16 else 256
        down = self._count // columns
        self.fit((-0.5, columns - 0.5), (0.5, 0.5 - down), padding=(0.004, 0.02))
        self.cells.set((columns - 1) / 2, 0.5, 0.5 - down, columns)
        x, y = self._positions(realised).T
        self.marked.set(x, y + 0.5, y - 0.5, 1)
        self.chosen.at(self._positions(np.array([chosen])))
        self._handles.set(
            self._positions(np.arange(self._count)) if self._count <= _MAX_HANDLES else []
        )
        if page is None:
            self.page.hide()
        else:
            first, last = self._positions(page[[0, -1]])
            self.page.set(*box_outlines(np.array([[*(first - 0.5), *(last + 0.5)]]), 0)[0].T)

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        x, y = self.position(pixel)
        labelling = round(-y) * self._columns + min(max(round(x), 0), self._columns - 1)
        if 0 <= labelling < self._count:
            self._choose(labelling)
