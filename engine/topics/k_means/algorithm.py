"""k-means clustering by Lloyd's algorithm.

It lowers the inertia J, the sum of ‖xᵢ − μ_c‖² where c is the cluster of xᵢ.

    X   (n, d)  the examples, one in each row
    mu  (k, d)  the centres, one in each row
    c   (n,)    the cluster of each example, from 0 to k − 1
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Clusters = NDArray[np.intp]


def squared_distances(X: Array, mu: Array) -> Array:
    """Return ‖xᵢ − μⱼ‖², as an array (n, k)."""
    return np.asarray(((X[:, None] - mu) ** 2).sum(axis=2))


def assign(X: Array, mu: Array) -> Clusters:
    """Give each example to its nearest centre. A tie goes to the first centre."""
    distances = squared_distances(X, mu)
    nearest = distances.min(axis=1, keepdims=True)
    is_nearest = distances <= nearest * (1 + 1e-12)  # rounding must not break a tie
    return np.asarray(is_nearest.argmax(axis=1))


def move(X: Array, c: Clusters, mu: Array) -> Array:
    """Move each centre to the mean of its cluster. An empty cluster's stays put."""
    moved = mu.copy()
    for j in np.unique(c):
        moved[j] = X[c == j].mean(axis=0)
    return moved


def inertia(X: Array, c: Clusters, mu: Array) -> float:
    """Return J, the sum of the squared distances to each example's own centre."""
    return float(((X - mu[c]) ** 2).sum())


def lloyd(X: Array, mu: Array) -> Iterator[Array]:
    """Yield the centres after each move, until no example changes its cluster."""
    c = assign(X, mu)
    while True:
        mu = move(X, c, mu)
        yield mu
        before, c = c, assign(X, mu)
        if (c == before).all():
            return


def seeding_chances(X: Array, mu: Array) -> Array:
    """Return each example's chance (n,) of being the next centre in k-means++."""
    to_nearest = squared_distances(X, mu).min(axis=1)
    return np.asarray(to_nearest / to_nearest.sum())
