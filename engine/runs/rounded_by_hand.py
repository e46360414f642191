"""Results that a program rounded itself, as `round(mse, 4)` does."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array

from .stored import Stored


def decimal_places(values: Array) -> int | None:
    """The decimal place at which every entry stops, if that is the eighth or an earlier one."""
    return next((p for p in range(9) if np.array_equal(np.round(values, p), values)), None)


def as_rounded(stored: Stored) -> Stored:
    """With the error of that rounding, if every entry stops at three to eight decimal places.

    Fewer places could be an exact result, and would let a wrong one pass.
    """
    if stored.unit or not stored.is_dense:
        return stored
    places = decimal_places(stored.values) or 0
    return replace(stored, unit=0.5 * 10.0**-places) if places > 2 else stored


def rounding_unit(values: Array) -> float:
    """How far rounding can have moved each entry. It is 0 for fewer than two digits."""
    places = decimal_places(values)
    if not places or np.abs(values).max() < 10.0 ** (1 - places):
        return 0.0
    return 0.5 * 10.0**-places


def is_rounding_of(values: Array, exact: Array) -> bool:
    """Whether `values` are exactly what rounding `exact` to their own decimal places gives."""
    unit = rounding_unit(values)
    if not unit or np.shape(values) != np.shape(exact):
        return False
    return bool((np.abs(values - exact) <= unit * (1 + 1e-6)).all())
