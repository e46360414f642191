"""The settings: the coin, the guarantee that is wanted, and the size of the simulation."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Exact, Integer, Switch
from mlchalk.engine.core.settings import Settings, setting

from .algorithm import union_sample_size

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
        "How far the running mean may be from φ",
    )
    delta: Fraction = setting(
        Fraction(1, 20),
        Exact(1e-100, 1, (0.001, 0.5), log=True, below=True),
        "Failure chance δ",
        "The probability of failure that the guarantee allows",
    )
    start: int = setting(
        100,
        Integer(1, MAX_TOSSES, (1, 100_000), log=True),
        "Starting toss",
        "The smallest sample size at which leaving the band counts",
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
            N = np.ceil(union_sample_size(float(state.gamma), float(state.delta)))
            wanted = max(600, min(1.2 * float(N), 100_000), state.start)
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
