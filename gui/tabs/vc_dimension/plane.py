"""Plots of points in the plane: the chosen labelling, and the gallery of all labellings."""

from itertools import combinations
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.vc_dimension.result import Result
from mlchalk.engine.topics.vc_dimension.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.canvas import CLASS_STYLES, Canvas
from mlchalk.gui.plots.lines import Curve, Segments
from mlchalk.gui.plots.shapes import Dots, Polygon

from .gallery import SQUARE, Gallery, box_outlines, clip_polygon

MAX_TILES, TILES_PER_PAGE = 64, 32


class PointCanvas(Canvas):
    """Shows the points in the chosen labelling's colours, with its separator or its conflict."""

    points_removed = Signal(dict)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.labelling = ""
        self.labelled = {
            label: Dots(self, given=True, size=12, **style) for label, style in CLASS_STYLES.items()
        }
        self.region = Polygon(self, role="cool", opacity=0.22)
        self.boundary = Curve(self, role="ink", width=2)
        self.conflict = Segments(self, role="bad", dash="dash")
        self.conflict_rings = Dots(self, role="bad", hollow=True, size=19)
        self.numbers = [Labels(self, given=True, hollow=True) for _ in range(2)]

    def remove(self, indices: list[int]) -> None:
        """Delete points and their labels in one edit, so that one undo restores both."""
        self.labelling = "".join(np.delete(list(self.labelling), indices))
        self.keep(self.points.without(indices))
        self.points_removed.emit({"points": self.points, "labelling": self.labelling})

    def fill_menu(self, menu: QMenu, pixel: Array) -> None:
        index = self._point_at(pixel)
        if index is not None:
            menu.addAction("Flip this point's label", lambda: self.flip(index))
        super().fill_menu(menu, pixel)

    def show_state(self, state: State) -> None:
        self.labelling = state.labelling
        xy, labels = state.points.xy, np.array([y == "1" for y in state.labelling], dtype=bool)
        for dots in self.dots.values():
            dots.hide()
        for label, dots in self.labelled.items():
            dots.at(xy[labels == (label > 0)])
        numbers_at: dict[tuple[float, ...], list[str]] = {}
        for number, place in enumerate(xy.tolist(), 1):
            numbers_at.setdefault(tuple(place), []).append(str(number))
        places = np.reshape(list(numbers_at), (-1, 2))
        texts = np.array([f" {', '.join(numbers)} " for numbers in numbers_at.values()])
        # The rightmost point has no room on its right.
        is_last = (places[:, 0] == places[:, 0].max(initial=-np.inf)) & (len(places) > 1)
        self.numbers[0].set(
            places[~is_last, 0], places[~is_last, 1], texts[~is_last].tolist(), "right"
        )
        self.numbers[1].set(
            places[is_last, 0], places[is_last, 1], texts[is_last].tolist(), "above"
        )
        self.set_title(f"Labelling {state.labelling}".strip())

    def draw(self, result: Result) -> None:
        state, xy = result.state, result.state.points.xy
        hint = "only x₁ counts" if state.hypotheses == "intervals" else ""
        self.prompt = "" if hint or result.conflict else "double-click to flip a label"
        if not len(xy):
            self.prompt = "click to add a point"
        self.set_note("impossible" if result.conflict else hint)
        self.conflict_rings.at(xy[result.conflict])
        self.conflict.join(*_conflict_segments(result).transpose(1, 0, 2))
        if result.separator is None:
            self.region.hide()
            self.boundary.hide()
            return
        # This is far enough to look infinite at any zoom.
        far = 1e3 * (np.ptp(xy, axis=0).max() or 1)
        if state.hypotheses == "half-planes":
            region, boundary = clip_polygon(xy.mean(axis=0) + far * SQUARE, result.separator[None])
        else:
            region = boundary = box_outlines(result.separator[None], far + np.abs(xy).max())
        self.region.set(*region[0].T)
        self.boundary.set(*boundary[0].T)


def _conflict_segments(result: Result) -> Array:
    """Return segments (k, 2, 2) that outline the conflicting points' convex hulls or their box."""
    state, xy = result.state, result.state.points.xy
    zeros, ones = ([i for i in result.conflict if state.labelling[i] == y] for y in "01")
    if state.hypotheses != "half-planes" and ones:
        involved = xy[result.conflict]
        outline = box_outlines(np.hstack([involved.min(axis=0), involved.max(axis=0)])[None], 0)[0]
        return np.stack([outline[:-1], outline[1:]], axis=1)
    pairs = [*combinations(zeros, 2), *combinations(ones, 2)]
    return np.asarray(xy[np.array(pairs, dtype=int).reshape(-1, 2)])


def _points_in_tile(coordinates: Array) -> Array:
    """Scale the points to fit a tile, as offsets (m, 2) from its centre.

    A direction with little spread is stretched, which does not change what any class realises.
    """
    xy = np.zeros((len(coordinates), 2))
    if len(xy):
        low, spans = coordinates.min(axis=0), np.ptp(coordinates, axis=0)
        sizes = np.where(spans > 0, np.minimum(spans.max(), 3 * spans), 1)
        xy[:, : len(spans)] = 0.62 * (coordinates - low - spans / 2) / sizes
    return xy


def draw_labellings(gallery: Gallery, result: Result) -> None:
    """Fill the gallery with every labelling, or with the page that contains the chosen one."""
    count = 2**result.m
    shown = TILES_PER_PAGE if count > MAX_TILES else count
    first = result.chosen // shown * shown
    labellings, xy = first + np.arange(shown), _points_in_tile(result.coordinates)
    possible = np.isin(labellings, result.realised)
    gallery.show_tiles(labellings, possible, result.chosen, 1.4 if shown < count else 1)
    gallery.keep_only(
        *gallery.picture_layers if result.m and possible.any() else gallery.dots.values()
    )
    gallery.show_points(xy)
    gallery.impossible.update_style("impossible", role="bad")
    if shown < count:
        gallery.set_title("Labellings, by page")
        gallery.set_note(f"{first + 1:,} to {first + shown:,} of {count:,}")
    else:
        gallery.set_title("Every labelling")
        gallery.set_note(f"{possible.sum()} of {count} realised")
    if result.m and possible.any():
        separators = result.separators_for(labellings[possible], xy, 0.09)
        show = (
            gallery.show_lines if result.state.hypotheses == "half-planes" else gallery.show_boxes
        )
        show(possible, separators)
