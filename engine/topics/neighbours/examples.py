"""Examples of k-nearest neighbours."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, moons, spirals


def _spaced(data: Dataset, gap: float) -> Dataset:
    """Without any point that is within `gap` of an earlier one, so that each can be counted."""
    kept: list[int] = []
    for i, x in enumerate(data.X):
        if np.linalg.norm(data.X[kept] - x, axis=1).min(initial=gap) >= gap:
            kept.append(i)
    return data.taken(kept)


_NOISY = _spaced(moons(130, 0.3, 33), 0.17)
_TIES = Dataset.of(
    [(0.1, 0.2), (0.3, 0.2), (0.2, 0.4), (0.4, 0.5), (0.5, 0.1), (0.0, 0.5)], [1, -1, -1, 1, -1, 1]
)


def _unlike_units() -> Dataset:
    """The class depends on a small feature alone, and a large one drowns it."""
    rng, y = np.random.default_rng(2), np.resize([-1, 1], 80)
    mass, length = rng.normal(4000, 700, 80).round(-1), rng.normal(4.4 + 0.45 * y, 0.27).round(2)
    data = Dataset.of(np.column_stack([mass, length]), y)
    return replace(data, feature_names=("mass in grams", "length in cm"))


def _three_classes() -> Dataset:
    rng, y = np.random.default_rng(7), np.arange(90) % 3
    X = np.array([(-1, -0.6), (1, -0.6), (0, 1.1)])[y] + rng.normal(0, 0.62, (90, 2))
    return replace(Dataset.of(X.round(2)), target=frozen(y, int), classes=("a", "b", "c"))


def _with_noise_features() -> Dataset:
    data = blobs(80, 0.3, 1)
    noise = np.random.default_rng(3).normal(0, 2, (80, 28)).round(2)
    return Dataset.of(np.hstack([data.X, noise]), data.y)


EXAMPLES = (
    Example(
        "vote",
        "The neighbours vote",
        "Drag the probe: its circle grows until it holds k points, and they vote. Then drag k.",
        {"points": _NOISY, "k": 7, "probe": (1.1, 0.45)},
    ),
    Example(
        "one",
        "k = 1 memorises the noise",
        "Each point is its own nearest neighbour, so the training error is 0. Leave-one-out "
        "is far higher.",
        {"points": _NOISY, "k": 1, "probe": (1.1, 0.45)},
    ),
    Example(
        "too-many",
        "A large k blurs the shape",
        "The circle is wider than an arm of the spiral, so the other arm outvotes it. Lower k.",
        {"points": spirals(140, 0.06, 2), "k": 31, "probe": (-0.95, 0.0)},
    ),
    Example(
        "scaling",
        "Grams drown centimetres",
        "Only the length tells the classes apart, but the distance is nearly all mass. Choose a "
        "feature scaling.",
        {"points": _unlike_units(), "k": 5, "probe": (4300, 4.9)},
    ),
    Example(
        "manhattan",
        "Three classes, Manhattan distance",
        "The places at one Manhattan distance form a diamond. Change the distance, and other "
        "points vote.",
        {"points": _three_classes(), "k": 11, "distance": "manhattan", "probe": (0.1, 0.1)},
    ),
    Example(
        "ties",
        "Ties, by hand",
        "Points 1 and 2 are equally far, so the earlier counts as nearer. Their vote is tied, so "
        "the nearer wins.",
        {"points": _TIES, "k": 2, "probe": (0.2, 0.2)},
    ),
    Example(
        "dimensions",
        "Distances crowd together",
        "In many dimensions the nearest point is almost as far as the farthest. Press play, or "
        "drag d.",
        {"points": _NOISY, "show": "dimensions"},
    ),
    Example(
        "noise-features",
        "Useless features spoil the distance",
        "Two features separate the classes and 28 are noise. The neighbours are nearest in all "
        "30, and not in the picture.",
        {"points": _with_noise_features(), "k": 5, "shown": (1, 2)},
    ),
)
