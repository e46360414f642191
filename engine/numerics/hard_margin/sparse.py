"""The nearest point of the hull under a Gaussian so narrow that most points are support vectors.

No corral could hold them all. But each point then has few neighbours, so the kernel matrix is
sparse and well conditioned, and accelerated gradient ascent on the dual suits it.
"""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .floating_point import Nearest

_REACH = 6  # in units of σ: a kernel value from further off is under 3e-16
_MAX_WORK = 1e10  # multiplications


def _signed_kernel(sigma: float, X: Array, y: Array, most_pairs: int) -> Any:
    """The sparse matrix of yᵢyⱼKᵢⱼ, or None if it would be too large."""
    from scipy.sparse import vstack
    from scipy.spatial import KDTree

    tree = KDTree(X)
    if tree.count_neighbors(tree, _REACH * sigma) > most_pairs:
        return None
    blocks = []
    for start in range(0, len(X), 500):
        checkpoint()
        rows = KDTree(X[start : start + 500])
        block = rows.sparse_distance_matrix(tree, _REACH * sigma, output_type="coo_matrix")
        block.data = y[start + block.row] * y[block.col] * np.exp(-((block.data / sigma) ** 2))
        blocks.append(block.tocsr())
    return vstack(blocks)


def nearest_sparsely(
    sigma: float, X: Array, y: Array, most_pairs: int = 7_000_000
) -> Nearest | None:
    """Stops at the optimum or at a limit on the work. None if too many pairs are neighbours."""
    Q = _signed_kernel(sigma, X, y, most_pairs)
    if Q is None:
        return None
    curvature = abs(Q) @ np.ones(len(X))
    alpha = ahead = 1 / curvature
    rounds, run = math.ceil(_MAX_WORK / 50 / (Q.nnz + 30 * len(X))), 0
    for done in range(rounds):
        for _ in range(50):
            checkpoint(done / rounds)
            new = np.maximum(0, ahead + (1 - Q @ ahead) / curvature)
            has_overshot = (curvature * (ahead - new)) @ (new - alpha) > 0
            run = 0 if has_overshot else run + 1
            alpha, ahead = new, new + run / (run + 3) * (new - alpha)
        weights = alpha / alpha.sum()
        heights = Q @ weights
        norm2, lowest = float(weights @ heights), float(heights.min())
        if lowest >= (1 - 1e-10) * norm2:
            break
    return Nearest(weights, norm2, lowest, 1e-15)
