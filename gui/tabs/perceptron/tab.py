"""The perceptron: plain and kernel side by side, over their mistakes or the points' order."""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.perceptron.order import moved_to, reversed_order, shuffled
from mlchalk.engine.topics.perceptron.result import MAPS, Result
from mlchalk.engine.topics.perceptron.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.canvas import CLASS_STYLES
from mlchalk.gui.plots.lines import Line
from mlchalk.gui.plots.numbering import MAX_NUMBERED
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.scores import ScorePlot
from mlchalk.gui.plots.shapes import Bars, Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .mistakes import MistakesPlot
from .plane import PerceptronLayers
from .proof import ProofPlot

_SIDES = ("plain", "kernel")
_ROWS = Axis(ticks={2: "points", 1: "plain", 0: "kernel"})


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self._points, self._also_in_view = Dataset.of([]), np.empty(0)
        self.planes = [
            PerceptronLayers(self.add_canvas(n, n.capitalize(), origin=True)) for n in _SIDES
        ]
        self.mistakes = self.add("mistakes", MistakesPlot())
        self.scores = self.add("scores", ScorePlot("score w·φ(x)", self.selected.emit))
        bottom = row(
            *(
                (plot, 1)
                for plot in (self.mistakes, self._build_order(), self._build_maps(), self.scores)
            ),
            self._build_buttons(),
        )
        self.proof = self.add("proof", ProofPlot())
        top = row(*((self.plots[name], 1) for name in (*_SIDES, "proof")))
        self._halves = column((top, 10), (bottom, 7), gap=2)
        return self._halves

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a wide area, such as on a projector, all three plots stand in one row."""
        is_wide, directions = self.width() > 2 * self.height(), QBoxLayout.Direction
        self._halves.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        if self._halves.stretch(0):  # it is 0 while a scene leaves those plots out
            self._halves.setStretch(0, 13 if is_wide else 10)
        super().resizeEvent(event)

    def _build_order(self) -> Plot:
        along = Axis("position in the sequence", whole=True)
        self.order = plot = self.add("order", Plot("The order", along, _ROWS))
        plot.prompt = "drag a point to change it"
        self.markers = {y: Dots(plot, given=True, **style) for y, style in CLASS_STYLES.items()}
        self.crosses = Dots(plot, role="bad", symbol="x", size=11)
        self.repeats = Labels(plot, role="bad", hollow=True)
        self.selection = Dots(plot, given=True, role="gold", hollow=True, size=21, width=2.5)
        self.handles = DragHandles(plot, move=self._drag, pick=self.selected.emit)
        return plot

    def _build_maps(self) -> Plot:
        names = Axis(ticks=dict(enumerate(MAPS)))
        plot = Plot(
            "One sequence, four feature maps", names, Axis("mistakes", whole=True), zoomable=False
        )
        self.maps = self.add("maps", plot)
        self.bars = Bars(plot, role="muted", opacity=0.4)
        self.chosen = Bars(plot, role="model")
        self.plain_bound = Line(plot, role="ink", width=1.4, dash="dash")
        self.totals, self.bound_name = Labels(plot, size=13), Labels(plot, hollow=True)
        self.picks = DragHandles(plot, pick=self._choose_map, along="x", reach=45)
        self.picks.set([(place, 0) for place in range(len(MAPS))])
        return plot

    def _build_buttons(self) -> QWidget:
        self.earlier = button(
            "earlier", "Earlier", "Move the selected point earlier", lambda: self._shift(-1)
        )
        self.later = button(
            "later", "Later", "Move the selected point later", lambda: self._shift(1)
        )
        shuffle = button(
            "shuffle", "Shuffle", "Put the points in a new order", lambda: self._reorder(shuffled)
        )
        reverse = button(
            "reverse",
            "Reverse",
            "Reverse the order of the points",
            lambda: self._reorder(reversed_order),
        )
        buttons = widget_of(column(None, shuffle, reverse, self.earlier, self.later, None, gap=4))
        self.tools.append(buttons)
        self._reordering = widget_of(column(buttons))
        return self._reordering

    def _reorder(self, how: Callable[[Dataset], Dataset], selected: int | None = None) -> None:
        # Events can arrive faster than drawing, and each edit must build on the last.
        points = how(self._points)
        self.selected.emit(selected)
        self.edit(points=points)
        self._points = points

    def _move(self, index: int, place: int) -> int:
        place = min(max(place, 0), len(self._points) - 1)
        if place != index:
            self._reorder(lambda points: moved_to(points, index, place), place)
        return place

    def _shift(self, by: int) -> None:
        if (index := self.planes[0].canvas.selection) is not None:
            self._move(index, index + by)

    def _drag(self, index: int, to: Pair) -> None:
        self.order.hold = self.handles, self._move(index, round(to[0]) - 1)

    def _choose_map(self, index: int) -> None:
        kernel = asdict(list(MAPS.values())[index])
        self.edit(kernel=kernel.pop("name"), **kernel)

    def show_state(self, state: State) -> None:
        self._points = points = state.points
        for name in ("mistakes", "order", "maps", "scores"):
            self.plots[name].setVisible(state.show == name)
        self.proof.setVisible(state.kernel == "linear")
        self.plots["kernel"].setVisible(state.kernel != "linear")
        self.plots["kernel"].set_title(state.kernel.capitalize())
        for plane in self.planes:
            plane.numbers.set(plane.canvas.xy)
        markers = np.column_stack([np.arange(len(points)) + 1, np.full(len(points), 2)])
        for label, dots in self.markers.items():
            dots.update_style(size=13 if len(points) <= MAX_NUMBERED else 6)
            dots.at(markers[points.y == label])
        self.handles.set(markers)
        index = self.planes[0].canvas.selection
        index = index if index is not None and index < len(points) else None
        self.selection.at([] if index is None else markers[index])
        self.earlier.setEnabled(index is not None and index > 0)
        self.later.setEnabled(index is not None and index < len(points) - 1)
        self.order.fit([0.5, len(points) + 0.5], [-0.5, 2.6], padding=0)

    def reveal(self, revealed: bool) -> None:
        """Make room for the final w only when answers are shown, since the room hints at it."""
        for plane in self.planes:
            plane.canvas.include(self._also_in_view if revealed else [])
        # The buttons go too, when a question puts the plots beside them away.
        beside = (self.mistakes, self.order, self.maps, self.scores)
        self._reordering.setVisible(any(plot.isVisibleTo(self) for plot in beside))

    def draw(self, result: Result, focus: Focus) -> None:
        is_last = focus.step == result.timeline.last
        final = result.plain_run.w(result.timeline.last) if result.points.d == 2 else np.empty(0)
        self._also_in_view = (
            final if np.linalg.norm(final) < 1.7 * result.plain_radius else np.empty(0)
        )
        for plane, side in zip(self.planes, result.sides, strict=True):
            plane.draw(*side, focus.step, is_last=is_last)
        if result.state.kernel == "linear":
            self.proof.draw(
                result.plain_run, result.plain_guarantee, result.plain_norms, focus.step
            )
        if result.state.show == "maps":
            self._draw_maps(result)
        elif result.state.show == "scores":
            self.scores.set_note("" if result.state.kernel == "linear" else "with the kernel")
            self.scores.draw(result.points, *result.scores_after(focus.step), focus.selected)
        elif result.state.show == "order":
            self._draw_crosses(result, focus.step)
        else:
            self.mistakes.draw(result, focus.step)

    def _draw_crosses(self, result: Result, step: int) -> None:
        counts = np.array([run.counts(step) for run in (result.run, result.plain_run)])
        rows, places = np.nonzero(counts)
        self.crosses.set(places + 1, rows)
        self.order.set_note(f"mistakes: plain {counts[1].sum():,}, kernel {counts[0].sum():,}")
        rows, places = np.nonzero((counts > 1) & (result.rows_used <= MAX_NUMBERED))
        self.repeats.set(places + 1, rows, [show(n) for n in counts[rows, places]], "right")

    def _draw_maps(self, result: Result) -> None:
        runs = list(result.by_map.values())
        places, totals = np.arange(len(runs)), np.array([len(run.steps) for run in runs])
        is_chosen = np.array([run.kernel == result.run.kernel for run in runs])
        self.bars.set(places, totals, thickness=0.5)
        self.chosen.set(places[is_chosen], totals[is_chosen], thickness=0.5)
        texts = [f"{len(run.steps):,}{'' if run.has_converged else ' so far'}" for run in runs]
        self.totals.set(places, totals, texts)
        if result.plain_bound:
            self.plain_bound.horizontal(result.plain_bound)
            self.bound_name.set(1, result.plain_bound, "plain bound")
        else:
            self.plain_bound.hide()
            self.bound_name.hide()
        self.maps.fit([-0.5, len(runs) - 0.5], [0, 1.3 * totals.max()], padding=0)
