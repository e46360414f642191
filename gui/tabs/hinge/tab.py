"""The hinge loss: w in the plane, each point on the loss curve, and the objective over w."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.hinge.algorithm import hinge_loss, logistic_loss
from mlchalk.engine.topics.hinge.result import KINDS, Result
from mlchalk.engine.topics.hinge.state import State
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.contour_plot import ContourPlot
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Graph, Line
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.scores import ScorePlot
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row

_KIND_STYLES: tuple[dict[str, Any], ...] = (
    {"role": "good", "symbol": "o"},
    {"role": "gold", "symbol": "s"},
    {"role": "bad", "symbol": "d"},
)
_OPTIMUM_STYLE: dict[str, Any] = {"role": "model", "symbol": "star", "size": 11}
_ANGLE = Axis("direction of w", ticks={a: f"{show(a)}°" for a in range(-180, 181, 90)})
_FAR = 1e30  # beyond the edge of any view


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self._result: Result | None = None
        self.to_best = button(
            "take-best", "Move w to the optimum", "Set w to the best w", self._use_best
        )
        left = column((self._build_plane(), 1), row(self.to_best, None))
        self.scores = ScorePlot("score wᵀx", self.selected.emit, has_margins=True)
        plots = [self._build_losses(), self._build_surface(), self._build_bound()]
        plots += [self._build_line(), self.add("scores", self.scores)]
        right = column(*((plot, 1) for plot in plots))
        return row((left, 6), (right, 5))

    def _build_plane(self) -> Plot:
        self.plane = plane = self.add_canvas("plane", "The points and w", origin=True)
        self.tip = Handle(plane, "w", self._set_drawn_weights)
        self.shading = Shading(plane, opacity=0.2)
        self.halos = [
            Dots(plane, name, hollow=True, **style)
            for name, style in zip(KINDS, _KIND_STYLES, strict=True)
        ]
        self.boundary = Line(plane, "wᵀx = 0", role="ink", width=2.2)
        self.margins = [
            Line(plane, name, role="ink", width=1.2, dash="dash") for name in ("wᵀx = ±1", "")
        ]
        self.best_boundary = Line(plane, role="model", dash="dashdot")
        self.best_margins = [Line(plane, role="model", width=1.2, dash="dot") for _ in range(2)]
        self.best_arrow = Arrows(plane, "optimum", role="model")
        self.arrow = Arrows(plane, given=True, role="probe", width=2.4)
        return plane

    def _build_losses(self) -> Plot:
        self.losses = plot = self.add("losses", Plot("Each point's loss", "y·wᵀx", "loss"))
        Polygon(plot, role="good", opacity=0.13).set([0, _FAR, _FAR, 0], [0, 0, 1, 1])
        self.range = Labels(plot, role="good", hollow=True)
        Graph(plot, "hinge", given=True, role="ink", width=2.2).set(hinge_loss)
        self.zero_one = Curve(plot, "0-1", given=True, role="bad", width=1.6, dash="dash")
        Graph(plot, "logistic", given=True, role="muted", width=1.6, dash="dot").set(logistic_loss)
        self.places = [Dots(plot, **style) for style in _KIND_STYLES]
        self.ring = Dots(plot, role="gold", hollow=True, size=21, width=2.5)
        self.picks = DragHandles(plot, pick=self.selected.emit)
        return plot

    def _build_surface(self) -> Plot:
        self.surface = plot = self.add(
            "objective", ContourPlot("Objective", "w₁", "w₂", square=True)
        )
        self.level = Contours(plot, "as good as w", role="probe", width=1.8, dash="dash")
        self.best = Dots(plot, "optimum", **_OPTIMUM_STYLE)
        self.handle = Handle(plot, "w", self._set_drawn_weights)
        return plot

    def _build_bound(self) -> Plot:
        self.bound = plot = self.add("bound", Plot("As w turns", _ANGLE, "total"))
        self.summed = Curve(plot, "summed hinge loss", role="ink", width=2.2)
        self.counted = Curve(plot, "mistakes", role="bad", width=1.6)
        self.at_angle = Dots(plot, role="probe", size=8)
        self.angle = Handle(plot, "w", self._turn, along="x", size=12)
        return plot

    def _build_line(self) -> Plot:
        """With one feature, this plot stands in for both the objective and the bound."""
        self.line = plot = self.add("line", Plot("As w changes", "w", "J(w)"))
        self.line_total = Curve(plot, role="ink", width=2.2)
        self.line_mistakes = Curve(plot, "mistakes", role="bad", width=1.6)
        self.line_best = Dots(plot, "optimum", **_OPTIMUM_STYLE)
        self.line_handle = Handle(plot, "w", self._set_drawn_weights, along="x", size=12)
        return plot

    def _set_drawn_weights(self, to: Pair) -> None:
        w: list[object] = list(self.state.w)
        for column_index, weight in zip(self.state.plane.columns, to, strict=False):
            w[column_index] = weight
        self.edit(w=w)

    def _turn(self, to: Pair) -> None:
        if self._result:
            self._set_drawn_weights(self._result.turned_to(to[0]))

    def _use_best(self) -> None:
        if self._result and self._result.state.show_best:
            exact = self._result.optimum
            is_short = len(str(list(exact))) < 100 * len(exact)
            self.edit(w=exact if is_short else self._result.best_w)

    def show_state(self, state: State) -> None:
        plane = state.plane
        w = plane.restrict(np.array(state.w, dtype=float))[0]
        start, tip = plane.project(np.outer((0, 1), np.array(state.w, dtype=float)))
        self.arrow.set(start, tip)
        self.tip.handles.along = "x" if plane.is_line else "both"
        self.tip.set(tip)
        self.plane.include(tip)
        self.handle.set(w)
        self.line_handle.set(w[0])
        self.surface.set_axes(*(f"w{lowered(j + 1)}" for j in plane.columns))
        held = "The other weights are held fixed." if plane.is_slice else ""
        for plot in (self.surface, self.bound):
            plot.set_caption(held)
        raise_above_dense_points(
            (self.boundary, *self.margins, self.best_boundary), len(state.points)
        )
        self.surface.setVisible(state.show == "objective" and not plane.is_line)
        self.bound.setVisible(state.show == "bound" and not plane.is_line)
        self.line.setVisible(state.show != "scores" and plane.is_line)
        self.line.set_axes(y="total" if state.show == "bound" else "J(w)")
        self.scores.setVisible(state.show == "scores")

    def reveal(self, revealed: bool) -> None:
        self.to_best.setVisible(revealed and self.state.show_best and not self.theme.strong)
        if not revealed:
            self.picks.set([])

    def draw(self, result: Result, focus: Focus) -> None:
        self._result = result
        self._draw_plane(result)
        self._draw_losses(result, focus)
        self._draw_best(result)
        points = result.state.points
        if result.state.show == "scores":
            self.scores.draw(points, result.margins * points.y, result.test_scores, focus.selected)
        elif points.d == 1:
            self._draw_line(result)
        elif result.state.show == "bound":
            self._draw_bound(result)
        else:
            self._draw_surface(result)

    def _draw_line(self, result: Result) -> None:
        (w, summed, mistakes), state = result.weight_sweep, result.state
        is_bound = state.show == "bound"
        heights = summed if is_bound else summed / result.rows_used + state.lam * w**2
        self.line_total.update_style("summed hinge loss" if is_bound else "")
        self.line_total.set(w, heights)
        if is_bound:
            self.line_mistakes.set(w, mistakes)
        else:
            self.line_mistakes.hide()
        has_star = state.show_best and not is_bound
        self.line_best.at((*result.best_w, result.best_objective) if has_star else [])
        self.line.fit(w, [0, heights.max()], padding=(0.03, 0.06))

    def _draw_bound(self, result: Result) -> None:
        degrees, summed, mistakes = result.sweep
        self.summed.set(degrees, summed)
        self.counted.set(degrees, mistakes)
        self.angle.set(result.degrees)
        self.at_angle.set([result.degrees] * 2, [result.mistakes, result.summed_loss])
        self.bound.set_note(f"{show(result.mistakes)} ≤ {show(result.summed_loss)}")
        self.bound.fit(degrees, [0, summed.max()], padding=(0.03, 0.06))

    def _draw_plane(self, result: Result) -> None:
        xy, ((w1, w2), b) = self.plane.xy, result.state.plane.restrict(result.w)
        self.shading.set(lambda xs, ys: w1 * xs + w2 * ys[:, None] + b, -2, 2)
        self.plane.mark_wrong(None)  # the halos say more
        for kind, halos in enumerate(self.halos):
            halos.update_style(
                size=self.plane.dots[1].style.size * 1.9, width=1.6 if len(xy) < 200 else 0.7
            )
            halos.at(xy[result.kinds == kind])
        for line, score in zip((self.boundary, *self.margins), (0, 1, -1), strict=True):
            line.set(w1, w2, b - score)

    def _draw_losses(self, result: Result, focus: Focus) -> None:
        places = np.column_stack([result.margins, result.losses])
        for kind, dots in enumerate(self.places):
            dots.at(places[result.kinds == kind])
        self.picks.set(places)
        self.ring.at([] if focus.selected is None else places[focus.selected : focus.selected + 1])
        low, high = min(-1.5, result.margins.min()), max(3, result.margins.max())
        self.zero_one.set([4 * low, 0, 0, 4 * high], [1, 1, 0, 0])
        self.range.set(high, 1, "correct: 0 to 1")
        self.losses.fit([low, high], [0, 1 - low], padding=(0.04, 0.08))

    def _draw_best(self, result: Result) -> None:
        lines = (self.best_boundary, *self.best_margins)
        if not result.state.show_best:
            for layer in (self.best, self.best_arrow, *lines):
                layer.hide()
            return
        plane = result.state.plane
        (w1, w2), b = plane.restrict(result.best_w)
        self.best.at((w1, w2))
        self.best_arrow.set(*plane.project(np.outer((0, 1), result.best_w)))
        for line, score in zip(lines, (0, 1, -1), strict=True):
            line.set(w1, w2, b - score)

    def _draw_surface(self, result: Result) -> None:
        assert result.landscape is not None
        self.surface.set_heights(result.landscape)
        # Just above J(w), since a flat region of optima has no contour at its own height.
        self.level.set(result.landscape, [result.objective * (1 + 1e-9) + 1e-9])
        self.surface.set_note(f"J(w) = {show(result.objective)}")
        shown = [result.w, result.best_w] if result.state.show_best else [result.w]
        self.surface.keep_in_view([*map(result.on_axes, shown), *result.w_bounds])
