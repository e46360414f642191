"""The log-likelihood of η = θ₀ + θ₁x, its derivatives, and damped Newton ascent.

    ℓ = Σ log p(yᵢ; ηᵢ)      ∇ℓ = Σ (yᵢ − a′(ηᵢ)) xᵢ      H = −Σ a″(ηᵢ) xᵢxᵢᵀ      xᵢ = (1, x)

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

from .families import Terms

TOLERANCE = 1e-12  # on the gradient, as a share of the terms that cancel in it
MAX_HALVINGS = 120


class Likelihood:
    def __init__(self, x: Array, terms: Callable[[Array], Terms]) -> None:
        self.x, self.terms = x, terms
        self.centre = float(np.median(x))
        self.u = x - self.centre
        self.is_ridge = not self.u.any()

    def at(self, theta: Pair) -> "Place | None":
        return self.on_line(np.array([theta[0] + theta[1] * self.centre, theta[1]]))

    def theta_of(self, line: Array) -> Array:
        height, slope = line
        shift = slope * self.centre
        return np.array([zero_roundoff(height - shift, abs(shift)), slope])

    def on_line(self, line: Array) -> "Place | None":
        """None where ℓ is undefined, or its derivatives are too large to multiply together."""
        with np.errstate(all="ignore"):
            eta = line[0] + line[1] * self.u
            terms = self.terms(eta)
        is_usable = np.abs([eta, *terms]).max() < 1e100 and np.abs(line).max() < 1e100
        return Place(self, line, eta, terms) if is_usable else None


def _moments(weights: Array, x: Array) -> Array:
    """Σ wᵢ xᵢxᵢᵀ"""
    first = weights @ x
    return np.array([[weights.sum(), first], [first, weights @ x**2]])


def _determinant(M: Array) -> float:
    return float(M[0, 0] * M[1, 1] - M[0, 1] ** 2)


@dataclass(frozen=True, eq=False)
class Place:
    """One θ, and what ℓ does there."""

    likelihood: Likelihood
    line: Array
    eta: Array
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
        residual, x = self.terms.residual, self.likelihood.x
        return np.array([residual.sum(), residual @ x])

    @cached_property
    def hessian(self) -> Array:
        return 0.0 - _moments(self.terms.weight, self.likelihood.x)

    @cached_property
    def _pivot(self) -> float:
        """About the heaviest point, det H is no difference of nearly equal products."""
        return float(self.likelihood.u[np.abs(self.terms.weight).argmax()])

    @cached_property
    def _offsets(self) -> Array:
        return self.likelihood.u - self._pivot

    @cached_property
    def determinant(self) -> float:
        return _determinant(_moments(self.terms.weight, self._offsets))

    @cached_property
    def eigenvalues(self) -> Pair:
        return eigenvalues(self.hessian, self.determinant)

    @property
    def curves_down(self) -> bool:
        """In every direction that changes some η."""
        return self.hessian[0, 0] < 0 and (self.determinant > 0 or self.likelihood.is_ridge)

    def _sums(self, values: Array) -> Array:
        return np.array([values.sum(), values @ np.abs(self._offsets)])

    @cached_property
    def _noise(self) -> Array:
        """What rounding may leave of each residual, both its own and η's."""
        reach = abs(self.line[0]) + np.abs(self.line[1] * self.likelihood.u)
        return np.asarray(TOLERANCE * (self.terms.size + np.abs(self.terms.weight) * reach))

    @cached_property
    def _slopes(self) -> Array:
        return np.array([self.terms.residual.sum(), self.terms.residual @ self._offsets])

    @property
    def is_level(self) -> bool:
        return bool((np.abs(self._slopes) <= self._sums(self._noise)).all())

    @property
    def is_sharp(self) -> bool:
        """Whether ℓ is curved enough that level means a summit, and not the start of a plateau."""
        firmness = np.abs(self.terms.weight) * (1 + np.abs(self.eta))
        return bool((self._sums(self._noise) <= 1e-4 * self._sums(firmness)).all())

    def newton_step(self, weights: Array) -> Array | None:
        """−H⁻¹∇ℓ as a change of line. On a ridge H is singular, and this is the shortest step."""
        M, (g0, g1) = _moments(weights, self._offsets), self._slopes
        with np.errstate(all="ignore"):
            if self.likelihood.is_ridge:
                x = self.likelihood.centre
                step = g0 / M[0, 0] * np.array([1, x / (1 + x**2)])
            else:
                rise = (M[1, 1] * g0 - M[0, 1] * g1) / _determinant(M)
                slope = (M[0, 0] * g1 - M[0, 1] * g0) / _determinant(M)
                step = np.array([rise - slope * self._pivot, slope])
        return step if np.abs(step).max() < 1e100 else None

    def is_no_worse_than(self, other: "Place") -> bool:
        rounding = np.abs(other.terms.log_p).sum() + np.abs(other.eta) @ other.terms.size / 100
        return bool(self.value >= other.value - 1e-13 * rounding)


class Ascent(NamedTuple):
    places: list[Place]
    shares: list[float]  # of the full step, for each step taken
    ending: Literal["level", "stuck", "unfinished"]


def _damped(place: Place) -> tuple[Place, float] | None:
    """Newton's step, halved until ℓ is defined and does not fall."""
    # Where ℓ curves upwards, Newton's own step may point downhill. With |a″| it cannot.
    weights = place.terms.weight if place.curves_down else np.abs(place.terms.weight)
    if (step := place.newton_step(weights)) is None:
        return None
    for halvings in range(MAX_HALVINGS):
        checkpoint()
        share = 0.5**halvings
        line = place.line + share * step
        if (line == place.line).all():
            break
        if (reached := place.likelihood.on_line(line)) and reached.is_no_worse_than(place):
            return reached, share
    return None


def ascend(start: Place, most_steps: int) -> Ascent:
    places, shares = [start], list[float]()
    while not places[-1].is_level:
        if len(shares) == most_steps:
            return Ascent(places, shares, "unfinished")
        if (taken := _damped(places[-1])) is None:
            return Ascent(places, shares, "stuck")
        places.append(taken[0])
        shares.append(taken[1])
    return Ascent(places, shares, "level")


def polished(place: Place) -> Place:
    """One more step, which takes a level place from the tolerance to full precision."""
    taken = _damped(place)
    return taken[0] if taken else place
