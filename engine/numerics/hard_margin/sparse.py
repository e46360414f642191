"""The nearest point of the hull, for a Gaussian so narrow that most points are support vectors.

That is too many for Wolfe's method. But each point then has few neighbours, so the Gram matrix is
sparse and well conditioned, and accelerated gradient ascent on the dual suits it.
"""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import Kernel, blocks

from .floating_point import NearestPoint

_MAX_DISTANCE = 6  # in units of σ: a kernel value from further off is under 3e-16
_MAX_TREE_FEATURES = 3  # with more, a k-d tree looks at most pairs anyway
_MAX_WORK = 1e10  # multiplications


def _signed_kernel(sigma: float, X: Array, y: Array, max_pairs: int) -> Any:
    """The sparse matrix (n, n) of yᵢyⱼKᵢⱼ, or None if it has over `max_pairs` entries."""
    from scipy.sparse import vstack
    from scipy.spatial import KDTree

    if X.shape[1] > _MAX_TREE_FEATURES:
        return _from_every_pair(sigma, X, y, max_pairs)
    tree = KDTree(X)
    if tree.count_neighbors(tree, _MAX_DISTANCE * sigma) > max_pairs:
        return None
    parts = []
    for start in range(0, len(X), 500):
        checkpoint()
        rows = KDTree(X[start : start + 500])
        block = rows.sparse_distance_matrix(tree, _MAX_DISTANCE * sigma, output_type="coo_matrix")
        block.data = y[start + block.row] * y[block.col] * np.exp(-((block.data / sigma) ** 2))
        parts.append(block.tocsr())
    return vstack(parts)


def _from_every_pair(sigma: float, X: Array, y: Array, max_pairs: int) -> Any:
    """The same as `_signed_kernel`. It gives up once the rows so far have twice their share."""
    from scipy.sparse import csr_array, vstack

    rows, parts, count = Kernel("gaussian", sigma=sigma).against(X), [], 0
    for block in blocks(len(X), len(X), X.shape[1]):
        K = rows(X[block])
        is_near = np.greater(K, math.exp(-(_MAX_DISTANCE**2)))
        count += int(np.count_nonzero(is_near))
        if count > max_pairs * min(1, 2 * block.stop / len(X)):
            return None
        parts.append(csr_array(K * is_near * y * y[block, None]))
    return vstack(parts)


def nearest_by_sparse_ascent(
    sigma: float, X: Array, y: Array, max_pairs: int = 7_000_000
) -> NearestPoint | None:
    """Find the nearest point for X (n, d) and y (n,), or None if too many pairs are neighbours.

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
