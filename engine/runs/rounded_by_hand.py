"""Results that a program rounded itself, as `round(mse, 4)` does."""

from dataclasses import replace

import numpy as np

from .stored import Stored


def as_rounded(stored: Stored) -> Stored:
    """With the error of that rounding, if every entry stops at three to eight decimal places.

    Fewer places could be an exact result, and would let a wrong one pass.
    """
    if stored.unit or not stored.is_dense:
        return stored
    for places in range(9):
        if np.array_equal(stored.values.round(places), stored.values):
            return replace(stored, unit=0.5 * 10.0**-places) if places > 2 else stored
    return stored
