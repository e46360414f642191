"""The charts that can stand beside the SVM's plane: the effect of C, costs, and SMO's progress."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.topics.svm import sweep
from mlchalk.engine.topics.svm.error_sweep import ErrorCurves
from mlchalk.engine.topics.svm.result import Result
from mlchalk.engine.topics.svm.smo import Trace
from mlchalk.engine.topics.svm.state import State
from mlchalk.gui.plots.annotations import Labels, Side
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars, Dots
from mlchalk.gui.theme.style import Dash

_LINE_STYLES: tuple[tuple[str, Dash], ...] = (("model", "solid"), ("good", "dash"), ("gold", "dot"))
_ERROR_STYLES: tuple[tuple[str, Dash], ...] = (("model", "dash"), ("bad", "solid"), ("gold", "dot"))


class SweepCharts:
    def __init__(self, set_cost: Callable[[float], object]) -> None:
        C_axis = Axis("slack cost C", log=True)
        self.weights = Plot("w as C changes", C_axis, "weight")
        self.slack = Plot("Slack as C changes", C_axis, "total slack Σξ")
        self._plots = (self.weights, self.slack)
        self.curves = [Curve(self.weights, role=role, dash=dash) for role, dash in _LINE_STYLES]
        self.total = Curve(self.slack, role="bad")
        self.now = [Dots(plot, role="probe") for plot in self._plots]
        self.handles = [Handle(p, "", lambda to: set_cost(to[0]), along="x") for p in self._plots]
        self.notes = [Labels(plot, role="muted", size=13) for plot in self._plots]

    def place_handles(self, C: float) -> None:
        for handle in self.handles:
            handle.set(C)

    def draw(self, result: Result) -> None:
        solution, experiment = result.solution, result.path
        w = sweep.plotted_weights(solution.w, solution.norm2)
        self.now[0].set(np.full(len(w), solution.C), w)
        self.now[1].set(solution.C, result.total_slack)
        limit = f"With this kernel, drawn for\nup to {sweep.MAX_KERNEL_POINTS:,} points."
        for note in self.notes:
            note.pin(0.5, 0.8, "" if experiment else limit)
        if experiment and not experiment.done and self.weights.steady:
            return  # during a drag, keep the last complete curves
        path = experiment.so_far if experiment else None
        if path is None:
            path = sweep.Path(np.empty(0), np.empty((0, len(w))), np.empty(0))
        for index, curve in enumerate(self.curves):
            if index < len(w):
                curve.update_style(f"w{lowered(index + 1)}" if w is solution.w else "‖w‖")
                curve.set(path.C, path.w[:, index])
            else:
                curve.hide()
        self.total.set(path.C, path.slack)
        C_values = [*sweep.C_RANGE, solution.C]
        self.weights.fit(C_values, [0, *w, *path.w.ravel()], padding=(0.04, 0.14))
        self.slack.fit(C_values, [0, result.total_slack, *path.slack], padding=(0.04, 0.14))


class ErrorChart:
    """Training, test and cross-validation error against C or σ, which a handle moves."""

    def __init__(self, edit: Callable[..., object]) -> None:
        self.plot = plot = Plot("Error", Axis("slack cost C", log=True), "misclassified, %")
        self._swept = "C"
        self.curves = [Curve(plot, role=role, dash=dash, width=2.4) for role, dash in _ERROR_STYLES]
        self.least = Dots(plot, "least", role="good", symbol="star", size=11)
        self.now = Dots(plot, role="probe", size=8)
        self.handle = Handle(plot, "", lambda to: edit(**{self._swept: to[0]}), along="x")

    def show_state(self, state: State) -> None:
        self._swept = state.swept_setting
        name = "width σ" if self._swept == "sigma" else "slack cost C"
        self.plot.set_title(f"Error as {name[-1]} changes")
        self.plot.set_axes(Axis(name, log=True), "misclassified, %")
        self.handle.set(getattr(state, self._swept))

    def draw(self, result: Result) -> None:
        experiment, value = result.error_curves, getattr(result.state, self._swept)
        now = [100 * score.error for score in (result.training_score, result.test_score) if score]
        self.now.set([value] * len(now), now)
        if experiment is None or (not experiment.done and self.plot.steady):
            return  # during a drag, keep the last complete curves
        found = experiment.so_far or ErrorCurves(np.empty(0), {"training": np.empty(0)})
        for curve, (name, errors) in zip(self.curves, found.errors.items(), strict=False):
            curve.update_style(name)
            curve.set(found.values, 100 * errors)
        for curve in self.curves[len(found.errors) :]:
            curve.hide()
        if experiment.done and found.best:
            name, place = found.best
            self.least.set(found.values[place], 100 * found.errors[name][place])
        else:
            self.least.hide()
        heights = 100 * np.nan_to_num(np.concatenate(list(found.errors.values())))
        self.plot.fit([*found.values, value], [0, 5, *now, *heights], padding=(0.04, 0.1))


class CostChart:
    def __init__(self, set_dimensions: Callable[[int], object]) -> None:
        self.plot = plot = Plot(
            "The cost of one decision",
            Axis("dimensions p", log=True),
            Axis("multiplications", log=True),
        )
        self.phi = Curve(plot, "through φ", width=2.6)
        self.kernel = Curve(plot, "through K", role="good", width=2.6, dash="dash")
        self.one = Curve(plot, "one value of K", role="muted", width=1.6, dash="dot")
        self.now = Dots(plot, role="probe")
        self.counts = Labels(plot, size=13)
        self.handle = Handle(plot, "", lambda to: set_dimensions(max(1, round(to[0]))), along="x")

    def draw(self, result: Result) -> None:
        costs = result.costs
        if result.phi_operations:
            self.phi.set(costs.p, costs.phi)
        else:
            self.phi.hide()
        self.plot.set_note("" if result.phi_operations else "φ is infinite-dimensional")
        self.kernel.set(costs.p, costs.kernel)
        self.one.set(costs.p, costs.one_kernel)
        p = result.state.dimensions
        counts = [float(n) for n in (result.phi_operations, result.kernel_operations) if n]
        self.now.set([p] * len(counts), counts)
        # Both curves rise, so these corners are clear of them.
        sides: tuple[Side, ...] = tuple(
            "above left" if n == max(counts) else "below right" for n in counts
        )
        self.counts.set([p] * len(counts), counts, [show(n) for n in counts], sides)
        self.plot.fit([*costs.p, p], [1, *costs.phi, *costs.kernel, *counts], padding=0.04)


class SmoCharts:
    def __init__(self) -> None:
        self.objectives = Plot("Dual and primal values", "SMO step", "objective")
        self.optimum = Line(self.objectives, "optimum", role="muted", width=1, dash="dot")
        self.primal = Curve(self.objectives, "primal", role="gold", width=1.5, dash="dash")
        self.dual = Curve(self.objectives, "dual", width=2.4)
        self.now = Dots(self.objectives, role="probe")
        self.multipliers = Plot("Multipliers", "point i", "αᵢ")
        self.limit = Line(self.multipliers, "C", role="muted", width=1, dash="dot")
        self.bars = Bars(self.multipliers, "α")
        self.moved = Bars(self.multipliers, "just moved", role="good", opacity=1)

    def draw(self, trace: Trace, t: int, pair: list[int]) -> None:
        steps, optimum, alpha = np.arange(t + 1), trace.optimum, trace.alpha[t]
        self.optimum.horizontal(optimum.dual)
        self.primal.set(steps, trace.primal[: t + 1])
        self.dual.set(steps, trace.dual[: t + 1])
        self.now.set(t, trace.dual[t])
        self.objectives.fit([0, trace.last], [0, 2.5 * optimum.dual], padding=0.04)
        used = np.flatnonzero(alpha)
        self.bars.set(used + 1, alpha[used], thickness=max(0.7, len(alpha) / 250))
        self.moved.set(np.add(pair, 1), alpha[pair], thickness=max(0.7, len(alpha) / 100))
        self.limit.horizontal(optimum.C)
        top = max(optimum.alpha.max(), trace.alpha.max())
        self.multipliers.fit([0.5, len(alpha) + 0.5], [0, top], padding=(0.02, 0.08))
