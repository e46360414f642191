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

    rows: Array  # (n, t)
    scales: Array  # (t,)
    metric: Array  # (t,)
    denominator: int


def exact_features(kernel: Kernel, X: Array) -> ExactFeatures:
    """Compute the integer features of the points X (n, d)."""
    offset: Any = as_typed(kernel.offset)
    d = X.shape[1]
    monomials, (integers, scale) = kernel.monomials(d), as_typed_integers(X)
    rows = np.column_stack([integers, np.ones(len(X), dtype=object)])[:, monomials].prod(axis=2)
    scales = scale ** (monomials < d).sum(axis=1).astype(object)
    coefficients = replace(kernel, offset=offset).coefficients(d).tolist()
    weights = np.array([Fraction(c) for c in coefficients]) / scales**2
    return ExactFeatures(rows, scales, *over_one_denominator(weights))
