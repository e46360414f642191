"""The decision boundary as a conic section: its equation, its name, and other words for it."""

from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import Synonyms, Typed

TOLERANCE = 1e-9  # a smaller coefficient counts as zero when a conic is named
_QUADRATIC = ("quadratic", "quadratic curve", "conic", "conic section")
SYNONYMS = {
    "line": ("linear", "straight", "straight line", "linear boundary", "hyperplane"),
    "ellipse": ("elliptical", "elliptic", "oval", *_QUADRATIC),
    "parabola": ("parabolic", *_QUADRATIC),
    "hyperbola": ("hyperbolic", *_QUADRATIC),
    "pair of crossing lines": ("two lines", "crossing lines", "intersecting lines", *_QUADRATIC),
    "pair of parallel lines": ("two lines", "parallel lines", "two parallel lines", *_QUADRATIC),
    # With more features or classes, a boundary is named by its degree alone.
    "linear": ("hyperplane", "hyperplanes", "flat", "straight", "piecewise linear"),
    "quadratic": ("quadric", "quadratic surface", "curved", "piecewise quadratic"),
    "none": ("no boundary", "empty"),
}


class BoundaryNames(Synonyms):
    """Accepts the synonyms of the boundary's name, and "circle" for an ellipse that is one."""

    def accepts(self, result: Any, typed: Typed) -> bool:
        if result.boundary != "ellipse" or typed[0] not in ("circle", "circular"):
            return False
        low, high = np.linalg.eigvalsh(result.conic.A)
        return bool(high - low <= TOLERANCE * abs(high))


class Conic(NamedTuple):
    """The curve xᵀAx + bᵀx + c = 0, where A is (2, 2) and symmetric, and b is (2,)."""

    A: Array
    b: Array
    c: float

    def coefficients(self) -> list[float]:
        """Return the coefficients of x₁², x₁x₂, x₂², x₁, x₂ and 1."""
        return [self.A[0, 0], 2 * self.A[0, 1], self.A[1, 1], self.b[0], self.b[1], self.c]

    def on_grid(self, x1: Array, x2: Array) -> Array:
        """Return xᵀAx + bᵀx + c with a row for each of `x2` and a column for each of `x1`."""
        (A, b, c), x2 = self, x2[:, None]
        in_x2_alone = (A[1, 1] * x2 + b[1]) * x2 + c
        return np.asarray((A[0, 0] * x1 + b[0] + 2 * A[0, 1] * x2) * x1 + in_x2_alone)

    def name(self) -> str:
        """Name the curve. Its coordinates must be ones in which the data's spread is near 1."""
        curvature, axes = np.linalg.eigh(self.A)
        slope, curved = axes.T @ self.b, np.abs(curvature) > TOLERANCE
        if (np.abs(slope[~curved]) > TOLERANCE).any():
            return "parabola" if curved.any() else "line"
        if not curved.any():
            return "none"
        # Completing the squares leaves Σ curvature·u² = level.
        level = (slope[curved] ** 2 / (4 * curvature[curved])).sum() - self.c
        if curved.all() and curvature.prod() < 0:
            return "hyperbola" if abs(level) > TOLERANCE else "pair of crossing lines"
        if level * np.sign(curvature[curved][0]) <= TOLERANCE:
            return "none"
        return "ellipse" if curved.all() else "pair of parallel lines"
