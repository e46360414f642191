"""The log-likelihood over a grid of θ, for the picture only.

ℓ(θ) is linear in θ apart from Σ a(θ₀ + θ₁xᵢ). With many distinct x, that sum is taken by a
quadrature rule, so that a grid costs the same for any number of points.

With more features the grid is a slice: the other slopes are held, and add an offset to each η.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.quadrature import summarised

from .families import CustomFamily, Exponential, Family

MAX_NODES = 64
_TABLE_SIZE = 2000


def _quadrature(u: Array) -> tuple[Array, Array]:
    """Summarise u (m,) by weighted nodes, two for each bin, that match its first three moments."""
    nodes, counts = np.unique(u, return_counts=True)
    if len(nodes) <= MAX_NODES:
        return nodes, counts.astype(float)
    # Bins are narrow both in width and in count, so that neither a gap nor a cluster is blurred.
    cuts = np.linspace(0, 1, MAX_NODES // 4, endpoint=False)
    edges = np.concatenate(
        [nodes[0] + cuts * np.ptp(nodes), nodes[(cuts * len(nodes)).astype(int)]]
    )
    firsts = np.unique(np.searchsorted(nodes, edges))
    total = np.add.reduceat(counts, firsts)
    mean = np.add.reduceat(counts * nodes, firsts) / total
    offsets = nodes - np.repeat(mean, np.diff(firsts, append=len(nodes)))
    second, third = (np.add.reduceat(counts * offsets**k, firsts) / total for k in (2, 3))
    skew = third / (2 * second + 1e-300)
    half = np.sqrt(skew**2 + second)
    upper = (1 - skew / (half + 1e-300)) / 2
    return (
        np.concatenate([mean + skew - half, mean + skew + half]),
        np.concatenate([total * (1 - upper), total * upper]),
    )


class Held(NamedTuple):
    """The θ through which a slice passes."""

    intercept: float
    slope: float  # of the feature on show
    offsets: Array  # (m,), what the other features add to each η


class Surface:
    """The functions that the contour plot draws. Each takes a grid's axes θ₀ and θ₁."""

    def __init__(self, family: Family, x: Array, y: Array, held: Held | None = None) -> None:
        self.family, self.centre = family, float(np.median(x))
        u = x - self.centre
        self.sums = np.array([y.sum(), y @ u])
        if held is None:
            self.nodes, self.weights = _quadrature(u)
            self.offsets = np.zeros(len(self.nodes))
            self._edge = np.array([x.min(), x.max()]), np.zeros(2)
            return
        nodes, self.weights = summarised(np.column_stack([u, held.offsets]))
        self.nodes, self.offsets = nodes.T
        self._edge = x, held.offsets
        # The nodes' error in the gradient is taken out, so that the contours circle the maximum.
        height, slope = held.intercept + held.slope * self.centre, held.slope
        with np.errstate(all="ignore"):
            rough = self.weights * family.mean(height + slope * self.nodes + self.offsets)
            exact = family.mean(height + slope * u + held.offsets)
            error = np.array([rough.sum() - exact.sum(), rough @ self.nodes - exact @ u])
        self.sums += error if np.isfinite(error).all() else 0

    def highest_intercepts(self, theta1: Array) -> Array:
        """For each slope, the θ₀ below which every η is negative."""
        x, offsets = self._edge
        return np.asarray(-(np.multiply.outer(theta1, x) + offsets).max(axis=-1))

    def _lines(self, theta0: Array, theta1: Array) -> tuple[Array, Array, Array]:
        """Each line's height, slope and η at the nodes, on a grid half as fine: ℓ is smooth."""
        theta0, theta1 = (np.linspace(t[0], t[-1], (len(t) + 1) // 2) for t in (theta0, theta1))
        slope = theta1[:, None]
        height = theta0 + slope * self.centre
        return height, slope, height[..., None] + (slope[..., None] * self.nodes + self.offsets)

    def _sampled(self, function: Callable[[Array], Array], eta: Array) -> Array:
        """A typed formula can be slow, so over a modest range it is read from a fine table."""
        if not isinstance(self.family, CustomFamily) or not 0 < (span := np.ptp(eta)) < 100:
            return function(eta)
        low, gap = eta.min(), span / _TABLE_SIZE
        table, position = function(low + gap * np.arange(_TABLE_SIZE + 2)), (eta - low) / gap
        index = position.astype(int)
        return np.asarray(table[index] + (position - index) * np.diff(table)[index])

    def loss(self, theta0: Array, theta1: Array) -> Array:
        """The negative log-likelihood, up to a constant."""
        height, slope, eta = self._lines(theta0, theta1)
        with np.errstate(all="ignore"):
            loss = (
                self._sampled(self.family.a, eta) @ self.weights
                - height * self.sums[0]
                - slope * self.sums[1]
            )
        if isinstance(self.family, Exponential):
            is_inside = height - slope * self.centre < self.highest_intercepts(slope)
            return np.where(is_inside, loss, np.inf)
        return np.asarray(loss)

    def heights(self, theta0: Array, theta1: Array) -> Array:
        """The loss on a compressed scale, which has the same contours and interpolates better."""
        loss = self.loss(theta0, theta1)
        finite = np.sort(loss[np.isfinite(loss)])
        if not len(finite):
            return loss
        with np.errstate(all="ignore"):
            return np.asarray(
                np.arcsinh((loss - finite[0]) / (finite[len(finite) // 20] - finite[0] or 1))
            )

    def upward_curvature(self, theta0: Array, theta1: Array) -> Array:
        """A value in [−1, 1] that is above 0 exactly where H has a positive eigenvalue."""
        v = self.nodes - self.weights @ self.nodes / self.weights.sum()
        v = v / (np.sqrt(self.weights @ v**2 / self.weights.sum()) or 1)
        with np.errstate(all="ignore"):
            curvature = -self._sampled(self.family.variance, self._lines(theta0, theta1)[2])
            p, q, r = (curvature @ (self.weights * v**k) for k in range(3))
            if not v.any():
                r = p
            highest = (p + r) / 2 + np.hypot((p - r) / 2, q)
            return np.asarray(np.tanh(highest / self.weights.sum()))
