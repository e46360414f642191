"""Mehrotra's interior-point method, which nears the dual's maximum in 10 to 30 steps at any C."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .problem import DualProblem

_MAX_STEPS = 120
_TOLERANCE = 1e-12
_SLACK_SIGNS = np.array([[1.0], [-1.0]])  # how β − low and high − β change with β


def interior_point(problem: DualProblem) -> Array:
    """Find a β (n,) close to the maximum. Entries that are nearing a bound are put on it."""
    space, target, low, high, total = problem
    slack = np.tile((high - low) / 2, (2, 1))  # (2, n): β − low, then high − β
    multiplier = np.ones_like(slack)  # (2, n): the Lagrange multiplier of each bound
    weights, b = space.weights(np.zeros(len(target))), 0.0
    infeasibility = 1.0  # as a fraction of what it was at the start
    for _ in range(_MAX_STEPS):
        checkpoint()
        beta = np.where(slack[0] < slack[1], low + slack[0], high - slack[1])
        products = slack * multiplier
        if products.sum() <= _TOLERANCE * np.abs(beta).sum() and infeasibility <= _TOLERANCE:
            break
        newton_step = space.newton_solver((multiplier / slack).sum(axis=0))
        gradient = target - space.scores(weights) - b
        weight_error, sum_error = space.weights(beta) - weights, beta.sum() - total

        # The predictor step has no barrier. Its progress sets the barrier of the corrector step.
        dslack = _SLACK_SIGNS * newton_step(gradient, weight_error, sum_error)[0]
        dmultiplier = -multiplier * (1 + dslack / slack)
        length = _max_step_length(slack, dslack, multiplier, dmultiplier)
        predicted = np.vdot(slack + length * dslack, multiplier + length * dmultiplier)
        barrier = (predicted / products.sum()) ** 3 * products.mean()
        correction = (barrier - dslack * dmultiplier) / slack

        dbeta, dweights, db = newton_step(
            gradient + correction[0] - correction[1], weight_error, sum_error
        )
        dslack = _SLACK_SIGNS * dbeta
        dmultiplier = correction - multiplier * (1 + dslack / slack)
        length = 0.995 * _max_step_length(slack, dslack, multiplier, dmultiplier)
        if not length > 1e-9:
            break
        slack, multiplier = slack + length * dslack, multiplier + length * dmultiplier
        weights, b = weights + length * dweights, b + length * db
        infeasibility *= 1 - length
    at_low, at_high = slack < multiplier * np.abs(beta).max()
    nearer_low = slack[0] < slack[1]
    return np.where(at_low & nearer_low, low, np.where(at_high & ~nearer_low, high, beta))


def _max_step_length(slack: Array, dslack: Array, multiplier: Array, dmultiplier: Array) -> float:
    """The longest step, up to 1, that keeps every slack and multiplier (2, n) positive."""
    return float(1 / np.max([1.0, -(dslack / slack).min(), -(dmultiplier / multiplier).min()]))
