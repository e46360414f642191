"""Logistic regression on numbers: the points and the boundary, beside plots of the loss."""

from functools import partial

import numpy as np
from numpy.polynomial.polynomial import polygrid2d

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.logistic.algorithm import sigmoid
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.lines import Graph, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.widgets.buttons import column, row

from .loss import LossPicture
from .number_plots import PenaltyPlot, SurfacePlot, WeightsPlot
from .picture import LogisticView


class Numbers(LossPicture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view, "descent", "log_axis", "test_curve")
        self.boundary = _Boundary(view.add_canvas("plane", "The boundary", probe="probe"))
        self.floor = Line(self.loss, "optimum", role="good", dash="dash", width=1.6)
        self.surface = view.add("surface", SurfacePlot())
        self.weights = view.add("coefficients", WeightsPlot())
        self.penalty = view.add("optimum-by-lam", PenaltyPlot(lambda lam: view.edit(lam=lam)))
        self.ranked_plots = [self.weights]
        self._beside: dict[str, tuple[Plot, ...]] = {
            "surface": (self.loss, self.surface),
            "five-steps": (self.loss,),
            "weights": (self.loss, self.weights),
            "penalty": (self.penalty,),
        }
        plots = (self.surface, 6), (self.weights, 6), (self.loss, 5), (self.penalty, 1)
        left = column((self.boundary.canvas, 1), self.tools, gap=0)
        self.setLayout(row((left, 1), (column(*plots, gap=0), 1)))

    def shows(self, plot: Plot) -> bool:
        return plot is self.boundary.canvas or plot in self._beside[self.view.state.plots]

    def show_state(self, state: State) -> None:
        super().show_state(state)
        self.penalty.show_state(state)

    def draw(self, result: Result, step: int) -> None:
        plots = result.state.plots
        self.boundary.draw(result, step)
        if plots == "penalty":
            self.penalty.draw(result)
            return
        self.draw_loss(result, step, result.best_objective)
        if result.best_objective is None:
            self.floor.hide()
        else:
            self.floor.horizontal(result.best_objective)
        if plots == "surface":
            self.surface.draw(result, step)
        elif plots == "weights":
            self.weights.draw(result, step)


def _scores(coefficients: Array, xs: Array, ys: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(polygrid2d(ys, xs, coefficients.T))


def _probabilities(coefficients: Array, xs: Array, ys: Array) -> Array:
    return sigmoid(_scores(coefficients, xs, ys))


def _along_the_line(coefficients: Array, x: Array) -> Array:
    return np.asarray(_probabilities(coefficients, x, np.zeros(1))[0])


class _Boundary:
    """The layers on the canvas. Beside the plot of λ, only the optimum is drawn."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.shading = Shading(canvas)
        self.own = Contours(canvas, role="model", width=2.6)
        self.best = Contours(canvas, "optimum", role="good", width=2, dash="dash")
        self.own_curve = Graph(canvas, role="model", width=2.6)
        self.best_curve = Graph(canvas, "optimum", role="good", width=2, dash="dash")

    def draw(self, result: Result, step: int) -> None:
        state, best, plane = result.state, result.optimum.theta, result.state.plane
        own = None if state.plots == "penalty" and best is not None else result.theta(step)
        shaded = result.theta(step) if best is None or own is not None else best
        sliced = partial(result.polynomial.on_slice, plane=plane)
        self.shading.set(partial(_probabilities, sliced(shaded)), 0, 1)
        for layer in (self.own, self.own_curve):
            layer.update_style(f"step {result.finite_step(step):,}")
        for theta, line, curve in (
            (own, self.own, self.own_curve),
            (best, self.best, self.best_curve),
        ):
            unused = line if plane.is_line else curve
            unused.hide()
            if theta is None:
                (curve if plane.is_line else line).hide()
            elif plane.is_line:
                curve.set(partial(_along_the_line, sliced(theta)))
            else:
                line.set(partial(_scores, sliced(theta)))
        self.canvas.set_title("P(y = 1)" if plane.is_line else "The boundary")
        self.canvas.set_note(f"p = {show(sigmoid(result.probe_score(shaded)), 3)} at the probe")
        y = result.train.y
        self.canvas.mark_wrong(None if own is None else (result.scores(step)[: len(y)] > 0) != y)
