"""Members of the exponential family p(y; η) = b(y) exp(η T(y) − a(η)), all with T(y) = y.

Outside its domain a function gives nan, and on overflow ±inf. Callers silence numpy and check.
"""

import math
from abc import ABC, abstractmethod
from functools import lru_cache

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.formula.derivatives import derivatives
from mlchalk.engine.formula.functions import parse_function
from mlchalk.engine.formula.tree import evaluate
from mlchalk.engine.numerics.newton_fit import Terms, bernoulli_terms


class Family(ABC):
    """A distribution of y with natural parameter η. Its functions act on each entry of an array."""

    title: str
    formula: str  # a(η), as it is typed
    support = "any number"
    is_discrete = False

    @abstractmethod
    def a(self, eta: Array) -> Array: ...

    @abstractmethod
    def mean(self, eta: Array) -> Array:
        """The mean of y, which is a′(η)."""

    @abstractmethod
    def variance(self, eta: Array) -> Array:
        """The variance of y, which is a″(η)."""

    def log_b(self, y: Array) -> Array:
        return np.zeros(np.shape(y))

    def log_p(self, y: Array, eta: Array) -> Array:
        return np.asarray(self.log_b(y) + eta * y - self.a(eta))

    def terms(self, y: Array, eta: Array) -> Terms:
        mean = self.mean(eta)
        return Terms(self.log_p(y, eta), y - mean, self.variance(eta), np.abs(y) + np.abs(mean))

    def nearest(self, y: Array) -> Array:
        """The nearest values in the support."""
        return y

    def outside(self, y: Array) -> Array:
        """The indices of the values outside the support."""
        return np.flatnonzero(self.nearest(y) != y)

    def eta_for(self, mean: float) -> float:
        """The η with this mean, or an ordinary one if there is none."""
        return 0.0

    def typical_values(self, mean: float) -> Array:
        """Values of y that cover nearly all of the distribution with this mean."""
        return np.empty(0)


class Gaussian(Family):
    title, formula = "Gaussian", "η^2/2"

    def a(self, eta: Array) -> Array:
        return np.asarray(eta**2 / 2)

    def mean(self, eta: Array) -> Array:
        return eta

    def variance(self, eta: Array) -> Array:
        return np.ones(np.shape(eta))

    def log_b(self, y: Array) -> Array:
        return np.asarray(-(y**2 + math.log(2 * math.pi)) / 2)

    def log_p(self, y: Array, eta: Array) -> Array:
        # The same sum with the square completed, which keeps its digits when y is large.
        return self.log_b(y - eta)

    def eta_for(self, mean: float) -> float:
        return mean

    def typical_values(self, mean: float) -> Array:
        return mean + np.linspace(-3.5, 3.5, 71)


class Bernoulli(Family):
    title, formula = "Bernoulli", "log(1 + exp(η))"
    support, is_discrete = "0 or 1", True

    def a(self, eta: Array) -> Array:
        return np.asarray(np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta))))

    def mean(self, eta: Array) -> Array:
        return np.asarray(1 / (1 + np.exp(-eta)))

    def variance(self, eta: Array) -> Array:
        return np.asarray(self.mean(eta) * self.mean(-eta))

    def log_p(self, y: Array, eta: Array) -> Array:
        return -self.a((1 - 2 * y) * eta)

    def terms(self, y: Array, eta: Array) -> Terms:
        return bernoulli_terms(y, eta)

    def nearest(self, y: Array) -> Array:
        return np.asarray(np.round(y).clip(0, 1) + 0.0)

    def eta_for(self, mean: float) -> float:
        return math.log(mean / (1 - mean)) if 0 < mean < 1 else 0.0

    def typical_values(self, mean: float) -> Array:
        return np.array([0.0, 1.0])


class Poisson(Family):
    title, formula = "Poisson", "exp(η)"
    support, is_discrete = "a count (0, 1, 2, …)", True

    def a(self, eta: Array) -> Array:
        return np.asarray(np.exp(eta))

    mean = variance = a

    def log_b(self, y: Array) -> Array:
        from scipy.special import gammaln

        return np.asarray(-gammaln(y + 1))

    def log_p(self, y: Array, eta: Array) -> Array:
        plain, is_large = super().log_p(y, eta), y > 1e4
        if not is_large.any():
            return plain
        # For a large count the three terms almost cancel. Stirling's series avoids that.
        gap = eta - np.log(y)
        stirling = y * (gap - np.expm1(gap)) - np.log(2 * np.pi * y) / 2 - 1 / (12 * y)
        return np.where(is_large, stirling, plain)

    def nearest(self, y: Array) -> Array:
        return np.asarray(np.round(y).clip(0) + 0.0)

    def eta_for(self, mean: float) -> float:
        return math.log(mean) if mean > 0 else 0.0

    def typical_values(self, mean: float) -> Array:
        reach = 4 * math.sqrt(mean) + 2
        first, stride = max(0, math.floor(mean - reach)), math.ceil(reach / 30)
        return first + stride * np.arange(2 * reach / stride, dtype=float)


class Exponential(Family):
    """The exponential distribution, with rate −η."""

    title, formula = "Exponential", "-log(-η)"
    support = "0 or more"

    def a(self, eta: Array) -> Array:
        return np.asarray(-np.log(-eta))

    def mean(self, eta: Array) -> Array:
        return np.where(eta < 0, -1 / eta, np.nan)

    def variance(self, eta: Array) -> Array:
        return self.mean(eta) ** 2

    def nearest(self, y: Array) -> Array:
        return np.asarray(np.maximum(y, 0.0))

    def eta_for(self, mean: float) -> float:
        return -1 / mean if mean > 0 else -1.0

    def typical_values(self, mean: float) -> Array:
        return mean * np.linspace(0, 6, 61)


class CustomFamily(Family):
    """Any a(η), with b(y) = 1. It need not belong to a distribution, so it has none to draw."""

    title = "Your own a(η)"

    def __init__(self, formula: str) -> None:
        self.formula, self.tree = formula, parse_function(formula, scalars=["eta"])

    def a(self, eta: Array) -> Array:
        return evaluate(self.tree, {"eta": eta}) + np.zeros(np.shape(eta))

    def mean(self, eta: Array) -> Array:
        return derivatives(self.tree, "eta", eta)[1]

    def variance(self, eta: Array) -> Array:
        return derivatives(self.tree, "eta", eta)[2]

    def terms(self, y: Array, eta: Array) -> Terms:
        a, first, second = derivatives(self.tree, "eta", eta)
        return Terms(eta * y - a, y - first, second, np.abs(y) + np.abs(first))


FAMILIES: dict[str, Family] = {
    "gaussian": Gaussian(),
    "bernoulli": Bernoulli(),
    "poisson": Poisson(),
    "exponential": Exponential(),
}


@lru_cache(maxsize=16)
def family_of(name: str, formula: str) -> Family:
    return FAMILIES.get(name) or CustomFamily(formula)
