"""Polynomial least squares, the three parts of its error, and cross-validation.

x, y: (n,) the training set.  z: (m,) new inputs.
f: the true function. A response is f(x) plus noise of mean 0 and variance σ².
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]


def powers(x: Array, degree: int) -> Array:
    """A row (1, x, x², …) for each x."""
    return x[:, None] ** np.arange(degree + 1)


def fit_and_predict(x: Array, y: Array, degree: int, z: Array) -> Array:
    """Least squares. Where many θ fit, the pseudoinverse gives the shortest."""
    theta = np.linalg.pinv(powers(x, degree)) @ y
    return np.asarray(powers(z, degree) @ theta)


def resampled_split(
    x: Array, f: Function, sigma: float, degree: int, z: Array, sets: int
) -> tuple[Array, Array]:
    """Bias² and variance at each z, estimated from many sets with new noise."""
    noise = sigma * np.random.default_rng(0).standard_normal((sets, len(x)))
    fits = np.array([fit_and_predict(x, f(x) + each, degree, z) for each in noise])
    average = fits.mean(axis=0)
    return (average - f(z)) ** 2, ((fits - average) ** 2).mean(axis=0)


def exact_split(
    x: Array,
    f: Function,
    sigma: float,
    degree: int,
    z: Array,
) -> tuple[Array, Array]:
    """The same over all sets. The predictions are Sy, for a matrix S (m, n)."""
    S = powers(z, degree) @ np.linalg.pinv(powers(x, degree))
    return (S @ f(x) - f(z)) ** 2, sigma**2 * (S**2).sum(axis=1)


def expected_error(bias2: Array, variance: Array, sigma: float) -> Array:
    """The expected squared error on a new response."""
    return bias2 + variance + sigma**2


def cross_validation_error(x: Array, y: Array, degree: int, fold: Array) -> float:
    """Predict each example by the fit that leaves out its `fold` (n,)."""
    predicted = np.empty(len(y))
    for number in np.unique(fold):
        out = fold == number
        predicted[out] = fit_and_predict(x[~out], y[~out], degree, x[out])
    return float(np.mean((y - predicted) ** 2))
