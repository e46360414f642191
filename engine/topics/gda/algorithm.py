"""Gaussian discriminant analysis (GDA), fitted by maximum likelihood.

The model is y ~ Bernoulli(φ) and x | y ~ N(μ_y, Σ_y), for y = 0 and y = 1.
The fit maximises the log-likelihood, the sum of log p(xᵢ | yᵢ) + log p(yᵢ).

    y      (m,)      the training labels, 0 or 1
    X      (m_y, d)  the training points of one class, one in each row
    x      (..., d)  one point to classify, or an array of them
    mu     (d,)      the mean μ_y of one class; mus is [μ₀, μ₁]
    Sigma  (d, d)    the covariance Σ_y of one class; Sigmas is [Σ₀, Σ₁]
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def fit_prior(y: Array) -> float:
    """Return φ = p(y = 1), the fraction of the points that are positive."""
    return float(np.mean(y))


def fit_mean(X: Array) -> Array:
    """Return μ_y, the mean of the points of one class."""
    return np.asarray(X.mean(axis=0))


def fit_covariance(X: Array, mu: Array) -> Array:
    """Return Σ_y. Maximum likelihood divides by m_y, and not by m_y − 1."""
    return (X - mu).T @ (X - mu) / len(X)


def pool_covariances(Sigma0: Array, Sigma1: Array, m0: int, m1: int) -> Array:
    """Return the shared Σ, in which each class is weighted by its size."""
    return (m0 * Sigma0 + m1 * Sigma1) / (m0 + m1)


def log_density(x: Array, mu: Array, Sigma: Array) -> Array:
    """Return log p(x | y), the logarithm of the Gaussian density of one class."""
    log_det = np.linalg.slogdet(Sigma)[1]
    distance2 = ((x - mu) @ np.linalg.inv(Sigma) * (x - mu)).sum(axis=-1)
    return np.asarray(-(len(mu) * np.log(2 * np.pi) + log_det + distance2) / 2)


def log_joint(x: Array, prior: float, mu: Array, Sigma: Array) -> Array:
    """Return ℓ_y(x) = log p(y) + log p(x | y). The prior p(y) is φ or 1 − φ."""
    return float(np.log(prior)) + log_density(x, mu, Sigma)


def posterior(g: Array) -> Array:
    """Return P(y = 1 | x) from the log-odds g = ℓ₁(x) − ℓ₀(x), by Bayes' rule."""
    return np.exp(-np.logaddexp(0, -g))  # 1 / (1 + exp(−g)), without overflow


def predict(g: Array) -> NDArray[np.bool_]:
    """Return True where the positive class has the larger posterior."""
    return g > 0


def boundary(mus: list[Array], Sigmas: list[Array]) -> tuple[Array, Array]:
    """Return A (d, d) and b (d,) of the log-odds g(x) = xᵀAx + bᵀx + g(0).

    The decision boundary is g(x) = 0. If Σ₀ = Σ₁ then A = 0, so it is linear.
    """
    inverse0, inverse1 = np.linalg.inv(Sigmas)
    A = (inverse0 - inverse1) / 2
    b = inverse1 @ mus[1] - inverse0 @ mus[0]
    return A, b
