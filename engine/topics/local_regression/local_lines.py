"""The weighted least-squares line at a query q, with weights w = exp(−(x − q)²/2τ²).

    slope = Σ w (x − x̄)(y − ȳ) / Σ w (x − x̄)²,   prediction = ȳ + slope · (q − x̄),

where x̄ and ȳ are weighted means. Only the weights' ratios matter, and they are kept as ratios:
the weights themselves underflow to 0 when q is 39τ from the data.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

_MAX_EXPONENT = 120  # a weight e⁻¹²⁰ times the second largest cannot reach the last digit
_MAX_PAIRS = 30_000  # of a query and a point at a time, few enough to stay in the processor's cache


class Grouped(NamedTuple):
    """The points grouped by x. Those that share an x act as that many copies of their mean."""

    x: Array  # distinct and ascending
    y: Array
    counts: Array

    @classmethod
    def of(cls, xy: Array) -> "Grouped":
        x, group, count = np.unique(xy[:, 0], return_inverse=True, return_counts=True)
        return cls(x, np.bincount(group, xy[:, 1]) / count, count.astype(float))


class Lines(NamedTuple):
    """One line for each query, through its weighted means."""

    x_mean: Array
    y_mean: Array
    slope: Array
    prediction: Array


def lines_at(data: Grouped, q: Array, tau: Array | float) -> Lines:
    """Fit a line at each query in q (k,), with one τ or k. The data needs two distinct x."""
    taus = np.broadcast_to(tau, q.shape)
    nearest, second = _two_nearest(data.x, q)
    reach = 1.001 * np.hypot(data.x[second] - q, np.sqrt(2 * _MAX_EXPONENT) * taus)
    first = np.searchsorted(data.x, q - reach)
    width = int((np.searchsorted(data.x, q + reach, "right") - first).max())
    first = np.minimum(first, len(data.x) - width)
    found, step = np.empty((4, len(q))), max(1, _MAX_PAIRS // width)
    for start in range(0, len(q), step):
        checkpoint()
        part = slice(start, start + step)
        near = first[part, None] + np.arange(width) if width < len(data.x) else slice(None)
        with np.errstate(all="ignore"):
            found[:, part] = _fit(data, near, q[part], taus[part], nearest[part], second[part])
    return Lines(*found)


def relative_weights(x: Array, q: Array | float, tau: Array | float, to: Array | float) -> Array:
    """w(x)/w(`to`), for x no nearer to q than `to` is."""
    # The difference of the two squared distances, factorised so that a far q loses no digits.
    excess = (x - to) * ((x - q) + (to - q))
    return np.asarray(np.exp((excess / (-2 * tau**2)).clip(-800, 0)))


def _two_nearest(x: Array, q: Array) -> tuple[Array, Array]:
    """The indices of the nearest x to each query, and of the next nearest."""

    def nearer(left: Array, right: Array) -> Array:
        gap = (x.take(left, mode="clip") - q) + (x.take(right, mode="clip") - q)
        return np.where((right >= len(x)) | ((left >= 0) & (gap >= 0)), left, right)

    above = np.searchsorted(x, q)
    nearest = nearer(above - 1, above)
    return nearest, nearer(nearest - 1, nearest + 1)


def _fit(
    data: Grouped, near: Array | slice, q: Array, tau: Array, nearest: Array, second: Array
) -> Lines:
    """Fit the lines with the origin at the nearest point, which then adds to no sum but Σw.

    The other points weigh εr, with r at most their count. Dividing ε out of the slope leaves it
    right even where ε underflows, and the line then joins the two nearest x.
    """
    x0, y0, x1 = data.x[nearest], data.y[nearest], data.x[second]
    u, v = data.x[near] - x0[:, None], data.y[near] - y0[:, None]
    r = relative_weights(data.x[near], q[:, None], tau[:, None], x1[:, None])
    r *= data.counts[near] * (u != 0)
    epsilon = relative_weights(x1, q, tau, x0)
    share = epsilon / (data.counts[nearest] + epsilon * r.sum(axis=1))
    ru = r * u
    Su, Sv, Suu, Suv = ru.sum(axis=1), np.vecdot(r, v), np.vecdot(ru, u), np.vecdot(ru, v)
    slope = (Suv - share * Su * Sv) / (Suu - share * Su * Su)
    y_mean = y0 + share * Sv
    return Lines(x0 + share * Su, y_mean, slope, y_mean + slope * (q - x0 - share * Su))
