"""The log-likelihood and the damped Newton ascent of `algorithm`, guarded against rounding.

A line is held as its height at the median x and its slope. Newton's method takes the same steps
in any such coordinates, and these keep their digits when x is, say, a year or a timestamp.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair, zero_roundoff
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.eigenvalues import eigenvalues

from . import algorithm
from .families import Terms

TOLERANCE = 1e-12  # on the gradient, relative to the terms that cancel in it
MAX_HALVINGS = 120


class Likelihood:
    """ℓ for the inputs x (m,), given the function from η (m,) to each point's `Terms`."""

    def __init__(self, x: Array, terms: Callable[[Array], Terms]) -> None:
        self.x, self.terms = x, terms
        self.centre = float(np.median(x))
        self.X, self.u = np.column_stack([np.ones(len(x)), x]), x - self.centre
        self.is_ridge = not self.u.any()  # every x is the same

    def at(self, theta: Pair) -> "Iterate | None":
        return self.on_line(np.array([theta[0] + theta[1] * self.centre, theta[1]]))

    def theta_of(self, line: Array) -> Array:
        height, slope = line
        shift = slope * self.centre
        return np.array([zero_roundoff(height - shift, abs(shift)), slope])

    def on_line(self, line: Array) -> "Iterate | None":
        """Evaluate a line. None where ℓ is undefined, or its derivatives are too large."""
        with np.errstate(all="ignore"):
            eta = line[0] + line[1] * self.u
            terms = self.terms(eta)
        is_usable = np.abs([eta, *terms]).max() < 1e100 and np.abs(line).max() < 1e100
        return Iterate(self, line, eta, terms) if is_usable else None


def _determinant(M: Array) -> float:
    return float(M[0, 0] * M[1, 1] - M[0, 1] ** 2)


@dataclass(frozen=True, eq=False)
class Iterate:
    """One value of θ, with ℓ and its derivatives there."""

    likelihood: Likelihood
    line: Array  # (2,)
    eta: Array  # (m,)
    terms: Terms

    @cached_property
    def theta(self) -> Array:
        return self.likelihood.theta_of(self.line)

    def eta_at(self, x: Array | float) -> Array:
        return np.asarray(self.line[0] + self.line[1] * (x - self.likelihood.centre))

    @cached_property
    def value(self) -> float:
        return float(self.terms.log_p.sum())

    @cached_property
    def gradient(self) -> Array:
        return algorithm.gradient(self.likelihood.X, self.terms.residual)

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

    @cached_property
    def eigenvalues(self) -> Pair:
        return eigenvalues(self.hessian, self.determinant)

    @property
    def is_negative_definite(self) -> bool:
        """Whether H is, leaving out the direction of a ridge."""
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
        """Whether ℓ curves enough to tell a maximum from the start of a plateau."""
        curvature = np.abs(self.terms.weight) * (1 + np.abs(self.eta))
        return bool((self._roundoff <= 1e-4 * curvature @ np.abs(self._pivoted_X)).all())

    def newton_step(self, weights: Array) -> Array | None:
        """The change of line −H⁻¹∇ℓ, with these weights for a″. On a ridge, the shortest step."""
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

    def is_no_worse_than(self, other: "Iterate") -> bool:
        rounding = np.abs(other.terms.log_p).sum() + np.abs(other.eta) @ other.terms.size / 100
        return bool(self.value >= other.value - 1e-13 * rounding)


class Ascent(NamedTuple):
    iterates: list[Iterate]
    step_sizes: list[float]  # 1 for a full Newton step
    ending: Literal["stationary", "stuck", "unfinished"]


def _damped(iterate: Iterate) -> tuple[Iterate, float] | None:
    """Take Newton's step, halved until ℓ is defined and does not fall, and give its size too."""
    # Where ℓ curves upwards, Newton's own step may point downhill. With |a″| it cannot.
    weights = iterate.terms.weight if iterate.is_negative_definite else np.abs(iterate.terms.weight)
    if (step := iterate.newton_step(weights)) is None:
        return None
    for halvings in range(MAX_HALVINGS):
        checkpoint()
        size = 0.5**halvings
        line = iterate.line + size * step
        if (line == iterate.line).all():
            break
        if (reached := iterate.likelihood.on_line(line)) and reached.is_no_worse_than(iterate):
            return reached, size
    return None


def ascend(start: Iterate, max_steps: int) -> Ascent:
    iterates, step_sizes = [start], list[float]()
    while not iterates[-1].is_stationary:
        if len(step_sizes) == max_steps:
            return Ascent(iterates, step_sizes, "unfinished")
        if (taken := _damped(iterates[-1])) is None:
            return Ascent(iterates, step_sizes, "stuck")
        iterates.append(taken[0])
        step_sizes.append(taken[1])
    return Ascent(iterates, step_sizes, "stationary")


def refined(iterate: Iterate) -> Iterate:
    """Take one more step, which brings a stationary iterate to full precision."""
    taken = _damped(iterate)
    return taken[0] if taken else iterate
