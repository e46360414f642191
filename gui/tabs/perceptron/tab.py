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
from mlchalk.engine.topics.perceptron.order import moved_to, shuffled
from mlchalk.engine.topics.perceptron.result import MAPS, Result, State
from mlchalk.gui.plots.canvas import CLASS_STYLES
from mlchalk.gui.plots.lines import Line
from mlchalk.gui.plots.notes import Labels
from mlchalk.gui.plots.numbering import MAX_NUMBERED
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.scale import Axis
from mlchalk.gui.plots.shapes import Bars, Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, holder, row

from .plane import Plane
from .proof import Proof
from .tally import Tally

_SIDES = ("plain", "kernel")
_ROWS = Axis(ticks={2: "points", 1: "plain", 0: "kernel"})


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self._points, self._also_in_view = Dataset.of([]), np.empty(0)
        self.planes = [Plane(self.add_canvas(n, n.capitalize(), origin=True)) for n in _SIDES]
        self.tally = self.add("mistakes", Tally())
        lower = row(
            *((plot, 1) for plot in (self.tally, self._build_order(), self._build_maps())),
            self._build_buttons(),
        )
        self.proof = self.add("proof", Proof())
        upper = row(*((self.plots[name], 1) for name in (*_SIDES, "proof")))
        self._halves = column((upper, 10), (lower, 7), gap=2)
        return self._halves

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a wide stage, such as a projector's, all three plots stand in one row."""
        is_wide, ways = self.width() > 2 * self.height(), QBoxLayout.Direction
        self._halves.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        self._halves.setStretch(0, 13 if is_wide else 10)
        super().resizeEvent(event)

    def _build_order(self) -> Plot:
        along = Axis("place in the sequence", whole=True)
        self.order = plot = self.add("order", Plot("Drag a point to reorder", along, _ROWS))
        self.chips = {y: Dots(plot, given=True, **style) for y, style in CLASS_STYLES.items()}
        self.crosses = Dots(plot, role="bad", symbol="x", size=11)
        self.repeats = Labels(plot, role="bad", hollow=True)
        self.held = Dots(plot, given=True, role="gold", hollow=True, size=21, width=2.5)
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
            "earlier",
            "Earlier",
            "Meet the selected point one place sooner",
            lambda: self._shift(-1),
        )
        self.later = button(
            "later", "Later", "Meet the selected point one place later", lambda: self._shift(1)
        )
        shuffle = button(
            "shuffle", "Shuffle", "Meet the points in a new order", lambda: self._reorder(shuffled)
        )
        reverse = button(
            "reverse",
            "Reverse",
            "Meet the points last to first",
            lambda: self._reorder(lambda points: points.taken(slice(None, None, -1))),
        )
        buttons = holder(column(None, shuffle, reverse, self.earlier, self.later, None, gap=4))
        self.tools.append(buttons)
        return buttons

    def _reorder(self, how: Callable[[Dataset], Dataset], selected: int | None = None) -> None:
        # Events can outrun drawing, and each edit must build on the last.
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
        for name in ("mistakes", "order", "maps"):
            self.plots[name].setVisible(state.show == name)
        self.proof.setVisible(state.kernel == "linear")
        self.plots["kernel"].setVisible(state.kernel != "linear")
        self.plots["kernel"].set_title(state.kernel.capitalize())
        for plane in self.planes:
            plane.numbers.set(points.xy)
        chips = np.column_stack([np.arange(len(points)) + 1, np.full(len(points), 2)])
        for label, dots in self.chips.items():
            dots.change(size=13 if len(points) <= MAX_NUMBERED else 6)
            dots.at(chips[points.y == label])
        self.handles.set(chips)
        index = self.planes[0].canvas.selection
        index = index if index is not None and index < len(points) else None
        self.held.at([] if index is None else chips[index])
        self.earlier.setEnabled(index is not None and index > 0)
        self.later.setEnabled(index is not None and index < len(points) - 1)
        self.order.fit([0.5, len(points) + 0.5], [-0.5, 2.6], padding=0)

    def reveal(self, revealed: bool) -> None:
        """Making room for the final w would hint at it."""
        for plane in self.planes:
            plane.canvas.include(self._also_in_view if revealed else [])

    def draw(self, result: Result, focus: Focus) -> None:
        is_last = focus.step == result.timeline.last
        final = result.plain_run.w(result.timeline.last)
        self._also_in_view = final if np.hypot(*final) < 1.7 * result.plain_radius else np.empty(0)
        for plane, side in zip(self.planes, result.sides, strict=True):
            plane.draw(*side, focus.step, is_last=is_last)
        if result.state.kernel == "linear":
            self.proof.draw(result.plain_run, result.plain_guarantee, focus.step)
        if result.by_map:
            self._draw_maps(result)
        elif result.state.show == "order":
            self._draw_crosses(result, focus.step)
        else:
            self.tally.draw(result, focus.step)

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
        texts = [f"{len(run.steps):,}{'' if run.has_settled else ' so far'}" for run in runs]
        self.totals.set(places, totals, texts)
        if result.plain_bound:
            self.plain_bound.horizontal(result.plain_bound)
            self.bound_name.set(1, result.plain_bound, "plain bound")
        else:
            self.plain_bound.hide()
            self.bound_name.hide()
        self.maps.fit([-0.5, len(runs) - 0.5], [0, 1.3 * totals.max()], padding=0)
