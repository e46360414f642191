"""The eigenvalues of a symmetric 2 × 2 matrix, each accurate however unlike their sizes."""

import math

from mlchalk.engine.core.arrays import Array, Pair


def eigenvalues(H: Array, determinant: float) -> Pair:
    """In ascending order. The caller supplies the determinant, free of cancellation.

    The eigenvalue nearer zero is lost in rounding if it is found by a subtraction, so it comes
    from λ₁λ₂ = det H, and is zero exactly when the determinant is.
    """
    p, q, r = float(H[0, 0]), float(H[0, 1]), float(H[1, 1])
    middle = (p + r) / 2
    far = middle + math.copysign(math.hypot((p - r) / 2, q), middle)
    near = determinant / far + 0.0 if far else 0.0
    return min(near, far), max(near, far)
