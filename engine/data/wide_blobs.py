"""Two classes in many features, for examples in which no two features tell the whole story."""

import numpy as np

from .dataset import Dataset


def wide_blobs(count: int, d: int, seed: int, distance: float = 4) -> Dataset:
    """Two standard Gaussians whose means are `distance` apart, spread evenly over d features."""
    y = np.resize([1.0, -1.0], count)
    noise = np.random.default_rng(seed).standard_normal((count, d))
    return Dataset.of((noise + y[:, None] * distance / 2 / d**0.5).round(3), y)
