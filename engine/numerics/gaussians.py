"""The multivariate Gaussian: its density, from a covariance factorised once, and its contours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

_BLOCK = 64  # a triangular matrix up to this size is inverted whole


class Gaussian(NamedTuple):
    """N(mean, Σ), where W Σ Wᵀ = I for the lower triangular `whitener` W. So Σ⁻¹ = WᵀW."""

    mean: Array  # (d,)
    whitener: Array  # (d, d)
    log_determinant: float  # of Σ

    def log_density(self, x: ArrayLike) -> Array:
        """Return log p(x) (...,) for points x (..., d)."""
        z = (x - self.mean) @ self.whitener.T
        constant = len(self.mean) * np.log(2 * np.pi) + self.log_determinant
        return np.asarray(-(constant + np.einsum("...i,...i", z, z)) / 2)

    def along(self, origin: Array, columns: tuple[int, ...]) -> tuple[Array, Array, float]:
        """Return A, b and c of log p = uᵀAu + bᵀu + c, at `origin` moved by u in `columns`."""
        axes, z = self.whitener[:, columns], self.whitener @ (origin - self.mean)
        return -axes.T @ axes / 2, -z @ axes, float(self.log_density(origin))


def is_constant(mean: Array, covariance: Array) -> Array:
    """Return which features (d,) vary by no more than the rounding of their mean."""
    return np.asarray(np.diag(covariance) <= np.maximum((1e-14 * mean) ** 2, 1e-100))


def factorised(mean: Array, covariance: Array) -> Gaussian | None:
    """Return the Gaussian, or None if the covariance is singular.

    It is singular if, up to rounding, a feature is constant or is a linear function of the others.
    The correlations are judged, so that the units of the features do not matter.
    """
    if is_constant(mean, covariance).any():
        return None
    spread = np.sqrt(np.diag(covariance))
    try:
        lower = np.linalg.cholesky(covariance / spread / spread[:, None])
    except np.linalg.LinAlgError:
        return None
    inverse = _inverse_of_lower(lower)
    unexplained = 1 / np.einsum("ij,ij->j", inverse, inverse)  # 1 − R² of each feature on the rest
    if not unexplained.min() > 1e-12 * max(1, len(mean) / 2):
        return None
    return Gaussian(mean, inverse / spread, 2 * float(np.log(np.diag(lower) * spread).sum()))


def _inverse_of_lower(lower: Array) -> Array:
    """Invert by halves, which takes a quarter of the work of a general inverse."""
    if len(lower) <= _BLOCK:
        return np.linalg.inv(lower)
    half, inverse = len(lower) // 2, np.zeros_like(lower)
    inverse[:half, :half] = _inverse_of_lower(lower[:half, :half])
    inverse[half:, half:] = _inverse_of_lower(lower[half:, half:])
    inverse[half:, :half] = -inverse[half:, half:] @ lower[half:, :half] @ inverse[:half, :half]
    return inverse


def ellipses(mean: Array, covariance: Array, deviations: tuple[float, ...] = (1, 2)) -> Array:
    """Return contours (len(deviations), 73, 2) of a Gaussian in the plane, even a singular one."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle * np.sqrt(variances.clip(0)) @ directions.T
    return np.asarray(mean + np.multiply.outer(deviations, ellipse))
