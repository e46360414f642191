"""The augmented Lagrangian method, for a linear SVM with no bias and far more points than features.

It takes Newton steps in w on a hinge whose corner is rounded over a `width`. Only the points on the
corner add to the Hessian, so a step is cheap. The width is halved until those are few enough to be
the free points, whose α are then solved for exactly. It may fail, and its work is bounded.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .active_set import TOLERANCE

_MAX_STEPS = 80
_LONG_STEP = 0.6  # after a step of this share of Newton's, w is near enough to narrow the corner
_MAX_CORRECTIONS = 8  # with more points on the wrong side of a bound, the guess is given up


def solve_by_rounded_hinge(Z: Array, C: float) -> Array | None:
    """The optimal α (n,) for the rows zᵢ = yᵢxᵢ of Z (n, d), or None if it was not found."""
    from scipy.linalg.lapack import dposv

    n, d = Z.shape
    w, shortfalls, alpha, width = np.zeros(d), np.ones(n), np.zeros(n), 2.0
    for _ in range(_MAX_STEPS):
        checkpoint()
        rate = C / width
        unclipped = alpha + rate * shortfalls
        slopes = unclipped.clip(0, C)
        corner, downhill = Z[slopes == unclipped], slopes @ Z - w
        hessian = rate * (corner.T @ corner)
        hessian.flat[:: d + 1] += 1
        step = dposv(hessian.T, downhill, lower=1, overwrite_a=1)[1]
        rises, first_slope, length = Z @ step, downhill @ step, 1.0
        for _ in range(8):  # shorten the step by the secant rule, until it hardly overshoots
            slopes = (unclipped - length * rate * rises).clip(0, C)
            slope = slopes @ rises - (w + length * step) @ step
            if slope >= -0.1 * first_slope:
                break
            length *= max(first_slope / (first_slope - slope), 0.1)
        w += length * step
        shortfalls -= length * rises
        if length > _LONG_STEP:
            alpha, width = (alpha + rate * shortfalls).clip(0, C), width / 2
            if (found := _corrected(Z, C, alpha)) is not None:
                return found
    return None


def _corrected(Z: Array, C: float, alpha: Array) -> Array | None:
    """The α (n,) that meets the KKT conditions, if it has nearly the same free points as this."""
    from scipy.linalg.lapack import dposv

    is_free = (alpha > 0) & (alpha < C)
    for _ in range(4):
        if is_free.sum() > Z.shape[1]:
            break
        alpha, free = np.where(is_free, 0, alpha.clip(0, C)), Z[is_free]
        w = alpha @ Z
        if len(free):
            _, alpha[is_free], is_singular = dposv(free @ free.T, 1 - free @ w)
            if is_singular:
                break
        shortfalls = 1 - Z @ (w + alpha[is_free] @ free)
        is_outside = (alpha < 0) | (alpha > C)
        is_entering = ~is_free & (np.where(alpha > 0, -shortfalls, shortfalls) > TOLERANCE)
        if not (count := is_outside.sum() + is_entering.sum()):
            return alpha
        if count > _MAX_CORRECTIONS:
            break
        is_free = is_free & ~is_outside | is_entering
    return None
