"""Kernels: the test on a Gram matrix, and three ways to construct a kernel.

K is a valid (Mercer) kernel if and only if every Gram matrix Kᵢⱼ = K(xᵢ, xⱼ) is
symmetric and positive semidefinite, which means that vᵀKv ≥ 0 for every v.

    X, Z     (m, 2)    points of the plane, one in each row
    x, z, u  (..., 2)  one point, or an array of them
    K        (m, m)    a Gram matrix
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def gram_matrix(kernel: Callable[[Array, Array], Array], X: Array) -> Array:
    """Return the matrix K whose entry (i, j) is kernel(X[i], X[j])."""
    return kernel(X[:, None], X[None, :])


def eigenvalues(K: Array) -> Array:
    """Return the eigenvalues, largest first. A valid kernel has no negative one."""
    symmetric = (K + K.T) / 2  # it has the same vᵀKv as K
    return np.asarray(np.linalg.eigvalsh(symmetric)[::-1])


def exp_coefficients(i: int) -> Array:
    """Return 1/j! for j = 0, …, i. They are positive, so each Kᵢ is a kernel."""
    return np.asarray(1 / np.cumprod([1.0, *range(1, i + 1)]))


def power_series(K: Array, c: Array) -> Array:
    """Return Σⱼ cⱼKʲ. The powers are taken entry by entry, and not as a matrix."""
    return np.asarray(np.polyval(c[::-1], K))


def gaussian(x: Array, z: Array, sigma2: float) -> Array:
    """Return exp(−‖x − z‖²/σ²). With z = 0 this is the factor f(x)."""
    return np.asarray(np.exp(-np.sum((x - z) ** 2, axis=-1) / sigma2))


def cross_factor(x: Array, z: Array, sigma2: float) -> Array:
    """Return exp(2xᵀz/σ²). The Gaussian kernel is f(x) f(z) times this."""
    return np.asarray(np.exp(2 * np.sum(x * z, axis=-1) / sigma2))


def distances(u: Array, X: Array) -> Array:
    """Return the distances (..., m) from u to each row of X."""
    return np.hypot(u[..., :1] - X[:, 0], u[..., 1:] - X[:, 1])


def bump_radii(X: Array, reach: float) -> Array:
    """Return each rᵢ: the fraction `reach` of the way to the nearest other point."""
    apart = distances(X, X)
    nearest = np.where(apart > 0, apart, np.inf).min(axis=1)
    return reach * np.where(np.isfinite(nearest), nearest, 1)


def bumps(u: Array, X: Array, r: Array) -> Array:
    """Return each bᵢ(u), which is 1 at X[i] and 0 beyond the distance rᵢ from it."""
    distance = distances(u, X)
    with np.errstate(all="ignore"):  # a radius may be 0
        b = np.where(distance == 0, 1, np.maximum(0, 1 - (distance / r) ** 2) ** 2)
    copies = (distances(X, X) == 0).sum(axis=1)  # equal points share one bump
    return np.asarray(b / copies)


def feature_map(u: Array, X: Array, Z: Array, r: Array) -> Array:
    """Return φ(u) = Σᵢ bᵢ(u) Z[i], so that φ(X[i])ᵀφ(X[j]) = Z[i]ᵀZ[j]."""
    return bumps(u, X, r) @ Z
