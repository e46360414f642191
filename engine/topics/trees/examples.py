"""Trees that cut up the plane, split on categories, overfit, and are pruned."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.numerics.trees.nodes import MAX_DEPTH


def _three_fields() -> Dataset:
    X = np.random.default_rng(6).uniform(0, (8, 10), (60, 2)).round(1)
    y = np.where(X[:, 0] < 3, 0, np.where(X[:, 1] > 5.5, 1, np.where(X[:, 0] > 6, 1, 2)))
    return replace(Dataset.of(X), target=frozen(y, int), classes=("A", "B", "C"))


def _diagonal() -> Dataset:
    X = np.random.default_rng(2).uniform(-2, 2, (150, 2)).round(2)
    return Dataset.of(X, np.where(X[:, 1] > X[:, 0], 1, -1))


def _four_corners() -> Dataset:
    """Each quadrant mirrors its neighbours, so every first split leaves both halves even."""
    corner = np.array([(0.5, 0.7), (1.3, 0.4), (0.9, 1.2), (1.6, 1.5), (0.4, 1.7)])
    X = np.vstack([corner * signs for signs in ((1, 1), (-1, 1), (-1, -1), (1, -1))])
    return Dataset.of(X, np.sign(X.prod(axis=1)))


# The sky, the distance, whether it is windy, and whether the trip is made by bicycle.
_TRIPS = "0001 0011 0101 0111 0101 1001 1011 1100 1110 1001 2001 2010 2100 2110 2010 2110"
_CYCLING = {
    "rows": [[*map(int, trip[:3]), 2 * int(trip[3]) - 1] for trip in _TRIPS.split()],
    "names": ["sky", "distance", "wind"],
    "categories": [["sun", "cloud", "rain"], ["near", "far"], ["calm", "windy"]],
    "classes": ["bus", "bike"],
}
_NOISY = {"points": moons(260, 0.45, 3), "hold_out": 0.5, "probe": (-1.5, 1.6)}

EXAMPLES = (
    Example(
        "questions",
        "Each question cuts a rectangle",
        "Drag the threshold along its gain curve, or click another node to see its curve.",
        {"points": _three_fields(), "max_depth": 3, "probe": (4.4, 2.2)},
    ),
    Example(
        "by-hand",
        "Entropy and Gini by hand",
        "Ten points, few enough to check on paper. Change the criterion: the first split moves.",
        {
            "points": Dataset.of(
                list(enumerate([10, 6, 7, 3, 4, 1, 2, 5, 9, 8], 1)),
                [1, 1, 1, -1, -1, -1, 1, 1, 1, -1],
            ),
            "max_depth": 4,
            "probe": (5.0, 7.0),
        },
    ),
    Example(
        "categories",
        "Splitting on categories",
        "A category splits into all its values. Click another feature's bar to put it at the root.",
        {"points": _CYCLING, "max_depth": 3, "show": "features", "probe": (0, 1, 0)},
    ),
    Example(
        "overfitting",
        "Deeper is not better",
        "Drag the depth limit. The training error keeps falling, but the test error turns back up.",
        _NOISY | {"max_depth": 14, "show": "depth"},
    ),
    Example(
        "pruning",
        "Grow it whole, then prune",
        "Drag α, the price of a leaf. The splits that save the fewest errors go first.",
        _NOISY | {"max_depth": MAX_DEPTH, "alpha": 1.1, "show": "pruning"},
    ),
    Example(
        "xor",
        "No gain now, all of it later",
        "Every first split gains 0. Drag the threshold to 0, and two levels are perfect.",
        {"points": _four_corners(), "max_depth": 2, "probe": (0.9, -0.3)},
    ),
    Example(
        "staircase",
        "A slanted line needs a staircase",
        "Press play. Each split is parallel to an axis, so a simple boundary can take many leaves.",
        {"points": _diagonal(), "max_depth": 8, "probe": (-1.2, 1.2)},
    ),
)
