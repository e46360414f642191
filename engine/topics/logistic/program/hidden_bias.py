"""Recovering b at each step when a run kept only the weights."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.topics.logistic.algorithm import INITIAL_BIAS, sigmoid
from mlchalk.engine.topics.logistic.descent import Data

_ROUNDS = 12
_MAX_ERROR = 1e-3  # of a bias that was not found. With more room, a wrong step could pass.


def by_the_right_rule(data: Data, W: Array, eta: float, start: float) -> Array:
    """The bias (k,) that goes with each of the weights W (k, d), if it was updated rightly."""
    biases, X = [start], data.X[:, :-1]
    for w in W[:-1]:
        biases.append(biases[-1] - eta * np.sum(sigmoid(X @ w + biases[-1]) - data.y))
    return np.array(biases)


def from_the_steps(data: Data, W: Array, noise: Array) -> tuple[Array, Array]:
    """The bias (k,) that best explains each step of W (k, d), and how uncertain each is.

    `noise` (k,) is the rounding in each row of W. The last bias affects no step, so it is unknown.
    """
    X, y = data.X[:, :-1], data.y
    biases, errors, b = np.zeros(len(W)), np.full(len(W), _MAX_ERROR), INITIAL_BIAS
    errors[-1] = 1e30
    for t, (w, step) in enumerate(zip(W, np.diff(W, axis=0), strict=False)):
        checkpoint()
        scores, last = X @ w, w - W[max(t - 1, 0)]
        for _ in range(_ROUNDS):  # Gauss–Newton: the last column is the gradient's slope in b
            p = sigmoid(scores + b)
            A = np.column_stack([X.T @ (p - y), w, last, np.ones(len(w)), X.T @ (p * (1 - p))])
            if not np.isfinite(A).all():
                break
            inverse = np.linalg.pinv(A, rtol=1e-11)
            of_gradient, *_, of_slope = inverse @ step
            if not of_gradient or not inverse[-1].any():
                break
            change = of_slope / of_gradient
            b += float(np.clip(change, -2, 2))
            blur = 4 * noise[t + 1] * np.abs(inverse[-1]).sum() / abs(of_gradient)
            errors[t] = abs(change) + blur if abs(change) < _MAX_ERROR else _MAX_ERROR
            if abs(change) < 1e-12:
                break
        biases[t : t + 2] = b
    return biases, errors
