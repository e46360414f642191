"""The cost of a split: the sum over its branches of size × impurity, in floats and exactly."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.kinds import Choice
from mlchalk.engine.data.dataset_kind import MAX_POINTS

CRITERIA = Choice({"entropy": "Entropy", "gini": "Gini impurity"})
_COUNTS = np.arange(MAX_POINTS + 1)
_N_LOG_N = _COUNTS * np.log2(np.maximum(_COUNTS, 1))


def branch_costs(criterion: str, counts: Array) -> Array:
    """Size × impurity (m,) for each column of the class counts (k, m)."""
    sizes = counts.sum(axis=0)
    if criterion == "entropy":
        return np.asarray(_N_LOG_N[sizes] - _N_LOG_N[counts].sum(axis=0))
    return np.asarray(sizes - (counts * counts).sum(axis=0) / np.maximum(sizes, 1))


def is_cheaper(criterion: str, first: Array, second: Array) -> bool:
    """Whether the first of two splits of one node costs less, in exact arithmetic.

    Each is a table of counts (branches, k).
    """
    if criterion == "gini":
        return _gini_purity(first) > _gini_purity(second)
    # 2 to the power of a cost is a ratio of whole numbers of the form cᶜ.
    powers = Counter([*first.sum(axis=1).tolist(), *second.ravel().tolist()])
    powers.subtract([*second.sum(axis=1).tolist(), *first.ravel().tolist()])
    above = math.prod(c ** (c * times) for c, times in powers.items() if times > 0)
    below = math.prod(c ** (c * -times) for c, times in powers.items() if times < 0)
    return bool(above < below)


def _gini_purity(table: Array) -> Fraction:
    rows = (row for row in table.tolist() if any(row))
    return sum((Fraction(sum(c * c for c in row), sum(row)) for row in rows), Fraction())
