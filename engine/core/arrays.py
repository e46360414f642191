"""The array type, and small helpers that every topic uses on arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Pair = tuple[float, float]
_SCALARS = (float, int, bool, str)


def frozen(values: ArrayLike, dtype: DTypeLike = float) -> Array:
    """A read-only copy, which cannot change behind a frozen state."""
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def zero_roundoff(values: ArrayLike, size: ArrayLike) -> Array:
    """With zero for what is only rounding error in a calculation on numbers of this `size`."""
    array = np.asarray(values, dtype=float)
    return np.where(np.abs(array) <= 1e-14 * np.asarray(size), 0.0, array)


def flatten(value: Any) -> list[Any]:
    """The entries of an array or of nested lists, in order. A single value gives a list of one."""
    if type(value) in _SCALARS:
        return [value]
    if isinstance(value, np.ndarray) and value.dtype != object:
        return list(value.ravel().tolist())
    if isinstance(value, np.ndarray | np.generic):
        return flatten(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [leaf for entry in value for leaf in flatten(entry)]
    return [value]
