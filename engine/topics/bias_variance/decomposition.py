"""Bias² and variance over all training sets with the same inputs and new noise. Both are exact."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff

from .smoothers import Smoother, for_each_degree
from .truths import TRUTHS


class Model(NamedTuple):
    """How responses arise: the named truth, plus noise of this variance."""

    truth: str
    noise_variance: float

    def at(self, x: Array) -> Array:
        return TRUTHS[self.truth].at(x)


class Errors(NamedTuple):
    """Expected squared errors. The first two are averaged over the range of the inputs."""

    bias2: float
    variance: float
    test: float
    training: float


@cache
def _gauss_rule() -> tuple[Array, Array]:
    nodes, weights = np.polynomial.legendre.leggauss(96)
    return (nodes + 1) / 2, weights / 2


def nodes_across(x: Array) -> Array:
    """The points from which an average over the range of x is found, by Gauss's rule."""
    return np.asarray(x.min() + np.ptp(x) * _gauss_rule()[0])


def bias_and_variance(
    model: Model, x: Array, fit: Smoother, z: Array, values: Array
) -> tuple[Array, Array]:
    """Each (m,) at the points z (m,), where the smoother has these `values`."""
    with np.errstate(all="ignore"):
        coordinates = model.at(x) @ fit.Q
        size = np.abs(values).sum(axis=1) * np.abs(coordinates).max()
        bias = zero_roundoff(values @ coordinates - model.at(z), size / 10)
        return bias, model.noise_variance * (values**2).sum(axis=1)


def training_error(model: Model, x: Array, fit: Smoother) -> float:
    """The fit removes one dimension of the noise for each coefficient that it can use."""
    n, rank = fit.Q.shape
    return float(np.mean(fit.residuals(model.at(x)) ** 2) + model.noise_variance * (1 - rank / n))


def errors_of(model: Model, x: Array, fit: Smoother, nodes: Array, values: Array) -> Errors:
    bias, variances = bias_and_variance(model, x, fit, nodes, values)
    with np.errstate(over="ignore"):
        bias2, variance = (float(each @ _gauss_rule()[1]) for each in (bias**2, variances))
    total = bias2 + variance + model.noise_variance
    return Errors(bias2, variance, total, training_error(model, x, fit))


def by_degree(model: Model, x: Array, highest: int, basis: str) -> Iterator[tuple[float, Array]]:
    """Yields the share done, and a row of `Errors` (degrees, 4) for each degree so far."""
    nodes, rows = nodes_across(x), []
    for fit, values in for_each_degree(x, highest, basis, nodes):
        rows.append(errors_of(model, x, fit, nodes, values))
        yield len(rows) / (highest + 1), np.array(rows)
