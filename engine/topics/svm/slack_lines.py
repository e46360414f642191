"""Slack, drawn in the plane: a line from each point that has some to its own margin."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.svm_dual.solver import Solution

MAX_LINES = 150  # more would hide the points
_MAX_NEWTON_STEPS = 8


def slack_lines(solution: Solution, slack: Array) -> Array:
    """Find each line's start and end (m, 2, 2), by Newton's method on y·score = 1.

    `slack` is (n,). A point for which the method does not converge has no line, and nor has any
    point unless there are two features.
    """
    indices = np.flatnonzero(slack)
    if not 0 < len(indices) <= MAX_LINES or solution.X.shape[1] != 2:
        return np.empty((0, 2, 2))
    start, y = solution.X[indices], solution.y[indices]
    size = float(np.ptp(solution.X, axis=0).max()) or 1.0
    if not solution.kernel.is_finite:
        size = min(size, solution.kernel.sigma)
    offsets = 1e-6 * size * np.array([(0, 0), (1, 0), (0, 1)])
    end = start.copy()
    with np.errstate(all="ignore"):
        for _ in range(_MAX_NEWTON_STEPS):
            scores = solution.score((end + offsets[:, None]).reshape(-1, 2)).reshape(3, -1)
            error, gradient = y - scores[0], (scores[1:] - scores[0]).T / offsets[1, 0]
            arrived = np.abs(error) < 0.01
            if arrived.all():
                break
            steepness = np.hypot(*gradient.T)
            distance = (error / steepness).clip(-size / 3, size / 3)
            end += np.nan_to_num(gradient * (distance / steepness)[:, None])
    return np.stack([start[arrived], end[arrived]], axis=1)
