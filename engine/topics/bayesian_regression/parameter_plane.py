"""Prior, likelihood and posterior over two of the coefficients.

The other coefficients are averaged over their prior, which keeps Bayes' rule true of the
picture: posterior ∝ prior × likelihood.
"""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.decimal_algebra import floats

from .posterior import Posterior

_ANGLES = np.linspace(0, 2 * np.pi, 97)


class Gaussian(NamedTuple):
    """A Gaussian in the plane. Its standard deviation is infinite along a flat axis."""

    centre: Array  # (2,)
    axes: Array  # (2, 2), with a unit vector in each row
    deviations: Array  # (2,)

    def outline(self, level: float, reach: float) -> Array:
        """The contour `level` deviations out. An infinite strip is cut off at `reach`."""
        radii = np.where(np.isfinite(self.deviations), level * self.deviations, reach)
        circle = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
        return np.asarray(self.centre + circle * radii @ self.axes)

    def height(self, theta: Array) -> Array:
        """The density along the first coefficient, divided by its maximum."""
        return np.asarray(np.exp(-(((theta - self.centre[0]) / self.deviations[0]) ** 2) / 2))


class Plane(NamedTuple):
    prior: Gaussian
    likelihood: Gaussian | None  # None where the data says nothing of these coefficients
    posterior: Gaussian


def plane_of(posterior: Posterior, pair: tuple[int, int], tau2: Decimal) -> Plane:
    """The Gaussians over a `pair` of coefficients. At degree 0 only their first axis counts."""
    prior = Gaussian(np.zeros(2), np.eye(2), np.full(2, float(tau2.sqrt())))
    mean = posterior.theta[list(pair)]
    with posterior.inverse.precision():
        u, v = (posterior.root[:, k] for k in pair)
        variances, axes = _eigensystem(u @ u, u @ v * (pair[0] != pair[1]), v @ v)
        # Precisions add, so the likelihood's is what the posterior has beyond the prior's.
        share = floats(1 - variances / tau2)
    deviations = floats(np.sqrt(variances))
    fitted = Gaussian(mean, axes, deviations)
    informed = share > 1e-20
    if not informed.any():
        return Plane(prior, None, fitted)
    share = np.where(informed, share, 1)
    centre = (axes @ mean * informed / share) @ axes
    widths = np.where(informed, deviations / np.sqrt(share), np.inf)
    return Plane(prior, Gaussian(centre, axes, widths), fitted)


def _eigensystem(a: Decimal, b: Decimal, c: Decimal) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of [[a, b], [b, c]], the larger first."""
    larger = (a + c) / 2 + (((a - c) / 2) ** 2 + b * b).sqrt()
    angle = math.atan2(2 * b / larger, (a - c) / larger) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    smaller = abs(a * c - b * b) / larger
    return np.array([larger, smaller]), np.array([[cos, sin], [-sin, cos]])
