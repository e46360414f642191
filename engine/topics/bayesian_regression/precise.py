"""Linear algebra on arrays of decimals, with as many digits as the matrix calls for.

Floating point is not enough here. With x in years, XᵀX at degree 12 loses about 60 digits in a
solve, and centring x would change the model, since the prior is on the coefficients of x itself.
"""

from contextlib import AbstractContextManager
from decimal import MAX_PREC, Context, Decimal, localcontext

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

_SPARE_DIGITS = 30


def decimals(values: ArrayLike) -> Array:
    """Numbers as they were typed: 0.1 is one tenth."""
    array = np.asarray(values, dtype=float)
    return np.array([Decimal(repr(v)) for v in array.ravel().tolist()], object).reshape(array.shape)


def floats(values: Array) -> Array:
    return np.asarray(np.asarray(values, dtype=float) + 0.0)


def exactly() -> AbstractContextManager[Context]:
    """Within this, sums and products are not rounded at all."""
    return localcontext(prec=MAX_PREC)


def powers(x: Array, highest: int) -> Array:
    """One row (1, x, x², …) for each x."""
    factors = np.repeat(x[:, None], highest + 1, axis=1)
    factors[:, 0] = Decimal(1)
    with exactly():
        return np.cumprod(factors, axis=1)


class Inverse:
    """A⁻¹ = WᵀW with W lower triangular, for a matrix that must be positive definite."""

    def __init__(self, A: Array) -> None:
        self.digits = 57
        while (W := self._root(A)) is None:
            checkpoint()
            self.digits *= 2
        self.W: Array = W

    def working(self) -> AbstractContextManager[Context]:
        return localcontext(prec=self.digits)

    def _root(self, A: Array) -> Array | None:
        """By elimination on [A | I]. None if rounding has left too few digits to trust."""
        size = len(A)
        with self.working():
            rows = np.hstack([+A, np.eye(size, dtype=object)])
            for k in range(size):
                if rows[k, k] <= 0:
                    return None
                live = slice(k, size + k + 1)
                rows[k, live] *= 1 / rows[k, k].sqrt()
                rows[k + 1 :, live] -= np.outer(rows[k, k + 1 : size], rows[k, live])
            W = rows[:, size:]
            # Σ Aₖₖ (A⁻¹)ₖₖ is about the condition number of A once its columns are scaled alike.
            lost = ((W * W).sum(axis=0) @ A.diagonal()).adjusted()
        return W if lost + _SPARE_DIGITS <= self.digits else None

    def between(self, u: Array, v: Array) -> Array:
        """uᵀA⁻¹v, where u is a vector or has one in each column."""
        W = self.W
        with self.working():
            value = (W.T @ (W @ v)) @ u
            dust = (abs(W.T) @ (abs(W) @ abs(v))) @ abs(u) * Decimal(10) ** (4 - self.digits)
            return np.where(abs(value) <= dust, np.array(Decimal(0)), value)

    def times(self, v: Array) -> Array:
        return self.between(np.eye(len(v), dtype=object), v)


def solve_shifted(A: Array, shifts: Array, b: Array) -> Array:
    """A row (A + sI)⁻¹b for each s in `shifts`, without the cost of an inverse for each."""
    size = len(b)
    with exactly():
        matrices = A + shifts[:, None, None] * np.eye(size, dtype=object)
    # The least shift leaves the worst matrix, so digits enough for that do for all.
    with Inverse(matrices[shifts.argmin()]).working():
        rows, x = +matrices, np.tile(b, (len(shifts), 1))
        for k in range(size):
            checkpoint()
            factors = rows[:, k, k + 1 :] / rows[:, k, k, None]
            x[:, k + 1 :] -= factors * x[:, k, None]
            for i in range(k + 1, size):
                rows[:, i, i:] -= factors[:, i - k - 1, None] * rows[:, k, i:]
        for k in reversed(range(size)):
            x[:, k] = (x[:, k] - (rows[:, k, k + 1 :] * x[:, k + 1 :]).sum(axis=1)) / rows[:, k, k]
    return x
