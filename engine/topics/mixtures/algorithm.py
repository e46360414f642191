"""A mixture of k Gaussians, fitted by expectation-maximisation (EM).

The model is p(x) = Σⱼ πⱼ N(x; μⱼ, Σⱼ). EM raises the log-likelihood Σᵢ log p(xᵢ).

    X      (n, d)     the examples, one in each row
    pi     (k,)       the mixing shares πⱼ, which sum to 1
    mu     (k, d)     the means
    Sigma  (k, d, d)  the covariance matrices
    R      (n, k)     the responsibilities: P(component j | xᵢ)
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def log_density(X: Array, mu: Array, Sigma: Array) -> Array:
    """Return log N(xᵢ; μ, Σ) (n,) for one component."""
    log_det = np.linalg.slogdet(Sigma)[1]
    distance2 = ((X - mu) @ np.linalg.inv(Sigma) * (X - mu)).sum(axis=1)
    return np.asarray(-(len(mu) * np.log(2 * np.pi) + log_det + distance2) / 2)


def log_joint(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    """Return log πⱼ + log N(xᵢ; μⱼ, Σⱼ), as an array (n, k)."""
    densities = [log_density(X, mu[j], Sigma[j]) for j in range(len(pi))]
    return np.asarray(np.log(pi) + np.column_stack(densities))


def log_likelihood(X: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """Return Σᵢ log p(xᵢ). Adding in logarithms keeps tiny densities from being 0."""
    return float(np.logaddexp.reduce(log_joint(X, pi, mu, Sigma), axis=1).sum())


def e_step(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    """Return the responsibilities R, by Bayes' rule."""
    joint = log_joint(X, pi, mu, Sigma)
    return np.asarray(np.exp(joint - np.logaddexp.reduce(joint, axis=1)[:, None]))


def m_step(X: Array, R: Array) -> tuple[Array, Array, Array]:
    """Return π, μ and Σ fitted to the examples, each weighted by its responsibility."""
    N = R.sum(axis=0)
    mu = R.T @ X / N[:, None]
    Sigma = [(R[:, j] * (X - mu[j]).T) @ (X - mu[j]) / N[j] for j in range(len(N))]
    return N / len(X), mu, np.array(Sigma)


def restricted(Sigma: Array, shape: str) -> Array:
    """Return the best diagonal or spherical covariances, from the best full ones."""
    identity = np.eye(Sigma.shape[1])
    if shape == "spherical":
        variances = np.trace(Sigma, axis1=1, axis2=2) / len(identity)
        return np.asarray(variances[:, None, None] * identity)
    return Sigma * identity if shape == "diagonal" else Sigma


def lower_bound(X: Array, R: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """Return the bound from Jensen's inequality. It is tight when R is the E step's."""
    entropy = -(R[R > 0] * np.log(R[R > 0])).sum()
    return float((R * log_joint(X, pi, mu, Sigma)).sum() + entropy)
