"""A feature map that sends three given points x⁽ⁱ⁾ to three given vectors z⁽ⁱ⁾.

φ(u) = Σᵢ bᵢ(u) z⁽ⁱ⁾, where the bump bᵢ is 1 at x⁽ⁱ⁾ and has died away by the nearest other point.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array


class Joining(NamedTuple):
    x: Array
    z: Array
    reach: float  # of a bump, as a share of the distance to the nearest other x

    @property
    def clash(self) -> tuple[int, int] | None:
        """Two equal x with different z, which no function can join."""
        for i, j in combinations(range(3), 2):
            if (self.x[i] == self.x[j]).all() and (self.z[i] != self.z[j]).any():
                return i, j
        return None

    @property
    def radii(self) -> Array:
        apart = self._distances(self.x)
        nearest = np.where(apart > 0, apart, np.inf).min(axis=1)
        return np.asarray(self.reach * np.where(np.isfinite(nearest), nearest, 1))

    def rims(self) -> tuple[Array, Array]:
        """The circles at which the bumps end: a row of x₁ and a row of x₂ for each."""
        angles, r = np.linspace(0, 2 * np.pi, 65), self.radii[:, None]
        return self.x[:, :1] + r * np.cos(angles), self.x[:, 1:] + r * np.sin(angles)

    def _distances(self, u: ArrayLike) -> Array:
        offsets = np.asarray(u)[..., None, :] - self.x
        return np.asarray(np.hypot(offsets[..., 0], offsets[..., 1]))

    def bumps(self, u: ArrayLike) -> Array:
        distance, copies = self._distances(u), (self._distances(self.x) == 0).sum(axis=1)
        with np.errstate(all="ignore"):
            height = np.where(distance == 0, 1, np.maximum(0, 1 - (distance / self.radii) ** 2))
        return np.asarray(height**2 / copies)

    def phi(self, u: ArrayLike) -> Array:
        return np.asarray(self.bumps(u) @ self.z)
