"""Decomposition, for narrow Gaussians, whose Gram matrices have no small factor.

Each round solves exactly for a piece of β and holds the rest, so the objective only rises.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .active_set import TOLERANCE, active_set
from .interior_point import interior_point
from .problem import DualProblem
from .spaces import KernelSpace

_PATCH = 300  # points in a piece, while too many are unsettled to take them all
_LARGEST = 1500
_MAX_WORK = 2e12  # arithmetic operations, roughly: a count, so every machine stops alike


def in_pieces(problem: DualProblem, beta: Array, gap: float) -> Array:
    """From a feasible β, until the relative duality gap is under `gap` or the work runs out."""
    space, target, low, high, _ = problem
    assert isinstance(space, KernelSpace)
    beta, scores, work = beta.copy(), space.scores(beta), 0.0
    patch, gaps = _PATCH, list[float]()
    while work < _MAX_WORK:
        checkpoint(work / _MAX_WORK)
        residual = target - scores
        slope = residual - problem.intercept(beta, residual)
        # Each point's part of primal − dual: what it would gain if its slope held to the bound.
        gains = slope * (np.where(slope > 0, high, low) - beta)
        violations = problem.violations(beta, slope)
        unsettled = violations > TOLERANCE + space.rounding(beta)
        if not unsettled.any() or gains.sum() <= gap * (beta @ (target - scores / 2)):
            break
        gaps.append(gains.sum())
        if len(gaps) > 2 * len(beta) / patch + 2:
            # The patches have covered the points twice. If that did little, they are too small.
            if min(gaps) > gaps[0] / 8:
                if patch == _LARGEST:
                    break
                patch = min(2 * patch, _LARGEST)
            gaps = []
        piece = _piece(space.X, problem.free(beta) | unsettled, slope, violations, patch)
        inner = KernelSpace(space.kernel, space.X[piece])
        held = residual[piece] + inner.whole @ beta[piece]
        small = DualProblem(inner, held, low[piece], high[piece], beta[piece].sum())
        solved = active_set(small, interior_point(small), 30).beta
        scores = scores + space.kernel.weighted_sum(solved - beta[piece], inner.X, space.X)
        beta[piece] = solved
        work += 6 * len(piece) ** 3 + 100 * len(piece) * len(beta) + 1e8
    return beta


def _piece(X: Array, moving: Array, slope: Array, violations: Array, patch: int) -> Array:
    """A patch around the worst point, or all that may move if they are few or nearly settled."""
    worst = violations.argmax()
    if moving.sum() <= (_LARGEST if violations[worst] < 0.1 else patch):
        size = max(patch, int(1.2 * moving.sum()))
        return np.argsort(np.where(moving, -1, np.abs(slope)))[:size]
    candidates = np.flatnonzero(moving | (np.abs(slope) < 10 * violations[worst]))
    near = candidates[np.argsort(((X[candidates] - X[worst]) ** 2).sum(axis=1))[:patch]]
    # Points from all over let Σβ flow into the patch or out of it.
    pull = np.argsort(np.sign(slope) * violations)
    return np.unique(np.concatenate([near, pull[: _PATCH // 6], pull[-_PATCH // 6 :]]))
