"""Floats read back as the numbers that were typed, so that a tie on paper is a tie here."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

_SMALL_DENOMINATORS = math.lcm(*range(1, 17))


def _ratio(value: float) -> tuple[int, int]:
    text = repr(value)
    if len(text) > 16 and abs(value) < 1000:
        top = round(value * _SMALL_DENOMINATORS)
        if top / _SMALL_DENOMINATORS == value:
            return Fraction(top, _SMALL_DENOMINATORS).as_integer_ratio()
    return Decimal(text).as_integer_ratio()


def as_typed(value: float) -> Fraction:
    """The shortest decimal that gives `value`, or a simple fraction such as 1/3 if one does."""
    return Fraction(*_ratio(float(value)))


def whole_numbers(values: ArrayLike) -> tuple[Array, int]:
    """`values` as typed: an array of Python's unbounded integers, and their one denominator."""
    array = np.asarray(values, dtype=float)
    ratios = [_ratio(value) for value in array.ravel().tolist()]
    denominator = math.lcm(*{bottom for _, bottom in ratios})
    tops = [top * (denominator // bottom) for top, bottom in ratios]
    return np.array(tops, dtype=object).reshape(array.shape), denominator


def over_one_denominator(fractions: Array) -> tuple[Array, int]:
    """A vector of fractions as integers, and their one denominator."""
    denominator = math.lcm(*(entry.denominator for entry in fractions))
    tops = [entry.numerator * (denominator // entry.denominator) for entry in fractions]
    return np.array(tops, dtype=object), denominator
