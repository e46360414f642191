"""A finite feature map in whole numbers, for questions that rounding must not decide."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .as_typed import as_typed, over_one_denominator, whole_numbers
from .kernels import Kernel


class ExactFeatures(NamedTuple):
    """K(xᵢ, xⱼ) = Σₖ metric[k]·rows[i, k]·rows[j, k] / denominator, for the points as typed.

    rows[i, k] / scales[k] is the kth monomial of xᵢ.
    """

    rows: Array
    scales: Array
    metric: Array
    denominator: int


def exact_features(kernel: Kernel, X: Array) -> ExactFeatures:
    offset: Any = as_typed(kernel.offset)
    terms = replace(kernel, offset=offset).terms
    whole, scale = whole_numbers(X)
    x1, x2 = whole.T
    rows = np.column_stack([x1**i * x2**j for _, i, j in terms])
    scales = np.array([scale ** (i + j) for _, i, j in terms], dtype=object)
    weights = np.array([Fraction(c) for c, _, _ in terms]) / scales**2
    return ExactFeatures(rows, scales, *over_one_denominator(weights))
