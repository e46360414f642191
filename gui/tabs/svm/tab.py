"""The kernel SVM: the plane, and beside it feature space or a chart."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.kernel_slice import Grid
from mlchalk.engine.numerics.svm_dual.solver import Solution
from mlchalk.engine.topics.svm.result import LIFT_STEPS, Result
from mlchalk.engine.topics.svm.smo import Trace
from mlchalk.engine.topics.svm.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.lines import Segments
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.scores import ScorePlot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .charts import CostChart, ErrorChart, SmoCharts, SweepCharts
from .space import FeatureSpace, Scene


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.plane = plane = self.add_canvas("plane", "Input space", probe="probe")
        self.shading = Shading(plane)
        self.margins = Contours(plane, "margins", width=1.2, dash="dash")
        self.boundary = Contours(plane, "boundary", width=2.4)
        self.hard = Contours(plane, "no slack", role="model", width=2, dash="dot")
        self.slack = Segments(plane, "slack", role="bad", width=1.6)
        self.free = Dots(plane, "free", role="ink", hollow=True, width=1.7)
        self.bound = Dots(plane, "bound", role="muted", symbol="s", hollow=True, width=1.1)
        self.pair = Dots(plane, role="good", hollow=True, size=30, width=3)
        self.pair_names = Labels(plane, role="good", size=16, hollow=True)
        self.numbers = Numbering(plane, given=True)

        self.space = FeatureSpace(self.selected.emit)
        self.sweep = SweepCharts(lambda C: self.edit(C=C))
        self.cost = CostChart(lambda p: self.edit(dimensions=p))
        self.smo = SmoCharts()
        self.scores = ScorePlot("score w·φ(x) + b", self.selected.emit, has_margins=True)
        self.errors, self.swept = ErrorChart(self.edit), self.add_form("swept")
        self.beside = {
            "lift": [self.add("feature-space", self.space.plot)],
            "sweep": [self.add("weights", self.sweep.weights), self.add("slack", self.sweep.slack)],
            "scores": [self.add("scores", self.scores)],
            "errors": [self.add("errors", self.errors.plot)],
            "cost": [self.add("cost", self.cost.plot)],
            "smo": [
                self.add("climb", self.smo.objectives),
                self.add("alpha", self.smo.multipliers),
            ],
        }
        others = [plot for plots in self.beside.values() for plot in plots]
        return row((plane, 11), (column(self.swept, *((plot, 1) for plot in others)), 10))

    def show_state(self, state: State) -> None:
        for view, plots in self.beside.items():
            for plot in plots:
                plot.setVisible(view == state.show)
        self.swept.setVisible(state.declared()["swept"].when(state) and not self.theme.strong)
        self.errors.show_state(state)
        self.numbers.set(self.plane.xy)
        self.space.set_given(False)
        self.sweep.place_handles(state.C)
        self.cost.handle.set(state.dimensions)

    def draw(self, result: Result, focus: Focus) -> None:
        solution, view, grid = result.solution, result.state.show, result.score_grid
        if view == "smo":
            solution = self._draw_step(result.trace, focus.step)
            grid = solution.on(result.state.plane)
        else:
            is_crowded = len(result.slack_lines) > 25
            self.slack.update_style(
                width=1 if is_crowded else 1.6, opacity=0.5 if is_crowded else 1
            )
            self.slack.join(result.slack_lines[:, 0], result.slack_lines[:, 1])
            self.plane.set_note("marker size shows α" if solution.exact else "not exact")
            self.pair.hide()
            self.pair_names.hide()
        self._draw_fit(solution, grid)
        if view == "errors":  # the hollow test points must stand out
            for layer in (self.free, self.bound, self.slack, self.margins):
                layer.hide()
            self.plane.set_note("" if solution.exact else "not exact")
        if view == "sweep" and result.hard_margin_grid:
            self.hard.set(result.hard_margin_grid)
        else:
            self.hard.hide()
        if view == "lift":
            progress = focus.step / LIFT_STEPS if result.timeline else 1.0
            probe = result.state.plane.project(result.state.probe)
            self.space.show(
                Scene(result.lift, progress, probe, result.lifted_probe, focus.selected)
            )
        elif view == "cost":
            self.cost.draw(result)
        elif view == "sweep":
            self.sweep.draw(result)
        elif view == "errors":
            self.errors.draw(result)
        elif view == "scores":
            points, probe_score = result.state.points, result.probe_score
            self.scores.draw(
                points, solution.scores, result.test_scores, focus.selected, probe_score
            )

    def _draw_fit(self, solution: Solution, grid: Grid) -> None:
        xy = self.plane.xy
        self.plane.mark_wrong((solution.scores > 0) != (solution.y > 0))
        self.shading.set(grid, -1.5, 1.5)
        self.boundary.set(grid)
        self.margins.set(grid, (-1, 1))
        # Markers shrink as they multiply, so that the points stay in sight.
        dot, count = self.plane.dots[1].style.size, np.count_nonzero(solution.alpha)
        growth = 12 if count <= 20 else 8 if count <= 60 else 4
        sizes = dot + 4 + growth * np.sqrt(solution.alpha / (solution.alpha.max() or 1))
        self.free.at(xy[solution.free], sizes[solution.free])
        self.bound.update_style(size=dot + 2 + growth)
        self.bound.at(xy[solution.bound])

    def _draw_step(self, trace: Trace, t: int) -> Solution:
        """Mark the pair that SMO step t moves, and return the classifier after it."""
        solution = trace.at(t)
        pair = [trace.steps[t - 1].i, trace.steps[t - 1].j] if t else []
        self.slack.hide()
        self.plane.set_note(f"SMO step {t:,}")
        self.pair.at(self.plane.xy[pair])
        self.pair_names.set(
            self.plane.xy[pair, 0], self.plane.xy[pair, 1], [f"α{lowered(i + 1)}\n" for i in pair]
        )
        self.smo.draw(trace, t, pair)
        return solution
