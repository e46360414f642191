"""Which labellings of points in the plane a class realises, and a hypothesis for each.

The decisions are exact for the decimals typed: (0.1, 0.1), (0.2, 0.3) and (0.3, 0.5) are
collinear, although their floats are not. Floats only place the separators that are drawn.
"""

from itertools import combinations

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.as_typed import whole_numbers


def by_half_planes(xy: Array) -> Array:
    """A separating line can be slid and turned until it meets two of the points. So try the line
    through each pair, tilted a little about each point on it, with either side positive.
    """
    points = [(x, y) for x, y in whole_numbers(xy)[0].tolist()]
    bits, everything = [1 << i for i in reversed(range(len(points)))], 2 ** len(points) - 1
    found = {0}
    for (ax, ay), (bx, by) in combinations(set(points), 2):
        left, on_line = 0, []
        for (x, y), bit in zip(points, bits, strict=True):
            side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
            if side > 0:
                left |= bit
            elif side == 0:
                on_line.append(((x, y), bit))
        whole_line = sum(bit for _, bit in on_line)
        for pivot, _ in on_line:
            before = sum(bit for point, bit in on_line if point < pivot)
            found |= {left | before, left | (whole_line - before)}
    return np.array(sorted(found | {everything - labelling for labelling in found}))


def _tightest_boxes(coordinates: Array, labels: Array) -> tuple[Array, Array]:
    """For each row of `labels`, the lowest and highest corners of the box round its positives."""
    positive = labels[:, None, :]
    low = np.where(positive, coordinates.T, np.inf).min(axis=2, initial=np.inf)
    return low, np.where(positive, coordinates.T, -np.inf).max(axis=2, initial=-np.inf)


def by_boxes(coordinates: Array) -> Array:
    """Intervals, given one column, or rectangles, given two. A labelling is realised exactly when
    the tightest box round its positives holds no negative.
    """
    m = len(coordinates)
    every, bits = np.arange(2**m), 1 << np.arange(m)[::-1]
    held = np.full(2**m, 2**m - 1)
    for values in (*coordinates.T, *-coordinates.T):
        # A point is within this side of the box if some positive is as far out as it is.
        as_far_out = (values >= values[:, None]) @ bits
        held &= (every[:, None] & as_far_out != 0) @ bits
    return np.flatnonzero(held == every)


def roomy_boxes(coordinates: Array, labels: Array, most: float) -> tuple[Array, Array]:
    """The tightest boxes, grown by up to `most`, and never as far as a negative point."""
    low, high = _tightest_boxes(coordinates, labels)
    gaps = np.maximum(low[:, None] - coordinates, coordinates - high[:, None]).max(axis=2)
    room = np.where(labels, np.inf, gaps / 2).min(axis=1, initial=most)[:, None]
    return low - room, high + room


def widest_lines(xy: Array, labels: Array, margin: float) -> Array:
    """For each separable row of `labels`, (w₁, w₂, b) of the line with the widest margin.

    Its normal joins two points, or is at right angles to such a join. A constant labelling has
    its line `margin` beyond all the points.
    """
    joins = (xy[:, None] - xy).reshape(-1, 2)
    joins = np.vstack([(0, 1), joins[joins.any(axis=1)]])
    normals = np.vstack([joins, joins[:, ::-1] * (-1, 1)])
    normals /= np.hypot(*normals.T)[:, None]
    scores, positive = (xy @ normals.T)[:, None], labels.T[:, :, None]
    lowest = np.where(positive, scores, np.inf).min(axis=0, initial=np.inf)
    highest = np.where(positive, -np.inf, scores).max(axis=0, initial=-np.inf)
    best = (lowest - highest).argmax(axis=1)
    low, high = (side[np.arange(len(labels)), best] for side in (lowest, highest))
    low = np.where(np.isinf(low), np.where(np.isinf(high), 0, high) + 2 * margin, low)
    high = np.where(np.isinf(high), low - 2 * margin, high)
    return np.column_stack([normals[best], -(low + high) / 2])
