"""Linear regression: minimise J = Σ(yᵢ − b − wᵀxᵢ)², plus λ‖w‖² or λ‖w‖₁.

X: (n, d + 1) examples, each with a 1 in front.  y: (n,) responses.
theta: (d + 1,), which is b and then w.
lam: (d + 1,), the λ of each entry of theta. That of b is 0.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]


def with_ones(features: Array) -> Array:
    return np.column_stack([np.ones(len(features)), features])


def penalty(theta: Array, lam: Array, lasso: bool) -> Array:
    return np.asarray((np.abs(theta) if lasso else theta**2) @ lam)


def objective(X: Array, y: Array, theta: Array, lam: Array, lasso: bool) -> float:
    residuals = y - X @ theta
    return float(residuals @ residuals + penalty(theta, lam, lasso))


def gradient(X: Array, y: Array, theta: Array, lam: Array, lasso: bool) -> Array:
    """The gradient of J. At the lasso's corner, sign(0) = 0 is a subgradient."""
    of_penalty = lam * (np.sign(theta) if lasso else 2 * theta)
    return np.asarray(2 * X.T @ (X @ theta - y) + of_penalty)


def normal_equations(X: Array, y: Array, lam: Array) -> Array:
    """Least squares, or ridge regression: the θ at which the gradient is zero."""
    return np.asarray(np.linalg.solve(X.T @ X + np.diag(lam), X.T @ y), float)


def batch_step(
    X: Array,
    y: Array,
    theta: Array,
    eta: Array,
    lam: Array,
    lasso: bool,
) -> Array:
    """One update, from all the examples at once."""
    return theta - eta * gradient(X, y, theta, lam, lasso)


def stochastic_steps(
    X: Array, y: Array, theta: Array, eta: Array, lam: Array, lasso: bool, rows: Rows
) -> Array:
    """One update for each of `rows`, from its own square and 1/n of the penalty."""
    share = lam / len(y)
    for i in rows:
        theta = batch_step(X[i : i + 1], y[i : i + 1], theta, eta, share, lasso)
    return theta


def soft_threshold(value: float, threshold: float) -> float:
    """Move `value` towards 0 by `threshold`, and stop at exactly 0."""
    return float(np.sign(value) * max(abs(value) - threshold, 0))


def lasso_by_coordinates(X: Array, y: Array, lam: Array, sweeps: int) -> Array:
    """The lasso has no formula. Minimise J over one entry of θ at a time."""
    theta = np.zeros(X.shape[1])
    for _ in range(sweeps):
        for j, column in enumerate(X.T):
            others_leave = y - X @ theta + column * theta[j]
            pull = column @ others_leave
            theta[j] = soft_threshold(pull, lam[j] / 2) / (column @ column)
    return theta
