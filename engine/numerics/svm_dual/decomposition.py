"""The decomposition method, for narrow Gaussian kernels, whose Gram matrix has a high rank.

Each round solves exactly for the β of a working set of points and holds the others fixed, so the
objective only rises.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .active_set import TOLERANCE, active_set
from .interior_point import interior_point
from .problem import DualProblem
from .spaces import KernelSpace

_MIN_WORKING_SET = 300  # points: the size at first, doubled whenever progress is slow
_MAX_WORKING_SET = 1500
_MAX_WORK = 2e12  # arithmetic operations, roughly: a count, so every machine stops alike


def solve_by_decomposition(problem: DualProblem, beta: Array, max_gap: float) -> Array:
    """Improve a feasible `beta` (n,) until the relative gap is `max_gap` or the work runs out."""
    space, target = problem.space, problem.target
    assert isinstance(space, KernelSpace)
    beta, scores, work = beta.copy(), space.scores(beta), 0.0
    set_size, gaps = _MIN_WORKING_SET, list[float]()
    while work < _MAX_WORK:
        checkpoint(work / _MAX_WORK)
        residual = target - scores
        gradient = residual - problem.bias(beta, residual)
        gap = problem.gap(beta, gradient)
        violations = problem.violations(beta, gradient)
        is_violator = violations > TOLERANCE + space.rounding_error(beta)
        if not is_violator.any() or gap <= max_gap * (beta @ (target - scores / 2)):
            break
        gaps.append(gap)
        if len(gaps) > 2 * len(beta) / set_size + 2:
            # The working sets have covered the points twice. Slow progress needs larger ones.
            if min(gaps) > gaps[0] / 8:
                if set_size == _MAX_WORKING_SET:
                    break
                set_size = min(2 * set_size, _MAX_WORKING_SET)
            gaps = []
        chosen = _working_set(
            space.X, problem.free(beta) | is_violator, gradient, violations, set_size
        )
        subproblem = problem.part(chosen, beta, residual)
        solved = active_set(subproblem, interior_point(subproblem), 30).beta
        scores = scores + space.scores(np.bincount(chosen, solved - beta[chosen], len(beta)))
        beta[chosen] = solved
        work += 6 * len(chosen) ** 3 + 100 * len(chosen) * len(beta) + 1e8
    return beta


def _working_set(
    X: Array, may_move: Array, gradient: Array, violations: Array, set_size: int
) -> Array:
    """Choose the indices of the points to optimise next. X is (n, d), and the other arrays (n,).

    They are all that may move, if those are few or nearly optimal, and otherwise the neighbours
    of the point that most breaks the KKT conditions.
    """
    worst = violations.argmax()
    if may_move.sum() <= (_MAX_WORKING_SET if violations[worst] < 0.1 else set_size):
        size = max(set_size, int(1.2 * may_move.sum()))
        return np.argsort(np.where(may_move, -1, np.abs(gradient)))[:size]
    candidates = np.flatnonzero(may_move | (np.abs(gradient) < 10 * violations[worst]))
    near = candidates[np.argsort(((X[candidates] - X[worst]) ** 2).sum(axis=1))[:set_size]]
    # The worst violators of each sign, wherever they are, let Σβ over the near points change.
    ranked = np.argsort(np.sign(gradient) * violations)
    return np.unique(
        np.concatenate([near, ranked[: _MIN_WORKING_SET // 6], ranked[-_MIN_WORKING_SET // 6 :]])
    )
