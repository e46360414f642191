"""Curves for the picture of a run."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.contours import level_curves

from .findings import Curve, Picture

Score = Callable[[Array], Array]  # from points (m, d) to their scores (m,)
_MAX_DOTS = 20_000  # a photograph has more pixels than can be drawn quickly


def boundaries(points: Dataset, ours: Score, theirs: Score) -> Picture:
    """Where each score is 0, over the training points. Past two features, this is a slice."""
    plane = Plane(points, points.best_columns, points.typical)
    xy = plane.places(points)
    low, high = xy.min(axis=0), xy.max(axis=0)
    room = np.where(high > low, (high - low) / 6, 1)
    xs, ys = np.linspace(low - room, high + room, 90 if points.d <= 20 else 40).T
    right, yours = (level_curves(xs, ys, plane.on_grid(f, xs, ys).copy()) for f in (ours, theirs))
    title = "The boundary, sliced through the mean" if plane.is_slice else "The decision boundary"
    drawn = replace(Dataset.of(xy), target=points.target, classes=points.classes)
    return Picture(title, *plane.axes, right, yours, drawn)


def curves(points: Dataset, x: Array, ours: Array, theirs: Array) -> Picture:
    """Two fitted curves over the training points."""
    order = np.argsort(x)
    right, yours = (x[order], ours[order]), (x[order], theirs[order])
    return Picture("The fitted curve", points.axes[0], points.axes[1], right, yours, points)


def outlines(title: str, X: Array, ours: Array, theirs: Array) -> Picture | None:
    """Two sets of paths (paths, steps, d) over unlabelled points X (n, d), in `drawn_features`."""
    if X.shape[1] < 2:
        return None
    columns = drawn_features(X)

    def joined(paths: Array) -> Curve:
        with_gaps = np.pad(paths[..., columns], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        return with_gaps[..., 0].ravel(), with_gaps[..., 1].ravel()

    across, up = (f"feature {column + 1:,}" for column in columns)
    dots = Dataset.of(X[:: math.ceil(len(X) / _MAX_DOTS), columns])
    return Picture(title, across, up, joined(ours), joined(theirs), dots)


def drawn_features(X: Array) -> list[int]:
    """The two features of X (n, d) that vary most, in their own order."""
    return sorted(np.argsort(-X.var(axis=0))[:2].tolist())


def ellipses(X: Array, centres: Array, covariances: Array) -> Array:
    """Paths (k, steps, d) at one standard deviation, for covariances of the `drawn_features`."""
    angles = np.linspace(0, 2 * np.pi, 60)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    variances, axes = np.linalg.eigh(covariances)
    paths = np.repeat(centres[:, None], len(angles), axis=1)
    paths[..., drawn_features(X)] += circle * np.sqrt(variances.clip(0))[:, None] @ axes.mT
    return paths
