"""The eigenvalues of a symmetric 2 × 2 matrix, accurate even if one is far smaller."""

import math

from mlchalk.engine.core.arrays import Array, Pair


def eigenvalues(H: Array, determinant: float) -> Pair:
    """Return the eigenvalues of H (2, 2) in ascending order, given an accurate det H.

    The eigenvalue of smaller magnitude would be lost in rounding if it came from a subtraction.
    It comes from λ₁λ₂ = det H instead, and so is zero exactly when the determinant is.
    """
    p, q, r = float(H[0, 0]), float(H[0, 1]), float(H[1, 1])
    mean = (p + r) / 2
    larger = mean + math.copysign(math.hypot((p - r) / 2, q), mean)
    smaller = determinant / larger + 0.0 if larger else 0.0
    return min(smaller, larger), max(smaller, larger)
