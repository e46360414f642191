"""Kernels on the plane, K(u, v) = φ(u)·φ(v), and the settings that choose one.

Points are the rows of n×2 arrays.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.kinds import Choice, Integer, Number
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.settings import Settings, setting

_BLOCK = 50_000  # kernel values held at once: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Kernel:
    """linear: uᵀv. quadratic: (uᵀv)². polynomial: (uᵀv + offset)^degree.
    gaussian: exp(−‖u − v‖²/σ²), with no factor 2.
    """

    name: str = "linear"
    degree: int = 3
    offset: float = 1.0
    sigma: float = 1.0

    @property
    def is_finite(self) -> bool:
        """Whether φ has finitely many terms, so that `features` and w can be written out."""
        return self.name != "gaussian"

    def gram(self, U: ArrayLike, V: ArrayLike | None = None) -> Array:
        """K(uᵢ, vⱼ) for every pair, with V = U by default. It is the caller's to keep it small."""
        U, V = _rows(U), _rows(U if V is None else V)
        if self.is_finite:
            return self._of_dot(U @ V.T)
        # Differences, since ‖u‖² + ‖v‖² − 2uᵀv loses its digits far from the origin.
        squares = _squared_differences(U[:, 0], V[:, 0])
        squares += _squared_differences(U[:, 1], V[:, 1])
        return self._bell(squares)

    def diagonal(self, X: ArrayLike) -> Array:
        """K(xᵢ, xᵢ)"""
        X = _rows(X)
        return self._of_dot((X**2).sum(axis=1)) if self.is_finite else np.ones(len(X))

    @cached_property
    def terms(self) -> tuple[tuple[float, int, int], ...]:
        """Each term of a finite φ, as (c, i, j) for √c·x₁ⁱx₂ʲ.

        The quadratic's are x₂², x₁², √2·x₂x₁. A polynomial's go 1, x₁, x₂, x₁², x₁x₂, x₂², …,
        leaving out those that an offset of 0 removes.
        """
        assert self.is_finite, "the Gaussian kernel's φ has no end"
        if self.name == "linear":
            return (1, 1, 0), (1, 0, 1)
        if self.name == "quadratic":
            return (1, 0, 2), (1, 2, 0), (2, 1, 1)
        d = self.degree
        return tuple(
            (comb(d, k) * comb(k, j) * self.offset ** (d - k), k - j, j)
            for k in range(0 if self.offset else d, d + 1)
            for j in range(k + 1)
        )

    def features(self, X: ArrayLike) -> Array:
        """φ(xᵢ) as rows."""
        x1, x2 = _rows(X).T
        c, powers1, powers2 = self._factors(x1, x2)
        return np.asarray(c * powers1 * powers2)

    def linear_grid(self, w: Array, xs: Array, ys: Array) -> Array:
        """w·φ(x) on a grid, with a row for each of `ys`."""
        c, powers1, powers2 = self._factors(xs, ys)
        return np.asarray((powers2 * (c * w)) @ powers1.T)

    def weighted_sum(self, c: Array, X: Array, at: ArrayLike) -> Array:
        """Σ cᵢK(xᵢ, z) for each row z of `at`, in bounded memory. A zero cᵢ costs nothing."""
        at, X, c = _rows(at), X[c != 0], c[c != 0]
        if self.is_finite:
            return np.asarray(self.features(at) @ (c @ self.features(X)))
        total = np.zeros(len(at))
        for block in _blocks(len(X), len(at)):
            total += c[block] @ self.gram(X[block], at)
        return total

    def weighted_grid(self, c: Array, X: Array, xs: Array, ys: Array) -> Array:
        """Σ cᵢK(xᵢ, ·) on a grid, with a row for each of `ys`."""
        X, c = X[c != 0], c[c != 0]
        if self.is_finite:
            return self.linear_grid(c @ self.features(X), xs, ys)
        # The Gaussian is a bell in x₁ times a bell in x₂, so the sum is a matrix product.
        total = np.zeros((len(ys), len(xs)))
        for block in _blocks(len(X), len(xs)):
            across = self._bell(_squared_differences(X[block, 0], xs))
            up = self._bell(_squared_differences(X[block, 1], ys))
            total += (up.T * c[block]) @ across
        return total

    def _of_dot(self, dot: Array) -> Array:
        if self.name == "polynomial":
            return (dot + self.offset) ** self.degree
        return dot**2 if self.name == "quadratic" else dot

    def _bell(self, squares: Array) -> Array:
        """exp(−squares/σ²) in place, but 0 under 1e-100: subnormal products are very slow."""
        squares *= -1 / self.sigma**2
        if not squares.size or squares.min() > -230:
            return np.asarray(np.exp(squares, out=squares))
        near = squares > -230
        np.exp(np.maximum(squares, -230, out=squares), out=squares)
        return np.asarray(np.multiply(squares, near, out=squares))

    def _factors(self, x1: Array, x2: Array) -> tuple[Array, Array, Array]:
        """√c, x₁ⁱ and x₂ʲ, with a column for each term."""
        c, i, j = (np.array(column) for column in zip(*self.terms, strict=True))
        powers1, powers2 = (np.vander(x, i.max() + 1, increasing=True) for x in (x1, x2))
        return np.sqrt(c), powers1[:, i], powers2[:, j]


def _rows(points: ArrayLike) -> Array:
    return np.asarray(points, dtype=float).reshape(-1, 2)


def _squared_differences(u: Array, v: Array) -> Array:
    differences = np.ascontiguousarray(v) - u[:, None]
    return np.asarray(np.square(differences, out=differences))


def _blocks(count: int, width: int) -> Iterator[slice]:
    size = max(1, _BLOCK // max(1, width))
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, start + size)


KERNELS = Choice(
    {
        "linear": "Linear: uᵀv",
        "quadratic": "Quadratic: (uᵀv)²",
        "polynomial": "Polynomial",
        "gaussian": "Gaussian",
    }
)


@dataclass(frozen=True)
class KernelSettings(Settings):
    """The base of a `State` that has a kernel."""

    kernel: str = setting("linear", KERNELS, "Kernel", "K(u, v), which stands for φ(u)·φ(v)")
    degree: int = setting(
        3,
        Integer(1, 10, slider=(1, 6)),
        "Degree",
        "The power in (uᵀv + offset)^degree",
        when=lambda state: state.kernel == "polynomial",
    )
    offset: float = setting(
        1.0,
        Number(0, 1e6, slider=(0, 3)),
        "Offset",
        "The constant in (uᵀv + offset)^degree",
        when=lambda state: state.kernel == "polynomial",
    )
    sigma: float = setting(
        1.0,
        Number(1e-9, 1e12, slider=(0.1, 5), log=True),
        "Width σ",
        "The σ in exp(−‖u − v‖²/σ²)",
        when=lambda state: state.kernel == "gaussian",
    )

    def chosen_kernel(self) -> Kernel:
        """Reads only the settings that the kernel uses, so that the others recompute nothing."""
        if self.kernel == "polynomial":
            return Kernel(self.kernel, self.degree, self.offset)
        if self.kernel == "gaussian":
            return Kernel(self.kernel, sigma=self.sigma)
        return Kernel(self.kernel)
