"""The convex hull of points in the plane."""

import numpy as np

from mlchalk.engine.core.arrays import Array


def convex_hull(xy: Array) -> Array:
    """The indices (h,) of the corners of the hull of `xy` (n, 2), anticlockwise.

    The method is Andrew's monotone chain.
    """
    order = np.lexsort(xy.T[::-1]).tolist()
    if len(order) < 2:
        return np.array(order, dtype=int)
    x, y = xy.T.tolist()

    def turns_left(a: int, b: int, c: int) -> bool:
        return bool((x[b] - x[a]) * (y[c] - y[a]) > (y[b] - y[a]) * (x[c] - x[a]))

    def half_hull(indices: list[int]) -> list[int]:
        chain: list[int] = []
        for index in indices:
            while len(chain) > 1 and not turns_left(chain[-2], chain[-1], index):
                chain.pop()
            chain.append(index)
        return chain[:-1]

    return np.array(half_hull(order) + half_hull(order[::-1]), dtype=int)
