"""The product Kc for a Gaussian kernel on many points in the plane, in time proportional to n.

Along one axis, exp(−(u − v)²/σ²) = 2/(σ√π) ∫ g(u − t)·g(v − t) dt, where g(s) = exp(−2s²/σ²). On
nodes t that are σ/4 apart, the trapezoid rule gives that integral to within 2e-17 of itself. So
each cᵢ is spread over the nodes near its point, and each point then gathers from those near it.
The result is as accurate as a sum over K itself.
"""

import math
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.point_sets import equal_rows, squared_differences

_REACH = 19  # nodes: beyond this, g is under 1e-17
_TILE = 32  # nodes along a side: the points in one tile share a window of nodes
_WINDOW = _TILE + 2 * _REACH
_MAX_NODES = 4_000_000
_COST_OF_POINT, _COST_OF_TILE = 300, 20_000  # in values of K that take as long to compute


class GaussTransform:
    """For the points X (n, 2), and the kernel exp(−‖u − v‖²/σ²)."""

    def __init__(self, X: Array, sigma: float) -> None:
        self.X, self.sigma = X, sigma
        # A spacing of few binary digits puts every node exactly in its place.
        mantissa, exponent = math.frexp(sigma / 4)
        self.spacing = math.ldexp(math.floor(64 * mantissa), exponent - 6)
        self.tiles = np.floor(X / (_TILE * self.spacing))  # (n, 2)
        self.shape = np.ptp(self.tiles, axis=0) * _TILE + _WINDOW

    @cached_property
    def cost(self) -> float:
        """How many values of K take as long as one product. It is infinite if there can be none."""
        if self.shape.prod() > _MAX_NODES or np.abs(self.tiles).max() > 1e11:
            return math.inf
        return _COST_OF_POINT * len(self.X) + _COST_OF_TILE * len(equal_rows(self.tiles)[0])

    @cached_property
    def _windows(self) -> list[tuple[Array, tuple[slice, slice], Array, Array]]:
        """For each tile: its m points, its window, and g (m, `_WINDOW`) along each axis."""
        firsts, groups = equal_rows(self.tiles)
        members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
        origin, windows = self.tiles.min(axis=0), []
        for tile, points in zip(self.tiles[firsts], members, strict=True):
            checkpoint()
            nodes = (_TILE * tile[:, None] + np.arange(_WINDOW) - _REACH) * self.spacing
            across, up = (
                np.exp(squared_differences(u, t) * (-2 / self.sigma**2))
                for u, t in zip(self.X[points].T, nodes, strict=True)
            )
            i, j = (_TILE * (tile - origin)).astype(int)
            windows.append((points, np.s_[i : i + _WINDOW, j : j + _WINDOW], across, up))
        return windows

    def times(self, c: Array) -> Array:
        """The product Kc (n,), for c (n,)."""
        nodes, product = np.zeros(self.shape.astype(int)), np.empty(len(c))
        for points, window, across, up in self._windows:
            if len(used := np.flatnonzero(weights := c[points])):
                nodes[window] += (across[used].T * weights[used]) @ up[used]
        checkpoint()
        for points, window, across, up in self._windows:
            product[points] = np.einsum("ij,ij->i", across @ nodes[window], up)
        return product * (4 / math.pi * (self.spacing / self.sigma) ** 2)
