"""Locally weighted regression: the fit, its weights, and the hold-out error."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.local_regression.result import Result
from mlchalk.engine.topics.local_regression.state import TAU_LIMITS, State, shows_fit, shows_growth
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Graph, Line, Segments
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row, widget_of

from .growth_plots import GrowthPlots

_MAX_MARKED = 400  # more halos or stems than this would overlap too much to read
_MIN_SPLIT = 10  # in a problem for hand calculation, a marked point would seem to be left out


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        fit = self.canvas = self.add_canvas("fit", "The local line", probe="probe")
        self.halos = Dots(fit, "weight", role="warm", opacity=0.4)
        self.held_out_points = Dots(fit, "held out", given=True, role="good", symbol="s")
        self.held_out_points.set_depth(Dots.depth + 1)
        self.curve = Graph(fit, "curve", width=2.4)
        self.line = Line(fit, "local line", role="negative", dash="dash")
        self.prediction = Dots(fit, role="probe", symbol="d", size=11)
        self.prediction.set_depth(Dots.depth + 2)

        self.weights = self.add("weights", Plot("Weights", "x", "w"))
        self.stems = Segments(self.weights, role="warm", width=1)
        self.weight_curve = Graph(self.weights, role="negative", width=1.4)
        self.tips = Dots(self.weights, role="positive", size=6)
        self.ring = Dots(self.weights, role="gold", hollow=True, size=15, width=2)
        self.picks = DragHandles(self.weights, pick=self.selected.emit, reach=6)
        self.query = Handle(self.weights, "", lambda to: self.edit(probe=to[0]), along="x")

        axes = Axis("bandwidth τ", log=True), Axis("mean squared error", log=True)
        self.errors = self.add("hold-out", Plot("70/30 hold-out", *axes))
        self.held_out = Curve(self.errors, "held out", role="good", width=2.4)
        self.training = Curve(self.errors, "training", role="muted", dash="dash", width=1.5)
        self.now = Dots(self.errors, role="probe", symbol="d", size=7)
        self.chosen = Dots(self.errors, "chosen", role="gold", symbol="star", size=12)
        self.no_split = Labels(self.errors, role="muted", size=13)
        self.tau = Handle(self.errors, "", self._move_tau, along="x")

        self.growth = GrowthPlots(self.add)
        self.fitting = widget_of(row((fit, 3), (column((self.weights, 4), (self.errors, 5)), 2)))
        return column(self.fitting, self.growth)

    def _move_tau(self, to: Pair) -> None:
        self.edit(tau=float(np.clip(to[0], *TAU_LIMITS)))

    def show_state(self, state: State) -> None:
        self.fitting.setVisible(shows_fit(state))
        self.growth.setVisible(shows_growth(state))
        self.query.set(state.probe)
        self.tau.set(state.tau)

    def draw(self, result: Result, focus: Focus) -> None:
        if shows_growth(result.state):
            self.growth.draw(result)
            return
        self._draw_points(result)
        self._draw_fit(result)
        self._draw_weights(result, focus.selected)
        self._draw_errors(result)

    def _draw_points(self, result: Result) -> None:
        xy, dots = result.state.points.xy, self.canvas.dots[1]
        marked = _thinned(np.flatnonzero(result.scaled_weights > 0.02))
        self.halos.at(xy[marked], dots.style.size * (1 + 2 * result.scaled_weights[marked] ** 0.5))
        self.held_out_points.update_style(size=dots.style.size)
        split = result.split if len(xy) >= _MIN_SPLIT else None
        self.held_out_points.at(split.held_out if split else [])
        dots.at(split.training if split else xy)
        raise_above_dense_points((self.curve, self.line), len(xy))
        self.canvas.set_note(f"fitted to all {counted(len(xy), 'point')}")

    def _draw_fit(self, result: Result) -> None:
        if result.curve and result.line:
            x_mean, y_mean, slope, _ = result.line
            self.curve.set(result.curve)
            self.line.set(slope, -1, y_mean - slope * x_mean)
        else:
            self.curve.hide()
            self.line.hide()
        q, x = result.state.probe, result.state.points.x
        place = [] if result.probe_prediction is None else [q, result.probe_prediction]
        self.prediction.at(place)
        is_outside = abs(q - np.clip(q, x.min(), x.max())) > np.ptp(x) / 10
        self.canvas.include(place if is_outside else [])

    def _draw_weights(self, result: Result, selected: int | None) -> None:
        points, q = result.state.points, result.state.probe
        tips = np.column_stack(
            [points.x, result.scaled_weights if result.is_far else result.weights]
        )
        marked = tips[_thinned(np.arange(len(tips)))]
        self.weights.set_axes(points.axes[0], "w / largest w" if result.is_far else "w")
        self.stems.join(marked * (1, 0), marked)
        self.tips.at(marked)
        self.picks.set(tips)
        self.ring.at([] if selected is None else tips[selected : selected + 1])
        if result.is_far:
            self.weight_curve.hide()
        else:
            self.weight_curve.set(result.weight_at)
        self.weights.fit([points.x.min(), points.x.max(), q], (0, 1), padding=(0.04, 0.08))

    def _draw_errors(self, result: Result) -> None:
        errors, tau = result.validation and result.validation.so_far, result.state.tau
        self.no_split.pin(0.5, 0.6, "" if result.validation else "Too few points to split.")
        self.now.at([] if result.holdout_error is None else [tau, result.holdout_error])
        chosen = result.chosen_so_far
        self.chosen.at([chosen, errors.held_out.min()] if errors and chosen else [])
        self.errors.set_note(f"chooses τ = {show(chosen)}" if chosen else "")
        if not errors:
            self.held_out.hide()
            self.training.hide()
            return
        self.held_out.set(errors.taus, errors.held_out)
        self.training.set(errors.taus, errors.training)
        # A tiny τ can send either error off by many decades, which would flatten the minimum.
        least, widest = errors.held_out.min(), errors.held_out[-1]
        shown = np.append(errors.held_out, errors.training).clip(least / 5, 3 * max(widest, least))
        self.errors.fit([*errors.taus, tau], shown, padding=(0.04, 0.08))


def _thinned(indices: Array) -> Array:
    return indices[:: 1 + len(indices) // _MAX_MARKED]
