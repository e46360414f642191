"""The shape of f around its stationary point, read from the eigenvalues of the Hessian."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.comparison import ANY_ORDER, Synonyms
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.numerics.eigenvalues import eigenvalues

from .algorithm import determinant, inverse
from .ellipse import Ellipse
from .objectives import NON_QUADRATIC, Objective, Quadratic
from .state import State

_SHAPE_SYNONYMS = {
    "bowl": ("minimum", "positive definite", "strictly convex"),
    "dome": ("maximum", "peak", "negative definite", "strictly concave"),
    "saddle": ("saddle point", "indefinite"),
    "valley": ("line of minima", "trough"),
    "ridge": ("line of maxima",),
    "flat": ("constant",),
}


def is_singular(H: Array) -> bool:
    """Whether det H is zero: exactly for fractions, and to within rounding for floats."""
    rounding = 0 if H.dtype == object else 1e-10 * H[0, 1] ** 2
    return bool(abs(determinant(H)) <= rounding)


class ShapeResult(Results[State]):
    """The parts of the result that depend on f alone, and not on how it is minimised."""

    # The steps that slips override.

    def gradient_at(self, x: Array) -> Array:
        return self.f.gradient(x)

    def hessian_at(self, x: Array) -> Array:
        return self.f.hessian(x)

    def invert(self, H: Array) -> Array:
        return inverse(H)

    @part
    def f(self) -> Objective:
        """The function to minimise. A quadratic holds exact fractions."""
        if not self.state.is_quadratic:
            return NON_QUADRATIC[self.state.function]
        f = Quadratic(np.array(self.state.A), np.array(self.state.b), self.state.c)
        sizes = [abs(determinant(f.A)), np.abs(f.A).max() ** 2, np.abs(f.b).max() ** 2]
        if any(0 < size < Fraction(1, 10**80) for size in sizes):
            raise InputError("A, its determinant or b is too near zero to draw: rescale them.")
        return f

    @part
    def float_f(self) -> Objective:
        return self.f.in_floats() if isinstance(self.f, Quadratic) else self.f

    @part
    def hessian(self) -> Array:
        """The Hessian (2, 2) at x*. A quadratic has the same Hessian everywhere."""
        f = NON_QUADRATIC.get(self.state.function)
        return self.hessian_at(np.array(f.minimiser if f else (0, 0)))

    @output("Eigenvalues of the Hessian at x*", compare=ANY_ORDER)
    def eigenvalues(self) -> Pair:
        return eigenvalues(self.hessian, float(determinant(self.hessian)))

    @part
    def eigenvectors(self) -> Array:
        """The unit eigenvectors as rows (2, 2), in the order of `eigenvalues`."""
        return np.asarray(np.linalg.eigh(self.hessian.astype(float))[1].T)

    @output("Stationary point x*")
    def stationary_point(self) -> Array | None:
        """The point (2,) where ∇f = 0, or None unless there is exactly one."""
        if not self.state.is_quadratic:
            return np.array(NON_QUADRATIC[self.state.function].minimiser)
        return None if self.centre is None else self.centre.astype(float)

    @part
    def centre(self) -> Array | None:
        """A quadratic's stationary point −A⁻¹b, in exact fractions."""
        if not self.state.is_quadratic or is_singular(self.hessian):
            return None
        return np.asarray(-self.invert(self.hessian) @ self.gradient_at(np.array([0, 0])))

    @part
    def stationary_line(self) -> tuple[float, float, float] | None:
        """(p, q, r), if the stationary points form the line p·x₁ + q·x₂ + r = 0."""
        f = self.f
        if not isinstance(f, Quadratic) or not is_singular(f.A) or not f.A.any():
            return None
        row = int(np.abs(f.A.diagonal()).argmax())
        if determinant(np.array([f.A[row], f.b])):  # b is not in the range of A
            return None
        return float(f.A[row, 0]), float(f.A[row, 1]), float(f.b[row])

    @output("Shape of f", compare=Synonyms(_SHAPE_SYNONYMS))
    def shape(self) -> str:
        low, high = self.eigenvalues
        if low and high:
            return "bowl" if low > 0 else "dome" if high < 0 else "saddle"
        if self.stationary_line:
            return "valley" if high else "ridge"
        is_flat = not (low or high or any(self.state.b))
        return "flat" if is_flat else "slope"

    @output("Minimiser")
    def minimiser(self) -> Array | None:
        """The point (2,) where f is least, or None unless there is exactly one."""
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
        if not self.state.is_quadratic or self.minimiser is None:
            return None
        return Ellipse(self.minimiser, self.eigenvalues, math.atan2(*self.eigenvectors[0, ::-1]))
