"""The log-likelihood and the damped Newton ascent of `algorithm`, guarded against rounding.

θ is held in other coordinates, called its line. Newton's method takes the same steps in any such
coordinates, and these keep their digits when a feature is, say, a year or a timestamp.
`one_feature` and `many_features` each choose them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.newton_fit import Terms

from . import algorithm

TOLERANCE = 1e-12  # on the gradient, relative to the terms that cancel in it
MAX_HALVINGS = 120


class Likelihood(ABC):
    """ℓ for the features X (m, d), given the function from η (m,) to each point's `Terms`."""

    ridge: Array  # (r, d + 1), the directions in which θ can move without changing any η

    def __init__(self, X: Array, terms: Callable[[Array], Terms]) -> None:
        self.features, self.terms = X, terms

    @cached_property
    def X(self) -> Array:
        """The features (m, d + 1), after a column of ones."""
        return np.column_stack([np.ones(len(self.features)), self.features])

    @property
    def is_ridge(self) -> bool:
        return len(self.ridge) > 0

    @abstractmethod
    def line_of(self, theta: Array) -> Array: ...

    @abstractmethod
    def theta_of(self, line: Array) -> Array: ...

    @abstractmethod
    def eta_of(self, line: Array) -> Array:
        """η (m,) at the training points."""

    @abstractmethod
    def iterate(self, line: Array, eta: Array, terms: Terms) -> "Iterate": ...

    @abstractmethod
    def determines(self, x: Array) -> bool:
        """Whether all the θ of a ridge give the same η at x (d,)."""

    def at(self, theta: Sequence[float] | Array) -> "Iterate | None":
        return self.on_line(self.line_of(np.asarray(theta, dtype=float)))

    def on_line(self, line: Array) -> "Iterate | None":
        """Evaluate a line. None where ℓ is undefined, or its derivatives are too large."""
        with np.errstate(all="ignore"):
            eta = self.eta_of(line)
            terms = self.terms(eta)
        is_usable = np.abs([eta, *terms]).max() < 1e100 and np.abs(line).max() < 1e100
        return self.iterate(line, eta, terms) if is_usable else None


@dataclass(frozen=True, eq=False)
class Iterate(ABC):
    """One value of θ, with ℓ and its derivatives there."""

    likelihood: Any
    line: Array
    eta: Array  # (m,)
    terms: Terms

    @cached_property
    def theta(self) -> Array:
        return np.asarray(self.likelihood.theta_of(self.line))

    @cached_property
    def value(self) -> float:
        return float(self.terms.log_p.sum())

    @cached_property
    def gradient(self) -> Array:
        return algorithm.gradient(self.likelihood.X, self.terms.residual)

    @cached_property
    def eigenvalues(self) -> tuple[float, ...]:
        """The Hessian's eigenvalues, in ascending order."""
        return self.find_eigenvalues()

    @property
    def has_eigenvalues(self) -> bool:
        """Whether they have been computed, which with many features takes a while."""
        return "eigenvalues" in vars(self)

    def is_no_worse_than(self, other: "Iterate") -> bool:
        return self.value >= other.value - other.terms.rounding(other.eta)

    @abstractmethod
    def eta_at(self, X: Array) -> Array:
        """η (k,) at the points X (k, d)."""

    @property
    @abstractmethod
    def hessian(self) -> Array: ...

    @abstractmethod
    def find_eigenvalues(self) -> tuple[float, ...]: ...

    @property
    @abstractmethod
    def is_negative_definite(self) -> bool:
        """Whether H is, leaving out the directions of a ridge."""

    @property
    @abstractmethod
    def is_stationary(self) -> bool: ...

    @property
    @abstractmethod
    def is_well_curved(self) -> bool:
        """Whether ℓ curves enough to tell a maximum from the start of a plateau."""

    @abstractmethod
    def newton_step(self, weights: Array) -> Array | None:
        """The change of line −H⁻¹∇ℓ, with these weights for a″. On a ridge, the shortest step."""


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
