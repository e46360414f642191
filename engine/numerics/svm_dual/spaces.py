"""The two ways of doing the SVM dual's linear algebra, in terms of βᵢ = αᵢyᵢ.

A space holds w as its `weights`. The solvers carry these beside β, because at a large C the
sum Σβᵢφ(xᵢ) cancels nearly all of its digits.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import Kernel

EPSILON = float(np.finfo(float).eps)
MAX_ENTRIES = 8_000_000  # in any one matrix: 64 MB

# From h, the weights' lag behind β, and the excess of Σβ, to the changes in β, the weights and b.
Newton = Callable[[Array, Array, float], tuple[Array, Array, float]]


class Direction(NamedTuple):
    """A way uphill for the free β. If it is `flat` the objective rises until a bound is met."""

    beta: Array
    weights: Array
    flat: bool


class FeatureSpace:
    """K = GGᵀ, with few columns in G. The weights are w itself."""

    def __init__(self, G: Array) -> None:
        self.G = np.asfortranarray(G)

    @cached_property
    def diagonal(self) -> Array:
        return np.asarray((self.G**2).sum(axis=1))

    def weights(self, beta: Array) -> Array:
        return np.asarray(beta @ self.G)

    def scores(self, weights: Array) -> Array:
        return np.asarray(self.G @ weights)

    def rounding(self, weights: Array) -> Array | float:
        """How far rounding alone can move the scores."""
        return np.asarray(8 * EPSILON * (self._sizes @ np.abs(weights)))

    @cached_property
    def _sizes(self) -> Array:
        return np.asarray(np.abs(self.G))

    def newton(self, D: Array) -> Newton:
        """Solves (K + D)Δβ + Δb = h through a system the size of w."""
        inverse = 1 / D
        mass = inverse.sum()
        centre = inverse @ self.G / mass
        scaled = self.G - centre
        scaled *= np.sqrt(inverse)[:, None]
        solve = _cholesky(scaled.T @ scaled, 1.0)

        def step(h: Array, lag: Array, excess: float) -> tuple[Array, Array, float]:
            dw = solve(lag - excess * centre + (h * np.sqrt(inverse)) @ scaled)
            db = (h @ inverse + excess) / mass - centre @ dw
            return (h - self.G @ dw - db) * inverse, dw, float(db)

        return step

    def direction(self, free: Array, residual: Array, tolerance: float) -> Direction:
        rows = self.G[free]
        U, s, Vt = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
        rank = min(int((s > 8 * EPSILON * np.abs(rows).max()).sum()), len(free) - 1)
        U, s, Vt = U[:, :rank], s[:rank], Vt[:rank]
        along = residual @ U
        across = residual - U @ along
        if rank < len(free) - 1 and np.abs(across).max() > tolerance:
            across -= U @ (across @ U)
            return Direction(across - across.mean(), np.zeros(rows.shape[1]), True)
        change = U @ (along / s**2)
        return Direction(change - change.mean(), (along / s) @ Vt, False)


class TurnedSpace(FeatureSpace):
    """φ about its middle, which the bias absorbs, and along its principal axes.

    Neither changes the problem. Far from the origin the terms of φ are nearly parallel, and
    this sets the small differences between them apart before rounding can bury them.
    """

    def __init__(self, phi: Array) -> None:
        self.phi = phi
        self._centre = phi.max(axis=0) / 2 + phi.min(axis=0) / 2
        moved = phi - self._centre
        # With the largest terms first, the small ones keep their digits in the factorisation.
        order = np.argsort(-np.abs(moved).max(axis=0))
        axes = np.linalg.svd(np.linalg.qr(moved[:, order], mode="r"), full_matrices=False)[2]
        self._axes = axes[:, np.argsort(order)]
        super().__init__(moved @ self._axes.T)

    def unturned(self, weights: Array, b: float) -> tuple[Array, float]:
        """w and b for φ as it was given."""
        w = weights @ self._axes
        return w, b - float(self._centre @ w)


class KernelSpace:
    """K through its rows, computed when first wanted. The weights γ stand for w = Σγᵢφ(xᵢ)."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.kernel, self.X = kernel, np.asfortranarray(X)
        self.diagonal = kernel.diagonal(X)
        self.capacity = min(len(X), MAX_ENTRIES // len(X))
        self._rows = np.empty((self.capacity, len(X)))
        self._slots = np.full(len(X), -1)
        self._used = 0

    def rows(self, indices: Array) -> Array:
        missing = indices[self._slots[indices] < 0]
        if self._used + len(missing) > self.capacity:
            self._slots[:], self._used, missing = -1, 0, indices
        if len(missing):
            start, self._used = self._used, self._used + len(missing)
            self._rows[start : self._used] = self.kernel.gram(self.X[missing], self.X)
            self._slots[missing] = np.arange(start, self._used)
        return np.asarray(self._rows[self._slots[indices]])

    @cached_property
    def whole(self) -> Array:
        self._slots, self._used = np.arange(len(self.X)), len(self.X)
        self._rows = self.kernel.gram(self.X)
        return self._rows

    def weights(self, beta: Array) -> Array:
        return beta.copy()

    def scores(self, weights: Array) -> Array:
        used = np.flatnonzero(weights)
        if (self._slots[used] < 0).any():
            return self.kernel.weighted_sum(weights, self.X, self.X)
        if 3 * len(used) < self._used:
            return np.asarray(weights[used] @ self.rows(used))
        by_slot = np.bincount(self._slots[used], weights[used], self._used)
        return np.asarray(by_slot @ self._rows[: self._used])

    def rounding(self, weights: Array) -> Array | float:
        return float(4 * EPSILON * np.linalg.norm(weights))

    def newton(self, D: Array) -> Newton:
        """Solves (K + D)Δβ + Δb = h with the whole of K."""
        K = self.whole
        solve = _cholesky(K.copy(), D)
        level = solve(np.ones(len(D)))

        def step(h: Array, lag: Array, excess: float) -> tuple[Array, Array, float]:
            change = solve(h - K @ lag)
            db = float((change.sum() + excess) / level.sum())
            change -= db * level
            return change, change + lag, db

        return step

    def direction(self, free: Array, residual: Array, tolerance: float) -> Direction:
        K = self.rows(free)[:, free]
        solve = _cholesky(K.copy(), 0.0)
        change = solve(residual)
        level = solve(np.ones(len(free)))
        change -= change.sum() / level.sum() * level
        change -= change.mean()
        weights = np.zeros(len(self.X))
        weights[free] = change
        # Where rounding has swamped the curvature, the step to the top would be a guess.
        flat = change @ K @ change < 0.1 * (residual @ change)
        return Direction(change, weights, bool(flat and np.abs(residual).max() > tolerance))


Space = FeatureSpace | KernelSpace


def _cholesky(M: Array, diagonal: Array | float) -> Callable[[Array], Array]:
    """A solver for M + diag(`diagonal`), which changes M.

    The diagonal grows by as much as rounding has spoilt. That bends a step and not the answer.
    """
    from scipy.linalg.lapack import dpotrf, dpotrs

    entries = M.diagonal() + diagonal
    for lift in (4 * EPSILON, 1e-14, 1e-12, 1e-8, 1.0):
        M.flat[:: len(M) + 1] = entries * (1 + lift)
        factor, failed = dpotrf(M.T, lower=1, clean=0)
        if not failed:
            break
    return lambda right: np.asarray(dpotrs(factor, right, lower=1)[0])


def low_rank(kernel: Kernel, X: Array, tolerance: float, most: int) -> Array | None:
    """G with K − GGᵀ under `tolerance`, by pivoted Cholesky, in at most `most` columns.

    If those are too few, G is still a fair start while it misses under 1% of K's diagonal.
    """
    X = np.asfortranarray(X)
    left, columns = kernel.diagonal(X), np.empty((most, len(X)))
    for rank in range(most):
        checkpoint()
        pivot = int(left.argmax())
        if left[pivot] <= tolerance:
            return columns[:rank].T
        column = kernel.gram(X[pivot], X)[0] - columns[:rank, pivot] @ columns[:rank]
        columns[rank] = column / np.sqrt(left[pivot])
        left -= columns[rank] ** 2
    return columns.T if left.mean() <= 0.01 else None
