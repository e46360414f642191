"""VC dimension: one labelling on the left, and all of them on the right."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.vc_dimension.labellings import as_text
from mlchalk.engine.topics.vc_dimension.result import Result
from mlchalk.engine.topics.vc_dimension.state import State
from mlchalk.engine.topics.vc_dimension.thresholds import MAX_LISTED_BITS
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .cube import Cube, TruthTable, draw_functions
from .gallery import Gallery, LabellingMap
from .plane import MAX_TILES, PointCanvas, draw_labellings


class GrowthPlot(Plot):
    """Plots the number of labellings, Sauer's bound and the number realised, on a log scale."""

    def __init__(self, title: str, x: str, y: str, names: tuple[str, str, str]) -> None:
        super().__init__(title, Axis(x, whole=True), Axis(y, log=True))
        self.total = Curve(self, names[0], role="muted", dash="dash")
        self.bound = Curve(self, names[1], role="gold")
        self.realised_line = Curve(self, width=1.2)
        self.realised = Dots(self, names[2], size=8)
        self.mark = Line(self, role="muted", width=1, dash="dot")
        self.mark_label = Labels(self, role="muted")

    def draw(self, result: Result, at: int, text: str) -> None:
        sizes, total, bound, realised = result.growth
        self.total.set(sizes, total)
        self.bound.set(sizes, bound)
        for layer in (self.realised_line, self.realised):
            layer.set(sizes[: len(realised)], realised)
        self.mark.vertical(at)
        self.mark_label.set(at, total[-1], text, "left")
        self.fit(sizes, total, padding=(0.04, 0.08))


class Tab(View[State, Result]):
    """Shows either the plots for the cube or those for the plane, as the class requires."""

    def build(self) -> QLayout:
        canvas = self.add_canvas("plane", "Labelling", make=PointCanvas)
        assert isinstance(canvas, PointCanvas)
        self.canvas = canvas
        self.canvas.flipped.connect(self._flip)
        self.canvas.points_removed.connect(self.edited)
        self.table = self.add("truth-table", TruthTable(self._flip))
        self.cube = self.add("cube", Cube(self._flip))
        self.gallery = self.add("gallery", Gallery(self._choose))
        self.map = self.add("map", LabellingMap(self._choose))
        self.counts = self.add(
            "counts",
            GrowthPlot(
                "Counts",
                "the first m points",
                "labellings",
                ("all 2ᵐ", "Sauer's bound", "realised"),
            ),
        )
        self.growth = self.add(
            "growth",
            GrowthPlot(
                "How many functions there are",
                "bits n",
                "log₂ of the number of functions",
                ("all boolean: 2ⁿ", "Sauer's bound for thresholds", "linear thresholds"),
            ),
        )
        left = column((self.table, 5), (self.cube, 4), (self.canvas, 5), (self.counts, 4), gap=2)
        right = column((self.gallery, 3), (self.map, 1), (self.growth, 1), gap=2)
        return row((left, 4), (right, 5))

    @property
    def _labels(self) -> str:
        return self.state.truth_table if self.state.on_cube else self.state.labelling

    def _flip(self, index: int) -> None:
        self._choose(int(self._labels, 2) ^ (1 << (len(self._labels) - 1 - index)))

    def _choose(self, labelling: int) -> None:
        name = "truth_table" if self.state.on_cube else "labelling"
        self.edit(**{name: as_text(labelling, len(self._labels))})

    def show_state(self, state: State) -> None:
        if state.on_cube:
            shown: list[Plot] = [self.table]
            self.table.show_state(state)
            if state.bits <= MAX_LISTED_BITS:
                shown.append(self.cube)
                self.cube.show_state(state)
            if state.shows_growth:
                shown.append(self.growth)
            else:
                shown.append(self.gallery if state.bits < MAX_LISTED_BITS else self.map)
        else:
            shown = [self.canvas, self.counts, self.gallery]
            if 2 ** len(state.points) > MAX_TILES:
                shown.append(self.map)
            self.canvas.show_state(state)
        for plot in self.plots.values():
            plot.setVisible(plot in shown)

    def draw(self, result: Result, focus: Focus) -> None:
        state, page = result.state, None
        if state.on_cube:
            self._draw_cube(result)
        else:
            self.canvas.draw(result)
            draw_labellings(self.gallery, result)
            page = self.gallery.labellings
            self.counts.draw(result, result.vc_dimension, f"VC = {result.vc_dimension}")
            self.counts.set_note(
                f"{result.realisable} realised ≤ Sauer's {result.sauer_bound} ≤ {2**result.m:,}"
            )
        if 2**result.m > MAX_TILES and not (state.on_cube and state.bits != MAX_LISTED_BITS):
            self.map.show_all(result.m, result.realised, result.chosen, page)
            self.map.cells.update_style(role="gold" if state.hypotheses == "boolean" else "bad")
            self.map.set_title("Every function" if state.on_cube else "All of them, in order")
            kind = "are linear thresholds" if state.on_cube else "are realised"
            self.map.set_note(f"{len(result.realised):,} of {2**result.m:,}, in blue, {kind}")

    def _draw_cube(self, result: Result) -> None:
        n = result.state.bits
        self.table.draw(result)
        if n <= MAX_LISTED_BITS:
            self.cube.draw(result)
        if result.state.shows_growth:
            self.growth.draw(result, n, f"n = {n}")
        elif n < MAX_LISTED_BITS:
            draw_functions(self.gallery, result)
