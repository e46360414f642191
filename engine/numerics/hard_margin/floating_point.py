"""Wolfe's method for the point of the hull of the yᵢφ(xᵢ) nearest the origin, in floating point.

`exact` describes the method and its corral. This version needs only kernel values, and adds many
points in each round. A *violator* is a point whose projection on the present p is below ‖p‖².
"""

import math
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import SHORT_TERMS, Kernel
from mlchalk.engine.numerics.svm_dual.spaces import KernelSpace

MAX_SUPPORT = 2500
_SMALL_CORRAL = 100  # members
_MAX_WORK = 6e11  # in multiplications, of which a kernel value is worth about 150
_ROUNDING = 1e-15  # of an inner product, as a fraction of the largest


class NearestPoint(NamedTuple):
    """A point p of the hull. The true distance γ has min_projection / ‖p‖ ≤ γ ≤ ‖p‖."""

    weights: Array  # (n,), with p = Σ weightsᵢ·yᵢφ(xᵢ)
    norm2: float  # ‖p‖²
    min_projection: float  # minᵢ p·yᵢφ(xᵢ)
    rounding_error: float  # a bound on the error in either of those

    @property
    def bounds(self) -> Pair:
        """A lower and an upper bound on γ, allowing for rounding error."""
        high = math.sqrt(self.norm2 + self.rounding_error)
        return max(0.0, self.min_projection - self.rounding_error) / high, high

    @property
    def uncertainty(self) -> float:
        """The width of `bounds`, as a fraction of the upper bound."""
        low, high = self.bounds
        return 1 - low / high


class _Corral(NamedTuple):
    """Affinely independent points, with the point of their hull that is nearest the origin."""

    members: Array  # (m,), their indices
    weights: Array  # (m,)
    factor: Array  # (m, m), the Cholesky factor of A = (the members' Gram matrix, scaled) + 1
    norm2: float  # of the nearest point, scaled


class _Search:
    """The steps of Wolfe's method on X (n, d) and y (n,). Kernel values are divided by `scale`."""

    def __init__(self, kernel: Kernel, X: Array, y: Array, scale: float) -> None:
        self.kernel, self.X, self.y, self.scale = kernel, X, y, scale
        self.work = 0.0
        # With many features a kernel value is dear, so the members' rows of K are kept.
        is_cheap = (
            X.shape[1] <= 3 or kernel.name == "linear" or kernel.is_listed(X.shape[1], SHORT_TERMS)
        )
        self.space = None if is_cheap else KernelSpace(kernel, X)

    def block(self, rows: Array, columns: Array) -> Array:
        """The entries yᵢyⱼKᵢⱼ / scale + 1, with shape (len(rows), len(columns))."""
        if self.space is not None and self.space.has_rows(rows):
            A = self.space.block(rows, columns)
        else:
            A = self.kernel.gram(self.X[rows], None if rows is columns else self.X[columns])
        A *= self.y[rows, None] / self.scale
        A *= self.y[columns]
        A += 1
        return A

    def projections(self, corral: _Corral) -> Array:
        """The inner product (n,) of each yᵢφ(xᵢ) with the corral's nearest point."""
        members = corral.members
        self.work += 150 * len(self.X) * len(members) + 3e7
        signed = corral.weights * self.y[members]
        if self.space is not None and len(members) <= self.space.capacity:
            self.space.keep_rows(members)
            return np.asarray(self.y * self.space.scores(np.bincount(members, signed, len(self.X))))
        return np.asarray(self.y * self.kernel.weighted_sum(signed, self.X[members], self.X))

    def minor_cycle(self, members: Array, weights: Array) -> _Corral | None:
        """Drop members until their convex hull holds the nearest point of their affine hull.

        The result is None if rounding makes the members look affinely dependent.
        """
        from scipy.linalg.lapack import dposv

        A = self.block(members, members)
        while True:
            checkpoint()
            self.work += len(A) ** 3 + 200 * A.size
            factor, target, failed = dposv(A, np.ones(len(A)), lower=True)
            if failed:
                return None
            if (target > 0).all():
                weights = target / target.sum()
                return _Corral(members, weights, factor, float(weights @ A @ weights) - 1)
            kept, weights = _drop_members(factor, target, weights)
            members, weights, A = members[kept], weights[kept], A[kept][:, kept]

    def from_outliers(self) -> _Corral | None:
        """A first corral for one class under a Gaussian, whose support is mostly its outliers."""
        if self.space is None or self.kernel.is_finite or np.ptp(self.y):
            return None
        distances = np.einsum("ij,ij->i", self.X, self.X) - self.X @ (2 * self.X.mean(axis=0))
        members = np.argsort(-distances)[: min(200, 1 + len(self.X) // 10)]
        self.space.keep_rows(members)
        return self.minor_cycle(members, np.full(len(members), 1 / len(members)))

    def choose_entering(self, corral: _Corral, violators: Array, shortfalls: Array) -> Array:
        """Choose among `violators`, sorted worst first, some that are far from dependent."""
        from scipy.linalg.lapack import dpstrf, dtrtrs

        count = min(max(100, len(corral.members)), 1000)
        if len(violators) > count:
            ranks = (np.linspace(0, 1, count) ** 2 * (len(violators) - count)).astype(int)
            violators = violators[ranks + np.arange(count)]
        explained = dtrtrs(corral.factor, self.block(corral.members, violators), lower=True)[0]
        new = self.block(violators, violators) - explained.T @ explained
        self.work += explained.size * (len(explained) + len(violators))
        priority = shortfalls[violators] / shortfalls[violators[0]]
        new *= np.outer(priority, priority)
        _, order, rank, _ = dpstrf(new, tol=max(1e-3 * new.diagonal().max(), 1e-14), lower=True)
        return np.asarray(violators[order[: min(rank, MAX_SUPPORT - len(explained))] - 1])

    def major_cycle(self, corral: _Corral, violators: Array, shortfalls: Array) -> _Corral | None:
        """Add violators to get a nearer corral, or give None if rounding prevents progress."""
        entering = self.choose_entering(corral, violators, shortfalls)
        for batch in (entering, entering[: len(entering) // 4], violators[:1]):
            weights = np.pad(corral.weights, (0, len(batch)))
            found = self.minor_cycle(np.append(corral.members, batch), weights)
            # The last gains are too small to show in ‖p‖², so a new member counts as progress.
            is_new = found and not set(found.members).isdisjoint(batch)
            if found and is_new and found.norm2 <= corral.norm2 + 4 * _ROUNDING:
                return found
        return None


def _drop_members(factor: Array, target: Array, weights: Array) -> tuple[Array, Array]:
    """Move `weights` (m,) towards `target` = A⁻¹1, dropping each member whose weight reaches 0.

    Each drop subtracts one outer product from A⁻¹. Gives whether each member is kept (m,), and the
    new weights (m,).
    """
    from scipy.linalg.lapack import dpotrs

    kept, downdates = np.ones(len(target), dtype=bool), np.empty_like(factor, order="C")
    for count in range(len(target) - 1):
        checkpoint()
        falling = np.flatnonzero(kept & (target <= 0))
        if not len(falling):
            break
        step_lengths = weights[falling] / np.maximum(weights[falling] - target[falling], 1e-300)
        j = falling[np.lexsort((target[falling], step_lengths))[0]]
        weights = np.maximum(0, weights + step_lengths.min() * (target - weights))
        kept[j] = False
        column = dpotrs(factor, np.eye(1, len(target), j)[0], lower=True)[0]
        column -= downdates[:count, j] @ downdates[:count]
        if not column[j] > 0:
            break
        downdates[count] = column / np.sqrt(column[j])
        target = target - column * (target[j] / column[j])
    return kept, weights


def nearest_in_floats(kernel: Kernel, X: Array, y: Array) -> NearestPoint:
    """Find the nearest point for X (n, d) and y (n,), as closely as floats allow.

    It stops early at the limit on work or on the size of the corral, so check `uncertainty`.
    """
    diagonal = kernel.diagonal(X)
    scale, first = float(diagonal.max()), np.array([diagonal.argmin()])
    weights = np.zeros(len(X))
    if scale < 1e-280:
        weights[first] = 1
        return NearestPoint(weights, scale, 0.0, 1e-280)
    search, rounding_error = _Search(kernel, X, y, scale), _ROUNDING * scale
    corral = search.from_outliers() or search.minor_cycle(first, np.ones(1))
    while corral:
        last, projections = corral, search.projections(corral)
        norm2 = float(corral.weights @ projections[corral.members])
        shortfalls = norm2 - projections
        shortfalls[corral.members] = 0
        violators = np.flatnonzero(shortfalls > 1e-11 * norm2 + rounding_error)
        is_at_limit = search.work > _MAX_WORK or len(corral.members) >= MAX_SUPPORT
        # Integers can finish a small corral. A large one must go on until it surrounds the origin.
        is_large = kernel.is_finite and len(corral.members) > _SMALL_CORRAL
        floor = rounding_error * (0.01 if is_large else 1000)
        if is_at_limit or not len(violators) or norm2 < floor:
            break
        corral = search.major_cycle(
            corral, violators[np.argsort(projections[violators])], shortfalls
        )
    weights[last.members] = last.weights
    return NearestPoint(weights, max(norm2, 0.0), float(projections.min()), rounding_error)
