"""Naive Bayes on n binary features, on features with more values, and on text.

Naive Bayes assumes that the features are conditionally independent given the class.
X (m, n) holds m rows of 0s and 1s, with NaN where a value is missing.
prior is P(Y = 1), and p (2, n) holds p[y, i] = P(Xᵢ = 1 | Y = y).
c (n,) counts the extra copies of each feature, and joint (2, m) is the true P(x, y).
"""

import numpy as np

Numbers = float | np.ndarray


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


def smoothed(count: Numbers, total: Numbers, V: Numbers, alpha: Numbers) -> np.ndarray:
    """Estimate the probability of one of V values, with Laplace smoothing α."""
    return np.asarray((count + alpha) / (total + V * alpha))


def estimate(counts: np.ndarray, alpha: Numbers) -> np.ndarray:
    """Return p as estimated from the counts of binary features."""
    zeros, ones = counts
    return smoothed(ones, zeros + ones, 2, alpha)


# With k classes, priors is (k,), and each function returns log q (m, k).
# Sums of logarithms do not underflow, as long products do.


def categorical(priors: np.ndarray, p: list[np.ndarray], X: np.ndarray) -> np.ndarray:
    """p[i][v, y] = P(Xᵢ = v | Y = y), and X holds the index v of each value."""
    return np.asarray(np.log(priors) + sum(np.log(p[i][x]) for i, x in enumerate(X.T)))


def multinomial(priors: np.ndarray, p: np.ndarray, X: np.ndarray) -> np.ndarray:
    """p[w, y] = P(a token is word w | Y = y), and X counts each message's words."""
    return np.asarray(np.log(priors) + X @ np.log(p))


def bernoulli(priors: np.ndarray, p: np.ndarray, X: np.ndarray) -> np.ndarray:
    """p[w, y] = P(word w occurs | Y = y). An absent word has the factor 1 − p."""
    return np.asarray(np.log(priors) + (X > 0) @ np.log(p) + (X == 0) @ np.log(1 - p))
