"""Maximum likelihood for a generalised linear model, by Newton's method.

    p(y; η) = b(y) exp(ηy − a(η)),    η = θᵀx,    ℓ(θ) = Σ log p(yᵢ; ηᵢ)

The log-partition function a chooses the member of the exponential family.
Its derivatives a′ and a″ are the mean and the variance of y.

    X      (m, d)  a row for each of m points, starting with a 1
    y      (m,)    the responses
    theta  (d,)    the parameters, intercept first

The tab takes the same steps, with the features centred so that it loses fewer digits.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]


def log_likelihood(eta: Array, y: Array, a: Function) -> float:
    """Return ℓ without Σ log b(yᵢ), which does not depend on θ."""
    return float(np.sum(eta * y - a(eta)))


def gradient(X: Array, residuals: Array) -> Array:
    """Return ∇ℓ = Σ (yᵢ − a′(ηᵢ)) xᵢ, given the residuals yᵢ − a′(ηᵢ)."""
    return X.T @ residuals


def hessian(X: Array, variances: Array) -> Array:
    """Return the Hessian H = −Σ a″(ηᵢ) xᵢxᵢᵀ, given the variances a″(ηᵢ)."""
    return -(X.T * variances) @ X


def newton_update(
    X: Array, y: Array, theta: Array, a: Function, mean: Function, variance: Function
) -> Array:
    """Return θ − H⁻¹∇ℓ, halving the step until ℓ is defined and does not fall."""
    eta = X @ theta
    step = -np.linalg.solve(hessian(X, variance(eta)), gradient(X, y - mean(eta)))
    for halvings in range(60):
        new: Array = theta + step / 2**halvings
        if log_likelihood(X @ new, y, a) >= log_likelihood(eta, y, a):
            return new
    return theta
