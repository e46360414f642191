"""Gaussian discriminant analysis (GDA), fitted by maximum likelihood.

The model is p(y) = φ_y and x | y ~ N(μ_y, Σ_y), for the classes y = 0, 1, …, k − 1.
The fit maximises the log-likelihood, the sum of log p(xᵢ | yᵢ) + log p(yᵢ).

    y      (m,)      the training labels
    X      (m_y, d)  the training points of one class, one in each row
    x      (..., d)  one point to classify, or an array of them
    mu     (d,)      the mean μ_y of one class; mus is [μ₀, μ₁, …]
    Sigma  (d, d)    the covariance Σ_y of one class; Sigmas is [Σ₀, Σ₁, …]
    ell    (..., k)  ℓ_y(x) = log p(y) + log p(x | y), for each class
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def fit_priors(y: NDArray[np.intp]) -> Array:
    """Return each φ_y, the fraction of the points that are in class y."""
    return np.bincount(y) / len(y)


def fit_mean(X: Array) -> Array:
    """Return μ_y, the mean of the points of one class."""
    return np.asarray(X.mean(axis=0))


def fit_covariance(X: Array, mu: Array) -> Array:
    """Return Σ_y. Maximum likelihood divides by m_y, and not by m_y − 1."""
    centred = X - mu
    return centred.T @ centred / len(X)


def pool_covariances(Sigmas: Iterable[Array], sizes: list[int]) -> Array:
    """Return the shared Σ, in which each class is weighted by its size m_y."""
    total = sum(m * Sigma for m, Sigma in zip(sizes, Sigmas, strict=True))
    return np.asarray(total / sum(sizes))


def log_density(x: Array, mu: Array, Sigma: Array) -> Array:
    """Return log p(x | y), the logarithm of the Gaussian density of one class."""
    log_det = np.linalg.slogdet(Sigma)[1]
    distance2 = ((x - mu) @ np.linalg.inv(Sigma) * (x - mu)).sum(axis=-1)
    return np.asarray(-(len(mu) * np.log(2 * np.pi) + log_det + distance2) / 2)


def log_joint(x: Array, prior: float, mu: Array, Sigma: Array) -> Array:
    """Return ℓ_y(x) for one class, whose prior is φ_y."""
    return float(np.log(prior)) + log_density(x, mu, Sigma)


def posteriors(ell: Array) -> Array:
    """Return each P(y | x), by Bayes' rule: p(x, y) over its sum for all classes."""
    joint = np.exp(ell - ell.max(axis=-1, keepdims=True))  # scaled against underflow
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def predict(ell: Array) -> NDArray[np.intp]:
    """Return the class with the largest posterior. A tie goes to the first."""
    return np.asarray(ell.argmax(axis=-1))


def boundary(mus: list[Array], Sigmas: list[Array]) -> tuple[Array, Array]:
    """Return A (d, d) and b (d,) of the log-odds ℓ₁ − ℓ₀ = xᵀAx + bᵀx + constant.

    Two classes meet where that is 0. If Σ₀ = Σ₁ then A = 0: a linear boundary.
    """
    inverse0, inverse1 = np.linalg.inv(Sigmas)
    A = (inverse0 - inverse1) / 2
    b = inverse1 @ mus[1] - inverse0 @ mus[0]
    return A, b
