"""Gram matrices: their eigenvalues, and the few points in one that refute a kernel."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.formula.tree import Node

from .rounding import EPSILON, UNDERFLOW, is_undefined, rounded

_LARGEST = 1e280  # leaves room to add the entries up
_BLOCK = 100_000  # entries at a time


class Witness(NamedTuple):
    """Points on which a formula fails, and their Gram matrix. Those that are negative have a v."""

    fault: Literal["undefined", "asymmetric", "negative"]
    rows: Array
    points: Array
    K: Array
    v: Array

    @property
    def form(self) -> float:
        """vᵀKv"""
        return float(self.v @ self.K @ self.v) if self.fault == "negative" else 0.0


@dataclass(frozen=True, eq=False)
class Gram:
    """Kᵢⱼ = K(xᵢ, xⱼ), each entry known to within its `error`."""

    points: Array
    K: Array
    error: Array

    @classmethod
    def of(cls, kernel: Node, points: Array) -> "Gram":
        m = len(points)
        K, error = np.empty((2, m, m))
        for start in range(0, m, _BLOCK // m):
            checkpoint()
            rows = slice(start, start + _BLOCK // m)
            K[rows], error[rows] = rounded(kernel, points[rows, None], points[None])
        return cls(points, K, error)

    def among(self, rows: Array) -> "Gram":
        cells = np.ix_(rows, rows)
        return Gram(self.points[rows], self.K[cells], self.error[cells])

    @cached_property
    def size(self) -> float:
        """The largest of the entries that could be computed, regardless of sign."""
        return float(np.abs(self.K).max(initial=0, where=np.abs(self.K) < _LARGEST))

    @cached_property
    def is_computed(self) -> bool:
        return bool((np.abs(self.K) < _LARGEST).all() and (self.error < _LARGEST).all())

    @cached_property
    def eigenvalues(self) -> Array | None:
        """Largest first, of (K + Kᵀ)/2, which has the same vᵀKv as K."""
        return np.linalg.eigvalsh((self.K + self.K.T) / 2)[::-1] if self.is_computed else None

    @cached_property
    def noise(self) -> float:
        """The most that rounding can have moved an eigenvalue."""
        if self.eigenvalues is None:
            return np.inf
        from_entries = max(self.error.sum(axis=0).max(), self.error.sum(axis=1).max())
        return float(from_entries + len(self.K) * EPSILON * np.abs(self.eigenvalues).max())

    @cached_property
    def spectrum(self) -> Array | None:
        """The eigenvalues, with zero for those that rounding could account for."""
        values = self.eigenvalues
        return None if values is None else np.where(np.abs(values) > self.noise, values, 0)

    def undefined(self, kernel: Node) -> Witness | None:
        first = int(np.isfinite(self.K).argmin())
        i, j = divmod(first, len(self.K))
        if np.isfinite(self.K[i, j]) or not is_undefined(kernel, *self.points[[i, j]]):
            return None
        return self._witness("undefined", np.array([i, j]))

    def counterexample(self) -> Witness | None:
        """A failure too large to be rounding, on as few points as are readily found."""
        with np.errstate(all="ignore"):
            return self._asymmetric() or self._one_or_two() or self._many()

    def _witness(self, fault: Literal["undefined", "asymmetric"], rows: Array) -> Witness:
        return Witness(fault, rows, self.points[rows], self.among(rows).K, np.zeros(2))

    def _asymmetric(self) -> Witness | None:
        gap = np.nan_to_num(np.abs(self.K - self.K.T) - self.error - self.error.T, posinf=0)
        if gap.max() <= UNDERFLOW:
            return None
        return self._witness("asymmetric", np.array(divmod(gap.argmax(), len(gap))))

    def _one_or_two(self) -> Witness | None:
        """A kernel has K(x, x) ≥ 0, and |K(x, z)| ≤ √K(x, x) √K(z, z)."""
        most = np.diag(self.K) + np.diag(self.error)
        if (most < 0).any():
            return self._negative(np.array([np.nanargmin(most)]))
        excess = np.nan_to_num(
            np.abs(self.K) - self.error - np.outer(most**0.5, most**0.5), posinf=0
        )
        if excess.max() <= 0:
            return None
        return self._negative(np.array(divmod(excess.argmax(), len(excess))))

    def _many(self) -> Witness | None:
        """Keep the points that weigh most in the lowest eigenvector, until they are enough."""
        m = len(self.K)
        if m > 200 and (found := self._negative(np.linspace(0, m - 1, 100).astype(int))):
            return found
        if not self.is_computed or self._has_cholesky_factor():
            return None
        checkpoint()
        heaviest = np.argsort(-np.abs(np.linalg.eigh(self._balanced[0])[1][:, 0]))
        counts = [count for count in (3, 4, 5, 6, 8, 12, 20, 50, 200) if count < m]
        attempts = (self._negative(np.sort(heaviest[:count])) for count in [*counts, m])
        return next(filter(None, attempts), None)

    @cached_property
    def _balanced(self) -> tuple[Array, Array]:
        """DKD with a diagonal of ones, and D. Its signs are K's, with none lost beside a giant."""
        diagonal = np.abs(np.diag(self.K))
        d = np.where(diagonal > 1e6 * np.diag(self.error), diagonal, self.size or 1) ** -0.5
        return np.nan_to_num((self.K + self.K.T) / 2 * np.outer(d, d)).clip(-1e100, 1e100), d

    def _has_cholesky_factor(self) -> bool:
        m = len(self.K)
        try:
            np.linalg.cholesky(self._balanced[0] + 16 * m * EPSILON * np.eye(m))
        except np.linalg.LinAlgError:
            return False
        return True

    def _negative(self, rows: Array) -> Witness | None:
        """The lowest eigenvector on these rows, rounded to the smallest whole numbers that work."""
        few = self.among(rows)
        if not few.is_computed:
            return None
        balanced, d = few._balanced
        u = d * np.linalg.eigh(balanced)[1][:, 0]
        u /= u[np.abs(u).argmax()]
        doubt = few.error + len(rows) * EPSILON * np.abs(few.K) + UNDERFLOW
        for v in (*(np.round(top * u) for top in (1, 2, 3, 5, 10, 30, 100, 1e3, 1e4, 1e6)), u):
            if -np.inf < v @ few.K @ v < -np.abs(v) @ doubt @ np.abs(v):
                used = rows[v != 0]
                return Witness("negative", used, self.points[used], self.among(used).K, v[v != 0])
        return None
