"""Slack, drawn in the plane: a line from each point that has some to its own margin."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.svm_dual.solver import Solution

MAX_LINES = 150  # more would only hatch the picture
_STEPS = 8


def slack_lines(solution: Solution, slack: Array) -> Array:
    """Pairs of ends, by Newton's method on y·score = 1. A point far from any margin has none."""
    short = np.flatnonzero(slack)
    if not 0 < len(short) <= MAX_LINES:
        return np.empty((0, 2, 2))
    start, y = solution.X[short], solution.y[short]
    size = float(np.ptp(solution.X, axis=0).max()) or 1.0
    if not solution.kernel.is_finite:
        size = min(size, solution.kernel.sigma)
    nudges = 1e-6 * size * np.array([(0, 0), (1, 0), (0, 1)])
    foot = start.copy()
    with np.errstate(all="ignore"):
        for _ in range(_STEPS):
            scores = solution.score(foot + nudges[:, None]).reshape(3, -1)
            miss, gradient = y - scores[0], (scores[1:] - scores[0]).T / nudges[1, 0]
            arrived = np.abs(miss) < 0.01
            if arrived.all():
                break
            steepness = np.hypot(*gradient.T)
            distance = (miss / steepness).clip(-size / 3, size / 3)
            foot += np.nan_to_num(gradient * (distance / steepness)[:, None])
    return np.stack([start[arrived], foot[arrived]], axis=1)
