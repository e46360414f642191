"""A kernel model's score on the plane that is drawn.

The features that are held fixed are folded in once. A grid then costs the same for any number of
features, and has shape (len(ys), len(xs)).
"""

from collections.abc import Callable
from math import comb

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.plane import Plane

from .kernels import Kernel, blocks
from .point_sets import squared_differences

Grid = Callable[[Array, Array], Array]  # from xs and ys to the scores


def sliced(
    plane: Plane, kernel: Kernel, X: Array, c: Array, w: Array | None = None, b: float = 0
) -> Grid:
    """The score Σ cᵢK(xᵢ, z) + b on the plane, for the points X (n, d) and coefficients c (n,).

    Pass w = Σ cᵢφ(xᵢ) if it is known, since that sum can cancel most of its digits.
    """
    if w is not None:
        return _polynomial(_from_weights(plane, kernel, w), b)
    X, c = X[c != 0], c[c != 0]
    if kernel.is_finite:
        return _polynomial(_from_points(plane, kernel, X, c), b)
    c = c * kernel.from_squared_distances(plane.squared_offsets(X))
    shown = X[:, plane.columns]

    def grid(xs: Array, ys: Array) -> Array:
        # The Gaussian is a factor in x times a factor in y, so the sum is a matrix product.
        total = np.full((len(ys), len(xs)), float(b))
        for block in blocks(len(shown), len(xs)):
            across, *up = (
                kernel.from_squared_distances(squared_differences(column, axis))
                for column, axis in zip(shown[block].T, (xs, ys), strict=False)
            )
            total += (up[0].T * c[block] if up else c[block]) @ across
        return total

    return grid


def _polynomial(coefficients: Array, b: float) -> Grid:
    """The polynomial in which xⁱyʲ has `coefficients[j, i]`, plus b."""

    def grid(xs: Array, ys: Array) -> Array:
        across, up = (np.vander(axis, len(coefficients), increasing=True) for axis in (xs, ys))
        return np.asarray(up @ coefficients @ across.T + b)

    return grid


def _from_weights(plane: Plane, kernel: Kernel, w: Array) -> Array:
    monomials = kernel.monomials(plane.data.d)
    powers = [(monomials == column).sum(axis=1) for column in (*plane.columns, -1)]
    coefficients = np.zeros((kernel.power + 1,) * 2)
    np.add.at(coefficients, (powers[1], powers[0]), w * kernel.features(plane.lift((1, 1)))[0])
    return coefficients


def _from_points(plane: Plane, kernel: Kernel, X: Array, c: Array) -> Array:
    """Multiply out each K(xᵢ, z) = (fixed + across·x + up·y)ᵏ."""
    k, fixed = kernel.power, X @ plane.lift((0, 0))[0] + kernel.constant
    across, up, *_ = *X[:, plane.columns].T, np.zeros(len(X))
    coefficients = np.zeros((k + 1, k + 1))
    for j in range(k + 1):
        for i in range(k + 1 - j):
            total = c @ (across**i * up**j * fixed ** (k - i - j))
            coefficients[j, i] = comb(k, j) * comb(k - j, i) * total
    return coefficients
