"""k-nearest neighbours: a new point takes the class of most of its k neighbours.

X: (n, d) examples.  y: (n,) class indices.  z: (d,) a new point.
p: 2 for the Euclidean distance, 1 for Manhattan, and infinity for Chebyshev.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def standardised(X: Array) -> Array:
    """Each feature with mean 0 and standard deviation 1. None may be constant."""
    return np.asarray((X - X.mean(axis=0)) / X.std(axis=0))


def distances(X: Array, z: Array, p: float) -> Array:
    """The distance (n,) from z to each example."""
    return np.asarray(np.linalg.norm(X - z, ord=p, axis=1))


def nearest(X: Array, z: Array, k: int, p: float) -> Indices:
    """The rows (k,) nearest to z, in order. Equal distances go to the earlier row.

    Rounding makes 0.3 − 0.2 equal to 0.2 − 0.1, which it is not in floating point.
    """
    return np.argsort(distances(X, z, p).round(12), kind="stable")[:k]


def vote(labels: Indices) -> int:
    """The commonest of `labels`, which come nearest first. The nearest breaks a tie."""
    votes = np.bincount(labels)
    return int(labels[votes[labels].argmax()])


def predict(X: Array, y: Indices, z: Array, k: int, p: float) -> int:
    return vote(y[nearest(X, z, k, p)])


def leave_one_out_errors(X: Array, y: Indices, k: int, p: float) -> int:
    """How many examples are misclassified by their k nearest among the others."""
    errors = 0
    for i in range(len(X)):
        others = np.arange(len(X)) != i
        errors += int(predict(X[others], y[others], X[i], k, p) != y[i])
    return errors


def cube_side(share: float, d: int) -> float:
    """The side of a cube that holds this share of the unit cube's volume."""
    return float(share ** (1 / d))
