"""The soft-margin SVM, solved through its dual.

    primal   minimise ½‖w‖² + C·Σξᵢ,  where ξᵢ = max(0, 1 − yᵢ(w·φ(xᵢ) + b))
    dual     maximise Σαᵢ − ½ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ),  with 0 ≤ αᵢ ≤ C and Σαᵢyᵢ = 0

An interior-point method comes close, and an active-set method finishes, so that each α is exactly
0, exactly C, or free. No primal value is below any dual value, so the gap between the two says
how far from the optimum an answer can be. The methods in `pairs` are tried first with many
features, and that in `exchange` for a narrow Gaussian on many points.

Rounding sets the limits: C·K(x, x) up to about 1e18 where φ is finite, and C up to about 1e9 for
the Gaussian. Past those, an answer may come back marked as not exact.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.kernel_slice import Grid, sliced
from mlchalk.engine.numerics.kernels import MAX_TERMS, SHORT_TERMS, Kernel
from mlchalk.engine.numerics.point_sets import equal_rows

from .active_set import TOLERANCE, Iterate, active_set
from .decomposition import solve_by_decomposition
from .exchange import cell_numbers, solve_by_exchange
from .interior_point import interior_point
from .pairs import solve_by_working_sets, solve_dense
from .problem import DualProblem
from .rounded_hinge import solve_by_rounded_hinge
from .spaces import (
    EPSILON,
    MAX_DENSE,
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
_MAX_SMOOTH_FEATURES = 3  # up to here, a Gaussian's Gram matrix is usually close to a low rank
_MAX_LOW_RANK_WORK = 2e9  # points × cells², as the rank is about the number of `cell_numbers`
_ROUNDED_FEATURES = range(16, 201)  # with no bias, `rounded_hinge` is tried first for these
_MAX_CELLS_A_POINT = 0.5
_MAX_RETRIED_RANK = 400  # a fit through K that is not exact is tried again through φ, up to here


@dataclass(frozen=True, eq=False)
class Solution:
    """A trained SVM, with its training set and its primal and dual objectives."""

    kernel: Kernel
    X: Array  # (n, d)
    y: Array  # (n,), each ±1
    C: float
    alpha: Array  # (n,), exactly 0 off the support, and exactly C where bound
    b: float
    w: Array | None  # (t,), or None if φ is infinite-dimensional or too long to list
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
        """The score w·φ(z) + b (m,) of each row z of `at` (m, d)."""
        if self.w is not None:
            return self.kernel.feature_products(self.w, at) + self.b
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at) + self.b

    def on(self, plane: Plane) -> Grid:
        """The score on the plane that is drawn."""
        return sliced(plane, self.kernel, self.X, self.alpha * self.y, self.w, self.b)


def solve(
    kernel: Kernel, X: Array, y: Array, C: float, *, warm: Solution | None = None
) -> Solution:
    """Train the SVM on points X (n, d) with labels y (n,) of ±1, at any finite C > 0.

    Both labels must occur. `warm` is any earlier solution: one to a similar problem
    saves time, and none changes the answer. The work is bounded, so check `exact`.
    Kernel values that would overflow raise InputError.
    """
    return _solve(kernel, X, y, C, warm)


def solve_without_bias(X: Array, y: Array, C: float) -> Solution:
    """Train the linear SVM with b = 0.

    A point at the origin is added, with the label 0 and a β that never meets a bound. It takes up
    the constraint Σβ = 0, and as it is free, its score b is 0. It is left out of the result.
    """
    if X.shape[1] in _ROUNDED_FEATURES and len(X) > 4 * X.shape[1]:
        with np.errstate(all="ignore"):
            if (quick := _fit_by_rounded_hinge(X, y, C)) and quick.gap <= MAX_GAP / 1000:
                return quick
    fit = _solve(Kernel(), np.vstack([X, np.zeros(X.shape[1])]), np.append(y, 0), C, None)
    return replace(fit, X=X, y=y, alpha=fit.alpha[:-1], scores=fit.scores[:-1] - fit.b, b=0.0)


def _fit_by_rounded_hinge(X: Array, y: Array, C: float) -> Solution | None:
    if (alpha := solve_by_rounded_hinge(X * y[:, None], C)) is None:
        return None
    w = (alpha * y) @ X
    scores, norm2 = X @ w, float(w @ w)
    primal = _primal_objective(norm2, y * scores, np.full(len(y), C), alpha == C)
    dual = float(alpha.sum()) - norm2 / 2
    return Solution(Kernel(), X, y, C, alpha, 0.0, w, scores, norm2, primal, dual)


def _solve(kernel: Kernel, X: Array, y: Array, C: float, warm: Solution | None) -> Solution:
    if kernel.diagonal(X).max() > 1e120:
        raise InputError(
            "K(x, x) is above 1e120 on these points, which is too large to work with: "
            "standardise them, or lower the degree."
        )
    d = X.shape[1]
    is_short = kernel.is_listed(d, SHORT_TERMS)
    with np.errstate(all="ignore"):
        fit = _fit(kernel, X, y, C, warm, through_phi=is_short)
        if fit.exact or is_short or fit.w is None or min(len(X), len(fit.w)) > _MAX_RETRIED_RANK:
            return fit
        # Forming K squares the spread of the features' scales, which φ itself can still resolve.
        return min(fit, _fit(kernel, X, y, C, None, through_phi=True), key=lambda each: each.gap)


def _fit(
    kernel: Kernel, X: Array, y: Array, C: float, warm: Solution | None, *, through_phi: bool
) -> Solution:
    # Equal points act as one with a larger C, and then share its α equally.
    kept, group = equal_rows(np.column_stack([y, X]))
    copies, labels, points = np.bincount(group), y[kept], X[kept]
    limit, centre = C * copies, np.zeros(X.shape[1])
    if kernel.name == "linear" and not through_phi:
        centre = points.mean(axis=0)  # the bias absorbs the shift
        points -= centre
    space: Space = (
        PrincipalAxesSpace(kernel.features(points)) if through_phi else KernelSpace(kernel, points)
    )
    low, high = np.minimum(0, limit * labels), np.maximum(0, limit * labels)
    low[labels == 0], high[labels == 0] = -2 * C * len(y), 2 * C * len(y)
    problem = DualProblem(space, labels, low, high)
    found = None
    if warm and _is_smooth(space) and (guess := _warm_start_alpha(warm, y, C)) is not None:
        # If only C has changed, and α has been scaled with it, so have the scores.
        is_scaled = warm.X is X and warm.y is y and warm.kernel == kernel and warm.bound.any()
        known = (warm.scores[kept] - warm.b) * (C / warm.C) if is_scaled else None
        found = _solve_warm(problem, np.bincount(group, guess * y), known)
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
        if kernel.is_listed(X.shape[1]):
            w = kernel.feature_sum(weights, points)
            b -= float(centre @ w) if kernel.name == "linear" else 0
    is_bound = np.abs(beta) == limit
    margins = np.where(labels, labels * scores, 1)
    primal = _primal_objective(norm2, margins, limit, is_bound)
    dual = float(beta @ labels - dual_norm2 / 2)
    alpha = np.where(is_bound, C, np.abs(beta) / copies)[group]
    return Solution(kernel, X, y, C, alpha, b, w, scores[group], norm2, primal, dual)


def _is_smooth(space: Space) -> bool:
    """Whether the kernel is a Gaussian in few features. Only such a fit is started warm."""
    if isinstance(space, FeatureSpace):
        return False
    return not space.kernel.is_finite and space.X.shape[1] <= _MAX_SMOOTH_FEATURES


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


def _warm_start_alpha(warm: Solution, y: Array, C: float) -> Array | None:
    """Adapt an earlier α to this problem (n,), or give None if the labels are too different."""
    if len(warm.y) > len(y) or (warm.y != y[: len(warm.y)]).sum() > 1:
        return None
    alpha = np.where(warm.bound, C, warm.alpha * (C / warm.C if warm.bound.any() else 1))
    return np.pad(alpha.clip(0, C), (0, len(y) - len(alpha)))


def _solve_warm(problem: DualProblem, beta: Array, scores: Array | None) -> Iterate | None:
    """Find the maximum if it is a few steps from `beta` and not degenerate, or else give None."""
    size, free = len(beta), int(problem.free(beta).sum())
    # Half the cost of starting again, over the cost of a step, both in rough operations.
    half_restart = 3e7 + 10 * size * min(size, 4 * free + 50) ** 2
    steps = int(half_restart / (1.5e6 + 20 * size * free + 300 * free**2 + free**3))
    return _recomputed(problem, active_set(problem, beta, steps + 3, scores))


def _solve_cold(problem: DualProblem) -> Iterate:
    """Find the maximum with no starting point, by the method that suits the size and kernel."""
    space, size = problem.space, len(problem.target)
    if isinstance(space, FeatureSpace):
        found = active_set(problem, interior_point(problem), _MAX_STEPS)
    elif space.kernel.is_listed(space.X.shape[1], MAX_TERMS if size > MAX_DENSE else size // 4):
        found = _solve_surely(problem)  # K has a low rank, which slows SMO
    elif size <= MAX_DENSE:
        found = _solve_part(problem, np.zeros(size))
    elif _is_smooth(space):
        cells = cell_numbers(space)
        count = cells.max() + 1
        # Where most points have a cell of their own, they hardly interact: decomposition is quick.
        if size * count**2 <= _MAX_LOW_RANK_WORK or count > _MAX_CELLS_A_POINT * size:
            found = _solve_surely(problem)
        elif exchanged := solve_by_exchange(problem, cells, MAX_GAP / 2):
            return _snapped_to_bounds(problem, exchanged)
        else:
            found = _solve_surely(problem)
    else:
        found = solve_by_working_sets(problem, _solve_part, MAX_GAP / 10)
        gradient = problem.target - found.scores
        gradient -= problem.bias(found.beta, gradient)
        dual = found.beta @ (problem.target - found.scores / 2)
        if problem.gap(found.beta, gradient) > MAX_GAP / 10 * dual:
            found = _solve_surely(problem, found.beta)
    return _recomputed(problem, found) or _snapped_to_bounds(problem, found)


def _solve_part(problem: DualProblem, beta: Array) -> Iterate:
    """Find the maximum from a feasible `beta`, for few enough points to hold their Gram matrix."""
    found = None if _is_smooth(problem.space) else solve_dense(problem, beta)
    return found or _solve_surely(problem, beta)


def _solve_surely(problem: DualProblem, beta: Array | None = None) -> Iterate:
    """Find the maximum through K by an interior-point method, which a large C does not slow."""
    space, size = problem.space, len(problem.target)
    assert isinstance(space, KernelSpace)
    if space.kernel.is_listed(space.X.shape[1], min(size - 1, MAX_TERMS)):
        start = interior_point(problem._replace(space=FeatureSpace(space.kernel.features(space.X))))
    elif size <= (_MAX_FULL_GRAM_POINTS if _is_smooth(space) else MAX_DENSE):
        start = interior_point(problem)
    else:
        start = _low_rank_start(problem)
    if not start.any():
        beta = solve_by_decomposition(problem, start if beta is None else beta, MAX_GAP / 1000)
        return active_set(problem, beta, 20)
    return _finished(problem, start)


def _finished(problem: DualProblem, start: Array) -> Iterate:
    """Take a `start` (n,) that is near the maximum to the maximum itself."""
    free = int(problem.free(start).sum())
    found = active_set(problem, start, min(_MAX_STEPS, 10 + int(1e11 / (free + 1) ** 3)))
    if found.is_optimal or len(start) <= _MAX_FULL_GRAM_POINTS:
        return found
    return active_set(problem, solve_by_decomposition(problem, found.beta, MAX_GAP / 1000), 20)


def _low_rank_start(problem: DualProblem) -> Array:
    """Solve for β (n,) with a low-rank approximation to K. It is zero if there is none."""
    space, size = problem.space, len(problem.target)
    assert isinstance(space, KernelSpace)
    # The error in K is magnified by C. The active set, which uses K itself, removes it.
    tolerance = float(np.clip(1e-2 / (problem.high - problem.low).max(), 1e-13, 1e-3))
    G = low_rank_factor(space, tolerance, min(size // 2, 500, MAX_ENTRIES // size))
    if G is None:
        return np.zeros(size)
    return interior_point(problem._replace(space=FeatureSpace(G)))


def _recomputed(problem: DualProblem, found: Iterate) -> Iterate | None:
    """Compute the maximum again, knowing only which points are free and which are on a bound.

    So a warm and a cold start give the same digits. The result is None if any point is borderline,
    or if the problem is of a kind that is never started warm.
    """
    space, target, low, high, _ = problem
    if not found.is_optimal or not _is_smooth(space):
        return None
    assert isinstance(space, KernelSpace)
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
