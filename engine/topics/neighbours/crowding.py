"""Distances from one random point of the unit cube to many others, in every dimension at once."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

MAX_DIMENSION, CUBE_POINTS = 1000, 500


class Crowding(NamedTuple):
    """Row d − 1 of each array is for the first d features of the same points."""

    distances: Array  # (MAX_DIMENSION, CUBE_POINTS)
    nearest: Array  # (MAX_DIMENSION,)
    mean: Array
    farthest: Array

    def ratio(self, d: int) -> float:
        """The nearest distance as a share of the farthest."""
        return float(self.nearest[d - 1] / self.farthest[d - 1])


def crowding(p: float, seed: int) -> Crowding:
    points = np.random.default_rng(seed).random((MAX_DIMENSION, 1 + CUBE_POINTS))
    gaps = np.abs(points[:, 1:] - points[:, :1])
    found = np.maximum.accumulate(gaps) if p == np.inf else (gaps**p).cumsum(axis=0) ** (1 / p)
    return Crowding(found, found.min(axis=1), found.mean(axis=1), found.max(axis=1))
