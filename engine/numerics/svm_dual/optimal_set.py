"""All the α that solve an SVM's dual, so that any of them is accepted as an answer.

The optimal w is unique, but α need not be. By complementary slackness, only the α of points on the
margin can differ between optima. Those may change in any way that keeps w = Σαᵢyᵢφ(xᵢ), the bounds
0 ≤ αᵢ ≤ C and, if there is a bias, Σαᵢyᵢ = 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, flatten
from mlchalk.engine.core.comparison import AsSet, Comparison, Typed
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.point_sets import equal_rows

MAX_ON_MARGIN = 1000  # with more points than this on the margin, only the given α is accepted
_TOLERANCE = 1e-9


class OptimalSet:
    """The optima, found from one of them: `alpha` (n,), with `margins` yᵢ·scoreᵢ (n,)."""

    def __init__(
        self, kernel: Kernel, X: Array, y: Array, alpha: Array, margins: Array, C: float | None
    ) -> None:
        """X is (n, d) and y (n,). `C` is None for the problem with no slack and no bias."""
        self.alpha, self.C = alpha, C or np.inf
        self.movable = (np.abs(margins - 1) <= _TOLERANCE) | ((alpha > 0) & (alpha < self.C))
        self.invariants = np.empty((0, 0))  # (r, m), orthonormal rows: what the m movable α keep
        if 1 < self.movable.sum() <= MAX_ON_MARGIN:
            self.invariants = _invariants(kernel, X[self.movable], y[self.movable], C is not None)
        self.is_unique = len(self.invariants) == self.invariants.shape[1]

    def nearest(self, wanted: Array) -> Array:
        """The optimum (n,) nearest to `wanted` with the same entries on a bound, else `alpha`."""
        if self.is_unique:
            return self.alpha
        given, moved = self.alpha[self.movable], wanted[self.movable].clip(0, self.C)
        free = (moved > 0) & (moved < self.C)
        error = self.invariants @ (given - moved)
        moved[free] += np.linalg.lstsq(self.invariants[:, free], error, rcond=_TOLERANCE)[0]
        found = self.alpha.copy()
        found[self.movable] = moved.clip(0, self.C)
        error = self.invariants @ (given - found[self.movable])
        return found if np.abs(error).max() <= _TOLERANCE * given.max() else self.alpha

    def has_support(self, chosen: Array) -> bool:
        """Whether some optimum has α > 0 at exactly the points that `chosen` (n,) marks."""
        from scipy.optimize import linprog

        differs = chosen != (self.alpha > 0)
        if self.is_unique or not differs.any() or differs[~self.movable].any():
            return not differs.any()
        # Write each chosen α as t + sᵢ with sᵢ ≥ 0, and maximise t. α is scaled to about 1.
        scale, columns = self.alpha.max(), self.invariants[:, chosen[self.movable]]
        count = columns.shape[1]
        found = linprog(
            c=np.append(-1, np.zeros(count)),
            A_ub=np.column_stack([np.ones(count), np.eye(count)]),
            b_ub=np.full(count, min(self.C / scale, 1e9)),
            A_eq=np.column_stack([columns.sum(axis=1), columns]),
            b_eq=self.invariants @ self.alpha[self.movable] / scale,
        )
        return bool(found.success and found.x[0] > 1e-6)


def _invariants(kernel: Kernel, X: Array, y: Array, has_bias: bool) -> Array:
    """An orthonormal basis (r, m) of the linear functions of α (m,) that every optimum shares."""
    if kernel.is_finite:
        # The columns of K have the same span as those of φ.
        phi = kernel.features(X) if kernel.is_listed(X.shape[1]) else kernel.gram(X)
        columns = y[:, None] * (np.column_stack([phi, np.ones(len(X))]) if has_bias else phi)
    else:
        # Distinct points have independent Gaussian features, so only equal points can trade α.
        distinct, group = equal_rows(X)
        columns = np.eye(len(distinct))[group]
    sizes = np.abs(columns).max(axis=0)
    U, s, _ = np.linalg.svd(columns / np.where(sizes, sizes, 1), full_matrices=False)
    return np.asarray(U[:, s > 1e-13 * s[0]].T)


@dataclass(frozen=True)
class AnyOptimalAlpha(Comparison):
    """Any α in `optima(result)` is right."""

    optima: Callable[[Any], OptimalSet]

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        if not all(isinstance(entry, float) and np.isfinite(entry) for entry in typed):
            return flatten(right)
        return flatten(self.optima(result).nearest(np.array(typed)))


@dataclass(frozen=True)
class AnyOptimalSupport(AsSet):
    """The support vectors of any α in `optima(result)` are right, as a set numbered from 1."""

    optima: Callable[[Any], OptimalSet]

    def accepts(self, result: Any, typed: Typed) -> bool:
        optima = self.optima(result)
        numbers = range(1, len(optima.alpha) + 1)
        return set(typed) <= set(numbers) and optima.has_support(np.isin(numbers, typed))
