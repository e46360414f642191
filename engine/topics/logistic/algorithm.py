"""Logistic regression on words or on numbers, trained by batch gradient descent.

It minimises the cross-entropy plus a penalty on the weights:

    ε(w, b) = −Σᵢ [yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ)] + λ‖w‖²,    pᵢ = σ(b + wᵀxᵢ)

X (n, d)   row i is xᵢ, the bag of words of email i, or the d features of point i
y (n,)     1 for spam or the positive class, 0 for ham or the negative class
w (d,)     one weight for each word or feature; the bias b is a single number
eta, lam   the step size η, and the strength λ of the penalty
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

INITIAL_BIAS = 0.1
MIN_PROBABILITY = 1e-16  # keeps the logarithms in the loss finite


def bag_of_words(tokens: list[str], dictionary: list[str]) -> Array:
    """Count how often each word of the dictionary occurs among an email's tokens."""
    return np.array([tokens.count(word) for word in dictionary], dtype=float)


def sigmoid(z: Array) -> Array:
    """Turn each score z into a probability, σ(z)."""
    with np.errstate(over="ignore"):  # exp(−z) may be infinite, and then σ(z) is 0
        return np.asarray(1 / (1 + np.exp(-z)))


def loss(X: Array, y: Array, w: Array, b: float, lam: float) -> float:
    """Compute ε(w, b). It is a sum over the examples, not a mean."""
    p = sigmoid(b + X @ w)
    log_spam = np.log(np.maximum(p, MIN_PROBABILITY))
    log_ham = np.log(np.maximum(1 - p, MIN_PROBABILITY))
    cross_entropy = -np.sum(y * log_spam + (1 - y) * log_ham)
    return float(cross_entropy + lam * (w @ w))


def gradient(X: Array, y: Array, w: Array, b: float, lam: float) -> tuple[Array, float]:
    """Compute ∂ε/∂w (d,) and ∂ε/∂b. The bias is not penalised."""
    errors = sigmoid(b + X @ w) - y  # pᵢ − yᵢ
    return X.T @ errors + 2 * lam * w, float(np.sum(errors))


def train(X: Array, y: Array, eta: float, lam: float, T: int) -> tuple[Array, float]:
    """Make T updates. Each uses every example, and moves w and b at the same time."""
    w, b = np.zeros(X.shape[1]), INITIAL_BIAS
    for _ in range(T):
        grad_w, grad_b = gradient(X, y, w, b, lam)
        w = w - eta * grad_w
        b = b - eta * grad_b
    return w, b
