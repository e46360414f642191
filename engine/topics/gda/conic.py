"""The curve xᵀAx + bᵀx + c = 0, and its name."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

ZERO = 1e-9


class Conic(NamedTuple):
    A: Array
    b: Array
    c: float

    def coefficients(self) -> list[float]:
        """Of x₁², x₁x₂, x₂², x₁, x₂ and 1."""
        return [self.A[0, 0], 2 * self.A[0, 1], self.A[1, 1], self.b[0], self.b[1], self.c]

    def name(self) -> str:
        """For coordinates in which a coefficient of 1 is an ordinary size."""
        curvature, axes = np.linalg.eigh(self.A)
        slope, curved = axes.T @ self.b, np.abs(curvature) > ZERO
        if (np.abs(slope[~curved]) > ZERO).any():
            return "parabola" if curved.any() else "line"
        if not curved.any():
            return "none"
        # Completing the squares leaves Σ curvature·u² = level.
        level = (slope[curved] ** 2 / (4 * curvature[curved])).sum() - self.c
        if curved.all() and curvature.prod() < 0:
            return "hyperbola" if abs(level) > ZERO else "pair of crossing lines"
        if level * np.sign(curvature[curved][0]) <= ZERO:
            return "none"
        return "ellipse" if curved.all() else "pair of parallel lines"
