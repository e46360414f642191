"""Prior, likelihood and posterior over two of the coefficients.

The other coefficients are averaged over their prior, which keeps Bayes' rule true of the
picture: posterior ∝ prior × likelihood.
"""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .posterior import Posterior
from .precise import floats

_ANGLES = np.linspace(0, 2 * np.pi, 97)


class Bell(NamedTuple):
    """The shape of a Gaussian. Along an axis on which it is flat, its deviation is infinite."""

    centre: Array
    axes: Array  # one unit vector a row
    deviations: Array

    def outline(self, level: float, reach: float) -> Array:
        """The contour `level` deviations out. An endless strip is cut off at `reach`."""
        radii = np.where(np.isfinite(self.deviations), level * self.deviations, reach)
        circle = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
        return np.asarray(self.centre + circle * radii @ self.axes)

    def height(self, theta: Array) -> Array:
        """Along the first coefficient, as a share of the peak."""
        return np.asarray(np.exp(-(((theta - self.centre[0]) / self.deviations[0]) ** 2) / 2))


class Plane(NamedTuple):
    prior: Bell
    likelihood: Bell | None  # None where the data says nothing of these coefficients
    posterior: Bell


def plane_of(posterior: Posterior, pair: tuple[int, int], tau2: Decimal) -> Plane:
    """With one coefficient named twice, each bell is a curve along its first axis."""
    prior = Bell(np.zeros(2), np.eye(2), np.full(2, float(tau2.sqrt())))
    mean = posterior.theta[list(pair)]
    with posterior.inverse.working():
        u, v = (posterior.root[:, k] for k in pair)
        variances, axes = _principal(u @ u, u @ v * (pair[0] != pair[1]), v @ v)
        # Precisions add, so the likelihood's is what the posterior has beyond the prior's.
        share = floats(1 - variances / tau2)
    deviations = floats(np.sqrt(variances))
    fitted = Bell(mean, axes, deviations)
    informed = share > 1e-20
    if not informed.any():
        return Plane(prior, None, fitted)
    share = np.where(informed, share, 1)
    centre = (axes @ mean * informed / share) @ axes
    widths = np.where(informed, deviations / np.sqrt(share), np.inf)
    return Plane(prior, Bell(centre, axes, widths), fitted)


def _principal(a: Decimal, b: Decimal, c: Decimal) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of [[a, b], [b, c]], the larger first."""
    larger = (a + c) / 2 + (((a - c) / 2) ** 2 + b * b).sqrt()
    angle = math.atan2(2 * b / larger, (a - c) / larger) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    smaller = abs(a * c - b * b) / larger
    return np.array([larger, smaller]), np.array([[cos, sin], [-sin, cos]])
