"""Finding the nearest examples quickly, in an order that rounding error does not decide.

A k-d tree, or a matrix of distances, gives a rough order. Wherever two rough distances are too
close to call, they are worked out again from the features' decimal digits, whose differences are
exact. Distances that then agree to 13 digits are equal, and go to the earlier row.
"""

from functools import cached_property
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint

MAX_TREE_FEATURES = 8  # with more, a k-d tree looks at nearly every example
MAX_DIFFERENCES = 50_000_000_000  # for a distance that is not a matrix product
_EQUAL = 1e-13
_EPSILON = float(np.finfo(float).eps)
_BLOCK_ENTRIES = 2_000_000  # held at once
_MANY_TIES = 64  # more than this suggests repeated rows


def ranked(distances: Array, rows: Array) -> Array:
    """Sort each line of `rows` (m, w) by its `distances` (m, w), and equal ones by row."""
    order = distances.argsort(axis=1)
    distances, rows = (np.take_along_axis(each, order, 1) for each in (distances, rows))
    is_farther = np.diff(distances, axis=1, prepend=0) > _EQUAL * distances
    keys = is_farther.cumsum(axis=1) << 32 | rows  # the rank of the distance, and then the row
    return np.asarray(np.sort(keys, axis=1) & 0xFFFFFFFF)


class Search:
    """The examples X (n, d), under the p-norm of their differences divided by `scales` (d,)."""

    def __init__(self, X: Array, scales: Array, p: float) -> None:
        self.X, self.scales, self.p = X, scales, p
        self.has_tree = X.shape[1] <= MAX_TREE_FEATURES
        # Times this power of ten, a feature's largest value has 15 digits before the point.
        largest = np.maximum(X.max(axis=0), -X.min(axis=0))
        self._shift = 10 ** (14 - np.floor(np.log10(np.where(largest > 1e-100, largest, 1))))

    def distances(self, Z: Array, rows: Array | None = None) -> Array:
        """From each point of Z (m, d) to its `rows` (m, w), or else to every example (m, n)."""
        rows = (
            np.broadcast_to(np.arange(len(self.X)), (len(Z), len(self.X))) if rows is None else rows
        )
        found, step = np.empty(rows.shape), 1 + _BLOCK_ENTRIES // self._shift.size // rows.shape[1]
        for start in range(0, len(Z), step):
            checkpoint()
            block = slice(start, start + step)
            gaps = self._whole[rows[block]] - self._in_digits(Z[block, None])
            gaps /= self._shift * self.scales
            found[block] = np.linalg.norm(gaps, self.p, axis=2)
        return found

    def nearest(self, Z: Array, count: int) -> Array:
        """The rows (m, count) nearest to each point of Z (m, d), in order. `count` is at most n."""
        n, d = self.X.shape
        if self.p != 2 and len(Z) * n * d > MAX_DIFFERENCES:
            raise InputError(
                f"Comparing {len(Z):,} points with {n:,} examples in {d:,} features takes more "
                f"than the limit of {MAX_DIFFERENCES:,} differences. Use the Euclidean distance, "
                "or fewer rows or features."
            )
        found = np.empty((len(Z), count), np.int32)
        step = 1 + _BLOCK_ENTRIES // (20 * count + 200 if self.has_tree else n + n * d // 200)
        for start in range(0, len(Z), step):
            checkpoint(start / len(Z))
            block = slice(start, start + step)
            found[block] = self._nearest_among(Z[block], count, count + 1)
        return found

    def renewed(self, earlier: "Search", rows: Array) -> Array | None:
        """Each example's nearest rows (n, w), from an `earlier` search's, if at most one moved."""
        is_alike = (earlier.p, earlier.X.shape) == (self.p, self.X.shape)
        if not is_alike or (earlier.scales != self.scales).any():
            return None
        moved = np.flatnonzero((earlier.X != self.X).any(axis=1))
        if len(moved) != 1:
            return None if len(moved) else rows
        X = self._scaled
        reach, to_moved = (np.linalg.norm(X - X[i], self.p, axis=1) for i in (rows[:, -1], moved))
        is_stale = (rows == moved).any(axis=1) | (to_moved <= reach + 8 * _EQUAL * self._size)
        rows = rows.copy()
        rows[is_stale] = self.nearest(self.X[is_stale], rows.shape[1])
        return rows

    def _nearest_among(self, Z: Array, count: int, width: int) -> Array:
        """Order the `width` roughly nearest, and look wider where a tie may go beyond them."""
        width = min(width, len(self.X))
        rough, rows, slack = self._rough(Z, width)
        is_open = (rough[:, -1] - rough[:, count - 1] <= slack) & (width < len(self.X))
        is_close = (np.diff(rough[:, : count + 1]) <= slack[:, None]).any(axis=1) & ~is_open
        if is_close.any():
            rows[is_close] = ranked(self.distances(Z[is_close], rows[is_close]), rows[is_close])
        if is_open.any():
            rows[is_open, :count] = self._widened(Z[is_open], count, width)
        return rows[:, :count]

    def _widened(self, Z: Array, count: int, width: int) -> Array:
        if width > count + _MANY_TIES or (self.has_tree and len(Z) > 10 * _MANY_TIES):
            kept = np.flatnonzero(self._earlier_copies < count)
            if len(kept) < len(self.X):  # a later copy of a row can never be a neighbour
                return np.asarray(kept[Search(self.X[kept], self.scales, self.p).nearest(Z, count)])
        parts = np.array_split(Z, 1 + 2 * len(Z) * width // _BLOCK_ENTRIES)
        return np.vstack([self._nearest_among(part, count, 2 * width + 4) for part in parts])

    def _rough(self, Z: Array, width: int) -> tuple[Array, Array, Array]:
        """Rising measures of distance (m, width), their rows, and a bound (m,) on their error."""
        from scipy.spatial.distance import cdist

        X, Z = self._scaled, (Z - self.X[0]) / self.scales
        size = self._size + np.linalg.norm(Z, self.p, axis=1)
        if self.has_tree:
            rough, rows = (a.reshape(len(Z), width) for a in self._tree.query(Z, width, p=self.p))
            return rough, rows, 4 * _EQUAL * size
        if self.p == 2:  # ‖x − z‖² = ‖x‖² − 2xᵀz + ‖z‖², and the last term changes no order
            every, size = self._squares - 2 * Z @ X.T, size**2
        else:
            every = cdist(Z, X, "cityblock" if self.p == 1 else "chebyshev")
        rows = every.argpartition(width - 1, axis=1)[:, :width]
        rows = np.take_along_axis(rows, np.take_along_axis(every, rows, 1).argsort(axis=1), 1)
        return np.take_along_axis(every, rows, 1), rows, 4 * (_EQUAL + _EPSILON * X.shape[1]) * size

    def _in_digits(self, Z: Array) -> Array:
        """Z in units of each feature's 15th digit, where a short decimal is a whole number."""
        shifted = Z * self._shift
        whole = shifted.round()
        is_whole = np.abs(shifted - whole) <= 2 * _EPSILON * np.abs(whole)
        return np.asarray(np.where(is_whole, whole, shifted))

    @cached_property
    def _whole(self) -> Array:
        return self._in_digits(self.X)

    @cached_property
    def _scaled(self) -> Array:
        return np.asarray((self.X - self.X[0]) / self.scales)

    @cached_property
    def _squares(self) -> Array:
        return np.asarray(np.einsum("ij,ij->i", self._scaled, self._scaled))

    @cached_property
    def _size(self) -> float:
        """A length in proportion to which the rough distances are rounded."""
        offset = np.linalg.norm(self.X[0] / self.scales, self.p)
        return float(np.linalg.norm(self._scaled, self.p, axis=1).max() + offset / 100)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import cKDTree

        return cKDTree(self._scaled, balanced_tree=False)

    @cached_property
    def _earlier_copies(self) -> Array:
        """How many earlier rows (n,) are the same as each row."""
        kinds = np.unique(self.X, axis=0, return_inverse=True)[1].ravel()
        order = kinds.argsort(kind="stable")
        copies = np.empty_like(order)
        copies[order] = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])
        return copies
