"""The posterior, and least squares to compare it with.

X has a row (1, x, …, xⁿ) for each point, and Y holds the y. With λ = σ²/τ²,

    θ | X, Y ~ N(θ_MAP, Σ),   θ_MAP = (XᵀX + λI)⁻¹XᵀY,   Σ = σ²(XᵀX + λI)⁻¹.
"""

from decimal import Decimal
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array

from .polynomials import Polynomials
from .precise import Inverse, decimals, exactly, floats, powers
from .sums import Sums


class Posterior:
    def __init__(self, x: Array, sums: Sums, penalty: Array, sigma2: Decimal) -> None:
        """`penalty` is the matrix λI."""
        self.x, self.sums, self.sigma2 = x, sums, sigma2
        with exactly():
            self.A = sums.XtX + penalty
        self.inverse = Inverse(self.A)
        theta = self.inverse.times(sums.XtY)
        with self.inverse.working():
            self.root = sigma2.sqrt() * self.inverse.W  # Σ = rootᵀ root
        self.theta = floats(theta)
        self._curves = Polynomials.of(np.vstack([theta, self.root]), x, self.inverse)

    def _features(self, x: float) -> Array:
        return np.asarray(powers(decimals([x]), len(self.theta) - 1)[0])

    def mean_at(self, x: float) -> float:
        """θ_MAPᵀx"""
        return float(self.inverse.between(self._features(x), self.sums.XtY))

    def variance_at(self, x: float) -> float:
        """xᵀΣx: the doubt about the curve, without the noise."""
        features = self._features(x)
        return float(self.sigma2 * self.inverse.between(features, features))

    @cached_property
    def deviations(self) -> Array:
        return np.asarray(np.hypot.reduce(floats(self.root), axis=0))

    @cached_property
    def covariance(self) -> Array:
        with self.inverse.working():
            return floats(self.root.T @ self.root)

    def curve(self, x: Array) -> Array:
        return np.asarray(self._curves.at(x)[0])

    def band(self, x: Array) -> tuple[Array, Array]:
        """Two predictive standard deviations, noise included, on each side of the curve."""
        values, sigma = self._curves.at(x), float(self.sigma2.sqrt())
        with np.errstate(all="ignore"):
            deviation = np.hypot.reduce(values[1:], axis=0, initial=sigma)
            return values[0] - 2 * deviation, values[0] + 2 * deviation

    def sampled_thetas(self, z: Array) -> Array:
        """A draw of θ for each row of standard normal numbers."""
        return np.asarray(self.theta + z @ floats(self.root))

    def sampled_curves(self, z: Array, x: Array) -> Array:
        """The curves of the same draws."""
        values = self._curves.at(x)
        with np.errstate(all="ignore"):
            return np.asarray(values[0] + z @ values[1:])


class LeastSquares:
    """The limit as λ → 0. Where many θ fit equally well, that is the shortest of them."""

    def __init__(self, xy: Array, sums: Sums) -> None:
        """There must be a point."""
        x, y = xy.T
        distinct, size = np.unique(x), len(sums.XtY)
        self.is_unique = len(distinct) >= size
        if self.is_unique:
            inverse = Inverse(sums.XtX)
            theta = inverse.times(sums.XtY)
        else:
            # θ = Xᵀ(XXᵀ)⁻¹Y, where X has each distinct x once and Y has the mean of its y.
            X = powers(decimals(distinct), size - 1)
            with exactly():
                inverse = Inverse(X @ X.T)
            theta = inverse.between(X, decimals([y[x == each].mean() for each in distinct]))
        self.theta = floats(theta)
        self._curves = Polynomials.of(theta[None], x, inverse)
        # To within a factor of n + 1. XXᵀ has the same ones as XᵀX, apart from zeros.
        self.least_eigenvalue = float(1 / (inverse.W**2).sum())
        self.noise: float | None = None  # the usual unbiased estimate of σ²
        if self.is_unique and len(x) > size:
            with inverse.working():
                self.noise = max(0.0, float(sums.YtY - theta @ sums.XtY)) / (len(x) - size)

    def curve(self, x: Array) -> Array:
        return np.asarray(self._curves.at(x)[0])
