"""Reordering the sequence of points."""

import zlib

import numpy as np

from mlchalk.engine.data.dataset import Dataset


def shuffled(points: Dataset) -> Dataset:
    """Shuffle with the present order as the seed, so the same clicks give the same orders."""
    rng = np.random.default_rng(zlib.crc32(points.features.tobytes()))
    order = rng.permutation(len(points))
    return points.taken(order[::-1] if (np.diff(order) > 0).all() else order)


def moved_to(points: Dataset, index: int, place: int) -> Dataset:
    return points.taken(np.insert(np.delete(np.arange(len(points)), index), place, index))


def reversed_order(points: Dataset) -> Dataset:
    return points.taken(slice(None, None, -1))
