"""Kernels on the plane, K(u, v) = φ(u)·φ(v), and the settings that choose one.

Points are the rows of an array (n, 2), and a single point (2,) counts as one row. A
finite-dimensional φ has d terms. A grid of values has shape (len(ys), len(xs)).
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

_MAX_BLOCK_ENTRIES = 50_000  # kernel values held at once: few enough for the processor's cache


@dataclass(frozen=True)
class Kernel:
    """One of four kernels, chosen by `name`.

    linear: uᵀv
    quadratic: (uᵀv)²
    polynomial: (uᵀv + offset)^degree
    gaussian: exp(−‖u − v‖²/σ²), with no factor 2
    """

    name: str = "linear"
    degree: int = 3
    offset: float = 1.0
    sigma: float = 1.0

    @property
    def is_finite(self) -> bool:
        """Whether φ is finite-dimensional, so that `features` and w can be written out."""
        return self.name != "gaussian"

    def gram(self, U: ArrayLike, V: ArrayLike | None = None) -> Array:
        """The whole matrix (n, m) of K(uᵢ, vⱼ), for U (n, 2) and V (m, 2). V defaults to U."""
        U, V = _as_points(U), _as_points(U if V is None else V)
        if self.is_finite:
            return self._from_inner_products(U @ V.T)
        # Differences, since ‖u‖² + ‖v‖² − 2uᵀv loses its digits far from the origin.
        squares = _squared_differences(U[:, 0], V[:, 0])
        squares += _squared_differences(U[:, 1], V[:, 1])
        return self._from_squared_distances(squares)

    def diagonal(self, X: ArrayLike) -> Array:
        """The values K(xᵢ, xᵢ) (n,)."""
        X = _as_points(X)
        return self._from_inner_products((X**2).sum(axis=1)) if self.is_finite else np.ones(len(X))

    @cached_property
    def terms(self) -> tuple[tuple[float, int, int], ...]:
        """Each term of a finite φ, as (c, i, j) for √c·x₁ⁱx₂ʲ.

        The quadratic's are x₂², x₁², √2·x₂x₁. A polynomial's go 1, x₁, x₂, x₁², x₁x₂, x₂², …,
        leaving out those that an offset of 0 removes.
        """
        assert self.is_finite, "the Gaussian kernel's φ is infinite-dimensional"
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
        """The feature vectors φ(xᵢ), as the rows of an array (n, d)."""
        x1, x2 = _as_points(X).T
        c, powers1, powers2 = self._factors(x1, x2)
        return np.asarray(c * powers1 * powers2)

    def linear_grid(self, w: Array, xs: Array, ys: Array) -> Array:
        """The grid of w·φ(x), for weights w (d,)."""
        c, powers1, powers2 = self._factors(xs, ys)
        return np.asarray((powers2 * (c * w)) @ powers1.T)

    def weighted_sum(self, c: Array, X: Array, at: ArrayLike) -> Array:
        """The sum Σ cᵢK(xᵢ, z) (m,) for each row z of `at` (m, 2), with coefficients c (n,).

        Memory is bounded, and a zero cᵢ costs nothing.
        """
        at, X, c = _as_points(at), X[c != 0], c[c != 0]
        if self.is_finite:
            return np.asarray(self.features(at) @ (c @ self.features(X)))
        total = np.zeros(len(at))
        for block in _blocks(len(X), len(at)):
            total += c[block] @ self.gram(X[block], at)
        return total

    def weighted_grid(self, c: Array, X: Array, xs: Array, ys: Array) -> Array:
        """The grid of Σ cᵢK(xᵢ, ·), for coefficients c (n,)."""
        X, c = X[c != 0], c[c != 0]
        if self.is_finite:
            return self.linear_grid(c @ self.features(X), xs, ys)
        # The Gaussian is a factor in x₁ times a factor in x₂, so the sum is a matrix product.
        total = np.zeros((len(ys), len(xs)))
        for block in _blocks(len(X), len(xs)):
            factor1 = self._from_squared_distances(_squared_differences(X[block, 0], xs))
            factor2 = self._from_squared_distances(_squared_differences(X[block, 1], ys))
            total += (factor2.T * c[block]) @ factor1
        return total

    def _from_inner_products(self, dot: Array) -> Array:
        if self.name == "polynomial":
            return (dot + self.offset) ** self.degree
        return dot**2 if self.name == "quadratic" else dot

    def _from_squared_distances(self, squares: Array) -> Array:
        """Compute exp(−squares/σ²) in place. Under 1e-100 it gives 0, as subnormals are slow."""
        squares *= -1 / self.sigma**2
        if not squares.size or squares.min() > -230:
            return np.asarray(np.exp(squares, out=squares))
        near = squares > -230
        np.exp(np.maximum(squares, -230, out=squares), out=squares)
        return np.asarray(np.multiply(squares, near, out=squares))

    def _factors(self, x1: Array, x2: Array) -> tuple[Array, Array, Array]:
        """The factors of each term of φ: √c (d,), x₁ⁱ (len(x1), d) and x₂ʲ (len(x2), d)."""
        c, i, j = (np.array(column) for column in zip(*self.terms, strict=True))
        powers1, powers2 = (np.vander(x, i.max() + 1, increasing=True) for x in (x1, x2))
        return np.sqrt(c), powers1[:, i], powers2[:, j]


def _as_points(points: ArrayLike) -> Array:
    return np.asarray(points, dtype=float).reshape(-1, 2)


def _squared_differences(u: Array, v: Array) -> Array:
    """The matrix (n, m) of (uᵢ − vⱼ)², for u (n,) and v (m,)."""
    differences = np.ascontiguousarray(v) - u[:, None]
    return np.asarray(np.square(differences, out=differences))


def _blocks(count: int, width: int) -> Iterator[slice]:
    """Split `count` rows of `width` entries each into slices that fit in the cache."""
    size = max(1, _MAX_BLOCK_ENTRIES // max(1, width))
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

    kernel: str = setting(
        "linear", KERNELS, "Kernel", "The inner product K(u, v) = φ(u)·φ(v) in feature space"
    )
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
        """The kernel. Only the settings that it uses are read, so others recompute nothing."""
        if self.kernel == "polynomial":
            return Kernel(self.kernel, self.degree, self.offset)
        if self.kernel == "gaussian":
            return Kernel(self.kernel, sigma=self.sigma)
        return Kernel(self.kernel)
