"""The point of a convex hull nearest the origin, by Wolfe's method in whole numbers.

The corral is a few affinely independent points. Take the nearest point of their hull, admit the
point that lies furthest behind it, and drop those that are then not needed. Each round comes
strictly nearer, so no corral is met twice.
"""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

_MAX_WORK = 1.5e10  # products of 30-bit digits, which is a few seconds


class TooMuchWorkError(ArithmeticError):
    """The numbers have grown too long."""


class _Corral:
    """Keeps the inverse of A = (Gram matrix + 1) as `adjugate` / `determinant`.

    The weights of the nearest point of the corral's affine hull are in proportion to A⁻¹1.
    """

    def __init__(self, points: Array, metric: Array) -> None:
        self.points, self.metric = points, metric
        self.members: list[int] = []
        self.adjugate: Array = np.empty((0, 0), dtype=object)
        self.determinant = 1
        self.work = 0.0

    def charge(self, products: int, first: int, second: int) -> None:
        checkpoint()
        self.work += products * (5 + first.bit_length() / 30) * (5 + second.bit_length() / 30)
        if self.work > _MAX_WORK:
            raise TooMuchWorkError

    def _updated(self, factor: int, matrix: Array, left: Array, right: Array) -> Array:
        """(factor·matrix + left·rightᵀ) / determinant, which always divides exactly."""
        self.charge(3 * matrix.size, factor, self.determinant)
        updated = np.empty_like(matrix)
        for i, row in enumerate(matrix):
            checkpoint()
            updated[i, i:] = updated[i:, i] = (
                factor * row[i:] + left[i] * right[i:]
            ) // self.determinant
        return updated

    def admit(self, index: int) -> bool:
        """False if the point is in the affine hull already."""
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

    def drop(self, place: int) -> None:
        others = np.arange(len(self.members)) != place
        m, determinant = self.adjugate[place, others], self.adjugate[place, place]
        self.adjugate = self._updated(determinant, self.adjugate[others][:, others], m, -m)
        self.determinant = determinant
        del self.members[place]

    def nearest(self, weights: Array) -> Array:
        """Head for the affine hull's nearest point, dropping each member whose weight runs out."""
        while not ((target := self.adjugate.sum(axis=1)) > 0).all():
            falling = np.flatnonzero(target <= 0).tolist()
            place = min(falling, key=lambda j: Fraction(target[j], int(weights[j]) or 1))
            if weights[place]:
                weights = weights[place] * target - target[place] * weights
            weights = np.delete(weights, place)
            self.drop(place)
        return np.asarray(target)


def nearest_exactly(points: Array, metric: Array, guess: Array) -> tuple[list[int], Array]:
    """The corral of the nearest point, and whole numbers in proportion to its weights.

    The inner product of two rows p, q of `points` is Σ metric·p·q. `guess` holds rough weights.
    """
    corral = _Corral(points, metric)
    for index in np.flatnonzero(guess).tolist():
        corral.admit(index)
    weights = np.array([1 + int(2**50 * each) for each in guess[corral.members]], dtype=object)
    longest = np.abs(points).max()
    while True:
        weights = corral.nearest(weights)
        nearest = weights @ points[corral.members]
        if not any(nearest):
            return corral.members, weights
        corral.charge(points.size, longest, corral.determinant)
        heights = points @ (metric * nearest)
        behind = int(heights.argmin())
        if heights[behind] == heights[corral.members[0]]:
            return corral.members, weights
        corral.admit(behind)
        weights = np.append(weights, np.zeros(1, dtype=object))
