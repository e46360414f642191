"""A few weighted nodes that stand for many points, so that a picture's sums stay cheap."""

import numpy as np

from mlchalk.engine.core.arrays import Array

_HALVINGS = 5


def summarised(points: Array) -> tuple[Array, Array]:
    """Nodes (k, m) and their weights (k,) for points (n, m). A few points stand for themselves.

    The points are halved again and again, along each axis in turn. Each part is then replaced by
    2m nodes that have its mean and its covariance.
    """
    (n, m), parts = points.shape, 2**_HALVINGS
    if n <= 2 * m * parts:
        return points, np.ones(n)
    for level in range(_HALVINGS):
        points = points[np.lexsort([points[:, level % m], np.arange(n) * 2**level // n])]
    part = np.arange(n) * parts // n
    firsts, counts = np.searchsorted(part, np.arange(parts)), np.bincount(part)
    means = np.add.reduceat(points, firsts) / counts[:, None]
    units = np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    offsets = (points - means[part]) / units
    products = np.add.reduceat(offsets[:, :, None] * offsets[:, None], firsts)
    variances, axes = np.linalg.eigh(products / counts[:, None, None])
    arms = (axes * np.sqrt(m * variances.clip(0))[:, None]).transpose(0, 2, 1) * units
    nodes = means[:, None] + np.concatenate([arms, -arms], axis=1)
    return nodes.reshape(-1, m), np.repeat(counts / (2 * m), 2 * m)
