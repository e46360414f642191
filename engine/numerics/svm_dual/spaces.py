"""The SVM dual's linear algebra, done either with explicit features or with the Gram matrix K.

Both are in terms of β (n,), where βᵢ = αᵢyᵢ, and have the same methods. A space holds w as its
`weights`. The solvers update these beside β, because at a large C the sum Σβᵢφ(xᵢ) cancels nearly
all of its digits.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import Kernel, blocks

from .gauss_transform import GaussTransform

EPSILON = float(np.finfo(float).eps)
MAX_ENTRIES = 8_000_000  # in any one matrix: 64 MB
JITTERS = (4 * EPSILON, 1e-14, 1e-12, 1e-8, 1.0)  # shares by which to enlarge a diagonal, in turn
MAX_DENSE = math.isqrt(MAX_ENTRIES)  # points whose whole Gram matrix may be held

# Takes the right-hand side h (n,), the error in the weights and the error in Σβ. Gives the
# changes in β (n,), in the weights and in b.
NewtonSolver = Callable[[Array, Array, float], tuple[Array, Array, float]]


class Direction(NamedTuple):
    """An ascent direction for the free β, which leaves their sum unchanged."""

    beta: Array  # (f,), the change in each of the f free β
    weights: Array  # the change in the weights that goes with it
    is_unbounded: bool  # there is no curvature, so the objective rises until a bound is met


class FeatureSpace:
    """Works with explicit features G (n, r), where K = GGᵀ. The weights (r,) are w itself."""

    def __init__(self, G: Array) -> None:
        self.G = np.asfortranarray(G)

    @cached_property
    def diagonal(self) -> Array:
        """The diagonal (n,) of K."""
        return np.asarray((self.G**2).sum(axis=1))

    def weights(self, beta: Array) -> Array:
        """The weights (r,) that `beta` (n,) gives."""
        return np.asarray(beta @ self.G)

    def scores(self, weights: Array) -> Array:
        """Each point's score (n,), without the bias."""
        return np.asarray(self.G @ weights)

    def rounding_error(self, weights: Array) -> Array | float:
        """A bound (n,) on the rounding error in each score."""
        return np.asarray(8 * EPSILON * (self._abs_G @ np.abs(weights)))

    @cached_property
    def _abs_G(self) -> Array:
        return np.asarray(np.abs(self.G))

    def newton_solver(self, D: Array) -> NewtonSolver:
        """Factorise (K + diag(D))Δβ + Δb = h, for D (n,), through an r × r system."""
        inverse = 1 / D
        inverse_sum = inverse.sum()
        centre = inverse @ self.G / inverse_sum
        scaled = self.G - centre
        scaled *= np.sqrt(inverse)[:, None]
        solve = cholesky_solver(scaled.T @ scaled, 1.0)

        def step(h: Array, weight_error: Array, sum_error: float) -> tuple[Array, Array, float]:
            dw = solve(weight_error - sum_error * centre + (h * np.sqrt(inverse)) @ scaled)
            db = (h @ inverse + sum_error) / inverse_sum - centre @ dw
            return (h - self.G @ dw - db) * inverse, dw, float(db)

        return step

    def direction(self, free: Array, residual: Array, tolerance: float) -> Direction:
        """The Newton direction for the points with indices `free` (f,) and `residual` (f,)."""
        rows = self.G[free]
        U, s, Vt = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
        rank = min(int((s > 8 * EPSILON * np.abs(rows).max()).sum()), len(free) - 1)
        U, s, Vt = U[:, :rank], s[:rank], Vt[:rank]
        in_range = residual @ U
        in_null_space = residual - U @ in_range
        if rank < len(free) - 1 and np.abs(in_null_space).max() > tolerance:
            in_null_space -= U @ (in_null_space @ U)
            return Direction(in_null_space - in_null_space.mean(), np.zeros(rows.shape[1]), True)
        change = U @ (in_range / s**2)
        return Direction(change - change.mean(), (in_range / s) @ Vt, False)


class PrincipalAxesSpace(FeatureSpace):
    """Works with the features `phi` (n, t) centred and rotated onto their principal axes.

    Neither changes the problem: the bias absorbs the shift. Far from the origin the columns of φ
    are nearly parallel, and this separates their small differences before rounding loses them.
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

    def in_original_axes(self, weights: Array, b: float) -> tuple[Array, float]:
        """Convert the weights and bias to w (t,) and b for φ as it was given."""
        w = weights @ self._axes
        return w, b - float(self._centre @ w)


class KernelSpace:
    """Works with rows of K for the points X (n, d), computed when first needed and then cached.

    The weights γ (n,) stand for w = Σγᵢφ(xᵢ).
    """

    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.kernel, self.X = kernel, X
        self.diagonal = kernel.diagonal(X)
        self.capacity = min(len(X), MAX_ENTRIES // len(X))
        # With more free points than rows, a step is slow, but a short φ leaves few steps to take.
        self.max_free = MAX_DENSE if kernel.is_listed(X.shape[1]) else self.capacity
        self._rows = np.empty((self.capacity, len(X)))
        self._slots = np.full(len(X), -1)
        self._used = 0

    @cached_property
    def against(self) -> Callable[[Array], Array]:
        """The function from points (m, d) to their kernel values (m, n) with X."""
        return self.kernel.against(self.X)

    @cached_property
    def _transform(self) -> GaussTransform | None:
        (n, d), is_gaussian = self.X.shape, not self.kernel.is_finite
        if is_gaussian and d <= 2 and n > self.capacity:
            return GaussTransform(np.pad(self.X, ((0, 0), (0, 2 - d))), self.kernel.sigma)
        return None

    def has_rows(self, indices: Array) -> bool:
        return bool((self._slots[indices] >= 0).all())

    def block(self, rows: Array, columns: Array) -> Array:
        """A new copy of the entries of K in these `rows` and `columns`."""
        if len(rows) > self.capacity:
            return self.kernel.gram(self.X[rows], self.X[columns])
        self.keep_rows(rows)
        block, slots = np.empty((len(rows), len(columns))), self._slots[rows]
        if 10 * len(columns) < len(self.X):
            return np.asarray(self._rows[slots[:, None], columns])
        for some in blocks(len(rows), len(self.X)):
            self._rows[slots[some]].take(columns, axis=1, out=block[some], mode="clip")
        return block

    def keep_rows(self, indices: Array) -> None:
        """Put the rows of K at `indices` (m,) in the cache, which is emptied when it is full."""
        missing = indices[self._slots[indices] < 0]
        if self._used + len(missing) > self.capacity:
            self._slots[:], self._used, missing = -1, 0, indices
        if len(missing):
            start, self._used = self._used, self._used + len(missing)
            self._rows[start : self._used] = self.against(self.X[missing])
            self._slots[missing] = np.arange(start, self._used)

    @cached_property
    def full_gram(self) -> Array:
        """The whole of K (n, n), which also fills the cache of rows."""
        self._slots, self._used = np.arange(len(self.X)), len(self.X)
        self._rows = self.kernel.gram(self.X)
        return self._rows

    def weights(self, beta: Array) -> Array:
        return beta.copy()

    def scores(self, weights: Array) -> Array:
        used = (weights != 0).nonzero()[0]
        if not self.has_rows(used):
            if self._transform and self._transform.cost < len(used) * len(self.X):
                return self._transform.times(weights)
            return self.kernel.weighted_sum(weights, self.X, self.X)
        if 3 * len(used) < self._used:
            return np.asarray(weights[used] @ self._rows[self._slots[used]])
        by_slot = np.bincount(self._slots[used], weights[used], self._used)
        return np.asarray(by_slot @ self._rows[: self._used])

    def rounding_error(self, weights: Array) -> Array | float:
        if not self.kernel.is_finite:
            return float(4 * EPSILON * np.linalg.norm(weights))
        return np.asarray(4 * EPSILON * np.sqrt(self.diagonal * (weights**2 @ self.diagonal)))

    def newton_solver(self, D: Array) -> NewtonSolver:
        """Factorise (K + diag(D))Δβ + Δb = h, for D (n,), with the whole of K."""
        K = self.full_gram
        return dual_newton_solver(cholesky_solver(K.copy(), D), K.dot, len(D))

    def direction(self, free: Array, residual: Array, tolerance: float) -> Direction:
        K = self.block(free, free)
        solve = cholesky_solver(K.copy(), 0.0)
        change = solve(residual)
        ones_solution = solve(np.ones(len(free)))
        change -= change.sum() / ones_solution.sum() * ones_solution
        change -= change.sum() / len(free)
        weights = np.zeros(len(self.X))
        weights[free] = change
        # Where rounding has swamped the curvature, the length of a Newton step would be a guess.
        is_unbounded = change @ K @ change < 0.1 * (residual @ change)
        return Direction(change, weights, bool(is_unbounded and np.abs(residual).max() > tolerance))


Space = FeatureSpace | KernelSpace


def dual_newton_solver(
    solve: Callable[[Array], Array], times_K: Callable[[Array], Array], size: int
) -> NewtonSolver:
    """The Newton step for weights that are like β, given a function that solves K + diag(D)."""
    ones_solution = solve(np.ones(size))

    def step(h: Array, weight_error: Array, sum_error: float) -> tuple[Array, Array, float]:
        change = solve(h - times_K(weight_error))
        db = float((change.sum() + sum_error) / ones_solution.sum())
        change -= db * ones_solution
        return change, change + weight_error, db

    return step


def cholesky_solver(M: Array, diagonal: Array | float) -> Callable[[Array], Array]:
    """Factorise M + diag(`diagonal`), overwriting M (m, m), and return a function that solves it.

    If rounding makes the factorisation fail, the diagonal is enlarged until it succeeds. That
    changes the direction of one step, and not the optimum.
    """
    from scipy.linalg.lapack import dpotrf, dpotrs

    entries = M.diagonal() + diagonal
    for jitter in JITTERS:
        M.flat[:: len(M) + 1] = entries * (1 + jitter)
        factor, failed = dpotrf(M.T, lower=1, clean=0)
        if not failed:
            break
    return lambda right: np.asarray(dpotrs(factor, right, lower=1)[0])


def low_rank_factor(space: KernelSpace, tolerance: float, max_rank: int) -> Array | None:
    """Find G (n, r) with K − GGᵀ under `tolerance`, by pivoted Cholesky, for r up to `max_rank`.

    If that rank is too low, G is still returned while it misses under 1% of K's diagonal, since
    it gives a good starting point. Otherwise the result is None.
    """
    remainder, columns = space.diagonal.copy(), np.empty((max_rank, len(space.X)))
    for rank in range(max_rank):
        checkpoint()
        pivot = int(remainder.argmax())
        if remainder[pivot] <= tolerance:
            return columns[:rank].T
        column = space.against(space.X[pivot, None])[0] - columns[:rank, pivot] @ columns[:rank]
        columns[rank] = column / np.sqrt(remainder[pivot])
        remainder -= columns[rank] ** 2
    return columns.T if remainder.sum() <= 0.01 * space.diagonal.sum() else None
