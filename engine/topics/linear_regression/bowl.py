"""The sum of squared residuals over a plane of two parameters, with the others held still."""

from dataclasses import dataclass

import numpy as np

from mlchalk.engine.core.arrays import Array

_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 121))


@dataclass(frozen=True, eq=False)
class Bowl:
    """At the point `origin` + (s, t) the sum of squares is ‖R(s, t, −1)‖²."""

    origin: Array  # (2,)
    R: Array  # (3, 3)
    lam: float = 0.0  # of a penalty on the second parameter
    lasso: bool = False

    @classmethod
    def of(
        cls, origin: Array, columns: Array, residuals: Array, lam: float = 0, lasso: bool = False
    ) -> "Bowl":
        """From the two parameters' `columns` (m, 2), and the `residuals` (m,) at the origin."""
        table = np.vstack([np.column_stack([columns, residuals]), np.zeros((3, 3))])
        return cls(origin, np.asarray(np.linalg.qr(table, mode="r")), lam, lasso)

    def heights(self, xs: Array, ys: Array) -> Array:
        """J on a grid (len(ys), len(xs)), less a constant."""
        s, t = xs - self.origin[0], ys[:, None] - self.origin[1]
        squares = sum((a * s + (b * t - c)) ** 2 for a, b, c in self.R[:2])
        return np.asarray(squares + self.lam * (np.abs(ys) if self.lasso else ys**2)[:, None])

    @property
    def centre(self) -> Array:
        """The shortest point (2,) with the least sum of squares."""
        R = self.R[:2, :2]
        return np.asarray(np.linalg.lstsq(R, R @ self.origin + self.R[:2, 2], 1e-13)[0])

    def ellipses(self, through: Array, scales: Array) -> Array:
        """Contours (2, k, m) of the squares: the one `through` a point, times each scale (k,)."""
        _, values, axes = np.linalg.svd(self.R[:2, :2])
        centre = self.centre
        radius = np.linalg.norm(self.R[:2, :2] @ (through - centre))
        # Along collinear features a contour is a pair of lines, drawn as a very long ellipse.
        halves = radius / np.maximum(values, 1e-3 * values[0] or 1)
        if values[1] > 1e-12 * values[0]:
            halves = radius / values
        outline = axes.T @ (halves[:, None] * np.array([_CIRCLE.real, _CIRCLE.imag]))
        return np.asarray(centre[:, None, None] + scales[:, None] * outline[:, None])
