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

from .lines import Grouped, lines_at

_SPACING = 0.39  # of the nodes, in τ
_OFFSETS = np.arange(-14, 16)
_FEW_PAIRS = 12_000
_CHUNK = 400  # places at a time, so that their nodes stay in the processor's cache
_TRUSTED = 1e-5


def predictions(data: Grouped, q: Array, taus: Array) -> Array:
    """One row for each τ."""
    if len(q) * len(data.x) <= _FEW_PAIRS:
        lines = lines_at(data, np.tile(q, len(taus)), np.repeat(taus, len(q)))
        return lines.prediction.reshape(len(taus), len(q))
    rows = np.empty((len(taus), len(q)))
    for row, tau in zip(rows, taus, strict=True):
        checkpoint()
        row[:] = _through_nodes(data, q, tau)
        doubtful = np.isnan(row)
        if doubtful.any():
            row[doubtful] = lines_at(data, q[doubtful], tau).prediction
    return rows


def _through_nodes(data: Grouped, q: Array, tau: float) -> Array:
    """NaN where the result is not to be trusted."""
    cells, within = np.divmod(np.concatenate([data.x, q]), _SPACING * tau)
    if np.abs(cells).max() > 1e14:
        return np.full(len(q), np.nan)
    # Long empty stretches get no nodes, so an outlier costs no memory.
    used, cell = np.unique(cells, return_inverse=True)
    starts = np.cumsum(np.minimum(np.diff(used, prepend=used[0]), len(_OFFSETS))).astype(int)
    first, n, size = starts[cell], len(data.x), starts[-1] + len(_OFFSETS)
    level = np.average(data.y, weights=data.counts)
    masses = np.array([data.counts, data.counts * (data.y - level)])
    spread = np.zeros((2, size))
    for part in _chunks(n):
        nodes, t = _around(first[part], within[part] / tau)
        bell = np.exp(-t * t)
        for total, mass in zip(spread, masses[:, part], strict=True):
            total += np.bincount(nodes.ravel(), (bell * mass[:, None]).ravel(), size)
    gathered = [
        _gather(spread, *_around(first[n:][part], within[n:][part] / tau), data.counts.sum())
        for part in _chunks(len(q))
    ]
    return np.asarray(level + np.concatenate(gathered))


def _chunks(count: int) -> list[slice]:
    return [slice(start, min(start + _CHUNK, count)) for start in range(0, count, _CHUNK)]


def _around(first: Array, within: Array) -> tuple[Array, Array]:
    """The nodes near each place, and how far on from it each is, in τ."""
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
        is_trusted = S * np.minimum(variance, 1) > _TRUSTED * points
        return np.where(is_trusted, y_mean - slope * d_mean, np.nan)
