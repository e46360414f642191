"""The array type, and two things that every topic does to arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Pair = tuple[float, float]


def frozen(values: ArrayLike, dtype: DTypeLike = float) -> Array:
    """A read-only copy, which cannot change behind a frozen state."""
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def without_dust(values: ArrayLike, size: ArrayLike) -> Array:
    """With zero for what is only rounding error in a calculation on numbers of this `size`."""
    array = np.asarray(values, dtype=float)
    return np.where(np.abs(array) <= 1e-14 * np.asarray(size), 0.0, array)
