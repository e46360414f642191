"""The shape of f about its stationary point: a bowl, a saddle, a valley, and so on."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.numerics.eigenvalues import eigenvalues

from .ellipse import Ellipse
from .objectives import CURVED, Objective, Quadratic
from .state import State


def determinant(H: Array) -> Any:
    return H[0, 0] * H[1, 1] - H[0, 1] * H[1, 0]


def is_singular(H: Array) -> bool:
    """Exactly so for fractions, and to within rounding for floats."""
    rounding = 0 if H.dtype == object else 1e-10 * H[0, 1] ** 2
    return bool(abs(determinant(H)) <= rounding)


class Shape(Results[State]):
    def gradient(self, x: Array) -> Array:
        return self.f.gradient(x)

    def hessian_at(self, x: Array) -> Array:
        return self.f.hessian(x)

    def adjugate(self, H: Array) -> Array:
        return np.array([[H[1, 1], -H[0, 1]], [-H[1, 0], H[0, 0]]])

    def inverse(self, H: Array) -> Array:
        return np.asarray(self.adjugate(H) / determinant(H))

    @part
    def is_quadratic(self) -> bool:
        return self.state.function == "quadratic"

    @part
    def f(self) -> Objective:
        if not self.is_quadratic:
            return CURVED[self.state.function]
        f = Quadratic(np.array(self.state.A), np.array(self.state.b), self.state.c)
        sizes = [abs(determinant(f.A)), np.abs(f.A).max() ** 2, np.abs(f.b).max() ** 2]
        if any(0 < size < Fraction(1, 10**80) for size in sizes):
            raise InputError("A, its determinant or b is too near zero to draw: rescale them.")
        return f

    @part
    def rounded_f(self) -> Objective:
        return self.f.rounded() if isinstance(self.f, Quadratic) else self.f

    @part
    def hessian(self) -> Array:
        """At the minimiser, where it is not the same everywhere."""
        curved = CURVED.get(self.state.function)
        return self.hessian_at(np.array(curved.minimiser if curved else (0, 0)))

    @output("Eigenvalues of the Hessian at x*")
    def eigenvalues(self) -> Pair:
        return eigenvalues(self.hessian, float(determinant(self.hessian)))

    @part
    def axes(self) -> Array:
        """The eigenvectors as rows, in the eigenvalues' order."""
        return np.asarray(np.linalg.eigh(self.hessian.astype(float))[1].T)

    @output("Stationary point x*")
    def stationary_point(self) -> Array | None:
        """Where ∇f = 0, if there is just one such place."""
        if not self.is_quadratic:
            return np.array(CURVED[self.state.function].minimiser)
        return None if self.centre is None else self.centre.astype(float)

    @part
    def centre(self) -> Array | None:
        """A quadratic's stationary point −A⁻¹b, exactly."""
        if not self.is_quadratic or is_singular(self.hessian):
            return None
        return np.asarray(-self.inverse(self.hessian) @ self.gradient(np.array([0, 0])))

    @part
    def floor(self) -> tuple[float, float, float] | None:
        """With A singular, the line p·x₁ + q·x₂ + r = 0 of stationary points, if it exists."""
        f = self.f
        if not isinstance(f, Quadratic) or not is_singular(f.A) or not f.A.any():
            return None
        if (self.adjugate(f.A) @ f.b).any():
            return None
        row = int(np.abs(f.A.diagonal()).argmax())
        return float(f.A[row, 0]), float(f.A[row, 1]), float(f.b[row])

    @output("Shape of f")
    def shape(self) -> str:
        low, high = self.eigenvalues
        if low and high:
            return "bowl" if low > 0 else "dome" if high < 0 else "saddle"
        if self.floor:
            return "valley" if high else "ridge"
        is_flat = not (low or high or any(self.state.b))
        return "flat" if is_flat else "slope"

    @output("Minimiser")
    def minimiser(self) -> Array | None:
        """None unless there is exactly one."""
        return self.stationary_point if self.shape == "bowl" else None

    @output("Least value of f")
    def minimum(self) -> float | None:
        f = self.f
        if not isinstance(f, Quadratic):
            return 0.0
        if self.shape == "bowl" and self.centre is not None:
            return float(f.value(*self.centre))
        if self.shape == "valley":
            return float(f.c - f.b @ f.b / (2 * f.A.trace()))
        return float(f.c) if self.shape == "flat" else None

    @part
    def ellipse(self) -> Ellipse | None:
        if not self.is_quadratic or self.minimiser is None:
            return None
        return Ellipse(self.minimiser, self.eigenvalues, math.atan2(*self.axes[0, ::-1]))
