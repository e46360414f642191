"""Choosing τ: fit on 70% of the points, and take the τ with the least error on the other 30%."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .curve import predictions
from .lines import Grouped

_DECADE = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
_STAGE_POINTS = 8000  # points times bandwidths that take about 10 ms


class Split(NamedTuple):
    training: Array  # rows of (x, y)
    held_out: Array
    is_held_out: Array  # for each of the original points

    @classmethod
    def of(cls, xy: Array, seed: int) -> "Split":
        # Each point keeps its lot as others are added, so one more point barely alters the split.
        rank = np.random.default_rng(seed).random(len(xy)).argsort().argsort()
        is_held_out = rank < (3 * len(xy) + 5) // 10
        return cls(xy[~is_held_out], xy[is_held_out], is_held_out)


class Errors(NamedTuple):
    """Mean squared errors, for each τ tried so far."""

    taus: Array
    held_out: Array
    training: Array


def candidates(low: float, high: float) -> Array:
    """Round values of τ from `low` to `high`, ten to a decade."""
    steps = range(round(10 * math.log10(low)), round(10 * math.log10(high)) + 1)
    return np.array([float(f"{_DECADE[step % 10]}e{step // 10}") for step in steps])


def candidates_for(data: Grouped) -> Array:
    """From a few gaps between points, or less, to the width of the data less its outliers."""
    tail = len(data.x) // 20
    span = max(data.x[-1 - tail] - data.x[tail], 1e-20)
    return candidates(span / max(100, len(data.x) / 4), span)


def mean_squared_errors(training: Grouped, xy: Array, taus: Array) -> Array:
    """Of the predictions at the rows of `xy`, for each τ. Rounding error alone counts as 0."""
    x, y = xy.T
    with np.errstate(all="ignore"):
        errors = ((predictions(training, x, taus) - y) ** 2).mean(axis=1)
    dust = (1e-9 * np.ptp(y) + 1e-14 * np.abs(y).max()) ** 2
    return np.where(errors <= dust, 0.0, np.where(np.isnan(errors), np.inf, errors))


def best(taus: Array, errors: Array) -> float:
    """The τ with the least error, and of equals the largest, whose curve is the simplest."""
    return float(taus[errors <= errors.min() * (1 + 1e-9)].max())


def in_stages(taus: Array, points: int) -> list[Array]:
    return np.array_split(taus, min(len(taus), math.ceil(len(taus) * points / _STAGE_POINTS)))


def error_curves(split: Split) -> Iterator[tuple[float, Errors]]:
    training = Grouped.of(split.training)
    taus, found = candidates_for(training), np.empty((3, 0))
    for some in in_stages(taus, len(split.is_held_out)):
        errors = [
            mean_squared_errors(training, xy, some) for xy in (split.held_out, split.training)
        ]
        found = np.hstack([found, [some, *errors]])
        yield found.shape[1] / len(taus), Errors(*found)
