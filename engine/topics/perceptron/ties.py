"""The sign of a score Σ βⱼK(xⱼ, z) that is too near 0 for floats, on the points as typed."""

import math
from collections import Counter

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.as_typed import as_typed, as_typed_integers
from mlchalk.engine.numerics.kernels import Kernel


def relative_error(kernel: Kernel, *point_sets: Array) -> float:
    """A bound on the rounding in K(u, v), as a share of ‖φ(u)‖‖φ(v)‖, or of a Gaussian's value."""
    d: int = point_sets[0].shape[1]
    if kernel.is_finite:
        return 4e-16 * kernel.power * (d + 4)
    largest = max(float(max(X.max(), -X.min())) for X in point_sets)
    return 1e-12 * (1 + largest / kernel.sigma) * math.sqrt(d / 2)


def polynomial_sign(kernel: Kernel, X: Array, beta: Array, z: Array) -> int:
    """The sign for a finite φ, in integers. X is (n, d), `beta` (n,) is whole, and z is (d,)."""
    used, columns = np.flatnonzero(beta), np.union1d(np.flatnonzero(z), [0])
    integers, scale = as_typed_integers(np.vstack([X[np.ix_(used, columns)], z[columns]]))
    top, bottom = as_typed(kernel.constant).as_integer_ratio()
    values = (bottom * (integers[:-1] @ integers[-1]) + top * scale**2) ** kernel.power
    total = sum(beta[used].astype(object) * values)
    return int(total > 0) - int(total < 0)


def gaussian_score(
    sigma: float, X: Array, beta: Array, z: Array, squares: Array, error: float
) -> float:
    """A positive multiple of the score. `squares` (n,) holds ‖xⱼ − z‖², in floats."""
    used = np.flatnonzero(beta)
    if not len(used):
        return 0.0
    # Dividing by the largest term keeps a far point's score from underflowing to 0.
    exponents = squares[used] / sigma**2
    least = exponents.min()
    terms = beta[used] * np.exp(np.maximum(least - exponents, -200))
    if abs(terms.sum()) > error * (1 + least) * np.abs(terms).sum():
        return float(terms.sum())
    cutoff = least * (1 + error) + 100
    while True:
        near = used[exponents <= cutoff]
        score, nearest = _after_cancelling(sigma, X[near], beta[near], z)
        if nearest < cutoff - 50 or cutoff > exponents.max():
            return score
        cutoff *= 2


def _after_cancelling(sigma: float, X: Array, beta: Array, z: Array) -> tuple[float, float]:
    """Cancel the terms at exactly equal distances, as no others can cancel exactly.

    Gives a positive multiple of the sum that remains, and the least ‖xⱼ − z‖²/σ² in it.
    """
    integers, scale = as_typed_integers(np.vstack([X, z]))
    totals: Counter[int] = Counter()
    for square, count in zip(((integers[:-1] - integers[-1]) ** 2).sum(axis=1), beta, strict=True):
        totals[square] += int(count)
    remaining = {square: total for square, total in totals.items() if total}
    if not remaining:
        return 0.0, math.inf
    least = min(remaining)
    # Written with exp(t) − 1, since under a very wide kernel every term is nearly ±1.
    corrections = [
        total * math.expm1((least - s) / scale**2 / sigma**2) for s, total in remaining.items()
    ]
    return math.fsum([*remaining.values(), *corrections]), least / scale**2 / sigma**2
