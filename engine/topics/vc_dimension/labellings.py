"""Labellings of m points, stored as m-bit numbers with the first point in the highest bit.

The labelling written 0110 is the number 6, so counting up lists them all in order.
"""

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array


def as_rows(labellings: ArrayLike, m: int) -> Array:
    """Convert labellings (k,) to truth values (k, m)."""
    return np.asarray(np.asarray(labellings)[..., None] >> np.arange(m)[::-1] & 1, dtype=bool)


def as_text(labelling: int, m: int) -> str:
    return format(labelling, f"0{m}b") if m else ""


def find_conflict(labelling: int, realised: Array, m: int) -> list[int]:
    """Return a minimal set of points whose labels cannot be realised, or [] if there is none."""
    if labelling in realised:
        return []
    differences, kept = realised ^ labelling, 2**m - 1
    for bit in range(m):
        fewer = kept & ~(1 << bit)
        if (differences & fewer).all():
            kept = fewer
    return np.flatnonzero(as_rows(kept, m)).tolist()
