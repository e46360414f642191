"""The Voronoi cells of the centres: the polygon of places that are nearest to each."""

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair


def cells(sites: Array, offsets: Array, extent: tuple[Pair, Pair]) -> list[list[Pair]]:
    """The corners of each centre's cell, within the ranges of x and y in `extent`.

    sites: (k, 2), where the centres are drawn.
    offsets: (k,), their squared distances from the plane, if it is a slice.
    """
    (left, right), (bottom, top) = extent
    middle = np.array([left + right, bottom + top]) / 2
    sites = sites - middle
    powers = (np.square(sites).sum(axis=1) + offsets).tolist()
    box = np.array([(left, bottom), (right, bottom), (right, top), (left, top)]) - middle
    found, places = [], sites.tolist()
    for j, (x, y) in enumerate(places):
        corners = [(u, v) for u, v in box.tolist()]
        for other, (u, v) in enumerate(places):
            a, b, c = 2 * (u - x), 2 * (v - y), powers[j] - powers[other]
            if a or b or c:
                corners = _clipped(corners, a, b, c)
            elif other < j:  # of two equal centres, the first takes every point
                corners = []
        found.append([(u + middle[0], v + middle[1]) for u, v in corners])
    return found


def _clipped(corners: list[Pair], a: float, b: float, c: float) -> list[Pair]:
    """The part of a convex polygon in which a·x + b·y + c ≤ 0."""
    sides = [a * x + b * y + c for x, y in corners]
    if max(sides, default=0) <= 0:
        return corners
    kept = []
    for i, (x, y) in enumerate(corners):
        if (sides[i - 1] > 0) != (sides[i] > 0):
            (u, v), share = corners[i - 1], sides[i - 1] / (sides[i - 1] - sides[i])
            kept.append((u + share * (x - u), v + share * (y - v)))
        if sides[i] <= 0:
            kept.append((x, y))
    return kept
