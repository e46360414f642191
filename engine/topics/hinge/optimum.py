"""The exact minimiser of Σ max(0, 1 − zᵢ·w) + C‖w‖² in the plane, where zᵢ = yᵢxᵢ.

The function has a kink along each line zᵢ·w = 1. These lines cut the plane into cells, and on
each cell it is quadratic. The search makes exact line searches downhill, along a kink wherever
it can. It follows no kink twice, so it ends. The zᵢ are integers and w is a pair of fractions,
so nothing is rounded.
"""

from bisect import bisect_left
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.as_typed import over_one_denominator


def minimiser(Z: Array, C: Fraction) -> Array:
    """Find the best w (2,) for Z (N, 2). At C = 0 there may be many, and this is the shortest."""
    # A slope of the loss is a whole number, which a penalty this small can never outweigh: it
    # only chooses among the minimisers of the loss.
    C = C or Fraction(1, 10 * max(1, np.abs(Z).max()) ** 2)
    w = np.array([Fraction(0), Fraction(0)])
    while True:
        checkpoint()
        top, bottom = over_one_denominator(w)
        gaps = bottom - Z @ top  # 1 − zᵢ·w, times `bottom`
        kinks = Z[gaps == 0]
        gradient = 2 * C * w - Z[gaps > 0].sum(axis=0)
        direction = _along_a_kink(kinks, gradient, top)
        if direction is None:
            direction = _into_a_cell(kinks, gradient)
        if direction is None:
            return w
        # Steps from cell to cell could zigzag for ever, so one from inside stops at the edge.
        to_edge = not len(kinks) and any(w)
        slope, curvature = _slope(kinks, gradient, direction), 2 * C * (direction @ direction)
        w = w + direction * _line_search(gaps, bottom, Z @ direction, slope, curvature, to_edge)


def _slope(kinks: Array, gradient: Array, direction: Array) -> Fraction:
    """The directional derivative. `gradient` leaves out the points that are on `kinks`."""
    return Fraction(gradient @ direction + np.maximum(0, -(kinks @ direction)).sum())


def _perpendicular(vectors: Array) -> Array:
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def _along_a_kink(kinks: Array, gradient: Array, w: Array) -> Array | None:
    """The steepest descent direction along one of the kinks that meet at w, if any."""
    if not len(kinks):
        return None
    # In order of angle, moving along one kink gives a loss to all on one side of it.
    z = kinks[np.argsort(kinks @ _perpendicular(w))]
    losing = np.vstack([z.cumsum(axis=0), z[::-1].cumsum(axis=0)[::-1]])
    directions = np.vstack([_perpendicular(z), -_perpendicular(z)])
    top, bottom = over_one_denominator(gradient)
    slopes = ((top - bottom * losing) * directions).sum(axis=1) // np.abs(directions).sum(axis=1)
    steepest = slopes.argmin()
    return np.asarray(directions[steepest]) if slopes[steepest] < 0 else None


def _into_a_cell(kinks: Array, gradient: Array) -> Array | None:
    """The negative gradient on one side of the kink or the other, if either is downhill."""
    for one_sided in (gradient, gradient - kinks.sum(axis=0)):
        direction = over_one_denominator(-one_sided)[0]
        if _slope(kinks, gradient, direction) < 0:
            return direction
    return None


def _line_search(
    gaps: Array, bottom: int, rates: Array, slope: Fraction, curvature: Fraction, to_edge: bool
) -> Fraction:
    """The step at which the slope is 0. It grows at the rate `curvature` and jumps at kinks."""
    ahead = gaps * rates > 0
    gaps, rates = np.abs(gaps[ahead]), np.abs(rates[ahead])
    order = np.argsort(gaps * rates.max(initial=0) ** 2 // rates)
    gaps, rates = gaps[order], rates[order]
    jumps = [0, *rates.cumsum()]

    def kink(k: int) -> Fraction:
        return Fraction(gaps[k], bottom * rates[k])

    def rises_after(k: int) -> bool:
        return bool(slope + curvature * kink(k) + jumps[k + 1] >= 0)

    k = 0 if to_edge else bisect_left(range(len(gaps)), True, key=rises_after)
    level = Fraction(-(slope + jumps[k]) / curvature)
    return min(level, kink(k)) if k < len(gaps) else level
