"""The log-likelihood with two or more features.

A line is θ in the coordinates z of a `Design`, followed by how far θ lies along each direction
of a ridge. Newton's steps change only z, and so are the shortest.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.design_matrix import Cholesky, Design, gram
from mlchalk.engine.numerics.newton_fit import Climb, Terms, maximise
from mlchalk.engine.numerics.separation import escaping_points, fit_bernoulli

from .existence import NoMaximum, from_escapes
from .families import FAMILIES, Family
from .likelihood import TOLERANCE, Iterate, Likelihood


class Maximum(NamedTuple):
    """Both are None if a maximum exists, but rounding keeps it from being found."""

    fit: Iterate | None
    why_not: NoMaximum | None


def _climb(family: Family, design: Design, y: Array) -> Climb:
    flat = np.append(family.eta_for(y.mean()), np.zeros(len(design.centre)))
    start = design.coordinates(flat)
    return maximise(design.A, partial(family.terms, y), start, factor=design.factor)


def highest_value(family: Family, X: Array, y: Array) -> float:
    """The maximum of ℓ, on points X (m, d) for which it is known to exist."""
    return float(_climb(family, Design.independent(X), y).terms.log_p.sum())


class ManyFeatures(Likelihood):
    def __init__(self, X: Array, terms: Callable[[Array], Terms]) -> None:
        super().__init__(X, terms)
        self.design = Design.independent(X)
        self.A, self.ridge, self.rank = self.design.A, self.design.ridge.T, self.design.A.shape[1]

    def line_of(self, theta: Array) -> Array:
        return np.append(self.design.coordinates(theta), self.ridge @ theta)

    def theta_of(self, line: Array) -> Array:
        return np.asarray(self.design.theta(line[: self.rank]) + line[self.rank :] @ self.ridge)

    def eta_of(self, line: Array) -> Array:
        return np.asarray(self.A @ line[: self.rank])

    def iterate(self, line: Array, eta: Array, terms: Terms) -> Iterate:
        return _Plane(self, line, eta, terms)

    def determines(self, x: Array) -> bool:
        row = np.append(1, x)
        return bool((np.abs(self.ridge @ row) <= 1e-9 * np.linalg.norm(row)).all())

    def padded(self, z: Array) -> Array:
        """The line with these coordinates, and no part along a ridge."""
        return np.append(z, np.zeros(len(self.ridge)))

    def maximum(self, name: str, y: Array) -> Maximum:
        """The shortest θ at which ℓ is highest, for the family of this name."""
        climb = None
        if name == "bernoulli":
            climb, escapes = fit_bernoulli(self.design, y)
        else:
            escapes = escaping_points(self.A, -1.0 * ((y == 0) & (name != "gaussian")))
        if why := from_escapes(name, y, escapes):
            return Maximum(None, why)
        climb = climb or _climb(FAMILIES[name], self.design, y)
        return Maximum(self.on_line(self.padded(climb.z)) if climb.has_converged else None, None)


class _Plane(Iterate):
    """No matrix is kept, since a path can have 60 iterates of 2,000 entries each."""

    likelihood: ManyFeatures

    def eta_at(self, X: Array) -> Array:
        return np.asarray(self.theta[0] + X @ self.theta[1:])

    @property
    def hessian(self) -> Array:
        return np.asarray(0.0 - gram(self.likelihood.X, self.terms.weight))

    def find_eigenvalues(self) -> tuple[float, ...]:
        values, weights = np.linalg.eigvalsh(self.hessian), self.terms.weight
        free, sizes = len(self.likelihood.ridge), np.sort(np.abs(values))
        if weights.min() >= 0 and sizes[free] < 1e-8 * sizes[-1]:
            # Forming H has lost its smallest eigenvalues, which a square root of it still holds.
            roots = np.linalg.svd(self.likelihood.X * np.sqrt(weights)[:, None], compute_uv=False)
            values = np.append(0.0 - roots**2, np.zeros(len(values) - len(roots)))
        values[np.abs(values).argsort()[:free]] = 0
        return tuple(np.sort(values).tolist())

    @cached_property
    def _slope(self) -> Array:
        """The gradient in z."""
        return np.asarray(self.terms.residual @ self.likelihood.A)

    def _solved(self, weights: Array) -> tuple[bool, Array | None]:
        """Whether AᵀWA is positive definite, and Newton's step."""
        M = gram(self.likelihood.A, weights)
        factor = Cholesky.of(M)
        try:
            step = factor.solve(self._slope) if factor else np.linalg.solve(M, self._slope)
        except np.linalg.LinAlgError:
            return False, None
        is_usable = np.abs(step).max() < 1e100
        return factor is not None, self.likelihood.padded(step) if is_usable else None

    @cached_property
    def _own(self) -> tuple[bool, Array | None]:
        return self._solved(self.terms.weight)

    @property
    def is_negative_definite(self) -> bool:
        return self._own[0]

    def newton_step(self, weights: Array) -> Array | None:
        return (self._own if weights is self.terms.weight else self._solved(weights))[1]

    @cached_property
    def _roundoff(self) -> float:
        """A bound on the rounding error in each entry of `_slope`, from the residuals and η."""
        sizes = self.terms.size + np.abs(self.terms.weight) * np.abs(self.eta).max()
        return float(TOLERANCE * np.linalg.norm(sizes) * np.sqrt(len(sizes)))

    @property
    def is_stationary(self) -> bool:
        return bool(np.abs(self._slope).max() <= self._roundoff)

    @property
    def is_well_curved(self) -> bool:
        least = np.linalg.eigvalsh(gram(self.likelihood.A, self.terms.weight))[0]
        return bool(self._roundoff <= 1e-4 * least * (1 + np.abs(self.eta).max()))
