"""Hypotheses to draw: a box or a line for each of k realised labellings (k, m) of m points."""

import numpy as np

from mlchalk.engine.core.arrays import Array


def padded_boxes(coordinates: Array, labels: Array, max_padding: float) -> Array:
    """Return a row (low corner, high corner) for each labelling.

    It is the smallest box around the 1s, padded by at most half the gap to the nearest 0.
    """
    positive = labels[:, None, :]
    low = np.where(positive, coordinates.T, np.inf).min(axis=2, initial=np.inf)
    high = np.where(positive, coordinates.T, -np.inf).max(axis=2, initial=-np.inf)
    gaps = np.maximum(low[:, None] - coordinates, coordinates - high[:, None]).max(axis=2)
    padding = np.where(labels, np.inf, gaps / 2).min(axis=1, initial=max_padding)[:, None]
    return np.hstack([low - padding, high + padding])


def max_margin_lines(xy: Array, labels: Array, margin: float) -> Array:
    """Return a row (w₁, w₂, b) for each labelling: the separating line with the widest margin.

    Its normal is parallel or perpendicular to the difference of two points. A constant labelling
    has its line `margin` beyond all the points.
    """
    differences = (xy[:, None] - xy).reshape(-1, 2)
    differences = np.vstack([(0, 1), differences[differences.any(axis=1)]])
    normals = np.vstack([differences, differences[:, ::-1] * (-1, 1)])
    normals /= np.hypot(*normals.T)[:, None]
    scores, positive = (xy @ normals.T)[:, None], labels.T[:, :, None]
    lowest = np.where(positive, scores, np.inf).min(axis=0, initial=np.inf)
    highest = np.where(positive, -np.inf, scores).max(axis=0, initial=-np.inf)
    best = (lowest - highest).argmax(axis=1)
    low, high = (side[np.arange(len(labels)), best] for side in (lowest, highest))
    low = np.where(np.isinf(low), np.where(np.isinf(high), 0, high) + 2 * margin, low)
    high = np.where(np.isinf(high), low - 2 * margin, high)
    return np.column_stack([normals[best], -(low + high) / 2])
