"""A finite-dimensional feature map in integers, for questions that rounding must not decide."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .as_typed import as_typed, as_typed_integers, over_one_denominator
from .kernels import Kernel


class ExactFeatures(NamedTuple):
    """Integer features, in arrays of Python's unbounded integers, for the points as typed.

    K(xᵢ, xⱼ) = Σₖ metric[k]·rows[i, k]·rows[j, k] / denominator, and the kth monomial of xᵢ is
    rows[i, k] / scales[k].
    """

    rows: Array  # (n, d)
    scales: Array  # (d,)
    metric: Array  # (d,)
    denominator: int


def exact_features(kernel: Kernel, X: Array) -> ExactFeatures:
    """Compute the integer features of the points X (n, 2)."""
    offset: Any = as_typed(kernel.offset)
    terms = replace(kernel, offset=offset).terms
    integers, scale = as_typed_integers(X)
    x1, x2 = integers.T
    rows = np.column_stack([x1**i * x2**j for _, i, j in terms])
    scales = np.array([scale ** (i + j) for _, i, j in terms], dtype=object)
    weights = np.array([Fraction(c) for c, _, _ in terms]) / scales**2
    return ExactFeatures(rows, scales, *over_one_denominator(weights))
