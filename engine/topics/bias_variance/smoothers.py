"""Polynomial least squares as a linear map from responses to predictions.

The powers of x are so nearly collinear that `algorithm` loses every digit at a high degree, or with
x in years. Here the fit is in polynomials that are orthonormal on the inputs. Each method checks
its own rounding, and works in long decimals where floats are not enough.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from decimal import Decimal, localcontext
from typing import Any, Self

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.decimal_algebra import Inverse, decimals, exactly, floats, powers

_MAX_CONDITION = 1e8
_FEATURE_DIGITS = 100


class Smoother:
    """The predictions at z (m,) from responses y (n,) are `at(z) @ Q.T @ y`."""

    Q: Array  # (n, r), with orthonormal columns. The fitted values are QQᵀy.

    def at(self, z: Array) -> Array:
        """The polynomials (m, r) whose values at the inputs are the columns of Q."""
        raise NotImplementedError

    def predict(self, y: Array, z: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.at(z) @ (y @ self.Q))

    def residuals(self, y: Array) -> Array:
        return zero_roundoff(y - self.Q @ (y @ self.Q), np.abs(y).max())


def _scaled(z: Array, low: Any, high: Any) -> Array:
    """With the range from `low` to `high` mapped to −1 to 1."""
    return np.asarray((2 * z - (low + high)) / ((high - low) or 1))


class Orthogonal(Smoother):
    """For a degree below the number of distinct inputs, where the fit is unique.

    Each polynomial is x times the one before, less its parts along the earlier ones (Arnoldi).
    """

    def __init__(self, x: Array, degree: int) -> None:
        self.ends, self.n, self.digits = np.array([x.min(), x.max()]), len(x), 0
        with np.errstate(all="ignore"):
            is_accurate = self._in_floats(x, degree)
        while not is_accurate:
            self.digits = max(57, 2 * self.digits)
            is_accurate = self._in_decimals(x, degree)

    def _in_floats(self, x: Array, degree: int) -> bool:
        t, rows = _scaled(x, *self.ends), np.full((degree + 1, self.n), self.n**-0.5)
        self.H: Array = np.zeros((degree, degree + 1))
        for k in range(degree):
            earlier, new = rows[: k + 1], t * rows[k]
            for _ in range(2):
                parts = earlier @ new
                new -= parts @ earlier
                self.H[k, : k + 1] += parts
            self.H[k, k + 1] = length = np.sqrt(new @ new)
            rows[k + 1] = new / length
        self.Q = rows.T
        is_apart = (self.H.diagonal(1) > 1e-5).all()
        return bool(is_apart and np.abs(self.at(x) - self.Q).max() < 1e-9)

    def _in_decimals(self, x: Array, degree: int) -> bool:
        """Only the last two polynomials have a part to remove, if rounding is small enough."""
        with self._precision():
            t = _scaled(decimals(x), *decimals(self.ends))
            rows = [np.full(self.n, 1 / Decimal(self.n).sqrt())]
            self.H = np.zeros((degree, degree + 1), object)
            for k in range(degree):
                checkpoint()
                new = t * rows[k]
                for j in range(max(0, k - 1), k + 1):
                    self.H[k, j] = rows[j] @ new
                    new = new - self.H[k, j] * rows[j]
                self.H[k, k + 1] = length = (new @ new).sqrt()
                if not length:
                    return False
                rows.append(new / length)
        self.Q = floats(np.array(rows)).T
        return bool(np.abs(self.Q.T @ self.Q - np.eye(degree + 1)).max() < 1e-12)

    def _precision(self) -> AbstractContextManager[Any]:
        return localcontext(prec=self.digits) if self.digits else nullcontext()

    def at(self, z: Array) -> Array:
        with self._precision(), np.errstate(all="ignore"):
            if self.digits:
                t, first = _scaled(decimals(z), *decimals(self.ends)), 1 / Decimal(self.n).sqrt()
                rows = np.full((len(self.H) + 1, len(z)), first)
            else:
                t, rows = _scaled(z, *self.ends), np.full((len(self.H) + 1, len(z)), self.n**-0.5)
            for k, parts in enumerate(self.H):
                used = slice(max(0, k - 1) if self.digits else 0, k + 1)
                rows[k + 1] = (t * rows[k] - parts[used] @ rows[used]) / parts[k + 1]
        return floats(rows).T

    def lowered(self, degree: int) -> Self:
        lower = copy(self)
        lower.Q, lower.H = self.Q[:, : degree + 1], self.H[:degree]
        return lower


def legendre(t: Array, degree: int) -> Array:
    """A row (P₀, P₁, …) for each of the decimals t (m,)."""
    columns = [np.full(len(t), Decimal(1)), t]
    for k in range(1, degree):
        columns.append(((2 * k + 1) * t * columns[k] - k * columns[k - 1]) / (k + 1))
    return np.array(columns[: degree + 1]).T


class Shortest(Smoother):
    """Of the polynomials through the mean y at each distinct x, the one with the shortest θ."""

    def __init__(self, x: Array, degree: int, basis: str) -> None:
        self.degree, self.basis, self.ends = degree, basis, np.array([x.min(), x.max()])
        distinct, which, counts = np.unique(x, return_inverse=True, return_counts=True)
        self.Q = (which[:, None] == np.arange(len(distinct))) / np.sqrt(counts)
        self._to_means, self._inverse = counts**-0.5, None
        features = self._features(distinct)
        if np.abs(features).max() < 1e100:
            U, values, Vt = np.linalg.svd(features, full_matrices=False)
            if values[0] < _MAX_CONDITION * values[-1]:
                self._thetas = Vt.T / values @ U.T
                return
        features = self._decimal_features(distinct)
        with exactly():
            self._inverse = Inverse(features @ features.T)
        with self._inverse.precision():
            self._thetas = (self._inverse.W @ +features).T @ self._inverse.W

    def _features(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            if self.basis == "powers":
                return np.vander(z, self.degree + 1, increasing=True)
            return np.asarray(np.polynomial.legendre.legvander(_scaled(z, *self.ends), self.degree))

    def _decimal_features(self, z: Array) -> Array:
        if self.basis == "powers":
            return powers(decimals(z), self.degree)
        with localcontext(prec=max(_FEATURE_DIGITS, self._inverse.digits if self._inverse else 0)):
            return legendre(_scaled(decimals(z), *decimals(self.ends)), self.degree)

    def at(self, z: Array) -> Array:
        if self._inverse is None:
            with np.errstate(all="ignore"):
                return np.asarray(self._features(z) @ self._thetas * self._to_means)
        features = self._decimal_features(z)
        with self._inverse.precision():
            return np.asarray(floats(+features @ self._thetas) * self._to_means)

    def coefficients(self, y: Array) -> Array:
        """The shortest θ (degree + 1,), in the chosen basis."""
        return np.asarray(floats(self._thetas) @ (y @ self.Q * self._to_means))


def smoother(x: Array, degree: int, basis: str) -> Smoother:
    return Orthogonal(x, degree) if degree < len(np.unique(x)) else Shortest(x, degree, basis)


def for_each_degree(
    x: Array, highest: int, basis: str, z: Array
) -> Iterator[tuple[Smoother, Array]]:
    """The smoother of each degree from 0 to `highest`, with its values `at(z)`."""
    last_unique = min(highest, len(np.unique(x)) - 1)
    nested = Orthogonal(x, last_unique)
    values = nested.at(z)
    for degree in range(last_unique + 1):
        yield nested.lowered(degree), values[:, : degree + 1]
    for degree in range(last_unique + 1, highest + 1):
        shortest = Shortest(x, degree, basis)
        yield shortest, shortest.at(z)
