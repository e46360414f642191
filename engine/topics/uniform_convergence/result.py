"""The bounds, the exact probability and the simulation, for one setting of φ, γ and δ.

Curves come from `algorithm`. N can have sixteen digits, which a float cannot round up reliably,
so N and the bounds at the starting toss are computed here in decimal arithmetic.
"""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import TypeVar

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.numerics.confidence import wilson_interval

from . import algorithm
from .band import Band
from .exact_probability import LeavingProbabilities, leaving_probabilities
from .simulation import Coins, toss_coins
from .state import State

T = TypeVar("T")


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _started(experiment: Experiment[T]) -> Experiment[T]:
    """Run the first stage now. At the usual sizes it is the only one, so plots follow a drag."""
    experiment.advance()
    if experiment.fraction == 1:
        experiment.finish()
    return experiment


class Result(Results[State]):
    def sides(self) -> int:
        return 2

    def rate(self) -> Fraction:
        """Return 2γ². Hoeffding's bound is sides · e^(−rate · n)."""
        return 2 * self.state.gamma**2

    def series(self) -> Decimal:
        """Return 1 + r + r² + …, by which the union bound multiplies Hoeffding's bound."""
        with localcontext(prec=50):  # 1 − r loses as many digits as γ² has zeros
            return 1 / (1 - _decimal(-self.rate()).exp())

    def log(self, value: Decimal) -> Decimal:
        return value.ln()

    def rounded(self, tosses: Decimal) -> int:
        return math.ceil(tosses)

    def band(self) -> Band:
        return Band(self.state.phi, self.state.gamma)

    def solve_for_n(self, factor: Decimal) -> Decimal:
        """Return the n at which `factor` times Hoeffding's bound equals δ."""
        return self.log(self.sides() * factor / _decimal(self.state.delta)) / _decimal(self.rate())

    @output("N for all n ≥ N, by the union bound")
    def tosses_needed(self) -> int:
        return self.rounded(self.solve_for_n(self.series()))

    @output("One fixed n, by Hoeffding's bound")
    def fixed_tosses_needed(self) -> int:
        return self.rounded(self.solve_for_n(Decimal(1)))

    @output("(1/γ²) log(1/(δγ))")
    def big_o(self) -> float:
        return float(algorithm.big_o_form(float(self.state.gamma), float(self.state.delta)))

    @output("Union bound, from the start on")
    def union_bound(self) -> float:
        return self.fixed_bound * float(self.series())

    @output("Hoeffding bound, at the start alone")
    def fixed_bound(self) -> float:
        return float(self.sides() * _decimal(-self.rate() * self.state.start).exp())

    @output("Exact chance, at the start alone")
    def fixed_probability(self) -> float:
        return float(self.band().probability_outside(self.state.start)[0])

    @part
    def exact(self) -> Experiment[LeavingProbabilities]:
        stages = leaving_probabilities(self.band(), self.state.horizon)
        return _started(Experiment("Exact probability", stages))

    @output("Exact chance, start to horizon", slow=True)
    def exact_probability(self) -> float:
        return float(self.exact.finish().at(self.state.start))

    @output("First start with exact chance ≤ δ", slow=True)
    def exact_tosses_needed(self) -> int | None:
        is_enough = self.exact.finish().values <= float(self.state.delta)
        return int(is_enough.argmax()) + 1 if is_enough.any() else None

    @part
    def simulation(self) -> Experiment[Coins]:
        stages = toss_coins(self.band(), self.state.coins, self.state.horizon, self.state.seed)
        return _started(Experiment("Tossing coins", stages))

    @output("Coins that leave", slow=True)
    def coins_leaving(self) -> int:
        return int(self.simulation.finish().count_leaving(np.array(self.state.start)))

    @output("Simulated frequency", slow=True)
    def simulated_frequency(self) -> float:
        return self.coins_leaving / self.state.coins

    @output("Its 95% interval", slow=True)
    def simulated_interval(self) -> list[float]:
        return [float(end) for end in wilson_interval(self.coins_leaving, self.state.coins)]

    @property
    def coins(self) -> Coins:
        """The simulated coins, as far as they have been tossed."""
        assert self.simulation.so_far is not None
        return self.simulation.so_far

    def exact_so_far(self, starts: Array | int) -> Array:
        assert self.exact.so_far is not None
        return self.exact.so_far.at(starts)

    @part
    def starts(self) -> Array:
        """The sample sizes (up to 300,) at which curves are drawn."""
        return np.unique(np.linspace(1, self.state.horizon, 300).round().astype(int))

    @part.when(lambda state: state.show in ("terms", "fixed"))
    def fixed_probabilities(self) -> Array:
        """The exact P(Aₙ) for each n in `starts`."""
        return self.band().probability_outside(self.starts)

    @part
    def timeline(self) -> Timeline:
        horizon = self.state.horizon
        return Timeline(horizon, "Toss", max(6, horizon / (30 if self.state.coins == 1 else 10)))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"start": {"N": self.tosses_needed}}
