"""Locally weighted linear regression fits a new line for each query q.

    J(θ) = Σ wᵢ (yᵢ − θ₀ − θ₁xᵢ)²,    wᵢ = exp(−(xᵢ − q)² / 2τ²)

    x, y   (m,)    the inputs and the targets
    X      (m, 2)  a row (1, xᵢ) for each point
    theta  (2,)    the intercept and the slope

Far from the data these weights underflow to 0, so the tab finds the same
line from their ratios.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def weights(x: Array, q: float, tau: float) -> Array:
    """Return the weight of each point, for the bandwidth τ."""
    return np.exp(-((x - q) ** 2) / (2 * tau**2))


def normal_equations(x: Array, y: Array, w: Array) -> tuple[Array, Array]:
    """Return XᵀWX (2, 2) and XᵀWY (2,), where W has w on its diagonal."""
    X = np.column_stack([np.ones(len(x)), x])
    XtW = X.T * w
    return XtW @ X, XtW @ y


def predict(x: Array, y: Array, q: float, tau: float) -> float:
    """Return θ₀ + θ₁q, where θ = (XᵀWX)⁻¹XᵀWY minimises J."""
    theta = np.linalg.solve(*normal_equations(x, y, weights(x, q, tau)))
    return float(theta[0] + theta[1] * q)


def holdout_error(x: Array, y: Array, held_out: Array, tau: float) -> float:
    """Fit on x and y, and return the mean squared error on held_out (k, 2)."""
    errors = [predict(x, y, q, tau) - target for q, target in held_out]
    return float(np.mean(np.square(errors)))


def best_bandwidth(taus: Array, errors: Array) -> float:
    """Return the τ with the least error. A tie goes to the largest τ."""
    return float(taus[errors <= errors.min() * (1 + 1e-9)].max())
