"""Shattering: which labellings of m points a hypothesis class realises.

X (m, n) holds the points. Y (k, m) holds k labellings, one a row, True for label 1.
A class shatters a subset S of the points if it realises all 2^|S| labellings of S.
Its VC dimension d is the size of the largest set that it can shatter.
"""

from collections.abc import Iterator

import numpy as np

Array = np.ndarray


def all_labellings(m: int) -> Array:
    """Return all 2ᵐ labellings. Row i is the number i, written in binary."""
    digits = (np.arange(2**m)[:, None] >> np.arange(m)[::-1]) % 2
    return digits.astype(bool)


def distinct(Y: Array) -> Array:
    """Return the distinct rows of Y in order, each read as a binary number."""
    return np.array(sorted(set((Y @ 2 ** np.arange(Y.shape[1])[::-1]).tolist())))


def shattered_subsets(Y: Array, size: int) -> Iterator[Array]:
    """Yield the indices of each subset of this size that the labellings Y shatter."""
    subsets = all_labellings(Y.shape[1])[::-1]
    for S in subsets[subsets.sum(axis=1) == size]:
        if len(distinct(Y[:, S])) == 2**size:
            yield np.flatnonzero(S)


def realised_by_boxes(X: Array) -> Array:
    """Return the labellings that intervals (n = 1) or rectangles (n = 2) realise.

    A labelling is realised if the smallest box around its 1s contains no 0.
    """
    Y = all_labellings(len(X))
    inside = np.ones_like(Y)
    for x in (*X.T, *-X.T):  # each side of the box
        inside &= Y @ (x[:, None] >= x).astype(float) > 0  # some 1 is at least as far
    return Y[np.flatnonzero((inside == Y).all(axis=1))]


def realised_by_half_planes(X: Array) -> Array:
    """Return the labellings, with repeats, that half-planes realise on m ≥ 1 points.

    A separating line can be moved until it meets two points a and b. So try each such
    line with either side positive, and turn it slightly about a place next to a.
    """
    offsets = X - X[:, None]  # offsets[a, i] = X[i] − X[a]
    u, v = offsets[..., 0], offsets[..., 1]
    across = u[:, :, None] * v[:, None] - v[:, :, None] * u[:, None]  # [a, b, i]
    along = offsets @ offsets.transpose(0, 2, 1)  # [a, b, i]
    sides, on_line = (across > 0, across < 0), across == 0
    rays = on_line & (along > 0), on_line & (along >= 0)
    return np.reshape([side | ray for side in sides for ray in rays], (-1, len(X)))


def sauer_terms(m: int, d: int) -> list[int]:
    """Return C(m, 0), …, C(m, d). Their sum bounds the number of labellings."""
    terms = [1]
    for i in range(min(m, d)):
        terms.append(terms[-1] * (m - i) // (i + 1))
    return terms
