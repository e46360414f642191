"""The log-likelihood with one feature, where a line is its height at the median x and its slope.

Its 2 × 2 algebra is written out, so that even a nearly singular Hessian keeps its digits.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.numerics.eigenvalues import eigenvalues
from mlchalk.engine.numerics.newton_fit import Terms

from . import algorithm
from .likelihood import TOLERANCE, Iterate, Likelihood


class OneFeature(Likelihood):
    def __init__(self, X: Array, terms: Callable[[Array], Terms]) -> None:
        super().__init__(X, terms)
        self.centre = float(np.median(X))
        self.u = X[:, 0] - self.centre
        self.ridge = np.empty((0, 2)) if self.u.any() else np.array([[-self.centre, 1]])

    def line_of(self, theta: Array) -> Array:
        return np.array([theta[0] + theta[1] * self.centre, theta[1]])

    def theta_of(self, line: Array) -> Array:
        height, slope = line
        shift = slope * self.centre
        return np.array([zero_roundoff(height - shift, abs(shift)), slope])

    def eta_of(self, line: Array) -> Array:
        return np.asarray(line[0] + line[1] * self.u)

    def iterate(self, line: Array, eta: Array, terms: Terms) -> Iterate:
        return _Line(self, line, eta, terms)

    def determines(self, x: Array) -> bool:
        return not self.is_ridge or bool(x[0] == self.centre)

    def flat(self, eta: float) -> Iterate | None:
        """The shortest θ that gives this η everywhere. Steps on a ridge keep to its direction."""
        slope = eta * self.centre / (1 + self.centre**2) if self.is_ridge else 0
        return self.on_line(np.array([eta, slope]))


def _determinant(M: Array) -> float:
    return float(M[0, 0] * M[1, 1] - M[0, 1] ** 2)


class _Line(Iterate):
    likelihood: OneFeature

    def eta_at(self, X: Array) -> Array:
        return np.asarray(self.line[0] + self.line[1] * (X[:, 0] - self.likelihood.centre))

    @cached_property
    def hessian(self) -> Array:
        return algorithm.hessian(self.likelihood.X, self.terms.weight) + 0.0  # never −0

    @cached_property
    def _pivot(self) -> float:
        """The centred x with the largest weight. Measured from there, det H does not cancel."""
        return float(self.likelihood.u[np.abs(self.terms.weight).argmax()])

    @cached_property
    def _pivoted_X(self) -> Array:
        return np.column_stack([self.likelihood.X[:, 0], self.likelihood.u - self._pivot])

    @cached_property
    def determinant(self) -> float:
        return _determinant(algorithm.hessian(self._pivoted_X, self.terms.weight))

    def find_eigenvalues(self) -> tuple[float, ...]:
        return eigenvalues(self.hessian, self.determinant)

    @property
    def is_negative_definite(self) -> bool:
        return self.hessian[0, 0] < 0 and (self.determinant > 0 or self.likelihood.is_ridge)

    @cached_property
    def _roundoff(self) -> Array:
        """A bound (2,) on the rounding error in `_pivoted_gradient`, from the residuals and η."""
        reach = abs(self.line[0]) + np.abs(self.line[1] * self.likelihood.u)
        sizes = self.terms.size + np.abs(self.terms.weight) * reach
        return np.asarray(TOLERANCE * sizes @ np.abs(self._pivoted_X))

    @cached_property
    def _pivoted_gradient(self) -> Array:
        return algorithm.gradient(self._pivoted_X, self.terms.residual)

    @property
    def is_stationary(self) -> bool:
        return bool((np.abs(self._pivoted_gradient) <= self._roundoff).all())

    @property
    def is_well_curved(self) -> bool:
        curvature = np.abs(self.terms.weight) * (1 + np.abs(self.eta))
        return bool((self._roundoff <= 1e-4 * curvature @ np.abs(self._pivoted_X)).all())

    def newton_step(self, weights: Array) -> Array | None:
        M, (g0, g1) = -algorithm.hessian(self._pivoted_X, weights), self._pivoted_gradient
        with np.errstate(all="ignore"):
            if self.likelihood.is_ridge:
                x = self.likelihood.centre
                step = g0 / M[0, 0] * np.array([1, x / (1 + x**2)])
            else:
                rise = (M[1, 1] * g0 - M[0, 1] * g1) / _determinant(M)
                slope = (M[0, 0] * g1 - M[0, 1] * g0) / _determinant(M)
                step = np.array([rise - slope * self._pivot, slope])
        return step if np.abs(step).max() < 1e100 else None
