"""Distances between points, and which points are equal, in any number of dimensions."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array

_FEW_FEATURES = 3  # up to here, going through the features one at a time is the quickest


def squared_differences(u: Array, v: Array) -> Array:
    """The matrix (m, n) of (uᵢ − vⱼ)², for u (m,) and v (n,)."""
    differences = np.ascontiguousarray(v) - u[:, None]
    return np.asarray(np.square(differences, out=differences))


def squared_distances_to(V: Array) -> Callable[[Array], Array]:
    """The function from points U (m, d) to their squared distances (m, n) to the points V (n, d).

    ‖u‖² + ‖v‖² − 2uᵀv is quick, but loses the digits of a distance that is far less than ‖u‖. So
    the points are centred, and such distances are taken again from the differences.
    """
    if V.shape[1] <= _FEW_FEATURES or len(V) < 2:
        columns = np.ascontiguousarray(V.T)
        return lambda U: _by_differences(U, columns)
    centre = V.mean(axis=0)
    extended = np.empty((len(V), len(centre) + 2))  # each row is v, ‖v‖², 1
    centred = np.subtract(V, centre, out=extended[:, :-2])
    extended[:, -2], extended[:, -1] = np.einsum("ij,ij->i", centred, centred), 1

    def distances(U: Array) -> Array:
        moved = U - centre
        norms = np.einsum("ij,ij->i", moved, moved)
        squares = np.column_stack([-2 * moved, np.ones(len(U)), norms]) @ extended.T
        close = np.flatnonzero(squares < norms[:, None] / 500)
        for start in range(0, len(close), 1000):
            i, j = np.divmod(close[start : start + 1000], len(V))
            squares[i, j] = np.square(U[i] - V[j]).sum(axis=1)
        return np.asarray(squares)

    return distances


def _by_differences(U: Array, columns: Array) -> Array:
    """The squared distances (m, n) from the rows of U (m, d) to the `columns` (d, n)."""
    if len(columns) > _FEW_FEATURES:
        return np.asarray(np.square(U[:, :, None] - columns).sum(axis=1))
    squares = squared_differences(U[:, 0], columns[0])
    for j in range(1, len(columns)):
        squares += squared_differences(U[:, j], columns[j])
    return squares


def equal_rows(X: Array) -> tuple[Array, Array]:
    """Group the equal rows of X (n, d). Gives an index for each group, and each row's group."""
    if X.shape[1] <= _FEW_FEATURES:
        order = np.lexsort(X.T[::-1])
    else:  # sorting rows as strings of bytes is far quicker; adding 0 turns −0 into 0
        table = np.ascontiguousarray(X + 0.0)
        order = np.argsort(table.view(f"V{table[0].nbytes}").ravel(), kind="stable")
    is_first = np.ones(len(X), dtype=bool)
    for start in range(0, len(X), 2000):
        rows = order[start : start + 2001]
        # Most neighbours differ early, and only the others need be compared in full.
        alike = np.flatnonzero((X[rows[1:], :8] == X[rows[:-1], :8]).all(axis=1))
        is_first[start + 1 + alike] = (X[rows[alike + 1]] != X[rows[alike]]).any(axis=1)
    group = np.empty(len(X), dtype=int)
    group[order] = is_first.cumsum() - 1
    return order[is_first], group
