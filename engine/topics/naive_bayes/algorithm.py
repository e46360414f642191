"""Naive Bayes on n binary features, and logistic regression to compare it with.

Naive Bayes assumes that the features are conditionally independent given the class.
X (m, n) holds m rows of 0s and 1s, with NaN where a value is missing.
prior is P(Y = 1), and p (2, n) holds p[y, i] = P(Xᵢ = 1 | Y = y).
c (n,) counts the extra copies of each feature, and joint (2, m) is the true P(x, y).
"""

import numpy as np


def scores(prior: float, p: np.ndarray, X: np.ndarray, c: np.ndarray) -> np.ndarray:
    """Return q (2, m), where q[y] = P(Y = y) Πᵢ P(xᵢ | Y = y)^(1 + cᵢ)."""
    factors = np.where(X == 1, p[:, None], 1 - p[:, None])  # (2, m, n)
    factors[:, np.isnan(X)] = 1
    return np.asarray([[1 - prior], [prior]] * np.prod(factors ** (1 + c), axis=2))


def predict(q: np.ndarray) -> np.ndarray:
    """Return f (m,), which is 1 where q₁ > q₀ and 0 otherwise."""
    return np.where(q[1] > q[0], 1, 0)


def posterior(q: np.ndarray) -> np.ndarray:
    """Return P(Y = 1 | x) = q₁ / (q₁ + q₀) for each row."""
    return np.asarray(q[1] / (q[1] + q[0]))


def error_rate(f: np.ndarray, joint: np.ndarray) -> float:
    """Return Σₓ P(x, Y ≠ f(x)). The rows must be all 2ⁿ values of x."""
    return float(np.where(f == 1, joint[0], joint[1]).sum())


def count_values(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return counts (2, 2, n): counts[v, k, i] rows of class k have xᵢ = v."""
    return np.array([[(X[y == k] == v).sum(axis=0) for k in (0, 1)] for v in (0, 1)])


def estimate(counts: np.ndarray, alpha: float | np.ndarray) -> np.ndarray:
    """Return p as estimated from the counts, with Laplace smoothing α."""
    zeros, ones = counts
    return np.asarray((ones + alpha) / (zeros + ones + 2 * alpha))


def logistic_regression(X: np.ndarray, joint: np.ndarray) -> tuple[np.ndarray, int]:
    """Return θ = (b, w), found by Newton's method from 0, and the number of steps.

    θ minimises −Σₓ [P(x, 1) log σ(z) + P(x, 0) log σ(−z)], where z = b + wᵀx.
    """
    X = np.column_stack([np.ones(len(X)), X])
    theta, steps, change = np.zeros(X.shape[1]), 0, np.inf
    while change >= 1e-7 and steps < 60:
        z = X @ theta
        p_0, p_1 = np.exp(-np.logaddexp(0, [z, -z]))  # σ(−z) and σ(z)
        gradient = X.T @ (joint[0] * p_1 - joint[1] * p_0)
        H = X.T * (joint.sum(axis=0) * p_0 * p_1) @ X
        scale = np.sqrt(np.diag(H)) + 1e-150  # balances H, to keep the solve accurate
        step = np.linalg.lstsq(H / np.outer(scale, scale), gradient / scale)[0] / scale
        change = np.abs(X @ step).max()
        theta, steps = theta - step * 4 / max(change, 4), steps + 1  # z moves ≤ 4
    return theta, steps
