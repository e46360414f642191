"""The partial sums of exp(K), entry by entry."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .gram import Gram
from .rounding import EPSILON, UNDERFLOW


def series(K: ArrayLike, coefficients: Sequence[float]) -> Array:
    """Σⱼ cⱼ Kʲ"""
    with np.errstate(all="ignore"):
        return np.asarray(np.polyval(coefficients[::-1], np.asarray(K)))


def exponential(K: ArrayLike) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.exp(K))


def partial_gram(gram: Gram, coefficients: Sequence[float]) -> Gram:
    # With every term taken as positive, the sum bounds both its own slope and its rounding.
    with np.errstate(all="ignore"):
        bound = series(np.abs(gram.K) + gram.error, coefficients)
        error = bound * (gram.error + 2 * len(coefficients) * EPSILON)
    return Gram(gram.points, series(gram.K, coefficients), error)


def limit_gram(gram: Gram) -> Gram:
    K = exponential(gram.K)
    with np.errstate(all="ignore"):
        return Gram(gram.points, K, K * (np.expm1(gram.error) + 2 * EPSILON) + UNDERFLOW)
