"""Curves for the picture of a run."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.contours import zero_contour

from .findings import Picture

Score = Callable[[Array], Array]  # from points (m, 2) to their scores (m,)


def boundaries(points: Dataset, ours: Score, theirs: Score) -> Picture:
    """Where each score is 0, over the training points."""
    low, high = points.X.min(axis=0), points.X.max(axis=0)
    room = np.where(high > low, (high - low) / 6, 1)
    xs, ys = np.linspace(low - room, high + room, 90).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    right, yours = (zero_contour(xs, ys, f(grid).reshape(len(ys), -1)) for f in (ours, theirs))
    return Picture("The decision boundary", points.axes[0], points.axes[1], right, yours, points)


def curves(points: Dataset, x: Array, ours: Array, theirs: Array) -> Picture:
    """Two fitted curves over the training points."""
    order = np.argsort(x)
    right, yours = (x[order], ours[order]), (x[order], theirs[order])
    return Picture("The fitted curve", points.axes[0], points.axes[1], right, yours, points)
