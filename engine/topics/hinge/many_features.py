"""The minimiser of Σ max(0, 1 − zᵢ·w) + C‖w‖² for more than two features, where zᵢ = yᵢxᵢ.

It is a linear SVM with no bias, so the SVM's solver finds it, to the same duality gap. That shows
which points are on the margin. With few features, w is then found from those in fractions.
"""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.numerics.as_typed import as_typed_integers
from mlchalk.engine.numerics.svm_dual.solver import Solution, solve_without_bias

MAX_EXACT_FEATURES = 15
_STRETCH = 1 + 1e-9  # moves a margin that rounding has left just under 1 to just over it


def fitted(X: Array, y: Array, C: float) -> tuple[Solution, bool]:
    """The SVM for X (N, d) and y (N,), and whether its w is the minimiser.

    As C falls to 0, w stops changing, at the shortest minimiser of the loss. So a tiny C is
    approached in steps, which end as soon as that happens.
    """
    size = float(np.einsum("ij,ij->", X, X)) / len(X)
    if size < 1e-200 and X.any():
        raise InputError("The points are too near the origin to work with: scale them up.")
    cost, before = 1 / (2 * C) if C else np.inf, None
    if not size or cost * size <= 1e9:
        fit = solve_without_bias(X, y, cost if size else 1)
        return fit, fit.exact
    for step in 10.0 ** np.arange(4, 19, 2) / size:
        fit = solve_without_bias(X, y, min(cost, step))
        if not fit.exact:
            return before or fit, False
        is_still = before is not None and np.allclose(fit.scores, before.scores, 1e-6, 1e-6)
        if step >= cost or not fit.bound.any() or is_still:
            return fit, True
        before = fit
    return fit, False


def in_decimals(fit: Solution) -> Array:
    """The fit's w (d,), as the fractions that its decimals stand for."""
    assert fit.w is not None
    return np.array([Fraction(repr(entry)) for entry in (fit.w * _STRETCH).tolist()])


def in_fractions(fit: Solution, C: Fraction) -> Array:
    """The exact w (d,) that has the same points on its margin, and inside it, as the fit.

    It is the nearest w to Σ zᵢ/(2C), over the points inside, with zᵢ·w = 1 for those on the margin.
    """
    integers, scale = as_typed_integers(fit.X)
    Z = fit.y.astype(int)[:, None] * integers
    w = Z[fit.bound].sum(axis=0) * (1 / (2 * C * scale) if C else Fraction(0))
    basis: list[Array] = []
    for row in Z[fit.free][: 5 * len(w)]:
        z = across = row * Fraction(1, scale)
        for earlier in basis:  # Gram–Schmidt, so that no step undoes an earlier one
            across = across - earlier * ((across @ earlier) / (earlier @ earlier))
        if any(across):
            w = w + across * ((1 - z @ w) / (z @ across))
            basis.append(across)
    return np.asarray(w)
