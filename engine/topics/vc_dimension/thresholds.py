"""Linear threshold functions on the cube {0, 1}ⁿ: h(x) = 1 when w·x ≥ t.

Up to six bits, every such function has small whole weights, so a search through those is
exhaustive. The tests check that it finds the known number of functions for each n.
"""

import math
from collections import Counter
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.progress import checkpoint

from .algorithm import all_labellings

MAX_SEARCHED_BITS = 6
MAX_LISTED_BITS = 4
_MAX_WEIGHT = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5, 6: 9}  # the largest that n bits can need


class Threshold(NamedTuple):
    """The weights and the threshold of the function that is 1 when w·x ≥ t."""

    w: tuple[int, ...]
    t: int


@cache
def _ordered_weights(n: int) -> Array:
    """All rows 0 ≤ w₁ ≤ … ≤ wₙ, by their sum. Negating and permuting bits gives all others."""
    weights = combinations_with_replacement(range(_MAX_WEIGHT[n] + 1), n)
    return frozen(sorted(weights, key=sum), int)


@lru_cache(maxsize=64)
def find_threshold(table: str) -> Threshold | None:
    """Return the smallest whole weights that give this truth table, or None if no weights do."""
    y, n = np.array([label == "1" for label in table]), len(table).bit_length() - 1
    X = all_labellings(n).astype(float)
    # Each bit's correlation with the label fixes the sign and the rank of its weight.
    correlation = y @ (2 * X - 1)
    ranks, signs = np.abs(correlation).argsort().argsort(), np.where(correlation < 0, -1, 1)
    W = _ordered_weights(n)[:, ranks] * signs
    scores = X @ W.T
    lowest, highest = scores[y].min(axis=0, initial=np.inf), scores[~y].max(axis=0, initial=-np.inf)
    if not (lowest > highest).any():
        return None
    best = (lowest > highest).argmax()
    return Threshold(tuple(W[best].tolist()), int(lowest[best]) if y.any() else 1)


def find_conflict(table: str) -> list[int]:
    """Return inputs a, b labelled 1 and c, d labelled 0 with a + b = c + d, or [] if none exist.

    Up to eight bits, a function has such inputs exactly when it is not a threshold function.
    """
    # Read in base 3, the bits of two inputs add up without carrying.
    in_base_3 = [int(f"{x:b}", 3) for x in range(len(table))]
    ones, zeros = ([x for x, label in enumerate(table) if label == y] for y in "10")
    sums = {in_base_3[a] + in_base_3[b]: [b, a] for a in ones for b in ones}
    pairs = ((c, d) for c in zeros for d in zeros if in_base_3[c] + in_base_3[d] in sums)
    return next(([*sums[in_base_3[c] + in_base_3[d]], c, d] for c, d in pairs), [])


def _threshold_sums(W: Array, values: Array) -> Array:
    """The distinct sums of `values` (2ⁿ,) over inputs with w·x ≥ t, for any row w and any t."""
    scores = W @ all_labellings(W.shape[1]).T
    order = np.argsort(-scores, axis=1)
    is_step = np.diff(np.take_along_axis(scores, order, axis=1), axis=1, append=-1000) != 0
    return np.unique(np.append(values[order].cumsum(axis=1)[is_step], 0))


@cache
def threshold_functions(n: int) -> Array:
    """List the threshold functions as labellings of the 2ⁿ inputs, for n ≤ `MAX_LISTED_BITS`."""
    weights = range(-_MAX_WEIGHT[n], _MAX_WEIGHT[n] + 1)
    return _threshold_sums(np.array(list(product(weights, repeat=n))), 1 << np.arange(2**n)[::-1])


@cache
def threshold_count(n: int) -> int:
    """Count the threshold functions of n bits, without listing them.

    A threshold function is fixed by how many inputs it labels 1 and how many of those have each
    bit set (Chow's theorem). So find these counts for ordered weights, and then count the ways
    to negate and permute the bits.
    """
    base = 2**n + 1
    packed = np.column_stack([np.ones(2**n, dtype=int), all_labellings(n)]) @ base ** np.arange(
        n + 1
    )
    total = 0
    for code in _threshold_sums(_ordered_weights(n), packed).tolist():
        checkpoint()
        ones, *with_bit = (code // base**place % base for place in range(n + 1))
        repeats = math.prod(map(math.factorial, Counter(with_bit).values()))
        total += math.factorial(n) // repeats * 2 ** sum(2 * count != ones for count in with_bit)
    return total
