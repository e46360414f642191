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
_UNITS = 2**43  # in 1 bit
# What a class of each size adds to its branch's sum. They are whole numbers, so they add exactly.
TERMS = {"entropy": np.rint(_N_LOG_N * _UNITS).astype(np.int64), "gini": _COUNTS**2}


def branch_costs(criterion: str, counts: Array) -> Array:
    """Size × impurity (m,) for each column of the class counts (k, m)."""
    terms = TERMS[criterion][counts] if criterion == "entropy" else counts * counts
    return costs_from_terms(criterion, counts.sum(axis=0), terms.sum(axis=0))


def costs_from_terms(criterion: str, sizes: Array, sums: Array) -> Array:
    """Size × impurity (m,) for branches with these sizes (m,) and sums (m,) of `TERMS`."""
    if criterion == "entropy":
        return np.asarray((TERMS[criterion][sizes] - sums) / _UNITS)
    return np.asarray(sizes - sums / np.maximum(sizes, 1))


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
