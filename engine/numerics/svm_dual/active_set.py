"""The active-set method, which takes a β near the dual's maximum to the maximum itself.

Each step solves exactly for the free β, stopping at any bound on the way, or else frees the
point that most breaks the KKT conditions. The other β sit exactly on their bounds.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .problem import DualProblem
from .spaces import KernelSpace

TOLERANCE = 1e-11  # on the KKT conditions, in units of the margin


class Iterate(NamedTuple):
    """A feasible point of the dual, and whether it meets the KKT conditions."""

    beta: Array  # (n,)
    weights: Array  # w, in the form that the problem's space holds it
    scores: Array  # (n,), Kβ: without the bias
    is_optimal: bool = False


def active_set(
    problem: DualProblem, beta: Array, max_steps: int, scores: Array | None = None
) -> Iterate:
    """Improve `beta` (n,) until it meets the KKT conditions, or for `max_steps` steps.

    Passing its `scores` Kβ (n,), if they are known, saves computing them.
    """
    space, target, low, high, _ = problem
    given, beta = beta, problem.made_feasible(beta)
    weights = space.weights(beta)
    if scores is None:
        scores = space.scores(weights)
    else:
        scores = scores + space.scores(space.weights(beta - given))
    is_free = problem.free(beta)
    is_stuck = np.zeros(len(beta), dtype=bool)  # freed, but rounding kept it on its bound
    refinements = 0
    for _ in range(max_steps):
        checkpoint()
        free, residual = is_free.nonzero()[0], target - scores
        if isinstance(space, KernelSpace) and len(free) > space.max_free:
            break
        b = residual[free].sum() / len(free) if len(free) else problem.bias(beta, residual)
        gradient = residual - b
        tolerance = TOLERANCE + space.rounding_error(weights)
        if refinements > 3 or (np.abs(gradient) <= tolerance)[free].all():
            excess = np.where(
                is_free | is_stuck, -1, problem.violations(beta, gradient) - tolerance
            )
            worst = excess.argmax()
            if not excess[worst] > 0:
                return Iterate(beta, weights, scores, is_optimal=True)
            is_free[worst], refinements = True, 0
            free = is_free.nonzero()[0]
            gradient -= gradient[free].sum() / len(free)
        step = space.direction(free, gradient[free], float(np.max(tolerance)))
        bounds = np.where(step.beta > 0, high[free], low[free])
        limits = np.where(step.beta != 0, (bounds - beta[free]) / step.beta, np.inf)
        blocking = limits.argmin()
        length = limits[blocking] if step.is_unbounded else min(limits[blocking], 1.0)
        if not np.isfinite(length):
            break
        beta[free] = (beta[free] + length * step.beta).clip(low[free], high[free])
        weights = weights + length * step.weights
        scores = scores + length * space.scores(step.weights)
        refinements += 1
        if length > 0:
            is_stuck[:] = False
        if length == limits[blocking]:
            beta[free[blocking]], is_free[free[blocking]] = bounds[blocking], False
            is_stuck[free[blocking]], refinements = length == 0, 0
    return Iterate(beta, weights, scores)
