"""Principal component analysis (PCA): the directions that keep the most variance.

X   (n, d)  the examples, one in each row
mu  (d,)    their mean
S   (d, d)  their covariance matrix
u   (d,)    one direction, of length 1
U   (k, d)  the first k principal directions, one in each row
Z   (n, k)  the scores: each example's coordinates along those directions
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def covariance(X: Array, mu: Array) -> Array:
    """Return S, the mean of (xᵢ − μ)(xᵢ − μ)ᵀ. It divides by n, and not by n − 1."""
    centred = X - mu
    return centred.T @ centred / len(X)


def variance_along(S: Array, u: Array) -> float:
    """Return uᵀSu, the variance that projecting onto the direction u keeps."""
    return float(u @ S @ u)


def principal_directions(S: Array) -> tuple[Array, Array]:
    """Return the eigenvalues of S, largest first, and a row for each eigenvector."""
    variances, columns = np.linalg.eigh(S)  # from the smallest up, and in columns
    return variances[::-1], columns.T[::-1]


def with_usual_signs(U: Array) -> Array:
    """Of the eigenvectors u and −u, choose the one whose largest entry is positive."""
    sizes = np.abs(U).round(12)  # so that rounding error does not break a tie
    largest = U[np.arange(len(U)), sizes.argmax(axis=1)]
    return np.asarray(U * np.sign(largest)[:, None] + 0.0)


def project(X: Array, mu: Array, U: Array) -> Array:
    """Return the scores Z."""
    return (X - mu) @ U.T


def rebuild(Z: Array, mu: Array, U: Array) -> Array:
    """Return the examples as well as their scores can give them back."""
    return mu + Z @ U


def power_iteration(S: Array, u: Array, steps: int) -> Array:
    """Return u, then each u ← Su/‖Su‖. They turn towards the first direction."""
    path = [u]
    for _ in range(steps):
        stretched = S @ path[-1]
        length = np.linalg.norm(stretched)
        path.append(stretched / length if length else path[-1])
    return np.array(path)
