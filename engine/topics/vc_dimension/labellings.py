"""Labellings of m points as m-bit numbers, with the first point in the highest bit.

So the labelling written 0110 is the number 6, and counting up lists them all in order.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, frozen


def as_rows(labellings: ArrayLike, m: int) -> Array:
    """A row of m truth values for each labelling."""
    return np.asarray(np.asarray(labellings)[..., None] >> np.arange(m)[::-1] & 1, dtype=bool)


@cache
def all_rows(m: int) -> Array:
    """Every labelling of m points. These are also the corners of the m-cube."""
    return frozen(as_rows(np.arange(2**m), m), bool)


def as_text(labelling: int, m: int) -> str:
    return format(labelling, f"0{m}b") if m else ""


def sauer(m: int, d: int) -> int:
    """The most labellings of m points that a class of VC dimension d can realise."""
    return sum(math.comb(m, i) for i in range(min(m, d) + 1))


def prefix_counts(realised: Array, m: int) -> list[int]:
    """How many labellings are realised on the first 0, 1, …, m points."""
    return [len(np.unique(realised >> (m - k))) for k in range(m + 1)]


def largest_shattered(realised: Array, m: int, d: int) -> list[int]:
    """A largest subset of the points, counted from 0, on which every labelling is realised."""
    sizes = all_rows(m).sum(axis=1)
    for size in range(min(m, d), 0, -1):
        subsets = np.flatnonzero(sizes == size)[::-1]
        seen = np.sort((subsets[:, None] & realised).astype(np.int32), axis=1)
        is_shattered = np.count_nonzero(np.diff(seen, axis=1), axis=1) + 1 == 2**size
        if is_shattered.any():
            return np.flatnonzero(as_rows(subsets[is_shattered.argmax()], m)).tolist()
    return []


def conflict(labelling: int, realised: Array, m: int) -> list[int]:
    """Points whose labels already cannot be realised, with none to spare; or none at all."""
    if labelling in realised:
        return []
    differences, kept = realised ^ labelling, 2**m - 1
    for bit in range(m):
        fewer = kept & ~(1 << bit)
        if (differences & fewer).all():
            kept = fewer
    return np.flatnonzero(as_rows(kept, m)).tolist()
