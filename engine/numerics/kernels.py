"""Kernels K(u, v) = φ(u)·φ(v) on points with any number of features, and the settings for one.

Points are the rows of an array (n, d), and a single point (d,) counts as one row. A
finite-dimensional φ has t terms.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, factorial, prod

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.kinds import Choice, Integer, Number
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.settings import Settings, setting

from .point_sets import squared_distances_to

MAX_TERMS = 2000  # a longer φ is never written out, and is used only through K
SHORT_TERMS = 100  # up to this length, φ is quicker to work with than K
ORDER_OF_TERMS = (
    "With p features, the quadratic φ lists the squares from xₚ² down to x₁², then each √2·xᵢxⱼ "
    "with i > j, by falling i and then falling j. A polynomial's terms go by rising degree, and "
    "then in dictionary order: 1, x₁, x₂, x₁², x₁x₂, x₂². "
    f"Past {MAX_TERMS:,} terms, w is not listed."
)
_MAX_BLOCK_ENTRIES = 50_000  # kernel values held at once: few enough for the processor's cache
_MAX_COLUMNS = 4000
_TILE = 200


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
        """Whether φ is finite-dimensional, so that K(u, v) = (uᵀv + constant)^power."""
        return self.name != "gaussian"

    @property
    def power(self) -> int:
        return {"linear": 1, "quadratic": 2}.get(self.name, self.degree)

    @property
    def constant(self) -> float:
        return self.offset if self.name == "polynomial" else 0

    def term_count(self, d: int) -> int | None:
        """The length of φ for points with d features, or None if it is infinite."""
        return comb(d + self.power - (not self.constant), self.power) if self.is_finite else None

    def is_listed(self, d: int, max_terms: int = MAX_TERMS) -> bool:
        """Whether φ is short enough for `features` and w to be written out."""
        count = self.term_count(d)
        return count is not None and count <= max_terms

    def monomials(self, d: int) -> Array:
        """The factors (t, power) of each term of φ: a feature's index from 0, or d for a 1.

        `ORDER_OF_TERMS` gives their order. An offset of 0 leaves only those of the top degree.
        """
        return _monomials(self.name, self.power, bool(self.constant), d)[0]

    def coefficients(self, d: int) -> Array:
        """The number c (t,) in each term √c·monomial. An offset that is a fraction stays one."""
        monomials, counts = _monomials(self.name, self.power, bool(self.constant), d)
        powers = np.array([self.constant**k for k in range(self.power + 1)])
        return np.asarray(counts * powers[(monomials == d).sum(axis=1)])

    def features(self, X: ArrayLike) -> Array:
        """The feature vectors φ(xᵢ), as the rows of an array (n, t)."""
        X = _as_points(X)
        if self.name == "linear":
            return X
        columns, (first, *rest) = np.vstack([X.T, np.ones(len(X))]), self.monomials(X.shape[1]).T
        product = columns[first]
        for factor in rest:
            product *= columns[factor]
        return np.asarray(product.T * np.sqrt(self.coefficients(X.shape[1])))

    def feature_sum(self, c: Array, X: Array) -> Array:
        """The sum Σ cᵢφ(xᵢ) (t,), for coefficients c (n,), in bounded memory."""
        used, total = np.flatnonzero(c), np.zeros(len(self.monomials(X.shape[1])))
        for block in blocks(len(used), len(total)):
            total += c[used[block]] @ self.features(X[used[block]])
        return total

    def feature_products(self, w: Array, at: ArrayLike) -> Array:
        """The product w·φ(z) (m,) for each row z of `at` (m, d), in bounded memory."""
        at = _as_points(at)
        products = np.empty(len(at))
        for block in blocks(len(at), len(w)):
            products[block] = self.features(at[block]) @ w
        return products

    def against(self, V: Array) -> Callable[[Array], Array]:
        """The function from points U (m, d) to the matrix (m, n) of K(uᵢ, vⱼ), for V (n, d)."""
        if self.is_finite:
            return lambda U: self._from_inner_products(U @ V.T)
        distances = squared_distances_to(V)
        return lambda U: self.from_squared_distances(distances(U))

    def gram(self, U: ArrayLike, V: ArrayLike | None = None) -> Array:
        """The whole matrix (m, n) of K(uᵢ, vⱼ), for U (m, d) and V (n, d). V defaults to U."""
        U = _as_points(U)
        if V is None and len(U) ** 2 > _MAX_BLOCK_ENTRIES:
            return self._symmetric_gram(U)
        V = U if V is None else _as_points(V)
        rows = self.against(V)
        if len(U) * len(V) <= _MAX_BLOCK_ENTRIES:
            return rows(U)
        K = np.empty((len(U), len(V)))
        for block in blocks(len(U), len(V), U.shape[1]):
            K[block] = rows(U[block])
        return K

    def _symmetric_gram(self, X: Array) -> Array:
        """Compute the tiles of K (n, n) on one side of its diagonal, and mirror them."""
        if self.name == "linear":
            return X @ X.T  # numpy does so itself
        K, tiles = np.empty((len(X), len(X))), list(blocks(len(X), _TILE))
        for count, columns in enumerate(tiles, 1):
            checkpoint()
            against = self.against(X[columns])
            for rows in tiles[:count]:
                K[rows, columns] = tile = against(X[rows])
                K[columns, rows] = tile.T
        return K

    def diagonal(self, X: ArrayLike) -> Array:
        """The values K(xᵢ, xᵢ) (n,)."""
        X = _as_points(X)
        if self.is_finite:
            return self._from_inner_products(np.einsum("ij,ij->i", X, X))
        return np.ones(len(X))

    def weighted_sum(self, c: Array, X: Array, at: ArrayLike) -> Array:
        """The sum Σ cᵢK(xᵢ, z) (m,) for each row z of `at` (m, d), with coefficients c (n,).

        Memory is bounded, and a zero cᵢ costs nothing.
        """
        at, d = _as_points(at), X.shape[1]
        if self.name == "linear" or self.is_listed(d, SHORT_TERMS):
            return self.feature_products(self.feature_sum(c, X), at)
        used, total = np.flatnonzero(c), np.zeros(len(at))
        for start in range(0, len(at), _MAX_COLUMNS):
            some = slice(start, start + _MAX_COLUMNS)
            rows = self.against(at[some])
            for block in blocks(len(used), len(at[some]), d):
                total[some] += c[used[block]] @ rows(X[used[block]])
        return total

    def _from_inner_products(self, dot: Array) -> Array:
        """Compute (dot + constant)^power, overwriting `dot`. Multiplying is quicker than `**`."""
        if self.constant:
            dot += self.constant
        product = dot * dot if self.power > 1 else dot
        for _ in range(self.power - 2):
            product *= dot
        return product

    def from_squared_distances(self, squares: Array) -> Array:
        """Compute exp(−squares/σ²) in place. Under 1e-100 it gives 0, as subnormals are slow."""
        squares *= -1 / self.sigma**2
        if not squares.size or squares.min() > -230:
            return np.asarray(np.exp(squares, out=squares))
        np.exp(np.maximum(squares, -230, out=squares), out=squares)
        return np.asarray(np.subtract(squares, np.exp(-230.0), out=squares))


@lru_cache(maxsize=16)
def _monomials(name: str, power: int, has_constant: bool, d: int) -> tuple[Array, Array]:
    """Each term's factors (t, power), and the number of orders (t,) in which they can come."""
    terms: list[tuple[int, ...]]
    if name == "quadratic":
        falling = range(d - 1, -1, -1)
        terms = [*((i, i) for i in falling), *combinations(falling, 2)]
    else:
        terms = [
            (*factors, *[d] * (power - degree))
            for degree in range(0 if has_constant else power, power + 1)
            for factors in combinations_with_replacement(range(d), degree)
        ]
    orders = [factorial(power) // prod(map(factorial, Counter(term).values())) for term in terms]
    return frozen(terms, int), frozen(orders, int)


def _as_points(points: ArrayLike) -> Array:
    return np.atleast_2d(np.asarray(points, dtype=float))


def blocks(count: int, width: int, d: int = 1) -> Iterator[slice]:
    """Split `count` rows of `width` entries each into slices that fit in the cache.

    With many features d the time goes into matrix products, which need more rows to be quick.
    """
    size = max(1, _MAX_BLOCK_ENTRIES // max(1, width), min(d, 250))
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
