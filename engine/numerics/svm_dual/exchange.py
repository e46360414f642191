"""The exchange method, for a narrow Gaussian on many points with few features.

Neighbours then break the KKT conditions together, and are corrected together. So each round takes
the free points, and the worst of the others from each small cell of space. Early rounds improve
their β roughly, by SMO, and later ones solve for them exactly. With many free points the
rounds are larger, and hold K as a band.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.point_sets import equal_rows

from .active_set import TOLERANCE, Iterate, active_set
from .banded import BandedSpace, band_order
from .interior_point import interior_point
from .pairs import smo
from .problem import DualProblem
from .spaces import KernelSpace

_ROUGH_ROUNDS, _MAX_ROUNDS = 40, 300
_ROUGH_ENTERING, _ENTERING = 700, 250  # points in each round, besides the free ones
_MAX_FREE = 1500
_RIDGE, _MAX_RIDGE = 1e-3, 1e-4  # the first is a share of the relative gap
_MAX_BAND_ENTRIES = 12_000_000
_MAX_BAND_WORK = 1.5e11  # points × width², summed over the rounds


def cell_numbers(space: KernelSpace) -> Array:
    """Each point's cell (n,), numbered from 0, in a grid whose spacing is σ/2."""
    return equal_rows(np.floor(2 * space.X / space.kernel.sigma))[1]


def solve_by_exchange(problem: DualProblem, cells: Array, max_gap: float) -> Iterate | None:
    """Find the maximum, or with many free points come within a relative gap of `max_gap`.

    It is None if that is too slow.
    """
    zeros = np.zeros(len(cells))
    found = _by_dense_rounds(problem, cells, Iterate(zeros, zeros, zeros), _MAX_FREE // 2)
    if found.is_optimal:
        return found
    near = _by_bands(problem, cells, found, max_gap)
    if near is None or problem.free(near.beta).sum() > _MAX_FREE:
        return near
    found = _by_dense_rounds(problem, cells, near, _MAX_FREE)
    return found if found.is_optimal else near


def _by_dense_rounds(problem: DualProblem, cells: Array, start: Iterate, max_free: int) -> Iterate:
    """Find the maximum, or else give the β reached when too many are free or the rounds run out."""
    space, target = problem.space, problem.target
    beta, residual, is_rough = start.beta.copy(), target - start.scores, not start.beta.any()
    for count in range(_MAX_ROUNDS):
        gradient, is_free = residual - problem.bias(beta, residual), problem.free(beta)
        # A point that meets its condition has minus the room that it has.
        violations = np.where(beta < problem.high, gradient, -gradient)
        violations[is_free] = np.abs(gradient[is_free])
        worst = float(violations.max())
        if worst <= 10 * (TOLERANCE + space.rounding_error(beta)):
            return Iterate(beta, beta, target - residual, is_optimal=True)
        if not is_rough and is_free.sum() > max_free:
            break
        is_rough &= worst > 0.2 and count < _ROUGH_ROUNDS and is_free.sum() < _MAX_FREE / 2
        near = np.flatnonzero(~is_free & (violations > (0 if is_rough else -worst)))
        entering = _in_turns(near, cells, beta < problem.high, violations)
        entering = entering[: _ROUGH_ENTERING if is_rough else _ENTERING]
        chosen = np.union1d(entering, np.flatnonzero(is_free))
        part, solved = problem.part(chosen, beta, residual), beta[chosen]
        if is_rough:
            smo(part, solved, residual[chosen], worst / 4, 2 * len(chosen))
        else:
            solved = active_set(part, interior_point(part), 10).beta
        residual = residual - space.scores(np.bincount(chosen, solved - beta[chosen], len(beta)))
        beta[chosen] = solved
    return Iterate(beta, beta, target - residual)


def _by_bands(problem: DualProblem, cells: Array, start: Iterate, max_gap: float) -> Iterate | None:
    """Go on from `start` to a relative duality gap of `max_gap`. It is None if that is too slow."""
    space, target, low, high, _ = problem
    assert isinstance(space, KernelSpace)
    beta, residual = start.beta.copy(), target - start.scores
    work, first_gap = 0.0, 0.0
    for _ in range(_ROUGH_ROUNDS):
        gradient, is_free = residual - problem.bias(beta, residual), problem.free(beta)
        gap = problem.gap(beta, gradient) / (beta @ (target + residual) / 2)
        if gap <= max_gap:
            return Iterate(beta, beta, target - residual)
        first_gap = max(first_gap, gap)
        checkpoint((np.log(first_gap / gap) / np.log(first_gap / max_gap)) ** 2)
        # The ridge holds back only the change in β, so it fades as the rounds converge.
        ridge = float(np.clip(_RIDGE * gap / (high - low).max(), 1e-15, _MAX_RIDGE))
        violations = np.where(beta < high, gradient, -gradient)
        near = np.flatnonzero(~is_free & (violations > -np.abs(violations.max())))
        entering = _in_turns(near, cells, beta < high, violations)
        chosen = np.union1d(entering[: _ENTERING + is_free.sum() // 2], np.flatnonzero(is_free))
        order, width = band_order(space.X[chosen], space.kernel.sigma, ridge)
        chosen, work = chosen[order], work + len(chosen) * width**2
        if work > _MAX_BAND_WORK or len(chosen) * width > _MAX_BAND_ENTRIES:
            break
        band, old = BandedSpace(space.kernel, space.X[chosen], width, ridge), beta[chosen]
        part_target = residual[chosen] + band.scores(old)
        part = DualProblem(band, part_target, low[chosen], high[chosen], old.sum())
        beta[chosen] = part.made_feasible(interior_point(part))
        residual -= space.scores(np.bincount(chosen, beta[chosen] - old, len(beta)))
    return None


def _in_turns(indices: Array, cells: Array, can_rise: Array, violations: Array) -> Array:
    """Order `indices`: the worst of each cell first, then the second worst of each, and so on.

    Those whose β can rise alternate with the others, since Σβ is fixed.
    """
    groups = 2 * cells + can_rise
    indices = indices[np.lexsort((-violations[indices], groups[indices]))]
    turns = np.arange(len(indices)) - np.searchsorted(groups[indices], groups[indices])
    indices = indices[np.lexsort((-violations[indices], turns))]
    rises = can_rise[indices]
    places = np.where(rises, rises.cumsum(), (~rises).cumsum())
    return np.asarray(indices[places.argsort(kind="stable")])
