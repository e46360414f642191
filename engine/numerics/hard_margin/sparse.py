"""The nearest point of the hull, for a Gaussian so narrow that most points are support vectors.

That is too many for Wolfe's method. But each point then has few neighbours, so the Gram matrix is
sparse and well conditioned, and accelerated gradient ascent on the dual suits it.
"""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .floating_point import NearestPoint

_MAX_DISTANCE = 6  # in units of σ: a kernel value from further off is under 3e-16
_MAX_WORK = 1e10  # multiplications


def _signed_kernel(sigma: float, X: Array, y: Array, max_pairs: int) -> Any:
    """The sparse matrix (n, n) of yᵢyⱼKᵢⱼ, or None if it has over `max_pairs` entries."""
    from scipy.sparse import vstack
    from scipy.spatial import KDTree

    tree = KDTree(X)
    if tree.count_neighbors(tree, _MAX_DISTANCE * sigma) > max_pairs:
        return None
    blocks = []
    for start in range(0, len(X), 500):
        checkpoint()
        rows = KDTree(X[start : start + 500])
        block = rows.sparse_distance_matrix(tree, _MAX_DISTANCE * sigma, output_type="coo_matrix")
        block.data = y[start + block.row] * y[block.col] * np.exp(-((block.data / sigma) ** 2))
        blocks.append(block.tocsr())
    return vstack(blocks)


def nearest_by_sparse_ascent(
    sigma: float, X: Array, y: Array, max_pairs: int = 7_000_000
) -> NearestPoint | None:
    """Find the nearest point for X (n, 2) and y (n,), or None if too many pairs are neighbours.

    It stops early at the limit on work, so check `uncertainty`.
    """
    Q = _signed_kernel(sigma, X, y, max_pairs)
    if Q is None:
        return None
    curvature = abs(Q) @ np.ones(len(X))
    alpha = lookahead = 1 / curvature
    rounds, streak = math.ceil(_MAX_WORK / 50 / (Q.nnz + 30 * len(X))), 0
    for done in range(rounds):
        for _ in range(50):
            checkpoint(done / rounds)
            new = np.maximum(0, lookahead + (1 - Q @ lookahead) / curvature)
            has_overshot = (curvature * (lookahead - new)) @ (new - alpha) > 0
            streak = 0 if has_overshot else streak + 1
            alpha, lookahead = new, new + streak / (streak + 3) * (new - alpha)
        weights = alpha / alpha.sum()
        projections = Q @ weights
        norm2, min_projection = float(weights @ projections), float(projections.min())
        if min_projection >= (1 - 1e-10) * norm2:
            break
    return NearestPoint(weights, norm2, min_projection, 1e-15)
