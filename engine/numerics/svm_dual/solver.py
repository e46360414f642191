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
from .decomposition import solve_by_decomposition
from .interior_point import interior_point
from .problem import DualProblem
from .spaces import (
    EPSILON,
    MAX_ENTRIES,
    FeatureSpace,
    KernelSpace,
    PrincipalAxesSpace,
    Space,
    low_rank_factor,
)

MAX_GAP = 1e-6  # an answer is exact if primal − dual is at most this fraction of the primal
_MAX_FULL_GRAM_POINTS = 300  # up to here, the whole Gram matrix is the quickest to use
_MAX_STEPS = 600


@dataclass(frozen=True, eq=False)
class Solution:
    """A trained SVM, with its training set and its primal and dual objectives."""

    kernel: Kernel
    X: Array  # (n, 2)
    y: Array  # (n,), each ±1
    C: float
    alpha: Array  # (n,), exactly 0 off the support, and exactly C where bound
    b: float
    w: Array | None  # (d,), or None if φ is infinite-dimensional
    scores: Array  # (n,), w·φ(xᵢ) + b
    norm2: float  # ‖w‖²
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        """The duality gap, primal − dual, as a fraction of the primal."""
        return abs(self.primal - self.dual) / self.primal if self.primal else 0.0

    @property
    def exact(self) -> bool:
        """Whether the gap is within `MAX_GAP`. If it is not, tell the user."""
        return self.gap <= MAX_GAP

    @property
    def free(self) -> Array:
        """Whether each point (n,) is a free support vector, with 0 < α < C."""
        return (self.alpha > 0) & (self.alpha < self.C)

    @property
    def bound(self) -> Array:
        """Whether each point (n,) is a bound support vector, with α = C."""
        return np.asarray(self.alpha == self.C)

    def score(self, at: ArrayLike) -> Array:
        """The score w·φ(z) + b (m,) of each row z of `at` (m, 2)."""
        if self.w is not None:
            return np.asarray(self.kernel.features(at) @ self.w + self.b)
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at) + self.b

    def score_grid(self, xs: Array, ys: Array) -> Array:
        """The score at each point of a grid, with shape (len(ys), len(xs))."""
        if self.w is not None:
            return self.kernel.linear_grid(self.w, xs, ys) + self.b
        return self.kernel.weighted_grid(self.alpha * self.y, self.X, xs, ys) + self.b


def solve(
    kernel: Kernel, X: Array, y: Array, C: float, *, warm: Solution | None = None
) -> Solution:
    """Train the SVM on points X (n, 2) with labels y (n,) of ±1, at any finite C > 0.

    Both labels must occur. `warm` is any earlier solution: one to a similar problem
    saves time, and none changes the answer. The work is bounded, so check `exact`.
    Kernel values that would overflow raise InputError.
    """
    if kernel.diagonal(X).max() > 1e120:
        raise InputError(
            "K(x, x) is above 1e120 on these points, which is too large to work with: "
            "standardise them, or lower the degree."
        )
    kept, group, copies = _group_duplicates(X, y)
    limit, labels = C * copies, y[kept]
    with np.errstate(all="ignore"):
        space: Space = (
            PrincipalAxesSpace(kernel.features(X[kept]))
            if kernel.is_finite
            else KernelSpace(kernel, X[kept])
        )
        low, high = np.minimum(0, limit * labels), np.maximum(0, limit * labels)
        problem = DualProblem(space, labels, low, high)
        guess = None if kernel.is_finite else _warm_start_alpha(warm, y, C)
        found = None if guess is None else _solve_warm(problem, np.bincount(group, guess * y))
        beta, weights, scores, _ = found or _solve_cold(problem)
        b = problem.bias(beta, labels - scores)
        w, scores = None, scores + b
        if isinstance(space, PrincipalAxesSpace):
            # The primal is that of the w and b handed back, with whatever rounding they bring.
            w, b = space.in_original_axes(weights, b)
            phi = np.abs(space.phi)
            w = zero_roundoff(w, np.minimum(10 * np.abs(beta) @ phi, 100 / phi.max(axis=0)))
            b = float(zero_roundoff(b, min(1, (phi @ np.abs(w)).max())))
            scores = space.phi @ w + b
            norm2, dual_norm2 = float(w @ w), float(np.square(space.weights(beta)).sum())
        else:
            norm2 = dual_norm2 = max(float(weights @ (scores - b)), 0.0)
        primal = _primal_objective(norm2, labels * scores, limit, np.abs(beta) == limit)
        dual = float(beta @ labels - dual_norm2 / 2)
    alpha = np.where(np.abs(beta) == limit, C, np.abs(beta) / copies)[group]
    return Solution(kernel, X, y, C, alpha, b, w, scores[group], norm2, primal, dual)


def _primal_objective(norm2: float, margins: Array, limit: Array, bound: Array) -> float:
    """The primal objective, from the margins yᵢ·scoreᵢ (n,) and each point's slack cost `limit`.

    A large C magnifies the rounding error in a margin of exactly 1. Scaling w and b up very
    slightly removes it, so the lower of the two values is taken.
    """
    shortfall = min((1 - margins)[~bound].max(initial=0), MAX_GAP)
    return min(
        float(stretch**2 * norm2 / 2 + limit @ np.maximum(0, 1 - stretch * margins))
        for stretch in (1.0, 1 / (1 - shortfall) + 4 * EPSILON)
    )


def _group_duplicates(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """Group equal points: one index for each group (g,), each point's group (n,), the sizes (g,).

    Equal points act as one with a larger C, and then share its α equally.
    """
    order = np.lexsort((X[:, 1], X[:, 0], y))
    rows = np.column_stack([X, y])[order]
    is_first = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    group = np.empty(len(y), dtype=int)
    group[order] = is_first.cumsum() - 1
    return order[is_first], group, np.bincount(group)


def _warm_start_alpha(warm: Solution | None, y: Array, C: float) -> Array | None:
    """Adapt an earlier α to this problem (n,), or give None if the labels are too different."""
    if warm is None or len(warm.y) > len(y) or (warm.y != y[: len(warm.y)]).sum() > 1:
        return None
    alpha = np.where(warm.bound, C, warm.alpha * (C / warm.C if warm.bound.any() else 1))
    return np.pad(alpha.clip(0, C), (0, len(y) - len(alpha)))


def _solve_warm(problem: DualProblem, beta: Array) -> Iterate | None:
    """Find the maximum if it is a few steps from `beta` and not degenerate, or else give None."""
    size, free = len(beta), int(problem.free(beta).sum())
    # Half the cost of starting again, over the cost of a step, both in rough operations.
    half_restart = 3e7 + 10 * size * min(size, 4 * free + 50) ** 2
    steps = int(half_restart / (1.5e6 + 20 * size * free + 300 * free**2 + free**3))
    return _recomputed(problem, active_set(problem, beta, steps + 3))


def _solve_cold(problem: DualProblem) -> Iterate:
    """Find the maximum with no starting point, by the method that suits the size and kernel."""
    space, size = problem.space, len(problem.target)
    if isinstance(space, FeatureSpace) or size <= _MAX_FULL_GRAM_POINTS:
        found = active_set(problem, interior_point(problem), _MAX_STEPS)
    else:
        start = _low_rank_start(problem, space)
        found = active_set(problem, start, _MAX_STEPS if start.any() else 0)
        if not found.is_optimal:
            found = active_set(
                problem, solve_by_decomposition(problem, found.beta, MAX_GAP / 1000), 20
            )
    return _recomputed(problem, found) or _snapped_to_bounds(problem, found)


def _low_rank_start(problem: DualProblem, space: KernelSpace) -> Array:
    """Solve for β (n,) with a low-rank approximation to K. It is zero if there is none."""
    size = len(space.X)
    # The error in K is magnified by C. The active set, which uses K itself, removes it.
    tolerance = float(np.clip(1e-2 / (problem.high - problem.low).max(), 1e-13, 1e-3))
    G = low_rank_factor(space.kernel, space.X, tolerance, min(size // 2, 500, MAX_ENTRIES // size))
    if G is None:
        return np.zeros(size)
    return interior_point(problem._replace(space=FeatureSpace(G)))


def _recomputed(problem: DualProblem, found: Iterate) -> Iterate | None:
    """Compute the maximum again, knowing only which points are free and which are on a bound.

    So a warm and a cold start give the same digits. The result is None if any point is borderline,
    or if the space is a `FeatureSpace`, which is never started warm.
    """
    space, target, low, high, _ = problem
    if not found.is_optimal or isinstance(space, FeatureSpace):
        return None
    free, residual = problem.free(found.beta), target - found.scores
    gradient = np.abs(residual - problem.bias(found.beta, residual))
    room = np.minimum(found.beta - low, high - found.beta)
    is_borderline = np.where(
        free, room < 1e-9 * np.abs(found.beta).max(), gradient < 100 * TOLERANCE
    )
    if is_borderline.any():
        return None
    fresh = KernelSpace(space.kernel, space.X)
    beta = np.where(free, 0.0, found.beta)
    if free.any():
        beta[free] = -beta.sum() / free.sum()
    unconstrained = problem._replace(
        space=fresh, low=np.where(free, -np.inf, low), high=np.where(free, np.inf, high)
    )
    again = active_set(unconstrained, beta, 6)
    return again if (np.abs(again.beta - found.beta) <= room / 2).all() else None


def _snapped_to_bounds(problem: DualProblem, found: Iterate) -> Iterate:
    """Put on its bound each β that is within rounding error of it."""
    space, _, low, high, _ = problem
    beta, largest = found.beta, np.abs(found.beta).max()
    nearest = np.where(beta - low < high - beta, low, high)
    room = np.abs(beta - nearest)
    is_harmless = (room * space.diagonal <= 100 * TOLERANCE) | (room <= 1e-13 * np.abs(nearest))
    return found._replace(beta=np.where(is_harmless & (room <= 1e-9 * largest), nearest, beta))
