"""Mehrotra's interior-point method, which nears the dual's maximum in 10 to 30 steps at any C."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .problem import DualProblem

_MAX_STEPS = 120
_CLOSE = 1e-12
_SIDES = np.array([[1.0], [-1.0]])  # how the room above `low` and below `high` changes with β


def interior_point(problem: DualProblem) -> Array:
    """A β close to the maximum, with those that are heading for a bound put on it."""
    space, target, low, high, total = problem
    room = np.tile((high - low) / 2, (2, 1))
    price = np.ones_like(room)  # the multiplier of each bound
    weights, b = space.weights(np.zeros(len(target))), 0.0
    unmet = 1.0  # the share of the first infeasibility that is left
    for _ in range(_MAX_STEPS):
        checkpoint()
        beta = np.where(room[0] < room[1], low + room[0], high - room[1])
        products = room * price
        if products.sum() <= _CLOSE * np.abs(beta).sum() and unmet <= _CLOSE:
            break
        newton = space.newton((price / room).sum(axis=0))
        slope = target - space.scores(weights) - b
        lag, excess = space.weights(beta) - weights, beta.sum() - total

        # Predict with no barrier, and let the progress that this would make set the barrier.
        change = _SIDES * newton(slope, lag, excess)[0]
        repricing = -price * (1 + change / room)
        length = _reach(room, change, price, repricing)
        predicted = np.vdot(room + length * change, price + length * repricing)
        barrier = (predicted / products.sum()) ** 3 * products.mean()
        pull = (barrier - change * repricing) / room

        dbeta, dweights, db = newton(slope + pull[0] - pull[1], lag, excess)
        change = _SIDES * dbeta
        repricing = pull - price * (1 + change / room)
        length = 0.995 * _reach(room, change, price, repricing)
        if not length > 1e-9:
            break
        room, price = room + length * change, price + length * repricing
        weights, b = weights + length * dweights, b + length * db
        unmet *= 1 - length
    at_low, at_high = room < price * np.abs(beta).max()
    nearer_low = room[0] < room[1]
    return np.where(at_low & nearer_low, low, np.where(at_high & ~nearer_low, high, beta))


def _reach(room: Array, change: Array, price: Array, repricing: Array) -> float:
    """The longest step, up to 1, that leaves every room and price positive."""
    return float(1 / np.max([1.0, -(change / room).min(), -(repricing / price).min()]))
