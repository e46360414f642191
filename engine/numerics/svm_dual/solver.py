"""The soft-margin SVM, solved through its dual.

    primal   minimise ½‖w‖² + C·Σξᵢ,  where ξᵢ = max(0, 1 − yᵢ(w·φ(xᵢ) + b))
    dual     maximise Σαᵢ − ½ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ),  with 0 ≤ αᵢ ≤ C and Σαᵢyᵢ = 0

An interior-point method comes close, and an active-set method finishes, so that each α is exactly
0, exactly C, or free. No primal value is below any dual value, so the gap between the two says
how far from the optimum an answer can be.

Rounding sets the limits: C·K(x, x) up to about 1e18 where φ is finite, and C up to about 1e9 for
the Gaussian. Past those, an answer may come back marked as not exact.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.numerics.kernels import Kernel

from .active_set import TOLERANCE, Iterate, active_set
from .decomposition import in_pieces
from .interior_point import interior_point
from .problem import DualProblem
from .spaces import EPSILON, MAX_ENTRIES, FeatureSpace, KernelSpace, Space, TurnedSpace, low_rank

GAP = 1e-6  # an answer is exact if primal − dual is at most this share of the primal
_SMALL = 300  # up to this many points, the whole Gram matrix is the quickest to use
_MAX_STEPS = 600


@dataclass(frozen=True, eq=False)
class Solution:
    kernel: Kernel
    X: Array
    y: Array
    C: float
    alpha: Array  # exactly 0 off the support, and exactly C where bound
    b: float
    w: Array | None  # where φ is finite
    scores: Array  # w·φ(xᵢ) + b
    norm2: float  # ‖w‖²
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        """primal − dual, as a share of the primal."""
        return abs(self.primal - self.dual) / self.primal if self.primal else 0.0

    @property
    def exact(self) -> bool:
        """Whether the gap is within `GAP`. If it is not, tell the user."""
        return self.gap <= GAP

    @property
    def free(self) -> Array:
        return (self.alpha > 0) & (self.alpha < self.C)

    @property
    def bound(self) -> Array:
        return np.asarray(self.alpha == self.C)

    def score(self, at: ArrayLike) -> Array:
        """w·φ(z) + b for each row z."""
        if self.w is not None:
            return np.asarray(self.kernel.features(at) @ self.w + self.b)
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at) + self.b

    def score_grid(self, xs: Array, ys: Array) -> Array:
        """w·φ(z) + b on a grid, with a row for each of `ys`."""
        if self.w is not None:
            return self.kernel.linear_grid(self.w, xs, ys) + self.b
        return self.kernel.weighted_grid(self.alpha * self.y, self.X, xs, ys) + self.b


def solve(
    kernel: Kernel, X: Array, y: Array, C: float, *, warm: Solution | None = None
) -> Solution:
    """The SVM for points X with labels y = ±1, at any finite C > 0.

    Both labels must occur. `warm` is any earlier solution: one to a similar problem
    saves time, and none changes the answer. The work is bounded, so check `exact`.
    Kernel values that would overflow raise InputError.
    """
    if kernel.diagonal(X).max() > 1e120:
        raise InputError(
            "K(x, x) is above 1e120 on these points, which is too large to work with: "
            "standardise them, or lower the degree."
        )
    kept, group, copies = _distinct(X, y)
    limit, labels = C * copies, y[kept]
    with np.errstate(all="ignore"):
        space: Space = (
            TurnedSpace(kernel.features(X[kept]))
            if kernel.is_finite
            else KernelSpace(kernel, X[kept])
        )
        low, high = np.minimum(0, limit * labels), np.maximum(0, limit * labels)
        problem = DualProblem(space, labels, low, high)
        guess = None if kernel.is_finite else _carried_over(warm, y, C)
        found = None if guess is None else _warm(problem, np.bincount(group, guess * y))
        beta, weights, scores, _ = found or _cold(problem)
        b = problem.intercept(beta, labels - scores)
        w, scores = None, scores + b
        if isinstance(space, TurnedSpace):
            # The primal is that of the w and b handed back, with whatever rounding they bring.
            w, b = space.unturned(weights, b)
            phi = np.abs(space.phi)
            w = zero_roundoff(w, np.minimum(10 * np.abs(beta) @ phi, 100 / phi.max(axis=0)))
            b = float(zero_roundoff(b, min(1, (phi @ np.abs(w)).max())))
            scores = space.phi @ w + b
            norm2, dual_norm2 = float(w @ w), float(np.square(space.weights(beta)).sum())
        else:
            norm2 = dual_norm2 = max(float(weights @ (scores - b)), 0.0)
        primal = _primal(norm2, labels * scores, limit, np.abs(beta) == limit)
        dual = float(beta @ labels - dual_norm2 / 2)
    alpha = np.where(np.abs(beta) == limit, C, np.abs(beta) / copies)[group]
    return Solution(kernel, X, y, C, alpha, b, w, scores[group], norm2, primal, dual)


def _primal(norm2: float, margins: Array, limit: Array, bound: Array) -> float:
    """A large C magnifies the rounding in a margin of 1. Lengthening w and b a hair removes it."""
    shortfall = min((1 - margins)[~bound].max(initial=0), GAP)
    return min(
        float(stretch**2 * norm2 / 2 + limit @ np.maximum(0, 1 - stretch * margins))
        for stretch in (1.0, 1 / (1 - shortfall) + 4 * EPSILON)
    )


def _distinct(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """One of each set of equal points, which set each point is in, and the size of each set.

    Equal points act as one with a larger C, and then share its α equally.
    """
    order = np.lexsort((X[:, 1], X[:, 0], y))
    rows = np.column_stack([X, y])[order]
    is_first = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    group = np.empty(len(y), dtype=int)
    group[order] = is_first.cumsum() - 1
    return order[is_first], group, np.bincount(group)


def _carried_over(warm: Solution | None, y: Array, C: float) -> Array | None:
    """An earlier α, for these points or the first of them, with the bound ones still bound."""
    if warm is None or len(warm.y) > len(y) or (warm.y != y[: len(warm.y)]).sum() > 1:
        return None
    alpha = np.where(warm.bound, C, warm.alpha * (C / warm.C if warm.bound.any() else 1))
    return np.pad(alpha.clip(0, C), (0, len(y) - len(alpha)))


def _warm(problem: DualProblem, beta: Array) -> Iterate | None:
    """The maximum if it is a few steps from β, and so clear-cut that any route would find it."""
    size, free = len(beta), int(problem.free(beta).sum())
    # Half the cost of starting again, over the cost of a step, both in rough operations.
    again = 3e7 + 10 * size * min(size, 4 * free + 50) ** 2
    steps = int(again / (1.5e6 + 20 * size * free + 300 * free**2 + free**3))
    return _clear_cut(problem, active_set(problem, beta, steps + 3))


def _cold(problem: DualProblem) -> Iterate:
    space, size = problem.space, len(problem.target)
    if isinstance(space, FeatureSpace) or size <= _SMALL:
        found = active_set(problem, interior_point(problem), _MAX_STEPS)
    else:
        start = _through_low_rank(problem, space)
        found = active_set(problem, start, _MAX_STEPS if start.any() else 0)
        if not found.optimal:
            found = active_set(problem, in_pieces(problem, found.beta, GAP / 1000), 20)
    return _clear_cut(problem, found) or _snapped(problem, found)


def _through_low_rank(problem: DualProblem, space: KernelSpace) -> Array:
    """The β for a factor that nearly gives K, or zeros if no small factor does."""
    size = len(space.X)
    # The error in K is magnified by C. The active set, which uses K itself, removes it.
    tolerance = float(np.clip(1e-2 / (problem.high - problem.low).max(), 1e-13, 1e-3))
    G = low_rank(space.kernel, space.X, tolerance, min(size // 2, 500, MAX_ENTRIES // size))
    if G is None:
        return np.zeros(size)
    return interior_point(problem._replace(space=FeatureSpace(G)))


def _clear_cut(problem: DualProblem, found: Iterate) -> Iterate | None:
    """The maximum again, from nothing but which points are free and which bound.

    So every route to it gives the same digits. None if those sets are in any doubt.
    """
    space, target, low, high, _ = problem
    if not found.optimal or isinstance(space, FeatureSpace):
        return None
    free, residual = problem.free(found.beta), target - found.scores
    slope = np.abs(residual - problem.intercept(found.beta, residual))
    room = np.minimum(found.beta - low, high - found.beta)
    is_near = np.where(free, room < 1e-9 * np.abs(found.beta).max(), slope < 100 * TOLERANCE)
    if is_near.any():
        return None
    fresh = KernelSpace(space.kernel, space.X)
    beta = np.where(free, 0.0, found.beta)
    if free.any():
        beta[free] = -beta.sum() / free.sum()
    loose = problem._replace(
        space=fresh, low=np.where(free, -np.inf, low), high=np.where(free, np.inf, high)
    )
    again = active_set(loose, beta, 6)
    return again if (np.abs(again.beta - found.beta) <= room / 2).all() else None


def _snapped(problem: DualProblem, found: Iterate) -> Iterate:
    """With each β that only rounding keeps off a bound put on it."""
    space, _, low, high, _ = problem
    beta, largest = found.beta, np.abs(found.beta).max()
    nearest = np.where(beta - low < high - beta, low, high)
    room = np.abs(beta - nearest)
    is_harmless = (room * space.diagonal <= 100 * TOLERANCE) | (room <= 1e-13 * np.abs(nearest))
    return found._replace(beta=np.where(is_harmless & (room <= 1e-9 * largest), nearest, beta))
