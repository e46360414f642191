"""Plots of a function of n bits: its truth table, and its labels on the corners of a cube."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.topics.vc_dimension.algorithm import all_labellings
from mlchalk.engine.topics.vc_dimension.formatting import TWO_BIT_NAMES, inequality, or_of_ands
from mlchalk.engine.topics.vc_dimension.labellings import as_text
from mlchalk.engine.topics.vc_dimension.result import Result
from mlchalk.engine.topics.vc_dimension.state import State
from mlchalk.engine.topics.vc_dimension.thresholds import Threshold, find_threshold
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.canvas import CLASS_STYLES
from mlchalk.gui.plots.lines import Segments
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.plots.tiles import RowLabels

from .gallery import HALF_TILE, SQUARE, Gallery

Flip = Callable[[int], None]
# The direction in which each bit is drawn, for one to four bits.
_DIRECTIONS = {
    1: [(2, 0)],
    2: [(2, 0), (0, 2)],
    3: [(1.35, 0), (0, 1.45), (-0.65, -0.55)],
    4: [(1.45, -0.12), (0, 1.1), (0.75, 0), (0.33, 0.5)],
}


@cache
def corners(n: int) -> Array:
    """The position (2ⁿ, 2) of each input in the drawing, within about 1 of the origin."""
    return np.asarray((all_labellings(n) - 0.5) @ np.array(_DIRECTIONS[n]))


@cache
def edges(n: int) -> Array:
    """The pairs of inputs (k, 2) that differ in exactly one bit."""
    return np.array([(x, x | 1 << i) for x in range(2**n) for i in range(n) if not x >> i & 1])


def _labels(table: str) -> Array:
    return np.array([label == "1" for label in table])


class TruthTable(Plot):
    """Shows the truth table and its formula. Clicking a label flips it."""

    def __init__(self, flip: Flip) -> None:
        super().__init__("Truth table", axes=False, zoomable=False)
        self.prompt = "click a label"
        self.cells = [
            Polygon(self, given=True, role=role, opacity=0.28) for role in ("warm", "cool")
        ]
        self.labels = RowLabels(self, given=True, hollow=True, size=14)
        self.inputs = RowLabels(self, given=True, hollow=True, size=14)
        self.headings = RowLabels(self, given=True, hollow=True, role="muted", size=13)
        self.formula = RowLabels(self, hollow=True, role="model", size=14)
        self._handles = DragHandles(self, pick=flip, reach=34)

    def show_state(self, state: State) -> None:
        n, table = state.table_bits, state.truth_table
        places = self._lay_out_list(n) if n <= 3 else self._lay_out_grid(n)
        self._handles.set(places)
        self.labels.set(places[:, 0], places[:, 1], list(table), "centre")
        for cells, where in zip(self.cells, (~_labels(table), _labels(table)), strict=True):
            cells.set(*(places[where, None] + 0.46 * SQUARE).transpose(2, 0, 1))
        title = "Truth table of x₁ to x₆" if state.bits > n else "Truth table"
        self.set_title(title)
        (right, bottom), left = places[-1], -0.5 if n <= 3 else -1.7
        self.fit((left, right + 0.5), (1.5, bottom - 2.1), padding=0.02)
        self._formula_position = (left + right + 0.5) / 2, bottom - 1.4

    def _lay_out_list(self, n: int) -> Array:
        """Write one input on each row, and return the positions (2ⁿ, 2) of the labels."""
        row, column = np.divmod(np.arange(n * 2**n), n)
        self.inputs.set(
            column, -row, [str(int(bit)) for bit in all_labellings(n).ravel()], "centre"
        )
        names = [*(f"x{lowered(i + 1)}" for i in range(n)), "h(x)"]
        self.headings.set(np.arange(n + 1), np.ones(n + 1), names, "centre")
        return np.column_stack([np.full(2**n, n), -np.arange(2**n)])

    def _lay_out_grid(self, n: int) -> Array:
        """Write the first bits as rows and the rest as columns; return the labels' positions."""
        last = n // 2
        rows, columns = np.arange(2 ** (n - last)), np.arange(2**last)
        self.inputs.hide()
        self.headings.set(
            [*np.full(len(rows), -1.1), *columns],
            [*-rows, *np.ones(len(columns))],
            [*(as_text(x, n - last) + "…" for x in rows), *(as_text(x, last) for x in columns)],
            "centre",
        )
        row, column = np.divmod(np.arange(2**n), len(columns))
        return np.column_stack([column, -row])

    def draw(self, result: Result) -> None:
        if result.state.hypotheses == "boolean":
            text = f"h = {or_of_ands(result.state.truth_table)}"
        elif result.threshold:
            text = f"h = 1 when {inequality(result.threshold)}"
        else:
            text = "no weights give these labels"
        self.formula.update_style(size=14 if len(text) < 36 else 12)
        self.formula.set(*self._formula_position, text, "centre")


class Cube(Plot):
    """Shows the labelled cube, with the plane that separates it or the inputs that conflict."""

    def __init__(self, flip: Flip) -> None:
        super().__init__("On the cube", square=True, axes=False, zoomable=False)
        self.edges = Segments(self, given=True, role="muted", width=1.2, opacity=0.6)
        self.plane = Polygon(self, role="model", opacity=0.25)
        self.boundary = Segments(self, "threshold", role="model", width=2.2)
        self.conflict = Segments(self, "same midpoint: no threshold", role="bad", dash="dash")
        self.crossings = Dots(self, role="model", size=6)
        self.dots = {
            label: Dots(self, given=True, size=14, **CLASS_STYLES[label]) for label in (1, -1)
        }
        self.names = [Labels(self, given=True, role="muted", size=11.5) for _ in range(2)]
        self._handles = DragHandles(self, pick=flip, reach=14)

    def show_state(self, state: State) -> None:
        n, xy, labels = state.bits, corners(state.bits), _labels(state.truth_table)
        self.fit((-1.45, 1.45), (-1.2, 1.2), padding=0)
        self.edges.join(*xy[edges(n).T])
        self._handles.set(xy)
        for label, dots in self.dots.items():
            dots.update_style(size=14 if n < 4 else 11)
            dots.at(xy[labels == (label > 0)])
        for layer, inputs in zip(self.names, np.split(np.arange(2**n), 2), strict=True):
            named = inputs if n < 4 else inputs[[0 if inputs[0] == 0 else -1]]
            texts = [f" {as_text(x, n)} " for x in named]
            layer.set(xy[named, 0], xy[named, 1], texts, "right" if inputs[0] else "left")

    def draw(self, result: Result) -> None:
        n, xy = result.state.bits, corners(result.state.bits)
        self.conflict.join(xy[result.conflict[::2]], xy[result.conflict[1::2]])
        crossings = _edge_crossings(n, result.threshold) if result.threshold else np.empty((0, 2))
        self.crossings.at(crossings)
        self.crossings.update_style("" if n in (2, 3) else "threshold")
        outline = crossings if n in (2, 3) else crossings[:0]
        self.plane.set(*outline.T)
        self.boundary.join(outline, np.roll(outline, 1, axis=0))


def _edge_crossings(n: int, threshold: Threshold) -> Array:
    """The points (k, 2) where the plane w·x = t − ½ crosses the edges, in order of angle."""
    at_start, at_end = (all_labellings(n) @ threshold.w - threshold.t + 0.5)[edges(n).T]
    crossed = at_start * at_end < 0
    start, end = corners(n)[edges(n)[crossed].T]
    crossings = start + (end - start) * (at_start[crossed] / (at_start - at_end)[crossed])[:, None]
    offsets = crossings - crossings.sum(axis=0) / max(len(crossings), 1)
    return np.asarray(crossings[np.argsort(np.arctan2(*offsets.T))])


def draw_functions(gallery: Gallery, result: Result) -> None:
    """Fill the gallery with every function of up to three bits."""
    n, is_all = result.state.bits, result.state.hypotheses == "boolean"
    functions = np.arange(2**result.m)
    linear = np.isin(functions, result.realised)
    gallery.show_tiles(functions, linear, result.chosen)
    gallery.set_title("Every function")
    gallery.set_note(f"{len(functions)} in all; {linear.sum()} are linear thresholds")
    gallery.impossible.update_style("not a linear threshold", role="gold" if is_all else "bad")
    if is_all:
        gallery.crosses.hide()
    if n == 3:
        gallery.keep_only(*gallery.grid_layers)
        gallery.show_function_grid(linear, result.chosen)
        return
    gallery.keep_only(*gallery.picture_layers, gallery.edges, gallery.captions)
    scale, lift = 0.21, 0.1
    xy = scale * corners(n) + (0, lift)
    gallery.show_points(xy)
    sides = gallery.centres[:, None, None] + xy[edges(n)]
    gallery.edges.set(*sides.reshape(-1, 2, 2).transpose(2, 0, 1))
    thresholds = [find_threshold(as_text(function, result.m)) for function in functions]
    captions: tuple[str, ...]
    if is_all:
        captions = TWO_BIT_NAMES if n == 2 else ("always 0", "x₁", "not x₁", "always 1")
    else:
        captions = tuple(inequality(each) if each else "impossible" for each in thresholds)
    gallery.captions.set(gallery.centres[:, 0], gallery.centres[:, 1] - 0.35, captions, "centre")
    lines = [_line_in_tile(each, scale, lift) for each in thresholds if each]
    gallery.show_lines(linear, np.array(lines), SQUARE * (HALF_TILE, 0.35) + (0, HALF_TILE - 0.35))


def _line_in_tile(threshold: Threshold, scale: float, lift: float) -> tuple[float, float, float]:
    """Return (w₁, w₂, b) of the line w·x = t − ½ in a tile's own coordinates."""
    w1, w2 = np.array((*threshold.w, 0)[:2]) / (2 * scale)
    return w1, w2, sum(threshold.w) / 2 - w2 * lift - threshold.t + 0.5
