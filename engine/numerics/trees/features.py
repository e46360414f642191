"""A dataset's features as a tree reads them, and where a threshold goes between two values."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset

_SLACK = 1e-8  # of the distance from a threshold to the next training value


def category_names(data: Dataset, feature: int) -> tuple[str, ...]:
    """A categorical feature's values, then "?" for a missing one. A number has none."""
    words = data.categories[feature] if data.categories else ()
    return (*words, "?") if words else ()


def coded(data: Dataset, X: Array | None = None) -> Array:
    """The data's features (n, d), or X, with a missing category as a value after the others."""
    X = data.X if X is None else X
    if not any(data.categories):
        return X
    return np.where(np.isnan(X), [len(words) for words in data.categories], X)


@dataclass(frozen=True, eq=False)
class Features:
    """A training set, sorted once for all the splits that are tried on it."""

    X: Array  # (n, d), coded
    y: Array  # (n,), class indices
    k: int
    is_category: Array  # (d,)
    ranks: Array  # (d, n), each value's place among the distinct values of its feature

    @classmethod
    def of(cls, data: Dataset) -> Self:
        if not len(data) or data.target is None:
            raise InputError("There are no points: click the plane to add some.")
        X, ranks = np.ascontiguousarray(coded(data)), np.empty((data.d, len(data)), np.uint16)
        for j in range(data.d):
            checkpoint()
            ranks[j] = np.unique(X[:, j], return_inverse=True)[1]
        is_category = np.array([bool(category_names(data, j)) for j in range(data.d)])
        return cls(X, data.target, data.k, is_category, ranks)


def branches(values: Array, thresholds: Array | float) -> Array:
    """The branch (m,) that each value takes: 0 for x ≤ t and 1 above, or its category.

    The threshold of a categorical feature is NaN.
    """
    is_category = np.isnan(thresholds)
    if not is_category.any():
        return np.asarray(values > thresholds).astype(int)
    return np.where(is_category, values, values > thresholds).astype(int)


def class_table(branch: Array, y: Array, k: int, weights: Array | None = None) -> Array:
    """The count, or the weight, of each class in each branch (branches, k)."""
    size = k * max(2, branch.max() + 1)
    return np.bincount(branch * k + y, weights, size).reshape(-1, k)


def left_limits(low: Array, high: Array) -> Array:
    """The largest value that goes left: the midpoint, and anything that only rounding puts above.

    Standardised values are not short decimals, so a value that is halfway between two others on
    paper can come out on either side of their computed midpoint.
    """
    middle = midpoints(low, high)
    return np.asarray(middle + _SLACK * (high - middle))


def midpoints(low: Array, high: Array) -> Array:
    """Thresholds with low ≤ t < high. Between short decimals, each is the decimal midpoint.

    So a new example that is on a threshold on paper is on it here, and goes to the left.
    """
    with np.errstate(all="ignore"):
        middle = (low + high) / 2
        scale = 10 ** (13 - np.floor(np.log10(np.maximum(np.abs(low), np.abs(high)))))
        decimal = np.round(middle * scale) / scale
    is_between = (low < decimal) & (decimal < high)
    return np.where(is_between, decimal, np.where(middle < high, middle, low))
