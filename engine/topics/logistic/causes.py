"""The slips that change a run: which exclude each other, and how common each is.

A slip's cost is 1 if it is common and 2 if it is rare. A set of slips costs their sum, and cheaper
sets are tried first.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip, Slips
from mlchalk.engine.core.numerals import counted, show

from .descent import Batch
from .result import Result
from .slips import SLIPS

Group = Mapping[str, int]  # slips of which a program can have only one, each with its cost


def _in_one_part(name: str, symbol: str) -> Slip:
    """A slip in the gradient that is made for w alone, or for b alone."""
    slip = next(each for each in SLIPS if each.name == name)
    wrong: Any = slip.result

    def gradient(result: Result, batch: Batch, p: Array) -> Array:
        made, right = wrong.gradient(result, batch, p), Result.gradient(result, batch, p)
        return np.vstack([made[:-1], right[-1]] if symbol == "w" else [right[:-1], made[-1]])

    advice = f"{slip.advice} This is in the update of {symbol} alone."
    return Slip(f"{name}-for-{symbol}", type("OnePart", (wrong,), {"gradient": gradient}), advice)


_IN_ONE_PART = (
    *(
        _in_one_part(name, "w")
        for name in ("mean-gradient", "gradient-over-width", "gradient-never-reset")
    ),
    _in_one_part("mean-gradient", "b"),
)
BY_NAME = {slip.name: slip for slip in (*SLIPS, *_IN_ONE_PART)}
FEATURES = {
    "presence-features": 1,
    "folder-entries-as-emails": 2,
    "undecodable-email-blank": 2,
    "counts-over-total": 2,
    "counts-over-length": 2,
    "word-tokens": 2,
}
LABELS = {"ham-positive": 1}
NUMBER_FEATURES = {"features-standardised": 1}
NUMBER_LABELS = {"classes-swapped": 1, "signed-labels": 1}
IN_THE_DATA = {*FEATURES, *LABELS, *NUMBER_FEATURES, *NUMBER_LABELS}
START = {"bias-starts-at-zero": 1, "bias-starts-at-hundredth": 2}
GRADIENT = {
    "mean-gradient": 1,
    "gradient-over-width": 2,
    "gradient-never-reset": 4,
    "mean-gradient-for-w": 3,
    "gradient-over-width-for-w": 3,
    "gradient-never-reset-for-w": 4,
    "mean-gradient-for-b": 4,
}
BIAS = {"bias-never-updated": 2, "bias-after-weights": 2}
PENALTY = {
    "half-penalty": 1,
    "bias-penalised": 1,
    "penalty-without-step": 2,
    "penalty-sign": 2,
    "penalty-not-squared": 2,
    "norm-for-weights": 2,
}
RESET = {"weights-not-reset": 2, "nothing-reset": 2}
NORM = {"bias-in-norm": 1, "squared-norm": 2}


def combinations_of(groups: Sequence[Group]) -> Iterator[tuple[int, Slips]]:
    """Every choice of at most one slip from each group, with its cost, the cheapest first."""
    choices = product(*([("", 0), *group.items()] for group in groups))
    for choice in sorted(choices, key=lambda choice: sum(cost for _, cost in choice)):
        yield sum(cost for _, cost in choice), tuple(BY_NAME[name] for name, _ in choice if name)


# Each of these makes a slip that has a number in it.


def step_size(factor: float, advice: str) -> Slip:
    class Scaled(Result):
        def update(self, batch: Batch, theta: Array, p: Array) -> Array:
            return super().update(batch._replace(eta=factor * batch.eta), theta, p)

    return Slip("other-step-size", Scaled, advice)


def other_eta(used: float, eta: float) -> Slip:
    return step_size(used / eta, f"You used η = {show(used)}, and it is {show(eta)} here.")


def other_lam(used: float, lam: float) -> Slip:
    class Replaced(Result):
        def penalties(self, eta: Array, lam: Array) -> Array:
            return super().penalties(eta, np.full(lam.shape, used))

    advice = f"Your penalty acts as if λ = {show(used)}, and λ is {show(lam)} here."
    return Slip("other-penalty", Replaced, advice)


def other_start(b: float) -> Slip:
    class Started(Result):
        def initial_bias(self) -> float:
            return b

    return Slip("other-initial-bias", Started, f"You started from b = {show(b)}, and not 0.1.")


def other_penalty(factor: float) -> Slip:
    class Scaled(Result):
        def penalties(self, eta: Array, lam: Array) -> Array:
            return super().penalties(eta, factor * lam)

    advice = f"You used {show(2 * factor)}·λw as the penalty's gradient, which is 2λw."
    return Slip("other-penalty-factor", Scaled, advice)


def other_count(made: int, wanted: int) -> Slip:
    if abs(made - wanted) == 1:
        return BY_NAME["one-step-extra" if made > wanted else "one-step-short"]
    advice = f"You made {counted(made, 'update')}, and not {wanted:,}."
    return Slip("other-number-of-updates", type("Counted", (Result,), updates(made)), advice)


def updates(count: int) -> dict[str, Any]:
    """The override that makes a result take this many updates."""
    return {"updates": lambda self: count}
