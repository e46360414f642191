"""Least squares and ridge regression, for columns that may be collinear or of any scale.

The normal equations square the condition number, and have no answer when XᵀX is singular. So the
data is centred and reduced by QR to a small problem with the same minimisers.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import qr, solve_triangular

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.decimal_algebra import Inverse, decimals, exactly, floats

MAX_WORK = 2 * 10**10  # rows × features × the smaller of the two
_ROUNDING = 2e-14  # a column that is this near to the span of the others is taken to be in it
_ILL_CONDITIONED = 1e7
_MAX_DECIMAL_WORK = 3 * 10**6


def _triangle(table: Array) -> Array:
    """The R of a QR factorisation, found a block of rows at a time so that it can be cancelled."""
    block, R = max(4000, 3 * table.shape[1]), table[:0]
    for first in range(0, len(table), block):
        checkpoint(first / len(table))
        R = np.asarray(np.linalg.qr(np.vstack([R, table[first : first + block]]), mode="r"))
    return R


class Reduced:
    """With the best b, the sum of squared residuals is ‖Rw − z‖² + floor. R is (rank, d).

    X: (n, d), with no column of ones.
    shifts: (d,), what was subtracted from each column to standardise it, which rounded it.
    """

    def __init__(
        self, X: Array, y: Array, shifts: Array | float = 0, *, intercept: bool = True
    ) -> None:
        self.X, self.y, self.has_intercept = X, y, intercept
        n, d = X.shape
        if n * d * min(n, d) > MAX_WORK:
            raise InputError(
                f"{n:,} rows of {d:,} features are too many: rows × features × the smaller of the "
                f"two can be up to {MAX_WORK:,}."
            )
        table, means = np.column_stack([X, y]), np.zeros(d + 1)
        for _ in range(2 if intercept else 0):  # the second pass removes the first one's rounding
            mean = table.mean(axis=0)
            table -= mean
            means += mean
        self.x_mean, self.y_mean = means[:d], float(means[d])
        triangle = _triangle(table)
        self.total = float(triangle[:, d] @ triangle[:, d])  # the sum of squares at w = 0
        # Rounding is in proportion to a column's size before it was centred.
        sizes = np.sqrt(n) * (np.abs(X).max(axis=0) + np.abs(shifts))
        sizes[sizes == 0] = 1
        Q, T, order = qr(triangle[:, :d] / sizes, mode="economic", pivoting=True)
        pivots = np.abs(T.diagonal())
        self.rank = rank = min(int((pivots > _ROUNDING).sum()), n - intercept)
        self.condition = 1 / pivots[rank - 1] if rank else 1.0
        self.z: Array = Q[:, :rank].T @ triangle[:, d]
        self.floor = float(((triangle[:, d] - Q[:, :rank] @ self.z) ** 2).sum())
        T, mixes = T[:rank, :rank], T[:rank, rank:]
        if rank < d:
            inverse = solve_triangular(T, np.eye(rank))
            noise = np.linalg.norm(inverse, axis=1, keepdims=True) * _ROUNDING / 4
            mixes = solve_triangular(T, mixes)
            mixes[np.abs(mixes) <= noise] = 0
        # Each column of X is a combination of the independent ones, given by a column of `mixes`.
        self._independent, scales = order[:rank], sizes[order[:rank]]
        self._mixes = np.zeros((rank, d))
        self._mixes[:, order] = np.hstack(
            [np.eye(rank), mixes * sizes[order[rank:]] / scales[:, None]]
        )
        self._T = T * scales
        self.R: Array = self._T @ self._mixes
        self.lengths: Array = np.linalg.norm(self.R, axis=0)

    @cached_property
    def _row_space(self) -> tuple[Array, Array]:
        """An orthonormal basis B (d, rank) of the w that are shortest for their fit, and RB."""
        if self.rank in (0, len(self.x_mean)):
            return self._mixes.T, self._T
        # With its largest rows first and with pivoting, QR keeps the digits of the small rows.
        rows = np.argsort(-np.abs(self._mixes).max(axis=0), kind="stable")
        Q, L, order = qr(self._mixes.T[rows], mode="economic", pivoting=True)
        return Q[np.argsort(rows)], self._T[:, order] @ L.T

    @cached_property
    def spectrum(self) -> tuple[Array, Array, Array]:
        """The singular values (rank,) of R, its right vectors (rank, d), and z along its left."""
        basis, A = self._row_space
        U, values, Vt = np.linalg.svd(A)
        return values, Vt @ basis.T, U.T @ self.z

    def null_space(self) -> Array:
        """A basis (d − rank, d) of the changes to w that leave every residual as it is."""
        directions = np.eye(len(self.x_mean))
        directions[:, self._independent] -= self._mixes.T
        return np.delete(directions, self._independent, axis=0)

    def ridge_path(self, lams: Array) -> Array:
        """The weights (k, d) at each of `lams` (k,), which are above 0."""
        values, directions, along = self.spectrum
        return np.asarray((values * along / (values**2 + lams[:, None])) @ directions)

    def ridge(self, lam: float) -> Array:
        """The weights (d,). At λ = 0, the shortest of those that give the least squares."""
        if not self.rank:
            return np.zeros(len(self.x_mean))
        if lam and (values := self.spectrum[0])[0] < 1e5 * values[-1]:
            return np.asarray(self.ridge_path(np.array([lam]))[0])
        basis, A = self._row_space
        penalty_rows = np.sqrt(lam) * np.eye(self.rank, self.rank + 1)
        stacked = np.vstack([np.column_stack([A, self.z]), penalty_rows[: self.rank if lam else 0]])
        T = _triangle(stacked)[: self.rank]
        return np.asarray(basis @ solve_triangular(T[:, :-1], T[:, -1]))

    def theta(self, w: Array) -> Array:
        """The best intercept for the weights w (d,), followed by them."""
        size = abs(self.y_mean) + np.abs(self.x_mean) @ np.abs(w)
        b = zero_roundoff(self.y_mean - self.x_mean @ w, size)
        return np.asarray(np.append(b, w) + 0.0)

    def without_roundoff(self, w: Array) -> Array:
        """With 0 for each weight whose part in the fit is only rounding error."""
        parts = np.abs(w) * self.lengths
        is_noise = parts <= 4e-15 * np.sqrt(self.total)
        return np.where(is_noise, 0.0, w)

    def squares(self, thetas: Array) -> Array:
        """The sum of squared residuals (k,) at each row of `thetas` (k, d + 1)."""
        b, w = thetas[:, 0], thetas[:, 1:]
        level = len(self.y) * (b + w @ self.x_mean - self.y_mean) ** 2
        return np.asarray(level + ((w @ self.R.T - self.z) ** 2).sum(axis=1) + self.floor)

    @property
    def needs_decimals(self) -> bool:
        """Whether floats could lose digits that are shown, and long decimals are quick enough."""
        n, d = self.X.shape
        is_small = (n + 3 * d) * d * d <= _MAX_DECIMAL_WORK
        return self.has_intercept and is_small and self.condition > _ILL_CONDITIONED

    def solve_in_decimals(self, columns: Array, lam: float, pulls: Array) -> Array:
        """The θ (d + 1,) that solves (XᵀX + λI)θ = Xᵀy − pulls on these independent `columns`."""
        X = decimals(np.column_stack([np.ones(len(self.y)), self.X[:, columns]]))
        with exactly():
            A = X.T @ X + np.diag(decimals([0, *[lam] * len(columns)]))
            right = X.T @ decimals(self.y) - decimals([0, *pulls])
        theta = np.zeros(len(self.x_mean) + 1)
        theta[[0, *(columns + 1)]] = floats(Inverse(A).times(right))
        return theta
