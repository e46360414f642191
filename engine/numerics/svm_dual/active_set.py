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
    beta: Array
    weights: Array
    scores: Array  # without b
    optimal: bool = False


def active_set(problem: DualProblem, beta: Array, most_steps: int) -> Iterate:
    space, target, low, high, _ = problem
    beta = problem.balanced(beta)
    weights = space.weights(beta)
    scores = space.scores(weights)
    is_free = problem.free(beta)
    stuck = np.zeros(len(beta), dtype=bool)  # freed in vain, as rounding can make happen
    refinements = 0
    for _ in range(most_steps):
        checkpoint()
        free, residual = np.flatnonzero(is_free), target - scores
        if isinstance(space, KernelSpace) and len(free) > space.capacity:
            break
        b = residual[free].mean() if len(free) else problem.intercept(beta, residual)
        slope = residual - b
        tolerance = TOLERANCE + space.rounding(weights)
        if refinements > 3 or (np.abs(slope) <= tolerance)[free].all():
            excess = np.where(is_free | stuck, -1, problem.violations(beta, slope) - tolerance)
            worst = excess.argmax()
            if not excess[worst] > 0:
                return Iterate(beta, weights, scores, optimal=True)
            is_free[worst], refinements = True, 0
            free = np.flatnonzero(is_free)
            slope -= slope[free].mean()
        way = space.direction(free, slope[free], float(np.max(tolerance)))
        bounds = np.where(way.beta > 0, high[free], low[free])
        reaches = np.where(way.beta != 0, (bounds - beta[free]) / way.beta, np.inf)
        first = reaches.argmin()
        length = reaches[first] if way.flat else min(reaches[first], 1.0)
        if not np.isfinite(length):
            break
        beta[free] = (beta[free] + length * way.beta).clip(low[free], high[free])
        weights = weights + length * way.weights
        scores = scores + length * space.scores(way.weights)
        refinements += 1
        if length > 0:
            stuck[:] = False
        if length == reaches[first]:
            beta[free[first]], is_free[free[first]] = bounds[first], False
            stuck[free[first]], refinements = length == 0, 0
    return Iterate(beta, weights, scores)
