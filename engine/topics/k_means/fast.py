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
from mlchalk.engine.numerics.clustering import squared_distances_to

from . import algorithm

MAX_MOVES = 20_000
_BLOCK_ENTRIES = 100_000


class Run(NamedTuple):
    """A whole run of T moves. After the last, assigning the points again changes nothing."""

    centres: Array  # (T + 1, k, d), from the start on
    inertias: Array  # (2T + 1,), after each assignment and each move in turn
    changes: Array  # (T + 1,), how many points changed cluster at each assignment
    clusters: Array  # (n,), at the end


class Points:
    """The examples, prepared once for any number of runs."""

    def __init__(self, X: Array, weights: Array) -> None:
        self.X, self.weights = X, weights
        self.origin = weights @ X / weights.sum()
        self._centred = X - self.origin  # far from the origin, ‖x‖² − 2x·μ + ‖μ‖² loses its digits
        self._squares = np.einsum("ij,ij->i", self._centred, self._centred)

    def _blocks(self, rows: Array | None, k: int) -> list[Array | slice]:
        size = max(500, 2 * _BLOCK_ENTRIES // (k + self.X.shape[1]))
        count = len(self.X if rows is None else rows)
        pieces = [slice(first, first + size) for first in range(0, count, size)]
        return [piece if rows is None else rows[piece] for piece in pieces]

    def assign(self, centres: Array, rows: Array | None = None) -> tuple[Array, Array]:
        """The nearest centre (m,) for these rows or all, and a lower bound on each one's lead."""
        found = [self._assign(centres, block) for block in self._blocks(rows, len(centres))]
        return found[0] if len(found) == 1 else tuple(map(np.concatenate, zip(*found, strict=True)))  # type: ignore[return-value]

    def _assign(self, centres: Array, rows: Array | slice) -> tuple[Array, Array]:
        checkpoint()
        mu, squares = centres - self.origin, self._squares[rows]
        lengths = np.einsum("ij,ij->i", mu, mu)
        points = self._centred[rows] if isinstance(rows, slice) else self._centred.take(rows, 0)
        table = -2 * mu @ points.T  # (k, m): the squared distances, less each point's ‖x‖²
        table += lengths[:, None]
        first = table.min(axis=0)
        indices = np.arange(len(mu), dtype=np.uint8)[:, None]
        # This is argmin, but several times quicker. Ties are settled below.
        clusters = ((table == first).view(np.uint8) * indices).max(axis=0).astype(np.intp)
        table.ravel()[clusters * len(first) + np.arange(len(first))] = np.inf
        second, doubt = table.min(axis=0), 1e-11 * (squares + lengths.max())
        leads = np.sqrt(np.maximum(second + squares - doubt, 0)) - np.sqrt(first + squares + doubt)
        if len(close := np.flatnonzero(leads <= 0)):
            for piece in np.array_split(close, 1 + len(close) * centres.size // _BLOCK_ENTRIES):
                clusters[piece] = algorithm.assign(self.X[rows][piece], centres)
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
            totals[:, :-1] += weights @ self._centred[block]
            totals[:, -1] += weights.sum(axis=1)
        return totals

    def inertia(self, clusters: Array, centres: Array) -> float:
        return float(self.weights @ squared_distances_to(self.X, centres.take(clusters, 0)))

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
