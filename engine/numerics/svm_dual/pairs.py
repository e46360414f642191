"""Sequential minimal optimisation (SMO), finished by block pivoting, for many features.

There the Gram matrix has a high rank and is well conditioned. SMO soon finds which β are free, or
nearly. Block pivoting then solves for the free β exactly, and corrects the rest of the guess all at
once. Neither is sure to succeed, so both give up after a bounded amount of work.
"""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .active_set import TOLERANCE, Iterate
from .problem import DualProblem
from .spaces import MAX_DENSE, KernelSpace, cholesky_solver

_WORKING_SET = 1000  # points
_ROUGH = 0.3  # SMO hands over once no pair breaks the KKT conditions by more than this
_MAX_PIVOTS = 25


def smo(problem: DualProblem, beta: Array, residual: Array, tolerance: float, steps: int) -> None:
    """Move the pair that most breaks the KKT conditions, again and again. Both arrays change."""
    from scipy.linalg.blas import daxpy

    assert isinstance(problem.space, KernelSpace)
    K, size = problem.space.full_gram, len(beta)
    low, high, diagonal = problem.low.tolist(), problem.high.tolist(), K.diagonal().tolist()
    cannot_rise = np.where(beta < problem.high, 0, -np.inf)
    cannot_fall = np.where(beta > problem.low, 0, np.inf)
    rising, falling = np.empty((2, size))
    for step in range(steps):
        if step % 1000 == 0:
            checkpoint()
        i = int(np.add(residual, cannot_rise, rising).argmax())
        j = int(np.add(residual, cannot_fall, falling).argmin())
        slope = rising.item(i) - falling.item(j)
        if not slope > tolerance:
            return
        old_i, old_j, K_i = beta.item(i), beta.item(j), K[i]
        room_i, room_j = high[i] - old_i, old_j - low[j]
        curvature = max(diagonal[i] + diagonal[j] - 2 * K_i.item(j), 1e-200)
        delta = min(slope / curvature, room_i, room_j)
        beta[i], cannot_rise[i] = (old_i + delta, 0) if delta < room_i else (high[i], -np.inf)
        beta[j], cannot_fall[j] = (old_j - delta, 0) if delta < room_j else (low[j], np.inf)
        cannot_fall[i] = cannot_rise[j] = 0
        daxpy(K_i, residual, size, -delta)
        daxpy(K[j], residual, size, delta)


def _block_pivoting(problem: DualProblem, beta: Array, residual: Array) -> Iterate | None:
    """Find the maximum from a β near it, or give None if the corrections do not die out."""
    space, target, low, high, total = problem
    assert isinstance(space, KernelSpace)
    K, beta, is_free = space.full_gram, beta.copy(), problem.free(beta)
    fewest, failures = len(beta), 0
    for _ in range(_MAX_PIVOTS):
        checkpoint()
        free = np.flatnonzero(is_free)
        if not len(free):
            return None
        solve = cholesky_solver(space.block(free, free), 0.0)
        change, ones_solution = solve(residual[free]), solve(np.ones(len(free)))
        b = (change.sum() + beta.sum() - total) / ones_solution.sum()
        beta[free] += change - b * ones_solution
        gradient = target - K @ beta - b
        tolerance = TOLERANCE + space.rounding_error(beta)
        is_outside = (beta < low) | (beta > high)
        is_entering = ~is_free & (problem.violations(beta, gradient) > tolerance)
        count = int(is_outside.sum() + is_entering.sum())
        if not count and (np.abs(gradient) <= 10 * tolerance)[free].all():
            return Iterate(beta, beta, target - gradient - b, is_optimal=True)
        fewest, failures = min(count, fewest), failures + (count >= fewest)
        if failures > 2 or count > 20 + len(free) / 2:
            return None
        excess = (beta - beta.clip(low, high))[is_outside]
        beta, residual = beta.clip(low, high), gradient + b + excess @ K[is_outside]
        is_free = is_free & ~is_outside | is_entering
    return None


def solve_dense(problem: DualProblem, beta: Array) -> Iterate | None:
    """Find the maximum from a feasible `beta` (n,), with the whole Gram matrix, or give None."""
    assert isinstance(problem.space, KernelSpace)
    beta = beta.copy()
    residual = problem.target - problem.space.full_gram @ beta
    for tolerance in (_ROUGH / 3, _ROUGH / 30, _ROUGH / 300):
        smo(problem, beta, residual, tolerance, 4 * len(beta))
        # More steps are worth about what the factorisations that they save would cost.
        smo(
            problem, beta, residual, tolerance / 1000, int(problem.free(beta).sum()) ** 3 // 400_000
        )
        if found := _block_pivoting(problem, beta, residual):
            return found
    return None


def solve_by_working_sets(
    problem: DualProblem, solve_part: Callable[[DualProblem, Array], Iterate], max_gap: float
) -> Iterate:
    """Solve a problem whose Gram matrix is too large to hold, some of the points at a time.

    At first SMO improves the points that most break the KKT conditions. Once few can still move, or
    if SMO is slow, `solve_part` solves for them exactly, from their present β. The result is not
    marked as optimal if that too was slow, or if it stopped at a relative duality gap of `max_gap`.
    """
    space, target, low, high, _ = problem
    assert isinstance(space, KernelSpace)
    beta, residual, gaps = np.zeros(len(target)), target.astype(float), list[float]()
    patience, is_smo_slow = 3 * len(beta) // _WORKING_SET + 5, False
    while True:
        if len(gaps) > patience and min(gaps[-patience:]) > min(gaps[:-patience]) / 2:
            if is_smo_slow:
                break
            is_smo_slow, gaps = True, []
        rising = np.where(beta < high, residual, -np.inf)
        falling = np.where(beta > low, residual, np.inf)
        worst, is_free = rising.max() - falling.min(), problem.free(beta)
        gradient = residual - problem.bias(beta, residual)
        violations = problem.violations(beta, gradient)
        if (violations <= 10 * (TOLERANCE + space.rounding_error(beta))).all():
            return Iterate(beta, beta, target - residual, is_optimal=True)
        gaps.append(problem.gap(beta, gradient))
        may_move = is_free | (violations > 0)
        size = max(300, int(1.3 * may_move.sum()))
        if size > MAX_DENSE and gaps[-1] <= max_gap * (beta @ (target + residual) / 2):
            break
        if is_smo_slow or (worst < _ROUGH and size <= MAX_DENSE):
            # The free points come first, then the worst violators, then the nearest to being so.
            ranks = np.where(may_move, -violations, np.abs(gradient))
            if is_free.sum() < 0.9 * MAX_DENSE:
                ranks[is_free] = -np.inf
            chosen = np.argsort(ranks)[: min(size, MAX_DENSE, 2 * is_free.sum() + 500)]
            solved = solve_part(problem.part(chosen, beta, residual), beta[chosen]).beta
        else:
            half = _WORKING_SET // 2
            chosen = np.union1d(*(np.argpartition(r, half)[:half] for r in (-rising, falling)))
            solved, part = beta[chosen], problem.part(chosen, beta, residual)
            smo(part, solved, residual[chosen], worst / 5, 2 * _WORKING_SET)
        change = np.zeros(len(beta))
        change[chosen] = solved - beta[chosen]
        beta[chosen], residual = solved, residual - space.scores(change)
    return Iterate(beta, beta, target - residual)
