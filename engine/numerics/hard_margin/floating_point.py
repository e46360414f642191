"""The point of the hull of the yᵢφ(xᵢ) nearest the origin, from kernel values in floating point.

This is Wolfe's method, as in `hard_margin_exact`, but it admits many points at once.
"""

import math
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import Kernel

MAX_SUPPORT = 2500
_MAX_WORK = 6e11  # in multiplications, of which a kernel value is worth about 150
_ROUNDING = 1e-15  # of an inner product, as a share of the largest


class Nearest(NamedTuple):
    """A point p of the hull. The true distance γ has lowest / ‖p‖ ≤ γ ≤ ‖p‖."""

    weights: Array
    norm2: float  # ‖p‖²
    lowest: float  # minᵢ p·yᵢφ(xᵢ)
    rounding: float  # how far either of those can be out

    @property
    def bounds(self) -> Pair:
        high = math.sqrt(self.norm2 + self.rounding)
        return max(0.0, self.lowest - self.rounding) / high, high

    @property
    def doubt(self) -> float:
        """The share of γ's upper bound by which its lower bound falls short."""
        low, high = self.bounds
        return 1 - low / high


class _Corral(NamedTuple):
    members: Array
    weights: Array
    factor: Array  # by Cholesky, of A = (the members' Gram matrix, scaled) + 1
    norm2: float  # of the nearest point, scaled


class _Search:
    def __init__(self, kernel: Kernel, X: Array, y: Array, size: float) -> None:
        self.kernel, self.X, self.y, self.size = kernel, X, y, size
        self.work = 0.0

    def block(self, rows: Array, columns: Array) -> Array:
        A = self.kernel.gram(self.X[rows], self.X[columns])
        A *= self.y[rows, None] / self.size
        A *= self.y[columns]
        A += 1
        return A

    def heights(self, corral: _Corral) -> Array:
        members = corral.members
        self.work += 150 * len(self.X) * len(members) + 3e7
        signed = corral.weights * self.y[members]
        return np.asarray(self.y * self.kernel.weighted_sum(signed, self.X[members], self.X))

    def settled(self, members: Array, weights: Array) -> _Corral | None:
        """The corral that is left when members are dropped until its hull holds the nearest point
        of its affine hull. None if rounding makes the members look dependent.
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
            kept, weights = _dropping(factor, target, weights)
            members, weights, A = members[kept], weights[kept], A[kept][:, kept]

    def newcomers(self, corral: _Corral, behind: Array, shortfalls: Array) -> Array:
        """Some of the points `behind`: far behind, and unlike the corral and each other."""
        from scipy.linalg.lapack import dpstrf, dtrtrs

        count = min(max(100, len(corral.members)), 1000)
        if len(behind) > count:
            ranks = (np.linspace(0, 1, count) ** 2 * (len(behind) - count)).astype(int)
            behind = behind[ranks + np.arange(count)]
        known = dtrtrs(corral.factor, self.block(corral.members, behind), lower=True)[0]
        new = self.block(behind, behind) - known.T @ known
        self.work += known.size * (len(known) + len(behind))
        urgency = shortfalls[behind] / shortfalls[behind[0]]
        new *= np.outer(urgency, urgency)
        _, order, rank, _ = dpstrf(new, tol=max(1e-3 * new.diagonal().max(), 1e-14), lower=True)
        return np.asarray(behind[order[: min(rank, MAX_SUPPORT - len(known))] - 1])

    def nearer(self, corral: _Corral, behind: Array, shortfalls: Array) -> _Corral | None:
        newcomers = self.newcomers(corral, behind, shortfalls)
        for batch in (newcomers, newcomers[: len(newcomers) // 4], behind[:1]):
            weights = np.pad(corral.weights, (0, len(batch)))
            found = self.settled(np.append(corral.members, batch), weights)
            # The last gains are too small to show in ‖p‖², so a new member counts as progress.
            is_new = found and not set(found.members).isdisjoint(batch)
            if found and is_new and found.norm2 <= corral.norm2 + 4 * _ROUNDING:
                return found
        return None


def _dropping(factor: Array, target: Array, weights: Array) -> tuple[Array, Array]:
    """Head from `weights` for `target` = A⁻¹1. Whenever a weight runs out, drop that member,
    which takes one outer product from A⁻¹. Gives which members are kept, and their weights.
    """
    from scipy.linalg.lapack import dpotrs

    kept, taken = np.ones(len(target), dtype=bool), np.empty_like(factor, order="C")
    for count in range(len(target) - 1):
        checkpoint()
        falling = np.flatnonzero(kept & (target <= 0))
        if not len(falling):
            break
        shares = weights[falling] / np.maximum(weights[falling] - target[falling], 1e-300)
        j = falling[np.lexsort((target[falling], shares))[0]]
        weights = np.maximum(0, weights + shares.min() * (target - weights))
        kept[j] = False
        column = dpotrs(factor, np.eye(1, len(target), j)[0], lower=True)[0]
        column -= taken[:count, j] @ taken[:count]
        if not column[j] > 0:
            break
        taken[count] = column / np.sqrt(column[j])
        target = target - column * (target[j] / column[j])
    return kept, weights


def nearest_roughly(kernel: Kernel, X: Array, y: Array) -> Nearest:
    """Stops at the optimum, at the limit of precision, or at a limit on the work or the corral."""
    diagonal = kernel.diagonal(X)
    size, first = float(diagonal.max()), np.array([diagonal.argmin()])
    weights = np.zeros(len(X))
    if size < 1e-280:
        weights[first] = 1
        return Nearest(weights, size, 0.0, 1e-280)
    search, rounding = _Search(kernel, X, y, size), _ROUNDING * size
    corral = search.settled(first, np.ones(1))
    while corral:
        last, heights = corral, search.heights(corral)
        norm2 = float(corral.weights @ heights[corral.members])
        shortfalls = norm2 - heights
        shortfalls[corral.members] = 0
        behind = np.flatnonzero(shortfalls > 1e-11 * norm2 + rounding)
        is_spent = search.work > _MAX_WORK or len(corral.members) >= MAX_SUPPORT
        if is_spent or not len(behind) or norm2 < 1000 * rounding:
            break
        corral = search.nearer(corral, behind[np.argsort(heights[behind])], shortfalls)
    weights[last.members] = last.weights
    return Nearest(weights, max(norm2, 0.0), float(heights.min()), rounding)
