"""Lloyd's algorithm with the same steps as `algorithm.lloyd`, for many points.

Most points keep their cluster from one step to the next. Each has a lead: how much nearer its own
centre is than any other. A move takes at most a known amount from that lead, so a point is looked
at again only when its lead may be gone (Hamerly, 2010). Each cluster's sum is updated as points
come and go. A row of X stands for `weights` equal points, such as the pixels of one colour.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint

from . import algorithm

MAX_MOVES = 20_000
_BLOCK_ENTRIES = 100_000


class Run(NamedTuple):
    """A whole run of T moves. After the last, assigning the points again changes nothing."""

    centres: Array  # (T + 1, k, d), from the start on
    inertias: Array  # (2T + 1,), after each assignment and each move in turn
    changes: Array  # (T + 1,), how many points changed cluster at each assignment
    clusters: Array  # (n,), at the end


def _taken(table: Array, rows: Array | slice) -> Array:
    return table[rows] if isinstance(rows, slice) else table.take(rows, 0)


@np.errstate(over="ignore", invalid="ignore")
def _nearest(mu: Array, points: Array, squares: Array) -> tuple[Array, Array]:
    """The nearest of mu (k, d) to each point, and a lower bound on its lead, which may be NaN.

    `points` (m, d + 1) ends in a column of ones, and sets the precision. `squares` holds each ‖x‖².
    """
    lengths, precision = np.einsum("ij,ij->i", mu, mu), np.finfo(points.dtype)
    # (k, m): the squared distances, less each point's ‖x‖².
    table = np.column_stack([-2 * mu, lengths]).astype(points.dtype) @ points.T
    first = table.min(axis=0)
    indices = np.arange(len(mu), dtype=np.uint8)[:, None]
    # This is argmin, but several times quicker. A tie has no lead, so it is settled later.
    clusters = ((table == first).view(np.uint8) * indices).max(axis=0).astype(np.intp)
    table.ravel()[clusters * len(first) + np.arange(len(first))] = np.inf
    share = max(1e-11, float(precision.eps) * (points.shape[1] + 4))
    doubt = share * (squares + (lengths.max() + float(precision.tiny) / share**2))
    farther = np.sqrt(np.maximum(table.min(axis=0) + squares - doubt, 0))
    return clusters, farther - np.sqrt(first + squares + doubt)


class Points:
    """The examples, prepared once for any number of runs."""

    def __init__(self, X: Array, weights: Array) -> None:
        self.X, self.weights = X, weights
        self.origin = weights @ X / weights.sum()
        # Far from the origin, ‖x‖² − 2x·μ + ‖μ‖² loses its digits, so the points are centred.
        self._rough, self._squares = np.ones((len(X), X.shape[1] + 1), np.float32), np.empty(len(X))
        for rows in self._blocks(None, 0):
            self._rough[rows, :-1] = centred = self._centred(rows)
            self._squares[rows] = np.einsum("ij,ij->i", centred, centred)

    def _centred(self, rows: Array | slice) -> Array:
        return np.asarray(_taken(self.X, rows) - self.origin)

    def _blocks(self, rows: Array | None, k: int) -> list[Array | slice]:
        size = max(500, (4 if k else 1) * _BLOCK_ENTRIES // (k + self.X.shape[1]))
        count = len(self.X if rows is None else rows)
        pieces = [slice(first, first + size) for first in range(0, count, size)]
        return [piece if rows is None else rows[piece] for piece in pieces]

    def assign(self, centres: Array, rows: Array | None = None) -> tuple[Array, Array]:
        """The nearest centre (m,) for these rows or all, and a lower bound on each one's lead."""
        found = [self._assign(centres, block) for block in self._blocks(rows, len(centres))]
        return found[0] if len(found) == 1 else tuple(map(np.concatenate, zip(*found, strict=True)))  # type: ignore[return-value]

    def _assign(self, centres: Array, rows: Array | slice) -> tuple[Array, Array]:
        """Single precision settles most points, double precision most others, and then the rule."""
        checkpoint()
        mu, squares = centres - self.origin, self._squares[rows]
        clusters, leads = _nearest(mu, _taken(self._rough, rows), squares)
        if not len(close := np.flatnonzero(~(leads > 0))):
            return clusters, leads
        X = self.X[close + rows.start if isinstance(rows, slice) else rows[close]]
        points = np.column_stack([X - self.origin, np.ones(len(X))])
        clusters[close], leads[close] = _nearest(mu, points, squares[close])
        if len(tied := np.flatnonzero(leads[close] <= 0)):
            for piece in np.array_split(tied, 1 + len(tied) * centres.size // _BLOCK_ENTRIES):
                clusters[close[piece]] = algorithm.assign(X[piece], centres)
        return clusters, leads

    def _totals(self, rows: Array | None, k: int, new: Array, old: Array | None = None) -> Array:
        """What these rows add to each cluster by going from the clusters `old` (n,) to `new`.

        That is their centred sum (k, d), with their count as a last column.
        """
        totals, each = np.zeros((k, self.X.shape[1] + 1)), np.arange(k)[:, None]
        for block in self._blocks(rows, k):
            members = (new[block] == each).view(np.int8)
            if old is not None:
                members -= old[block] == each
            weights = members * self.weights[block]
            totals[:, :-1] += weights @ self._centred(block)
            totals[:, -1] += weights.sum(axis=1)
        return totals

    def inertia(self, clusters: Array, centres: Array) -> float:
        total = 0.0
        for rows in self._blocks(None, 0):
            gaps = centres.take(clusters[rows], 0)
            gaps -= self.X[rows]
            total += float((self.weights[rows] @ np.square(gaps, out=gaps)).sum())
        return total

    def run(self, start: Array) -> Run:
        k, spread = len(start), self.weights @ self._squares
        clusters, leads = self.assign(start)
        totals = self._totals(None, k, clusters)
        path, every_total, changes = [start], [totals], [self.weights.sum()]
        while changes[-1]:
            if len(path) > MAX_MOVES:
                raise InputError(f"k-means has not settled after the limit of {MAX_MOVES:,} moves.")
            counts = totals[:, -1:]
            means = self.origin + totals[:, :-1] / np.maximum(counts, 1)
            path.append(np.where(counts > 0, means, path[-1]))
            moves = np.sqrt(np.square(path[-1] - path[-2]).sum(axis=1))
            largest_other_move = np.where(np.eye(k, dtype=bool), 0, moves).max(axis=1)
            leads -= (moves + largest_other_move).take(clusters)
            rows = np.flatnonzero(leads <= 0)
            if len(rows) > 0.6 * len(leads):  # picking them out would cost more than it saves
                nearest, leads = self.assign(path[-1])
            elif len(rows):
                nearest = clusters.copy()
                nearest[rows], leads[rows] = self.assign(path[-1], rows)
            else:
                nearest = clusters
            if len(rows := np.flatnonzero(nearest != clusters)):
                totals = totals + self._totals(rows, k, nearest, clusters)
            clusters = nearest
            every_total.append(totals)
            changes.append(self.weights[rows].sum())
        centres = np.array(path)
        # J = Σ‖x‖² − 2μ·Σx + count·‖μ‖² in each cluster, with centres and totals taking turns.
        mu = np.repeat(centres - self.origin, 2, axis=0)[1:]
        sums = np.repeat(every_total, 2, axis=0)[:-1]
        inertias = spread + ((sums[..., -1:] * mu - 2 * sums[..., :-1]) * mu).sum(axis=(1, 2))
        inertias = np.maximum(inertias, final := self.inertia(clusters, centres[-1]))
        inertias[-2:] = final
        return Run(centres, inertias, np.array(changes, dtype=int), clusters)
