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
    """Convert floats to decimals as they were typed, so that 0.1 is exactly one tenth."""
    array = np.asarray(values, dtype=float)
    return np.array([Decimal(repr(v)) for v in array.ravel().tolist()], object).reshape(array.shape)


def floats(values: Array) -> Array:
    return np.asarray(np.asarray(values, dtype=float) + 0.0)


def exactly() -> AbstractContextManager[Context]:
    """A decimal context in which sums and products are not rounded."""
    return localcontext(prec=MAX_PREC)


def powers(x: Array, highest: int) -> Array:
    """The matrix (m, highest + 1) with a row (1, x, x², …) for each of the decimals x (m,)."""
    factors = np.repeat(x[:, None], highest + 1, axis=1)
    factors[:, 0] = Decimal(1)
    with exactly():
        return np.cumprod(factors, axis=1)


class Inverse:
    """The inverse of a positive definite matrix, held as A⁻¹ = WᵀW with W lower triangular."""

    def __init__(self, A: Array) -> None:
        self.digits = 57
        while (W := self._root(A)) is None:
            checkpoint()
            self.digits *= 2
        self.W: Array = W

    def precision(self) -> AbstractContextManager[Context]:
        return localcontext(prec=self.digits)

    def _root(self, A: Array) -> Array | None:
        """Find W by elimination on [A | I]. None if rounding has left too few digits to trust."""
        size = len(A)
        with self.precision():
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

    def bilinear(self, u: Array, v: Array) -> Array:
        """Compute uᵀA⁻¹v, where u is a vector or has one in each column."""
        W = self.W
        with self.precision():
            value = (W.T @ (W @ v)) @ u
            roundoff = (abs(W.T) @ (abs(W) @ abs(v))) @ abs(u) * Decimal(10) ** (4 - self.digits)
            return np.where(abs(value) <= roundoff, np.array(Decimal(0)), value)

    def times(self, v: Array) -> Array:
        return self.bilinear(np.eye(len(v), dtype=object), v)


def solve_shifted(A: Array, shifts: Array, b: Array) -> Array:
    """Solve (A + sI)x = b for each s in `shifts` (k,), giving the solutions as k rows."""
    size = len(b)
    with exactly():
        matrices = A + shifts[:, None, None] * np.eye(size, dtype=object)
    # The least shift leaves the worst matrix, so digits enough for that do for all.
    with Inverse(matrices[shifts.argmin()]).precision():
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
