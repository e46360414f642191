"""The exact minimiser of Σ max(0, 1 − zᵢ·w) + C‖w‖² in the plane, where zᵢ = yᵢxᵢ.

The creases zᵢ·w = 1 cut the plane into cells, on each of which the function is a round bowl.
We walk downhill, along a crease wherever we can. No crease is walked twice, so the walk ends.
The zᵢ are integers and w is a pair of fractions, so nothing is rounded.
"""

from bisect import bisect_left
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.as_typed import over_one_denominator


def minimiser(Z: Array, C: Fraction) -> Array:
    """At C = 0 there may be many minimisers, and this is the shortest."""
    # A slope of the loss is a whole number, which a penalty this small can never outweigh: it
    # only chooses among the minimisers of the loss.
    C = C or Fraction(1, 10 * max(1, np.abs(Z).max()) ** 2)
    w = np.array([Fraction(0), Fraction(0)])
    while True:
        checkpoint()
        top, bottom = over_one_denominator(w)
        gaps = bottom - Z @ top  # 1 − zᵢ·w, times `bottom`
        creases = Z[gaps == 0]
        gradient = 2 * C * w - Z[gaps > 0].sum(axis=0)
        way = _along_a_crease(creases, gradient, top)
        if way is None:
            way = _into_a_cell(creases, gradient)
        if way is None:
            return w
        # Leaping from cell to cell could zigzag for ever, so from inside one we stop at its edge.
        to_edge = not len(creases) and any(w)
        slope, bend = _slope(creases, gradient, way), 2 * C * (way @ way)
        w = w + way * _best_step(gaps, bottom, Z @ way, slope, bend, to_edge)


def _slope(creases: Array, gradient: Array, way: Array) -> Fraction:
    """`gradient` leaves out the points on `creases`, which gain a loss if their score falls."""
    return Fraction(gradient @ way + np.maximum(0, -(creases @ way)).sum())


def _quarter_turn(vectors: Array) -> Array:
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def _along_a_crease(creases: Array, gradient: Array, w: Array) -> Array | None:
    """The steepest way down along one of the creases that meet at w, if there is one."""
    if not len(creases):
        return None
    # In order of angle, moving along one crease gives a loss to all on one side of it.
    z = creases[np.argsort(creases @ _quarter_turn(w))]
    losing = np.vstack([z.cumsum(axis=0), z[::-1].cumsum(axis=0)[::-1]])
    ways = np.vstack([_quarter_turn(z), -_quarter_turn(z)])
    top, bottom = over_one_denominator(gradient)
    slopes = ((top - bottom * losing) * ways).sum(axis=1) // np.abs(ways).sum(axis=1)
    steepest = slopes.argmin()
    return np.asarray(ways[steepest]) if slopes[steepest] < 0 else None


def _into_a_cell(creases: Array, gradient: Array) -> Array | None:
    """Straight down the bowl on one side of the crease or the other, if either goes down."""
    for bowl in (gradient, gradient - creases.sum(axis=0)):
        way = over_one_denominator(-bowl)[0]
        if _slope(creases, gradient, way) < 0:
            return way
    return None


def _best_step(
    gaps: Array, bottom: int, rates: Array, slope: Fraction, bend: Fraction, to_edge: bool
) -> Fraction:
    """Where the slope reaches zero. It grows at the rate `bend`, and jumps at each crease."""
    ahead = gaps * rates > 0
    gaps, rates = np.abs(gaps[ahead]), np.abs(rates[ahead])
    order = np.argsort(gaps * rates.max(initial=0) ** 2 // rates)
    gaps, rates = gaps[order], rates[order]
    jumps = [0, *rates.cumsum()]

    def crease(k: int) -> Fraction:
        return Fraction(gaps[k], bottom * rates[k])

    def rises_after(k: int) -> bool:
        return bool(slope + bend * crease(k) + jumps[k + 1] >= 0)

    k = 0 if to_edge else bisect_left(range(len(gaps)), True, key=rises_after)
    level = Fraction(-(slope + jumps[k]) / bend)
    return min(level, crease(k)) if k < len(gaps) else level
