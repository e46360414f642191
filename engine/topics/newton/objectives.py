"""Functions of two variables to minimise, each with its gradient and its Hessian."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair


class Objective(ABC):
    """A function f of a point x (2,), with its gradient (2,) and its Hessian (2, 2)."""

    @abstractmethod
    def value(self, x1: Any, x2: Any) -> Any: ...

    @abstractmethod
    def gradient(self, x: Array) -> Array: ...

    @abstractmethod
    def hessian(self, x: Array) -> Array: ...

    def at(self, x: Array) -> Any:
        """The value of f at one point (2,), or at each row of (k, 2)."""
        with np.errstate(all="ignore"):
            return self.value(*x.T)

    def grid(self, xs: Array, ys: Array) -> Array:
        """The values of f on a grid, with shape (len(ys), len(xs))."""
        with np.errstate(all="ignore"):
            return np.asarray(self.value(xs[None, :], ys[:, None]))


class Quadratic(Objective):
    """f = ½xᵀAx + bᵀx + c, computed in fractions or in floats, whichever its arrays hold."""

    def __init__(self, A: Array, b: Array, c: Any) -> None:
        # Only the symmetric part of A affects xᵀAx.
        self.A, self.b, self.c = (A + A.T) / 2, b, c

    def value(self, x1: Any, x2: Any) -> Any:
        A, b = self.A, self.b
        return (
            (A[0, 0] * x1 / 2 + b[0]) * x1 + (A[1, 1] * x2 / 2 + b[1]) * x2 + A[0, 1] * x1 * x2
        ) + self.c

    def gradient(self, x: Array) -> Array:
        return np.asarray(self.A @ x + self.b)

    def hessian(self, x: Array) -> Array:
        return np.asarray(self.A)

    def in_floats(self) -> "Quadratic":
        return Quadratic(self.A.astype(float), self.b.astype(float), float(self.c))


class NonQuadratic(Objective):
    """A function whose Hessian depends on x. Its least value is 0."""

    title: str
    minimiser: Pair = (0.0, 0.0)
    start: Pair  # a starting point that shows its typical behaviour


class Exponentials(NonQuadratic):
    """f = (exp x₁ − x₁) + (exp 2x₂ − 2x₂) − 2."""

    title = "Sum of exponentials"
    start = (1.6, -0.45)
    rates = np.array([1.0, 2.0])

    def value(self, x1: Any, x2: Any) -> Any:
        return (np.expm1(x1) - x1) + (np.expm1(2 * x2) - 2 * x2)

    def gradient(self, x: Array) -> Array:
        return np.asarray(self.rates * np.expm1(self.rates * x))

    def hessian(self, x: Array) -> Array:
        return np.diag(self.rates**2 * np.exp(self.rates * x))


class SquareRoots(NonQuadratic):
    """f = √(1 + x₁²) + √(1 + x₂²) − 2. It is convex, yet a Newton step sends each xᵢ to −xᵢ³."""

    title = "Sum of square roots"
    start = (1.1, 0.8)

    def value(self, x1: Any, x2: Any) -> Any:
        return x1 * (x1 / (1 + np.hypot(1, x1))) + x2 * (x2 / (1 + np.hypot(1, x2)))

    def gradient(self, x: Array) -> Array:
        return np.asarray(x / np.hypot(1, x))

    def hessian(self, x: Array) -> Array:
        return np.diag(np.hypot(1, x) ** -3)


class Rosenbrock(NonQuadratic):
    """f = (1 − x₁)² + 2(x₂ − x₁²)², a mild form of Rosenbrock's curved valley."""

    title = "Curved valley"
    minimiser = (1.0, 1.0)
    start = (-1.0, 0.5)

    def value(self, x1: Any, x2: Any) -> Any:
        return (1 - x1) ** 2 + 2 * (x2 - x1**2) ** 2

    def gradient(self, x: Array) -> Array:
        above = x[1] - x[0] ** 2
        return np.array([2 * (x[0] - 1) - 8 * x[0] * above, 4 * above])

    def hessian(self, x: Array) -> Array:
        return np.array([[2 + 24 * x[0] ** 2 - 8 * x[1], -8 * x[0]], [-8 * x[0], 4]])


NON_QUADRATIC: dict[str, NonQuadratic] = {
    "exponentials": Exponentials(),
    "roots": SquareRoots(),
    "banana": Rosenbrock(),
}
