"""Bias and variance: resampled fits, cross-validation fold by fold, and learning curves."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.bias_variance.narration import fold_scores
from mlchalk.engine.topics.bias_variance.result import Result
from mlchalk.engine.topics.bias_variance.state import MAX_DEGREE, State, has_truth
from mlchalk.engine.topics.bias_variance.truths import TRUTHS
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.lines import Curve, Graph, Segments
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .error_plots import AlongPlot, DegreePlot, FoldPlot, LearningPlot

_MAX_RESIDUALS = 200


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        fit = self.canvas = self.add_canvas("fit", "Data and fits", probe="probe")
        self.fits = Curve(fit, "resampled", width=1, opacity=0.4)
        self.truth = Graph(fit, "truth", given=True, role="good", width=3)
        self.average = Curve(fit, "average", role="negative", dash="dash", width=2.4)
        self.curve = Curve(fit, "fit", width=2.4)
        self.misses = Segments(fit, role="negative", width=1.4)
        self.chosen = Dots(fit, role="negative", symbol="s")
        self.chosen.set_depth(Dots.depth + 1.2)
        self.unused = Dots(fit, role="muted", hollow=True, size=6, width=1, opacity=0.6)
        self.at_probe = Dots(fit, role="probe", symbol="d")
        self.degrees = self.add("degrees", DegreePlot(self._move_degree))
        self.along = self.add("along", AlongPlot())
        self.folds = self.add("folds", FoldPlot(self.stepped.emit))
        self.learning = self.add("learning", LearningPlot())
        self.plots_while_concealed = ("fit",)
        self.fold_form = self.add_form("folds")
        side = column(
            (self.folds, 3), (self.degrees, 5), (self.along, 3), (self.learning, 1), gap=2
        )
        return row((column((fit, 1), self.fold_form), 8), (side, 7))

    def _move_degree(self, to: Pair) -> None:
        self.edit(degree=int(np.clip(round(to[0]), 0, MAX_DEGREE)))

    def show_state(self, state: State) -> None:
        self.degrees.setVisible(state.show != "learning")
        self.along.setVisible(state.show == "split")
        self.folds.setVisible(state.show == "folds")
        self.fold_form.setVisible(state.show == "folds")
        self.learning.setVisible(state.show == "learning")
        for plot in (self.degrees, self.learning):
            plot.use_log_scale(state.log_scale)
        self.degrees.handle.set(state.degree)
        if state.points.d > 1:
            self.canvas.set_caption("The polynomial uses only this feature.")
        if state.show != "split" and self.canvas.probe:
            self.canvas.probe.hide()
        if has_truth(state):
            self.truth.set(TRUTHS[state.truth].at)
        else:
            self.truth.hide()

    def draw(self, result: Result, focus: Focus) -> None:
        state, step = result.state, focus.step
        x, y = result.x[0], state.points.y
        self.canvas.include([(x, y.min() - np.ptp(y) / 8), (x, y.max() + np.ptp(y) / 8)])
        raise_above_dense_points((self.fits, self.truth, self.average, self.curve), len(y))
        self.chosen.update_style(size=dot_size(len(y)) + 1)
        if state.show == "split":
            self._draw_resampled(result, step)
            self.along.draw(result)
        else:
            self.at_probe.hide()
            self._draw_partial_fit(result, step)
        if state.show == "learning":
            self.learning.draw(result, step)
            return
        self.degrees.draw(result)
        if state.show == "folds":
            self.folds.draw(result, step)

    def _draw_resampled(self, result: Result, step: int) -> None:
        """The fits so far. Until the last step, the newest is bold and its own set is drawn."""
        x, curves = result.grid, result.resampled_fits.so_far
        self.misses.hide()
        self.unused.hide()
        if curves is None:
            curves = np.empty((0, len(x)))
        is_playing = 0 < step < len(curves)
        self.fits.update_style("resampled" if result.model else "bootstrap")
        if step and len(curves):
            self.fits.set(x, curves[:step])
        else:
            self.fits.hide()
        self.curve.update_style("newest" if is_playing else "fit")
        self.curve.set(x, curves[step - 1] if is_playing else result.curve)
        if result.model and step > 1:
            self.average.set(x, curves[:step].mean(axis=0))
        else:
            self.average.hide()
        self.at_probe.at([] if is_playing else [result.probe_x[0], result.probe_prediction])
        self.chosen.update_style("its set")
        if not is_playing:
            self.chosen.hide()
        elif result.model:
            self.canvas.dots[1].at([])
            self.unused.at(self.canvas.xy)
            self.chosen.set(result.x, result.resampled_y[step - 1])
        else:
            is_drawn = result.bootstrap_counts[step - 1] > 0
            self.canvas.dots[1].at(self.canvas.xy[is_drawn])
            self.unused.at(self.canvas.xy[~is_drawn])
            self.chosen.hide()

    def _draw_partial_fit(self, result: Result, step: int) -> None:
        """The fit without one fold, or to some of the points."""
        xy, is_fold = result.state.plane.places(result.state.points), result.state.show == "folds"
        rows, curve = result.partial_fit(step) if step else (np.arange(len(xy)), result.curve)
        others = np.delete(xy, rows, axis=0)
        self.fits.hide()
        self.average.hide()
        self.curve.update_style("fit to the rest" if is_fold and step else "fit")
        self.curve.set(result.grid, curve)
        self.canvas.dots[1].at(xy[rows])
        self.chosen.update_style("held out")
        self.chosen.at(others if is_fold else [])
        self.unused.at([] if is_fold else others)
        scores = fold_scores(result) if is_fold else ()
        if 0 < step <= len(scores) and len(others) <= _MAX_RESIDUALS:
            self.misses.join(others, np.column_stack([others[:, 0], scores[step - 1].predicted]))
        else:
            self.misses.hide()
