"""When does a coin's running mean φ̂ₙ stay within γ of φ for good?

Aₙ is the event |φ̂ₙ − φ| > γ. Hoeffding gives P(Aₙ) ≤ 2rⁿ with r = e^(−2γ²), and the union bound
sums that over every n from a starting toss on.
"""

import math
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple, Self, TypeVar

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Exact, Integer, Switch
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.numerics.confidence import wilson

from .band import Band
from .exact import Chances, leaving_chances
from .simulation import Coins, toss_coins

T = TypeVar("T")
MAX_TOSSES = 1_000_000
MAX_DRAWS = 10**9
_ROUND_HORIZONS = [step * 10**power for power in range(2, 7) for step in (1, 2, 3, 4, 6, 8)]
VIEWS = {
    "chance": "Bound, exact and simulated",
    "terms": "The proof: adding the terms",
    "fixed": "One n against all n",
    "growth": "N against γ",
}


@dataclass(frozen=True)
class State(Settings):
    phi: Fraction = setting(
        Fraction(1, 2), Exact(0, 1, (0, 1)), "Bias φ", "The probability of heads"
    )
    gamma: Fraction = setting(
        Fraction(1, 10),
        Exact(1e-7, 1, (0.01, 0.5), log=True),
        "Accuracy γ",
        "How far the running mean may stray from φ",
    )
    delta: Fraction = setting(
        Fraction(1, 20),
        Exact(1e-100, 1, (0.001, 0.5), log=True, below=True),
        "Risk δ",
        "The chance of failure that the guarantee allows",
    )
    start: int = setting(
        100,
        Integer(1, MAX_TOSSES, (1, 100_000), log=True),
        "Starting toss",
        "Leaving the band counts from this toss on",
    )
    coins: int = setting(
        1000, Integer(1, 10_000, (1, 1000), log=True), "Coins", "How many coins are tossed"
    )
    show: str = setting("chance", Choice(VIEWS), "Show", "The second plot", place="view")
    horizon: int = setting(
        600,
        Integer(1, MAX_TOSSES, (10, 100_000), log=True),
        "Horizon",
        "The last toss, for the simulation and the exact probability",
        place="more",
    )
    reach_n: bool = setting(
        True,
        Switch(),
        "The horizon grows to reach N",
        "Keeps N in the picture, up to 100,000 tosses. Setting the horizon switches this off",
        place="more",
    )
    seed: int = setting(0, SEED, "Seed", "The same seed gives the same tosses", place="view")

    def validated(self, changed: frozenset[str]) -> Self:
        state = self
        if "horizon" in changed and "reach_n" not in changed:
            state = replace(state, reach_n=False)
        if state.reach_n:
            wanted = max(600, min(1.2 * Result(state).tosses_needed, 100_000), state.start)
            state = replace(state, horizon=next(h for h in _ROUND_HORIZONS if h >= wanted))
        if state.start > state.horizon:
            if {"start", "horizon"} <= changed:
                raise InputError(
                    f"The starting toss (start) is past the horizon, {state.horizon:,}: "
                    "lower one or raise the other."
                )
            both = state.horizon if "horizon" in changed else state.start
            state = replace(state, start=both, horizon=both)
        if state.coins * state.horizon > MAX_DRAWS:
            raise InputError(
                f"{state.coins:,} coins to a horizon of {state.horizon:,} is past the limit of "
                f"{MAX_DRAWS:,} tosses in all: lower either."
            )
        return state


class Growth(NamedTuple):
    """Tosses needed against γ, at the current δ."""

    gamma: Array
    all_n: Array
    one_n: Array
    big_o: Array


def _decimal(value: Fraction) -> Decimal:
    """With 28 digits, so that rounding up finds the right N even when N has fifteen."""
    return Decimal(value.numerator) / value.denominator


def _begun(experiment: Experiment[T]) -> Experiment[T]:
    """With its first stage done: at the usual sizes that is all of it, so it follows a drag."""
    experiment.advance()
    if experiment.fraction == 1:
        experiment.finish()
    return experiment


def big_o_form(gamma: Array | float, delta: float) -> Array:
    return np.asarray(np.log(1 / (delta * gamma)) / gamma**2)


class Result(Results[State]):
    def sides(self) -> int:
        return 2

    def rate(self) -> Fraction:
        """Hoeffding's bound is sides · e^(−rate · n)."""
        return 2 * self.state.gamma**2

    def series(self) -> Decimal:
        """1 + r + r² + …, the price of asking for every later n too."""
        with localcontext(prec=50):  # 1 − r loses as many digits as γ² has zeros
            return 1 / (1 - _decimal(-self.rate()).exp())

    def log(self, value: Decimal) -> Decimal:
        return value.ln()

    def whole(self, tosses: Decimal) -> int:
        return math.ceil(tosses)

    def band(self) -> Band:
        return Band(self.state.phi, self.state.gamma)

    def solved(self, factor: Decimal) -> Decimal:
        """The n at which `factor` times Hoeffding's bound comes down to δ."""
        return self.log(self.sides() * factor / _decimal(self.state.delta)) / _decimal(self.rate())

    def hoeffding(self, n: Array | int) -> Array:
        return np.asarray(self.sides() * np.exp(-float(self.rate()) * n))

    def union(self, start: Array | int) -> Array:
        return np.asarray(self.hoeffding(start) * float(self.series()))

    @output("Tosses needed for all n ≥ N")
    def tosses_needed(self) -> int:
        return self.whole(self.solved(self.series()))

    @output("Tosses needed for one fixed n")
    def fixed_tosses_needed(self) -> int:
        return self.whole(self.solved(Decimal(1)))

    @output("(1/γ²) log(1/(δγ))")
    def big_o(self) -> float:
        return float(big_o_form(float(self.state.gamma), float(self.state.delta)))

    @output("Union bound, from the start on")
    def union_bound(self) -> float:
        return float(self.union(self.state.start))

    @output("Hoeffding bound, at the start alone")
    def fixed_bound(self) -> float:
        return float(self.hoeffding(self.state.start))

    @output("Exact chance, at the start alone")
    def fixed_probability(self) -> float:
        return float(self.band().chance_outside(self.state.start)[0])

    @part
    def exact(self) -> Experiment[Chances]:
        stages = leaving_chances(self.band(), self.state.horizon)
        return _begun(Experiment("Exact probability", stages))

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
        return _begun(Experiment("Tossing coins", stages))

    @output("Coins that leave", slow=True)
    def coins_leaving(self) -> int:
        return int(self.simulation.finish().leavers(np.array(self.state.start)))

    @output("Simulated frequency", slow=True)
    def simulated_frequency(self) -> float:
        return self.coins_leaving / self.state.coins

    @output("Its 95% interval", slow=True)
    def simulated_interval(self) -> list[float]:
        return [float(end) for end in wilson(self.coins_leaving, self.state.coins)]

    @property
    def coins(self) -> Coins:
        """The simulation so far."""
        assert self.simulation.so_far is not None
        return self.simulation.so_far

    def exact_so_far(self, starts: Array | int) -> Array:
        assert self.exact.so_far is not None
        return self.exact.so_far.at(starts)

    @part
    def starts(self) -> Array:
        """The tosses at which curves are drawn."""
        return np.unique(np.linspace(1, self.state.horizon, 300).round().astype(int))

    @part
    def single_chances(self) -> Array | None:
        """P(Aₙ) at each of `starts`, for the views that draw it."""
        is_drawn = self.state.show in ("terms", "fixed")
        return self.band().chance_outside(self.starts) if is_drawn else None

    @part
    def growth(self) -> Growth:
        now, delta = float(self.state.gamma), float(self.state.delta)
        gamma = np.geomspace(min(0.01, now), max(0.5, now), 80)
        rate = 2 * gamma**2
        all_n, one_n = np.log(2 / (delta * -np.expm1(-rate))) / rate, np.log(2 / delta) / rate
        return Growth(gamma, all_n, one_n, big_o_form(gamma, delta))

    @part
    def timeline(self) -> Timeline:
        horizon = self.state.horizon
        return Timeline(horizon, "Toss", max(6, horizon / (30 if self.state.coins == 1 else 10)))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"start": {"N": self.tosses_needed}}
