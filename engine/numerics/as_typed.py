"""Recovers from floats the exact numbers that were typed, so that a tie on paper is a tie here."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

_COMMON_DENOMINATOR = math.lcm(*range(1, 17))  # of all fractions with denominators up to 16


def _typed_ratio(value: float) -> tuple[int, int]:
    """Return the numerator and the denominator of `as_typed(value)`."""
    text = repr(value)
    if len(text) > 16 and abs(value) < 1000:
        numerator = round(value * _COMMON_DENOMINATOR)
        if numerator / _COMMON_DENOMINATOR == value:
            return Fraction(numerator, _COMMON_DENOMINATOR).as_integer_ratio()
    return Decimal(text).as_integer_ratio()


def as_typed(value: float) -> Fraction:
    """Return the fraction that `value` stands for: 0.1 is 1/10, and 0.333… is 1/3.

    This is the shortest decimal that gives the float. If that decimal is long, a fraction with a
    small denominator is preferred.
    """
    return Fraction(*_typed_ratio(float(value)))


def as_typed_integers(values: ArrayLike) -> tuple[Array, int]:
    """Write `values`, as typed, as exact integers over one common denominator.

    The integers are Python's, in an object array of the same shape, so they cannot overflow.
    """
    array = np.asarray(values, dtype=float)
    for scale in (1, 10**3, 10**6):  # most tables have few decimals, and need no loop
        whole = np.rint(array * scale)
        if np.abs(whole).max(initial=0) < 1e12 and (whole / scale == array).all():
            integers = whole.astype(np.int64)
            shared = math.gcd(scale, int(np.gcd.reduce(integers, axis=None)))
            return (integers // shared).astype(object), scale // shared
    ratios = [_typed_ratio(value) for value in array.ravel().tolist()]
    common = math.lcm(*{denominator for _, denominator in ratios})
    numerators = [numerator * (common // denominator) for numerator, denominator in ratios]
    return np.array(numerators, dtype=object).reshape(array.shape), common


def over_one_denominator(fractions: Array) -> tuple[Array, int]:
    """Write fractions (n,) as exact integers (n,) over one common denominator."""
    denominator = math.lcm(*(entry.denominator for entry in fractions))
    numerators = [entry.numerator * (denominator // entry.denominator) for entry in fractions]
    return np.array(numerators, dtype=object), denominator
