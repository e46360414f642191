"""Choosing τ: fit on 70% of the points, and take the τ with the least error on the other 30%."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset

from .fast_curve import predictions
from .local_lines import Grouped

_DECADE = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
_MAX_STAGE_WORK = 8000  # points times bandwidths that take about 10 ms


class Split(NamedTuple):
    training: Array  # (about 0.7m, 2), rows of (x, y)
    held_out: Array  # (about 0.3m, 2)
    is_held_out: Array  # (m,)

    @classmethod
    def of(cls, xy: Array, seed: int) -> "Split":
        # Each point keeps its random number, so adding a point barely alters the split.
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
    """The τ to try: from a few gaps between points up to the data's width without outliers."""
    tail = len(data.x) // 20
    span = max(data.x[-1 - tail] - data.x[tail], 1e-20)
    return candidates(span / max(100, len(data.x) / 4), span)


def mean_squared_errors(training: Grouped, xy: Array, taus: Array) -> Array:
    """The error on the points xy (k, 2) for each τ. Rounding error alone counts as 0."""
    x, y = xy.T
    with np.errstate(all="ignore"):
        errors = ((predictions(training, x, taus) - y) ** 2).mean(axis=1)
    roundoff = (1e-9 * np.ptp(y) + 1e-14 * np.abs(y).max()) ** 2
    return np.where(errors <= roundoff, 0.0, np.where(np.isnan(errors), np.inf, errors))


def batches(taus: Array, points: int) -> list[Array]:
    return np.array_split(taus, min(len(taus), math.ceil(len(taus) * points / _MAX_STAGE_WORK)))


def error_curves(points: Dataset, seed: int) -> Iterator[tuple[float, Errors]]:
    """Try each candidate τ, yielding the share done and the errors so far."""
    split = Split.of(points.xy, seed)
    training = Grouped.of(split.training)
    taus, found = candidates_for(training), np.empty((3, 0))
    for some in batches(taus, len(split.is_held_out)):
        errors = [
            mean_squared_errors(training, xy, some) for xy in (split.held_out, split.training)
        ]
        found = np.hstack([found, [some, *errors]])
        yield found.shape[1] / len(taus), Errors(*found)
