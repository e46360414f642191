"""Linear threshold functions on the cube {0, 1}ⁿ: h(x) = 1 when w·x ≥ t.

Up to six bits each of them has small whole weights, so a search through those is a proof. The
tests check that the search finds the known number of functions for every n.
"""

import math
from collections import Counter
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.progress import checkpoint

from .labellings import all_rows

MAX_SEARCHED = 6
MAX_LISTED = 4
_LARGEST_WEIGHT = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5, 6: 9}


class Threshold(NamedTuple):
    w: tuple[int, ...]
    t: int


@cache
def _ordered_weights(n: int) -> Array:
    """0 ≤ w₁ ≤ … ≤ wₙ, the smallest first. Negating and renaming bits gives all the others."""
    weights = combinations_with_replacement(range(_LARGEST_WEIGHT[n] + 1), n)
    return frozen(sorted(weights, key=sum), int)


@lru_cache(maxsize=64)
def threshold_for(table: str) -> Threshold | None:
    """The smallest whole weights that give this truth table, if any weights do."""
    y, n = np.array([label == "1" for label in table]), len(table).bit_length() - 1
    X = all_rows(n).astype(float)
    # How strongly each bit goes with the label fixes its weight's sign and its rank.
    leaning = y @ (2 * X - 1)
    W = _ordered_weights(n)[:, np.abs(leaning).argsort().argsort()] * np.where(leaning < 0, -1, 1)
    scores = X @ W.T
    lowest, highest = scores[y].min(axis=0, initial=np.inf), scores[~y].max(axis=0, initial=-np.inf)
    if not (lowest > highest).any():
        return None
    best = (lowest > highest).argmax()
    return Threshold(tuple(W[best].tolist()), int(lowest[best]) if y.any() else 1)


def clash(table: str) -> list[int]:
    """Inputs a, b labelled 1 and c, d labelled 0 with a + b = c + d, which no weights allow.

    Up to eight bits, every function that is not a threshold function has such inputs.
    """
    # Read in base 3, the bits of two inputs add up without carrying.
    spread = [int(f"{x:b}", 3) for x in range(len(table))]
    ones, zeros = ([x for x, label in enumerate(table) if label == y] for y in "10")
    sums = {spread[a] + spread[b]: [b, a] for a in ones for b in ones}
    pairs = ((c, d) for c in zeros for d in zeros if spread[c] + spread[d] in sums)
    return next(([*sums[spread[c] + spread[d]], c, d] for c, d in pairs), [])


def _cuts(W: Array, values: Array) -> Array:
    """For each row of weights and each threshold, the sum of `values` over the inputs above."""
    scores = W @ all_rows(W.shape[1]).T
    order = np.argsort(-scores, axis=1)
    is_step = np.diff(np.take_along_axis(scores, order, axis=1), axis=1, append=-1000) != 0
    return np.unique(np.append(values[order].cumsum(axis=1)[is_step], 0))


@cache
def threshold_functions(n: int) -> Array:
    """All of them, as labellings of the 2ⁿ inputs, for n up to `MAX_LISTED`."""
    weights = range(-_LARGEST_WEIGHT[n], _LARGEST_WEIGHT[n] + 1)
    return _cuts(np.array(list(product(weights, repeat=n))), 1 << np.arange(2**n)[::-1])


@cache
def threshold_count(n: int) -> int:
    """A threshold function is fixed by how many inputs it labels 1 and how many of those have
    each bit set (Chow's theorem). So find these counts for ordered weights, and count the ways
    of negating and renaming the bits.
    """
    base = 2**n + 1
    packed = np.column_stack([np.ones(2**n, dtype=int), all_rows(n)]) @ base ** np.arange(n + 1)
    total = 0
    for code in _cuts(_ordered_weights(n), packed).tolist():
        checkpoint()
        ones, *with_bit = (code // base**place % base for place in range(n + 1))
        repeats = math.prod(map(math.factorial, Counter(with_bit).values()))
        total += math.factorial(n) // repeats * 2 ** sum(2 * count != ones for count in with_bit)
    return total
