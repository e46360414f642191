"""The Gram matrix of a narrow Gaussian, as a band.

K(u, v) is below rounding error once u and v are `_REACH` σ apart. So with the points in order along
a line, K is a band, and factorising it costs points × width² in place of points³.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.kernels import Kernel

from .spaces import JITTERS, KernelSpace, NewtonSolver, dual_newton_solver

_REACH = 6
_BLOCK = 128  # rows of K that are computed at once


def positions(X: Array) -> Array:
    """Where each row of X (n, d) is (n,), along the direction in which they spread most."""
    centred = X - X.mean(axis=0)
    return np.asarray(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])


def band_width(places: Array, sigma: float) -> int:
    """The most points in reach on one side of any, itself included, for rising `places` (n,)."""
    ends = np.searchsorted(places, places + _REACH * sigma, "right")
    return int((ends - np.arange(len(places))).max())


class BandedSpace(KernelSpace):
    """For the interior-point method, on points X (n, d) in the order of their `positions`."""

    def __init__(self, kernel: Kernel, X: Array, width: int) -> None:
        super().__init__(kernel, X)
        self.band = np.zeros((width, len(X)), order="F")  # entry (j, i) is K(xᵢ, xᵢ₊ⱼ)
        for start in range(0, len(X), _BLOCK):
            rows = kernel.gram(X[start : start + _BLOCK], X[start : start + _BLOCK + width])
            for i, row in enumerate(rows):
                self.band[: len(row) - i, start + i] = row[i : i + width]
        self.band[self.band < np.exp(-(_REACH**2))] = 0

    def scores(self, weights: Array) -> Array:
        from scipy.linalg.blas import dsbmv

        return np.asarray(dsbmv(len(self.band) - 1, 1.0, self.band, weights, lower=1))

    def newton_solver(self, D: Array) -> NewtonSolver:
        from scipy.linalg.lapack import dpbtrf, dpbtrs

        for jitter in JITTERS:
            band = self.band.copy("F")
            band[0] = (band[0] + D) * (1 + jitter)
            factor, failed = dpbtrf(band, lower=1, overwrite_ab=1)
            if not failed:
                break
        return dual_newton_solver(lambda h: dpbtrs(factor, h, lower=1)[0], self.scores, len(D))
