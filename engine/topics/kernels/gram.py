"""Gram matrices: their eigenvalues, and the few points in one that refute a kernel."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.formula.tree import Node

from . import algorithm
from .rounding import EPSILON, UNDERFLOW, is_undefined, rounded

MAX_ENTRY = 1e280  # leaves room to add the entries up
_BLOCK = 100_000  # the number of entries that are computed at a time


class Witness(NamedTuple):
    """A counterexample: k points on which a formula fails to be a kernel."""

    fault: Literal["undefined", "asymmetric", "negative"]
    rows: Array  # (k,), the indices of the points among those that were tested
    points: Array  # (k, 2)
    K: Array  # (k, k), their Gram matrix
    v: Array  # (k,), with vᵀKv < 0 if the fault is "negative"

    @property
    def quadratic_form(self) -> float:
        return float(self.v @ self.K @ self.v) if self.fault == "negative" else 0.0


@dataclass(frozen=True, eq=False)
class Gram:
    """The Gram matrix K (m, m) of `points` (m, 2). Each entry is known to within its `error`."""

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

    def power_series(self, c: Array) -> "Gram":
        """Return Σⱼ cⱼKʲ, entry by entry, for coefficients 0 ≤ cⱼ ≤ 1/j!."""
        with np.errstate(all="ignore"):
            # With every term taken as positive, the sum bounds both its own slope and its rounding.
            bound = algorithm.power_series(np.abs(self.K) + self.error, c)
            error = bound * (self.error + 2 * len(c) * EPSILON)
            return Gram(self.points, algorithm.power_series(self.K, c), error)

    def exp(self) -> "Gram":
        with np.errstate(all="ignore"):
            K = np.exp(self.K)
            return Gram(self.points, K, K * (np.expm1(self.error) + 2 * EPSILON) + UNDERFLOW)

    @cached_property
    def size(self) -> float:
        """The largest of the entries that could be computed, regardless of sign."""
        return float(np.abs(self.K).max(initial=0, where=np.abs(self.K) < MAX_ENTRY))

    @cached_property
    def is_computed(self) -> bool:
        return bool((np.abs(self.K) < MAX_ENTRY).all() and (self.error < MAX_ENTRY).all())

    @cached_property
    def eigenvalues(self) -> Array | None:
        return algorithm.eigenvalues(self.K) if self.is_computed else None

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

    def is_negative_along(self, v: Array) -> bool:
        """Whether vᵀKv < 0 by more than rounding could account for."""
        used = self if v.all() else self.among(np.flatnonzero(v))
        with np.errstate(all="ignore"):
            v = v[v != 0] / np.abs(v).max()
            tolerance = used.error + (len(v) + 2) * EPSILON * np.abs(used.K) + UNDERFLOW
            return bool(-np.inf < v @ used.K @ v < -np.abs(v) @ tolerance @ np.abs(v))

    def undefined(self, kernel: Node) -> Witness | None:
        """Find a pair of points at which the formula has no value."""
        first = int(np.isfinite(self.K).argmin())
        i, j = divmod(first, len(self.K))
        if np.isfinite(self.K[i, j]) or not is_undefined(kernel, *self.points[[i, j]]):
            return None
        return self._witness("undefined", np.array([i, j]))

    def counterexample(self) -> Witness | None:
        """Find a failure that is too large to be rounding error, on few points if possible."""
        with np.errstate(all="ignore"):
            return self._asymmetric() or self._cauchy_schwarz() or self._negative_eigenvalue()

    def _witness(self, fault: Literal["undefined", "asymmetric"], rows: Array) -> Witness:
        return Witness(fault, rows, self.points[rows], self.among(rows).K, np.zeros(2))

    def _asymmetric(self) -> Witness | None:
        gap = np.nan_to_num(np.abs(self.K - self.K.T) - self.error - self.error.T, posinf=0)
        if gap.max() <= UNDERFLOW:
            return None
        return self._witness("asymmetric", np.array(divmod(gap.argmax(), len(gap))))

    def _cauchy_schwarz(self) -> Witness | None:
        """A kernel has K(x, x) ≥ 0, and |K(x, z)| ≤ √K(x, x) √K(z, z)."""
        most = np.diag(self.K) + np.diag(self.error)
        if (most < 0).any():
            return self._negative_on(np.array([np.nanargmin(most)]))
        excess = np.nan_to_num(
            np.abs(self.K) - self.error - np.outer(most**0.5, most**0.5), posinf=0
        )
        if excess.max() <= 0:
            return None
        return self._negative_on(np.array(divmod(excess.argmax(), len(excess))))

    def _negative_eigenvalue(self) -> Witness | None:
        """Keep the points that weigh most in the lowest eigenvector, until they are enough."""
        m = len(self.K)
        if m > 200 and (found := self._negative_on(np.linspace(0, m - 1, 100).astype(int))):
            return found
        if not self.is_computed or self._has_cholesky_factor():
            return None
        checkpoint()
        heaviest = np.argsort(-np.abs(np.linalg.eigh(self._normalised[0])[1][:, 0]))
        counts = [count for count in (3, 4, 5, 6, 8, 12, 20, 50, 200) if count < m]
        attempts = (self._negative_on(np.sort(heaviest[:count])) for count in [*counts, m])
        return next(filter(None, attempts), None)

    @cached_property
    def _normalised(self) -> tuple[Array, Array]:
        """DKD with a unit diagonal, and D's diagonal. Huge entries no longer hide small ones."""
        diagonal = np.abs(np.diag(self.K))
        d = np.where(diagonal > 1e6 * np.diag(self.error), diagonal, self.size or 1) ** -0.5
        return np.nan_to_num((self.K + self.K.T) / 2 * np.outer(d, d)).clip(-1e100, 1e100), d

    def _has_cholesky_factor(self) -> bool:
        m = len(self.K)
        try:
            np.linalg.cholesky(self._normalised[0] + 16 * m * EPSILON * np.eye(m))
        except np.linalg.LinAlgError:
            return False
        return True

    def _negative_on(self, rows: Array) -> Witness | None:
        """Try the lowest eigenvector on these rows, rounded to the smallest integers that work."""
        few = self.among(rows)
        if not few.is_computed:
            return None
        normalised, d = few._normalised
        u = d * np.linalg.eigh(normalised)[1][:, 0]
        u /= u[np.abs(u).argmax()]
        for v in (*(np.round(top * u) for top in (1, 2, 3, 5, 10, 30, 100, 1e3, 1e4, 1e6)), u):
            if few.is_negative_along(v):
                used = rows[v != 0]
                return Witness("negative", used, self.points[used], self.among(used).K, v[v != 0])
        return None
