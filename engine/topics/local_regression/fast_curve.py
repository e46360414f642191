"""Predictions at many queries, in time that grows with points + queries and not their product.

A Gaussian is the convolution of two narrower ones, and on a fine enough grid of nodes g that
integral is a sum, right to 13 digits:

    exp(−(x − q)²/2τ²) ∝ Σ_g exp(−(x − g)²/τ²) · exp(−(g − q)²/τ²).

So each point is spread onto its nearby nodes once, and each query gathers from its own. A query
with too little weight near it for those digits to be enough is fitted directly.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .local_lines import Grouped, lines_at

_SPACING = 0.39  # of the nodes, in τ
_OFFSETS = np.arange(-14, 16)
_MAX_DIRECT_PAIRS = 12_000
_CHUNK_SIZE = 400  # places at a time, so that their nodes stay in the processor's cache
_MIN_WEIGHT = 1e-5  # near a query, for each point in the data


def predictions(data: Grouped, q: Array, taus: Array) -> Array:
    """Predict at the queries q (k,) with each of `taus` (t,), giving an array (t, k)."""
    if len(q) * len(data.x) <= _MAX_DIRECT_PAIRS:
        lines = lines_at(data, np.tile(q, len(taus)), np.repeat(taus, len(q)))
        return lines.prediction.reshape(len(taus), len(q))
    rows = np.empty((len(taus), len(q)))
    for row, tau in zip(rows, taus, strict=True):
        checkpoint()
        row[:] = _through_nodes(data, q, tau)
        is_missing = np.isnan(row)
        if is_missing.any():
            row[is_missing] = lines_at(data, q[is_missing], tau).prediction
    return rows


def _through_nodes(data: Grouped, q: Array, tau: float) -> Array:
    """Predict at q (k,) by way of the nodes, giving NaN where that would be inaccurate."""
    cells, within = np.divmod(np.concatenate([data.x, q]), _SPACING * tau)
    if np.abs(cells).max() > 1e14:
        return np.full(len(q), np.nan)
    # Long empty stretches get no nodes, so an outlier costs no memory.
    used, cell = np.unique(cells, return_inverse=True)
    starts = np.cumsum(np.minimum(np.diff(used, prepend=used[0]), len(_OFFSETS))).astype(int)
    first, n, size = starts[cell], len(data.x), starts[-1] + len(_OFFSETS)
    y_centre = np.average(data.y, weights=data.counts)
    masses = np.array([data.counts, data.counts * (data.y - y_centre)])
    spread = np.zeros((2, size))
    for part in _chunks(n):
        nodes, t = _around(first[part], within[part] / tau)
        kernel = np.exp(-t * t)
        for total, mass in zip(spread, masses[:, part], strict=True):
            total += np.bincount(nodes.ravel(), (kernel * mass[:, None]).ravel(), size)
    gathered = [
        _gather(spread, *_around(first[n:][part], within[n:][part] / tau), data.counts.sum())
        for part in _chunks(len(q))
    ]
    return np.asarray(y_centre + np.concatenate(gathered))


def _chunks(count: int) -> list[slice]:
    return [slice(start, min(start + _CHUNK_SIZE, count)) for start in range(0, count, _CHUNK_SIZE)]


def _around(first: Array, within: Array) -> tuple[Array, Array]:
    """The nodes near each place, and their signed distances from it, divided by τ."""
    return first[:, None] + np.arange(len(_OFFSETS)), _SPACING * _OFFSETS - within[:, None]


def _gather(spread: Array, nodes: Array, t: Array, points: float) -> Array:
    w, wy = spread.take(nodes, axis=1) * np.exp(-t * t)
    # Between x and q the nodes' weights have mean (x + q)/2 and variance τ²/4. With
    # d = (x − q)/τ, then, 2t averages to d and 4t² − 1 averages to d².
    d, S = 2 * t, w.sum(axis=1)
    with np.errstate(all="ignore"):
        d_mean, y_mean = np.vecdot(w, d) / S, wy.sum(axis=1) / S
        variance = np.vecdot(w, d * d) / S - 1 - d_mean**2
        slope = (np.vecdot(wy, d) / S - d_mean * y_mean) / variance
        is_trusted = S * np.minimum(variance, 1) > _MIN_WEIGHT * points
        return np.where(is_trusted, y_mean - slope * d_mean, np.nan)
