"""Data whose features and label each have two values: its cells, counts and estimates."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.naive_bayes import algorithm
from mlchalk.engine.topics.naive_bayes.estimates import never_present

from .distribution import MISSING, Distribution


class Distinct(NamedTuple):
    cells: Array  # (r, n + 1), each different example once, with its label last
    counts: Array  # (r,), how often it occurs
    places: Array  # (m,), which of them each example is


@lru_cache(maxsize=4)
def distinct_rows(data: Dataset) -> Distinct:
    cells = np.column_stack([np.nan_to_num(data.X, nan=MISSING), data.y > 0]).astype(np.int8)
    codes = cells @ 3 ** np.arange(cells.shape[1])
    _, first, places, counts = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    return Distinct(cells[first], counts, places)


@lru_cache(maxsize=2)  # the smoothing slider estimates from the same data at every move
def count_data(data: Dataset) -> tuple[Array, list[int]]:
    """Return `algorithm.count_values` for the data, and the size of each class."""
    is_positive = data.y > 0
    sizes = np.bincount(is_positive, minlength=2).tolist()
    return algorithm.count_values(data.X, is_positive), sizes


def estimate_table(data: Dataset, alpha: Fraction) -> Distribution:
    """Estimate the probabilities as exact fractions. The prior is not smoothed."""
    counts, sizes = count_data(data)
    if not alpha and len(unseen := np.argwhere(counts.sum(axis=0) == 0)):
        y, feature = unseen[0]
        raise never_present(data.feature_names[feature], data.classes[y])
    zero, one = algorithm.estimate(counts.astype(object), np.array(alpha))
    return Distribution(Fraction(sizes[1], len(data)), tuple(one), tuple(zero))
