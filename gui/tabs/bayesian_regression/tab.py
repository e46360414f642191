"""Bayesian regression: the fit, parameter space, and the coefficients' path."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.bayesian_regression.result import Result
from mlchalk.engine.topics.bayesian_regression.state import VARIANCE_LIMITS, State
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.families import Family
from mlchalk.gui.plots.lines import Graph
from mlchalk.gui.plots.shapes import Band, Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row, widget_of

from .parameter_plots import CoefficientPath, ParameterSpace


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        fit = self.canvas = self.add_canvas("fit", "Fit and predictive band", probe="probe")
        self.samples = Family(fit, "samples", width=1, opacity=0.6)
        self.map = Graph(fit, "MAP", width=2.8)
        self.least_squares = Graph(fit, "least squares", role="negative", dash="dash", width=1.8)
        self.band = Band(fit, "± 2 s.d.", opacity=0.14)
        self.unseen = Dots(fit, given=True, role="muted", hollow=True, size=7, width=1)
        self.at_probe = Dots(fit, role="probe", symbol="d")
        self.space = self.add("parameters", ParameterSpace())
        self.path = self.add("path", CoefficientPath(self._move_ratio))
        self.side = widget_of(column((self.space, 1), (self.path, 1), gap=2))
        self.both = row((fit, 3), (self.side, 2))
        return self.both

    def _move_ratio(self, to: Pair) -> None:
        tau2 = np.clip(self.state.sigma2 / to[0], *VARIANCE_LIMITS)
        self.edit(tau2=float(f"{tau2:.3g}"))

    def show_state(self, state: State) -> None:
        self.side.setVisible(state.show != "fit")
        self.space.setVisible(state.shows_parameters)
        self.path.setVisible(state.shows_path)
        self.both.setStretch(1, 2 if state.show == "all" else 3)
        self.space.name_axes(state.shown_pair)
        self.path.handle.set(state.sigma2 / state.tau2)

    def draw(self, result: Result, focus: Focus) -> None:
        fit = result.at_step(focus.step)
        self._draw_fit(result, fit)
        if result.state.shows_parameters:
            self.space.draw(result, fit)
        if result.state.shows_path:
            self.path.draw(fit.path, fit.lam, fit.posterior.theta)

    def _draw_fit(self, result: Result, fit: Result) -> None:
        posterior, xy = fit.posterior, self.state.points.xy
        seen = len(xy) if fit is result else fit.rows_used
        self.canvas.dots[1].at(xy[:seen])
        self.unseen.at(xy[seen:])
        self.canvas.include(_band_room(result))
        raise_above_dense_points((self.map, self.least_squares), len(xy))
        self.map.set(posterior.curve)
        self.band.follow(posterior.band)
        self.at_probe.set(result.state.probe, fit.predictive_mean)
        if fit.least_squares:
            self.least_squares.update_style(
                "least squares" if fit.least_squares.is_unique else "shortest least squares"
            )
            self.least_squares.set(fit.least_squares.curve)
        else:
            self.least_squares.hide()
        if len(result.normals):
            self.samples.follow(partial(posterior.sampled_curves, result.normals))
        else:
            self.samples.hide()


def _band_room(result: Result) -> Array:
    """Two places (2, 2) to keep in view. No slider moves them, unless every y is the same."""
    x, y = result.state.points.xy.T
    if len(y) and np.ptp(y):
        return np.array([(x[0], y.min() - np.ptp(y) / 4), (x[0], y.max() + np.ptp(y) / 4)])
    probe = np.array([result.state.probe])
    return np.column_stack([[*probe, *probe], result.posterior.band(probe)]).clip(-1e12, 1e12)
