"""The four plots of bounds, one of which is shown beside the coins."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.numerics.confidence import wilson_interval
from mlchalk.engine.topics.uniform_convergence import algorithm
from mlchalk.engine.topics.uniform_convergence.result import Result
from mlchalk.engine.topics.uniform_convergence.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots

Move = Callable[[Pair], None]


class _ProbabilityPlot(Plot):
    """Plots probabilities against the starting toss on a log scale, with a line at δ."""

    def __init__(self, title: str, move_start: Move) -> None:
        super().__init__(title, Axis("starting toss", whole=True), Axis("probability", log=True))
        self.vacuous = Band(self, given=True, role="muted", opacity=0.1)
        self.delta = Line(self, given=True, role="ink", width=1, dash="dash")
        self.delta_label = Labels(self, given=True, hollow=True)
        self.vacuous_label = Labels(self, given=True, role="muted", hollow=True)
        self.start = Handle(self, "", move_start, along="x")
        self.crossings = Dots(self, role="gold", symbol="d", size=9)
        self.needed = Labels(self, role="gold", size=13, hollow=True)

    def show_state(self, state: State) -> None:
        delta = float(state.delta)
        self.start.set(state.start)
        self.delta.horizontal(delta)
        self.vacuous.set((0, state.horizon), 1, 1e30)
        self.delta_label.set(state.horizon, delta, f"δ = {show(delta)}", "below")
        self.vacuous_label.set(state.horizon, 1, "a bound above 1 says nothing")
        highest = max(10, algorithm.union_bound(float(state.gamma), 1).item())
        self.fit((0, state.horizon), (min(1e-5, delta / 100), highest), padding=(0.005, 0.03))

    def mark(self, result: Result, tosses: dict[str, int]) -> None:
        """Mark and label the sample sizes at which the bounds reach δ."""
        at, level = list(tosses.values()), [float(result.state.delta)] * len(tosses)
        self.crossings.set(at, level)
        texts = [f"{name} = {n:,}" for name, n in tosses.items()]
        if max(at) < 0.7 * result.state.horizon:
            self.needed.set(at, np.multiply(level, 1.7), texts, "right")
        else:
            self.needed.set(at, np.divide(level, 1.7), texts, "left")


class ChancePlot(_ProbabilityPlot):
    def __init__(self, move_start: Move) -> None:
        super().__init__("Chance of leaving after the start", move_start)
        self.bound = Curve(self, "union bound", role="gold", width=2.4)
        self.exact = Curve(self, role="model", width=2.4)
        self.simulated = Dots(self, "simulated", role="bad", symbol="s", size=6)
        self.interval = Band(self, "its 95% interval", role="bad", opacity=0.12)
        self.now = [Dots(self, role=role) for role in ("gold", "model")]
        self.values = [Labels(self, role=role) for role in ("gold", "model")]

    def draw(self, result: Result) -> None:
        state, starts = result.state, result.starts
        self.mark(result, {"N": result.tosses_needed})
        self.bound.set(starts, algorithm.union_bound(float(state.gamma), starts))
        self.exact.update_style(f"exact, to toss {state.horizon:,}")
        self.exact.set(starts, result.exact_so_far(starts))
        if result.simulation.done:
            leaving = result.coins.count_leaving(starts)
            some = slice(None, None, 1 + len(starts) // 40)
            self.simulated.set(starts[some], np.where(leaving, leaving / state.coins, np.nan)[some])
            self.interval.set(starts, *wilson_interval(leaving, state.coins))
        else:
            self.simulated.hide()
            self.interval.hide()
        chances = result.union_bound, float(result.exact_so_far(state.start))
        for dot, label, chance in zip(self.now, self.values, chances, strict=True):
            dot.set(state.start, chance)
            label.set(state.start, chance, show(chance, 3), "right")


class FixedPlot(_ProbabilityPlot):
    def __init__(self, move_start: Move) -> None:
        super().__init__("One sample size, or all from it on", move_start)
        self.all_bound = Curve(self, "all n: union bound", role="gold", width=2.4)
        self.all_exact = Curve(self, "all n: exact", role="model", width=2.4)
        self.one_bound = Curve(self, "one n: Hoeffding", role="gold", width=1.8, dash="dash")
        self.one_exact = Curve(self, "one n: exact", role="positive", width=1)

    def draw(self, result: Result) -> None:
        starts, gamma = result.starts, float(result.state.gamma)
        self.mark(result, {"N": result.tosses_needed, "n": result.fixed_tosses_needed})
        self.all_bound.set(starts, algorithm.union_bound(gamma, starts))
        self.all_exact.set(starts, result.exact_so_far(starts))
        self.one_bound.set(starts, algorithm.hoeffding(gamma, starts))
        self.one_exact.set(starts, result.fixed_probabilities)


class TermsPlot(Plot):
    """Plots Hoeffding's bound for each n on a linear scale, where the union bound is an area."""

    def __init__(self, move_start: Move) -> None:
        super().__init__("Failure at each n", Axis("sample size n", whole=True), "probability")
        self.terms = Curve(self, "Hoeffding's bound", role="gold", width=2.4)
        self.exact = Curve(self, "exact", role="positive", width=1)
        self.tail = Band(self, "sum: the union bound", role="gold", opacity=0.35)
        self.needed = Line(self, "N", role="gold", width=1.4, dash="dot")
        self.start = Handle(self, "", move_start, along="x")
        self.total = Labels(self, role="gold", size=14)

    def show_state(self, state: State) -> None:
        self.start.set(state.start)

    def draw(self, result: Result) -> None:
        state, starts, gamma = result.state, result.starts, float(result.state.gamma)
        self.terms.set(starts, algorithm.hoeffding(gamma, starts))
        self.exact.set(starts, result.fixed_probabilities)
        later = np.append(state.start, starts[starts > state.start])
        self.tail.set(later, 0, algorithm.hoeffding(gamma, later))
        self.needed.vertical(result.tosses_needed)
        relation = "≤" if state.start >= result.tosses_needed else ">"
        self.total.pin(0.7, 0.5, f"sum = {show(result.union_bound, 3)} {relation} δ")
        # The scale follows the first term, so that a far tail is not a sliver.
        top = min(2, max(2 * result.fixed_bound, 1e-30))
        self.fit((0, state.horizon), (-0.07 * top, top), padding=(0.005, 0))


class GrowthPlot(Plot):
    def __init__(self, move_gamma: Move) -> None:
        super().__init__("Sample size needed", Axis("accuracy γ", log=True), Axis("n", log=True))
        self.all_n = Curve(self, "N: union bound", role="gold", width=2.4)
        self.one_n = Curve(self, "one n: Hoeffding", role="gold", width=1.8, dash="dash")
        self.big_o = Curve(self, "(1/γ²) log(1/(δγ))", role="model", width=1.8, dash="dashdot")
        self.now = Dots(self, role="gold", symbol="d")
        self.value = Labels(self, role="gold", size=13)
        self.gamma = Handle(self, "", move_gamma, along="x")

    def show_state(self, state: State) -> None:
        self.gamma.set(float(state.gamma))

    def draw(self, result: Result) -> None:
        gamma, delta, N = float(result.state.gamma), float(result.state.delta), result.tosses_needed
        gammas = np.geomspace(min(0.01, gamma), max(0.5, gamma), 80)
        formulas = algorithm.union_sample_size, algorithm.fixed_sample_size, algorithm.big_o_form
        sizes = [formula(gammas, delta) for formula in formulas]
        for curve, size in zip((self.all_n, self.one_n, self.big_o), sizes, strict=True):
            curve.set(gammas, size)
        self.now.set(gamma, N)
        self.value.set(gamma, 2 * N, f"N = {N:,}", "right")
        self.fit(gammas, sizes, padding=(0.03, 0.06))
