"""The one-class SVM: the accepted region, the dual meeting the primal, and one update."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.kernel_slice import sliced
from mlchalk.engine.topics.one_class.ascent import Update
from mlchalk.engine.topics.one_class.result import Result
from mlchalk.engine.topics.one_class.state import State
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.coordinates import GridFunction
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Graph, Line, Segments
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.scores import ScorePlot
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row

_HUGE = 1e300  # a coordinate beyond the edge of any plot


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self._sigma, self._is_infeasible, self._last = 1.0, False, 0
        self._iterate_of: tuple[object, ...] | None = None
        self.gaussian_button = button(
            "use-gaussian",
            "Use a Gaussian kernel",
            "Switch to a Gaussian kernel of a width that suits the points",
            lambda: self.edit(kernel="gaussian", sigma=self._sigma),
            primary=True,
        )
        plane = self._build_plane()
        self.scores = self.add("scores", ScorePlot("score w·φ(x)", self.selected.emit, boundary=1))
        left = column((plane, 1), row(self.gaussian_button, None))
        return row(
            (left, 4),
            (column((self._build_gap(), 1), (self._build_update(), 1), (self.scores, 1)), 3),
        )

    def _build_plane(self) -> Plot:
        plane = self.add_canvas("plane", "The accepted region", probe="probe", origin=True)
        self.plane = plane
        self.region = Shading(plane, role="cool", opacity=0.3)
        self.hull = Polygon(plane, "hull", role="muted", opacity=0.2)
        self.hull_edge = Curve(plane, role="muted", width=1.2)
        self.spokes = Segments(plane, role="gold", width=2)
        self.boundary = Contours(plane, "score = 1", width=2.2)
        self.iterate = Contours(plane, "ascent so far", role="model", width=1.8, dash="dash")
        self.support = Dots(plane, role="ink", hollow=True, size=17)
        self.weights = Dots(plane, "α so far", role="model", opacity=0.3)
        self.weights.set_depth(Dots.depth - 1)
        Dots(plane, "origin", given=True, role="ink", symbol="+", size=14).at((0, 0))
        self.numbers = Numbering(plane, given=True)
        self.updated = Labels(plane, role="model", size=15, hollow=True)
        self.verdict = Labels(plane, role="probe", size=14, hollow=True)
        return plane

    def _build_gap(self) -> Plot:
        self.gap = plot = self.add(
            "gap", Plot("The duality gap", Axis("update", whole=True), "objective")
        )
        self.primal = Curve(plot, "primal", role="negative", width=1.8)
        self.dual = Curve(plot, "dual", width=2.4)
        self.optimum = Line(plot, "optimum", role="ink", width=1.2, dash="dash")
        self.now = [Dots(plot, role="negative", symbol="t1", size=8), Dots(plot, size=8)]
        self.step_handle = Handle(plot, "", self._go_to_step, along="x", size=11)
        return plot

    def _build_update(self) -> Plot:
        self.update_plot = plot = self.add("update", Plot("One update", "αᵢ", "dual"))
        self.forbidden = Polygon(plot, "α < 0", role="bad", opacity=0.12)
        self.parabola = Graph(plot, width=2.4)
        self.arrow = Arrows(plot, role="ink", width=1.3)
        self.before = Dots(plot, "before", role="ink", hollow=True, size=12)
        self.after = Dots(plot, "after")
        self.message = Labels(plot, role="muted", size=13)
        return plot

    def _go_to_step(self, to: tuple[float, float]) -> None:
        step = max(0, round(to[0]))
        self.stepped.emit(step if step < self._last else None)

    def show_state(self, state: State) -> None:
        self.numbers.set(self.plane.xy)
        self.scores.setVisible(state.show == "scores")
        self.update_plot.setVisible(state.show == "update")
        raise_above_dense_points((self.boundary, self.iterate), len(state.points))

    def reveal(self, revealed: bool) -> None:
        self.gaussian_button.setVisible(revealed and self._is_infeasible and not self.theme.strong)
        if not revealed:
            self.step_handle.hide()
            self.update_plot.set_axes("αᵢ")

    def draw(self, result: Result, focus: Focus) -> None:
        self._sigma, self._is_infeasible = result.suggested_sigma, result.feasible is False
        self._last = len(result.ascent.updates)
        self._draw_optimum(result)
        self._draw_hull(result)
        self._draw_scores(result, focus.selected)
        self._draw_iterate(result, focus.step)
        self._draw_gap(result, focus.step)
        self._draw_update(result, result.update(focus.step))

    def _draw_scores(self, result: Result, selected: int | None) -> None:
        self.scores.set_note("" if result.margin else "none: there is no w")
        if result.state.show == "scores":
            scores = np.empty(0) if result.scores is None else result.scores
            points, probe = result.state.points, result.probe_score
            self.scores.draw(points, scores, result.test_scores, selected, probe)

    def _draw_optimum(self, result: Result) -> None:
        self.support.update_style("support vector" if result.margin else "surround the origin")
        self.support.at(
            self.plane.xy[result.support] if result.margin or self._is_infeasible else []
        )
        self.plane.set_note("none: infeasible" if self._is_infeasible else "")
        if result.score_grid is None:
            for layer in (self.region, self.boundary, self.verdict):
                layer.hide()
            return
        if self.boundary.data is None or self.boundary.data[0] != result.score_grid:
            self.region.set(partial(self._tint, result.score_grid), 0, 1)
        self.boundary.set(result.score_grid, [1])
        word = "normal" if result.probe_label else "anomalous"
        x, y = result.state.plane.project(result.state.probe)[0]
        self.verdict.set(x, y, f" {word}", "right")

    def _tint(self, scores: GridFunction, xs: Array, ys: Array) -> Array:
        """The tint on the grid is strong inside the region, and fades with the score outside."""
        values = self.plane.grid(scores)
        return np.where(values >= 1, 1, 0.3 * values.clip(0, 1) ** 2)

    def _draw_hull(self, result: Result) -> None:
        corners = np.empty((0, 2)) if result.hull is None else result.hull
        self.hull.update_style(role="bad" if self._is_infeasible else "muted", opacity=0.14)
        self.hull.set(*corners.T)
        self.hull_edge.set(*np.vstack([corners, corners[:1]]).T)
        self.spokes.update_style("" if self._is_infeasible else "1/‖w‖")
        if self._is_infeasible and result.hull is not None:
            self.spokes.join((0, 0), self.plane.xy[result.support])
        else:
            self.spokes.join((0, 0), [] if result.nearest is None else result.nearest)

    def _draw_iterate(self, result: Result, step: int) -> None:
        alpha, update = result.ascent.alpha(step), result.update(step)
        plane = result.state.plane
        if self._iterate_of != (drawn := (result.ascent, step, plane.columns, plane.anchor)):
            self._iterate_of = drawn
            self.iterate.set(sliced(plane, result.kernel(), result.X, alpha), [1])
        used = alpha > 0
        self.weights.at(self.plane.xy[used], 12 + 20 * np.sqrt(alpha[used] / (alpha.max() or 1)))
        if update and step < self._last:
            x1, x2 = self.plane.xy[update.i]
            self.updated.set(x1, x2, f"α{lowered(update.i + 1)}\n", "above")
        else:
            self.updated.hide()

    def _draw_gap(self, result: Result, step: int) -> None:
        duals, primals = result.ascent.duals, result.ascent.primals
        steps = np.arange(len(duals))
        top = 2 * result.objective if result.objective else duals.max() or 1
        self.dual.set(steps, duals)
        if np.isfinite(primals).any():
            self.primal.set(steps, primals)
        else:
            self.primal.hide()
        for dots, values in zip(self.now, (primals, duals), strict=True):
            dots.set(step, values[step])
        self.step_handle.set(step)
        if result.objective:
            self.optimum.horizontal(result.objective)
        else:
            self.optimum.hide()
        gap = primals[step] - duals[step]
        note = "no primal value" if np.isnan(gap) else f"primal − dual = {show(max(gap, 0), 2)}"
        self.gap.set_note("the dual has no maximum" if self._is_infeasible else note)
        self.gap.fit([0, max(1, self._last)], [0, top], padding=(0.04, 0.05))

    def _draw_update(self, result: Result, update: Update | None) -> None:
        self.forbidden.set([-_HUGE, 0, 0, -_HUGE], [-_HUGE, -_HUGE, _HUGE, _HUGE])
        if update is None:
            for layer in (self.parabola, self.arrow, self.before, self.after):
                layer.hide()
            is_stuck = not result.ascent.updates
            self.message.pin(0.6, 0.5, "Kᵢᵢ = 0: no peak" if is_stuck else "No update yet")
            self.update_plot.set_axes("αᵢ")
            self.update_plot.set_note("")
            self.update_plot.fit([-0.2, 1], [0, 1])
            return
        name = f"α{lowered(update.i + 1)}"
        self.message.hide()
        self.update_plot.set_axes(name)
        self.update_plot.set_note(f"{name}: {show(update.old, 3)} → {show(update.new, 3)}")
        self.parabola.set(update.dual_at)
        before, after = (update.old, float(update.dual_at(update.old))), (update.new, update.dual)
        self.before.at(before)
        self.after.at(after)
        self.arrow.set(before, after)
        alphas = np.array([0, update.old, update.peak])
        width = np.abs(alphas - update.peak).max() or 1 / update.K_ii
        span = np.array(
            [min(0, update.peak) - 0.25 * width, update.peak, alphas.max() + 0.6 * width]
        )
        self.update_plot.fit(span, update.dual_at(span), padding=(0, 0.12))
