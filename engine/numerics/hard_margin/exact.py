"""Wolfe's method for the point of a convex hull nearest the origin, in exact integer arithmetic.

The method keeps a *corral*: a few affinely independent points. Each round finds the nearest point
p of the corral's hull, drops the members that p does not need, and adds the point whose projection
on p is least. Each round comes strictly nearer, so no corral is met twice.

Every array holds Python's unbounded integers, unless it is said to hold floats.
"""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

_MAX_WORK = 1.5e10  # products of 30-bit digits, which is a few seconds


class TooMuchWorkError(ArithmeticError):
    """The integers have grown so long that the limit on work is reached."""


class _Corral:
    """The m members, with the inverse of A = (their Gram matrix + 1) as adjugate / determinant.

    The weights of the nearest point of the corral's affine hull are in proportion to A⁻¹1.
    """

    def __init__(self, points: Array, metric: Array) -> None:
        self.points, self.metric = points, metric
        self.members: list[int] = []
        self.adjugate: Array = np.empty((0, 0), dtype=object)
        self.determinant = 1
        self.work = 0.0

    def count_work(self, products: int, first: int, second: int) -> None:
        """Count the cost of so many `products` of integers as long as `first` and `second`."""
        checkpoint()
        self.work += products * (5 + first.bit_length() / 30) * (5 + second.bit_length() / 30)
        if self.work > _MAX_WORK:
            raise TooMuchWorkError

    def _updated(self, factor: int, matrix: Array, left: Array, right: Array) -> Array:
        """Compute (factor·matrix + left·rightᵀ) / determinant, which always divides exactly."""
        self.count_work(3 * matrix.size, factor, self.determinant)
        updated = np.empty_like(matrix)
        for i, row in enumerate(matrix):
            checkpoint()
            updated[i, i:] = updated[i:, i] = (
                factor * row[i:] + left[i] * right[i:]
            ) // self.determinant
        return updated

    def add(self, index: int) -> bool:
        """Add a point, unless it is in the corral's affine hull already. Say whether it was."""
        column = self.points[[*self.members, index]] @ (self.metric * self.points[index]) + 1
        m = self.adjugate @ column[:-1]
        determinant = column[-1] * self.determinant - column[:-1] @ m
        if determinant:
            grown = np.full((len(m) + 1,) * 2, self.determinant, dtype=object)
            grown[:-1, :-1] = self._updated(determinant, self.adjugate, m, m)
            grown[-1, :-1] = grown[:-1, -1] = -m
            self.adjugate, self.determinant = grown, determinant
            self.members.append(index)
        return bool(determinant)

    def drop(self, position: int) -> None:
        """Remove the member at this position in `members`."""
        others = np.arange(len(self.members)) != position
        m, determinant = self.adjugate[position, others], self.adjugate[position, position]
        self.adjugate = self._updated(determinant, self.adjugate[others][:, others], m, -m)
        self.determinant = determinant
        del self.members[position]

    def minor_cycle(self, weights: Array) -> Array:
        """Move `weights` (m,) to the nearest point, dropping each member that falls to 0."""
        while not ((target := self.adjugate.sum(axis=1)) > 0).all():
            falling = np.flatnonzero(target <= 0).tolist()
            position = min(falling, key=lambda j: Fraction(target[j], int(weights[j]) or 1))
            if weights[position]:
                weights = weights[position] * target - target[position] * weights
            weights = np.delete(weights, position)
            self.drop(position)
        return np.asarray(target)


def nearest_in_integers(points: Array, metric: Array, guess: Array) -> tuple[list[int], Array]:
    """Find the nearest point: its corral's m indices, and integers (m,) in ratio to its weights.

    The inner product of two rows p, q of `points` (n, d) is Σ metric·p·q, with `metric` (d,).
    `guess` (n,) holds approximate weights, as floats.
    """
    corral = _Corral(points, metric)
    for index in np.flatnonzero(guess).tolist():
        corral.add(index)
    weights = np.array([1 + int(2**50 * each) for each in guess[corral.members]], dtype=object)
    largest = np.abs(points).max()
    while True:
        weights = corral.minor_cycle(weights)
        nearest = weights @ points[corral.members]
        if not any(nearest):
            return corral.members, weights
        corral.count_work(points.size, largest, corral.determinant)
        projections = points @ (metric * nearest)
        worst = int(projections.argmin())
        if projections[worst] == projections[corral.members[0]]:
            return corral.members, weights
        corral.add(worst)
        weights = np.append(weights, np.zeros(1, dtype=object))
