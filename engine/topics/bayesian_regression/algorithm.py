"""Bayesian linear regression with a Gaussian prior and Gaussian noise.

    θ ~ N(0, τ²I),    y | x, θ ~ N(θᵀx, σ²)

The MAP estimate minimises ‖Y − Xθ‖² + λ‖θ‖², where λ = σ²/τ².

    X      (m, n + 1)  a row of features (1, x, …, xⁿ) for each of m points
    Y      (m,)        the targets
    theta  (n + 1,)    the coefficients, constant term first

Floats lose digits here at a high degree or a large x, so the tab computes
the same formulas with longer decimals.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def design_matrix(x: Array, n: int) -> Array:
    """Return X for the inputs x (m,) and a polynomial of degree n."""
    return np.asarray(x[:, None] ** np.arange(n + 1), dtype=float)


def ridge_matrix(X: Array, lam: float) -> Array:
    """Return XᵀX + λI, which is positive definite for any λ > 0."""
    return X.T @ X + lam * np.eye(X.shape[1])


def map_estimate(X: Array, Y: Array, sigma2: float, tau2: float) -> Array:
    """Return θ_MAP = (XᵀX + λI)⁻¹XᵀY, which is also the posterior mean."""
    return np.asarray(np.linalg.solve(ridge_matrix(X, sigma2 / tau2), X.T @ Y))


def posterior_covariance(X: Array, sigma2: float, tau2: float) -> Array:
    """Return Σ = σ²(XᵀX + λI)⁻¹, of shape (n + 1, n + 1)."""
    return sigma2 * np.linalg.inv(ridge_matrix(X, sigma2 / tau2))


def predict(x: Array, theta: Array, Sigma: Array, sigma2: float) -> tuple[float, float]:
    """Return the mean and the variance of a new y with features x (n + 1,)."""
    return float(theta @ x), float(x @ Sigma @ x + sigma2)
