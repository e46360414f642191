"""XᵀX, XᵀY and YᵀY for a polynomial, summed exactly."""

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .decimal_algebra import decimals, exactly, powers

_BLOCK_SIZE = 64


class Sums(NamedTuple):
    of_powers: tuple[Decimal, ...]  # Σ xᵏ, up to twice the degree
    of_products: tuple[Decimal, ...]  # Σ xᵏy, up to the degree
    YtY: Decimal

    @property
    def XtX(self) -> Array:
        k = np.arange(len(self.of_products))
        return np.asarray(np.array(self.of_powers)[k[:, None] + k])

    @property
    def XtY(self) -> Array:
        return np.array(self.of_products)


def sums_of(xy: Array, degree: int) -> Sums:
    """Sum over the points xy (m, 2) in cached blocks, so that an edit repeats only one block."""
    starts = range(0, max(len(xy), 1), _BLOCK_SIZE)
    blocks = [_block_sums(xy[start : start + _BLOCK_SIZE].tobytes(), degree) for start in starts]
    with exactly():
        total = tuple(np.sum(blocks, axis=0) + Decimal(0))
    return Sums(total[: 2 * degree + 1], total[2 * degree + 1 : -1], total[-1])


@lru_cache(maxsize=512)
def _block_sums(points: bytes, degree: int) -> Array:
    checkpoint()
    x, y = decimals(np.frombuffer(points)).reshape(-1, 2).T
    X = powers(x, 2 * degree)
    with exactly():
        return np.array([*X.sum(axis=0), *(y @ X[:, : degree + 1]), y @ y], object)
