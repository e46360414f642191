"""The posterior of `algorithm`, and least squares to compare it with, in long decimals."""

from decimal import Decimal

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.numerics.decimal_algebra import Inverse, decimals, exactly, floats, powers
from mlchalk.engine.numerics.polynomial_sums import Sums

from .polynomials import Polynomials


class Posterior:
    """The Gaussian N(θ_MAP, Σ) for inputs x (m,). `penalty` is the matrix λI."""

    def __init__(self, x: Array, sums: Sums, penalty: Array, sigma2: Decimal) -> None:
        self.x, self.sums, self.sigma2 = x, sums, sigma2
        with exactly():
            self.A = sums.XtX + penalty
        self.inverse = Inverse(self.A)
        theta = self.inverse.times(sums.XtY)
        with self.inverse.precision():
            self.root = sigma2.sqrt() * self.inverse.W  # Σ = rootᵀ root
        self.theta, R = floats(theta), floats(self.root)
        self.deviations: Array = np.hypot.reduce(R, axis=0)
        self.covariance = zero_roundoff(R.T @ R, abs(R.T) @ abs(R))
        self._curves = Polynomials.of(np.vstack([theta, self.root]), x, self.inverse)

    def _features(self, x: float) -> Array:
        return np.asarray(powers(decimals([x]), len(self.theta) - 1)[0])

    def mean_at(self, x: float) -> float:
        """The predictive mean θ_MAPᵀx."""
        return float(self.inverse.bilinear(self._features(x), self.sums.XtY))

    def variance_at(self, x: float) -> float:
        """The posterior variance xᵀΣx of the curve, without the noise."""
        features = self._features(x)
        return float(self.sigma2 * self.inverse.bilinear(features, features))

    def curve(self, x: Array) -> Array:
        return np.asarray(self._curves.at(x)[0])

    def band(self, x: Array) -> tuple[Array, Array]:
        """Two predictive standard deviations, noise included, on each side of the curve."""
        values, sigma = self._curves.at(x), float(self.sigma2.sqrt())
        with np.errstate(all="ignore"):
            deviation = np.hypot.reduce(values[1:], axis=0, initial=sigma)
            return values[0] - 2 * deviation, values[0] + 2 * deviation

    def sampled_thetas(self, z: Array) -> Array:
        """Samples of θ (k, n + 1), one for each row of the standard normals z (k, n + 1)."""
        return np.asarray(self.theta + z @ floats(self.root))

    def sampled_curves(self, z: Array, x: Array) -> Array:
        """The curves (k, len(x)) of the samples that `sampled_thetas` gives."""
        values = self._curves.at(x)
        with np.errstate(all="ignore"):
            return np.asarray(values[0] + z @ values[1:])


class LeastSquares:
    """The least-squares fit to one or more points xy (m, 2). Of equal fits, the shortest θ."""

    def __init__(self, xy: Array, sums: Sums) -> None:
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
            theta = inverse.bilinear(X, decimals([y[x == each].mean() for each in distinct]))
        self.theta = floats(theta)
        self._curves = Polynomials.of(theta[None], x, inverse)
        # The least non-zero eigenvalue of XᵀX (and so of XXᵀ), to within a factor of n + 1.
        self.least_eigenvalue = float(1 / (inverse.W**2).sum())
        self.noise_variance: float | None = None  # the unbiased estimate of σ²
        if self.is_unique and len(x) > size:
            with inverse.precision():
                self.noise_variance = max(0.0, float(sums.YtY - theta @ sums.XtY)) / (len(x) - size)

    def curve(self, x: Array) -> Array:
        return np.asarray(self._curves.at(x)[0])
