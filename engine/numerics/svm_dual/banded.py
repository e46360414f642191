"""The Gram matrix of a narrow Gaussian, as a band.

K(u, v) is negligible once u and v are a few σ apart. So with the points in order along a line, K is
nearly a band, and factorising it costs points × width² in place of points³. A ridge on the diagonal
outweighs what is left out. The larger the ridge, the narrower the band can be.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.kernels import Kernel

from .spaces import EPSILON, JITTERS, KernelSpace, NewtonSolver, dual_newton_solver

_BLOCK = 128  # rows of K that are computed at once
_DIRECTIONS = 12


def band_order(X: Array, sigma: float, ridge: float) -> tuple[Array, int]:
    """The order (n,) of the rows of X (n, d) that gives the narrowest band, and its width.

    Several lines are tried, in the plane in which the points spread most.
    """
    centred, reach = X - X.mean(axis=0), sigma * np.sqrt(np.log(10 / ridge))
    axes = np.linalg.eigh(centred.T @ centred)[1].T[::-1][:2]
    angles = np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS if len(axes) > 1 else np.zeros(1)
    lines = np.column_stack([np.cos(angles), np.sin(angles)])[:, : len(axes)] @ axes

    def along(places: Array) -> tuple[Array, int]:
        order = np.argsort(places)
        ends = np.searchsorted(places[order], places[order] + reach, "right")
        return order, int((ends - np.arange(len(places))).max())

    return min(map(along, lines @ centred.T), key=lambda each: each[1])


class BandedSpace(KernelSpace):
    """K + ridge·I for the interior-point method, on points X (n, d) in their `band_order`."""

    def __init__(self, kernel: Kernel, X: Array, width: int, ridge: float) -> None:
        super().__init__(kernel, X)
        self.band = np.zeros((width, len(X)), order="F")  # entry (j, i) is K(xᵢ, xᵢ₊ⱼ)
        for start in range(0, len(X), _BLOCK):
            rows = kernel.gram(X[start : start + _BLOCK], X[start : start + _BLOCK + width])
            rows[rows < EPSILON] = 0  # products of these would be subnormal, and slow
            for i, row in enumerate(rows):
                self.band[: len(row) - i, start + i] = row[i : i + width]
        self.band[0] += ridge
        self._factor = np.empty_like(self.band)

    def scores(self, weights: Array) -> Array:
        from scipy.linalg.blas import dsbmv

        return np.asarray(dsbmv(len(self.band) - 1, 1.0, self.band, weights, lower=1))

    def newton_solver(self, D: Array) -> NewtonSolver:
        """As in `KernelSpace`, but a solver serves only until the next is made."""
        from scipy.linalg.lapack import dpbtrf, dpbtrs

        for jitter in JITTERS:
            self._factor[:] = self.band
            self._factor[0] = (self.band[0] + D) * (1 + jitter)
            factor, failed = dpbtrf(self._factor, lower=1, overwrite_ab=1)
            if not failed:
                break
        return dual_newton_solver(lambda h: dpbtrs(factor, h, lower=1)[0], self.scores, len(D))
