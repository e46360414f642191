"""What every form of Naive Bayes shares: smoothed estimates, and deciding from log-products."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, quoted

from . import algorithm

_TIE = 1e-12  # log-products that differ by less than this share differ only by rounding


class Estimates(NamedTuple):
    """Probabilities (count + α)/(total + V·α), with a row for each outcome of each feature."""

    counts: Array  # (r, k), in each class
    totals: Array  # (r, k), of the outcomes that compete with it
    choices: Array  # (r,), the number V of those outcomes
    alpha: Fraction

    def as_floats(self) -> Array:
        counts, alpha = self.counts.astype(float), float(self.alpha)
        return algorithm.smoothed(counts, self.totals, self.choices[:, None], alpha)

    def at(self, row: int, y: int) -> Fraction:
        count, total = (Fraction(each.item(row, y)) for each in (self.counts, self.totals))
        return (count + self.alpha) / (total + int(self.choices[row]) * self.alpha)


class Terms(NamedTuple):
    """One example's log-odds of class `pair[1]` against `pair[0]`, as a sum."""

    pair: tuple[int, int]
    prior: float
    names: Sequence[str]
    values: Array  # (t,), the largest in size first
    absent: float | None = None  # under the Bernoulli model, from all the words that it lacks


def ranked(values: Array) -> Array:
    """Return the indices of the terms, from the largest in size. One that is 0/0 is first."""
    return np.argsort(-np.nan_to_num(np.abs(values), nan=np.inf), kind="stable")


def logarithm(values: object) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.asarray(values, dtype=float)))


def log_ratios(logs: Array, pair: tuple[int, int] = (0, 1)) -> Array:
    """Subtract one column of logarithms (..., k) from another. 0/0 gives NaN."""
    with np.errstate(invalid="ignore"):
        return np.asarray(logs[..., pair[1]] - logs[..., pair[0]])


def are_largest(log_q: Array) -> Array:
    """Return which of the log-products (..., k) are the largest, or tie with it."""
    best = log_q.max(axis=-1, keepdims=True)
    return np.asarray(log_q >= best - _TIE * np.abs(best))


def winners(log_q: Array) -> Array:
    """Return the class with the largest product. A tie goes to the first."""
    return np.asarray(are_largest(log_q).argmax(axis=-1))


def log_odds(log_q: Array) -> Array:
    """Return the log-odds of the second of two classes, which is exactly 0 in a tie."""
    is_tie = are_largest(log_q).all(axis=-1) & np.isfinite(log_q).all(axis=-1)
    return np.where(is_tie, 0.0, log_ratios(log_q))


def normalised(log_q: Array) -> Array:
    """Return the posteriors (..., k), which are NaN where every product is 0."""
    with np.errstate(invalid="ignore"):
        q = np.exp(log_q - log_q.max(axis=-1, keepdims=True))
    return np.asarray(q / q.sum(axis=-1, keepdims=True))


def never_present(feature: str, class_name: str) -> InputError:
    return InputError(
        f"{quoted(feature)} is missing in every row of class {quoted(class_name)}, so its "
        "estimate is 0/0. Keep smoothing above 0."
    )
