"""The contour one unit above a quadratic's minimum, and the A and b that reshape it."""

import math
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair


class Ellipse(NamedTuple):
    """The curve ½(x − centre)ᵀA(x − centre) = 1. Along an eigenvector its semi-axis is √(2/λ)."""

    centre: Array
    eigenvalues: Pair  # ascending
    angle: float  # of the long axis

    @property
    def tips(self) -> Array:
        """The ends (4, 2) of its axes, anticlockwise from an end of the long one."""
        return self._points_at(np.arange(4) * np.pi / 2)

    @property
    def outline(self) -> Array:
        return self._points_at(np.linspace(0, 2 * np.pi, 97))

    def _points_at(self, angles: Array) -> Array:
        semi_axes = np.sqrt(2 / np.array(self.eigenvalues))
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self.centre + circle * semi_axes @ _rotation(self.angle).T)

    def settings_with_tip_at(self, tip: int, to: Pair) -> dict[str, Any]:
        """Return the A and b that move one tip, and keep the centre and the other axis's length.

        The eigenvalues and the centre are rounded more coarsely than A, so that they do not
        drift in a long drag.
        """
        kept = self.eigenvalues[1 - tip % 2]
        dx, dy = np.subtract(to, self.centre)
        changed = np.clip(2 / max(dx**2 + dy**2, 1e-300), kept / 1e4, kept * 1e4)
        values = [float(f"{value:.3g}") for value in (changed, kept)]
        Q = _rotation(math.atan2(dy, dx))
        places = 3 - math.floor(math.log10(min(values)))
        A = (Q @ np.diag(values) @ Q.T).round(places)
        A[1, 0] = A[0, 1]
        centre_places = 2 - math.floor(math.log10(math.sqrt(2 / min(values))))
        b = (-A @ self.centre.round(centre_places)).round(places + centre_places)
        return {"A": _without_roundoff(A), "b": _without_roundoff(b)}


def b_for_centre(A: Any, centre: Pair) -> dict[str, Any]:
    """Return the setting b that puts the stationary point at `centre`."""
    matrix = np.array(A, dtype=float)
    return {"b": _without_roundoff(-(matrix + matrix.T) / 2 @ centre)}


def _rotation(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _without_roundoff(values: Array) -> Array:
    """Round to 12 digits, since an exact setting would keep and show a float's last digits."""
    return np.reshape([float(f"{value:.12g}") for value in values.ravel()], values.shape)
