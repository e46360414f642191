"""Pairing the rows of two matrices, whatever their order. Rows may repeat."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from mlchalk.engine.core.arrays import Array

Sparse = Any  # a scipy.sparse.csr_array
UNPAIRED = -1
_MAX_COMPARED = 4_000_000  # pairs of rows, in the search for similar ones


def bounded(values: Array) -> Array:
    """With undefined and huge values made finite, so that their squares are too."""
    return np.asarray(np.nan_to_num(values, nan=1e150).clip(-1e150, 1e150))


def sparse(values: Any) -> Sparse:
    return csr_array(values, dtype=float)


def keys(X: Sparse) -> Array:
    """Three random mixtures (n, 3) of each row's entries. Different rows get different keys."""
    rng = np.random.default_rng(0)
    mixtures = rng.uniform(0.5, 1, (X.shape[1], 3)) * rng.choice([-1, 1], (X.shape[1], 3))
    return bounded(X @ mixtures)


def key_errors(X: Sparse, share: float, unit: float) -> Array:
    """How far rounding each entry by a `share` of itself, or by `unit`, can move a row's key."""
    size = np.nan_to_num(abs(X).sum(axis=1), posinf=0)
    return np.asarray((share + 1e-12) * size + unit * (np.diff(X.indptr) + 2))


def pair_keys(theirs: Array, ours: Array, errors: Array) -> Array:
    """For each of their keys, the index of an equal one of ours, used once, or `UNPAIRED`."""
    partners, free = np.full(len(theirs), UNPAIRED), np.arange(len(ours))
    # A row that loses its nearest partner to another tries again among those that are left.
    while len(free) and len(waiting := np.flatnonzero(partners == UNPAIRED)):
        distinct, groups, sizes = np.unique(
            ours[free], axis=0, return_inverse=True, return_counts=True
        )
        distances, nearest = KDTree(distinct).query(theirs[waiting], p=np.inf)
        near = np.flatnonzero(distances <= errors[waiting])
        if not len(near):
            break
        near = near[np.argsort(nearest[near], kind="stable")]
        waiting, nearest = waiting[near], nearest[near]
        rank = np.arange(len(near)) - np.searchsorted(nearest, nearest)
        served = rank < sizes[nearest]
        members, starts = free[np.argsort(groups, kind="stable")], np.cumsum(sizes) - sizes
        partners[waiting[served]] = members[(starts[nearest] + rank)[served]]
        free = np.setdiff1d(free, partners)
    return partners


def pair_rows(theirs: Sparse, ours: Sparse, share: float = 0, unit: float = 0) -> Array:
    return pair_keys(keys(theirs), keys(ours), key_errors(theirs, share, unit))


def column_order(theirs: Sparse, ours: Sparse, share: float, unit: float) -> Array | None:
    """Which of our columns each of theirs is, if they hold our values in another order."""

    def signatures(X: Sparse) -> Array:
        # None of these depends on the order of the rows or of the columns.
        size = abs(X)
        lengths = size.sum(axis=1)
        return np.column_stack(
            [X.sum(axis=0), size.T @ np.sqrt(lengths), size.T @ np.log1p(size @ size.sum(axis=0))]
        )

    first, second = bounded(signatures(theirs)), signatures(ours)
    errors = (4 * share + 1e-10) * np.abs(first).max(axis=1) + 20 * unit * theirs.shape[0]
    order = pair_keys(first, second, errors)
    return None if (order == UNPAIRED).any() else order


def unit_rows(X: Sparse) -> Sparse:
    """Scale each row to length 1. A blank row stays blank."""
    lengths = np.sqrt(X.multiply(X).sum(axis=1))
    return sparse(X.multiply(1 / np.where(lengths > 0, lengths, 1)[:, None]))


def most_similar(theirs: Sparse, ours: Sparse) -> tuple[Array, Array]:
    """For each of their rows, the most similar of ours and a similarity from 0 to 1.

    Where there are very many rows, only their first ones are compared. The rest get 0.
    """
    count = min(theirs.shape[0], max(1, _MAX_COMPARED // ours.shape[0]))
    first = theirs[:count]
    sizes = [X.multiply(X).sum(axis=1) for X in (first, ours)]
    similarity = np.nan_to_num(2 * (first @ ours.T).toarray() / np.add.outer(*sizes))
    nearest, best = np.zeros(theirs.shape[0], int), np.zeros(theirs.shape[0])
    nearest[:count], best[:count] = similarity.argmax(axis=1), similarity.max(axis=1)
    return nearest, best


def similarity_in_place(theirs: Sparse, ours: Sparse) -> Array:
    """The similarity, as in `most_similar`, of each row to ours in the same place."""
    sizes = theirs.multiply(theirs).sum(axis=1) + ours.multiply(ours).sum(axis=1)
    return np.asarray(np.nan_to_num(2 * theirs.multiply(ours).sum(axis=1) / sizes))
