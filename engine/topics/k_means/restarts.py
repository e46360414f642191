"""Many runs from seeded starts: to compare two ways of seeding, and to draw the elbow."""

from collections.abc import Iterator

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.clustering import SEEDINGS, seeded

from .fast import Points

RESTARTS, ELBOW_RESTARTS, ELBOW_CLUSTERS = 30, 6, 12


def _inertia(points: Points, k: int, seeding: str, seed: int) -> float:
    start = seeded(points.X, points.weights, k, seeding, seed, points.X[:0])
    return float(points.run(start).inertias[-1])


def compare_seedings(points: Points, k: int) -> Iterator[tuple[float, Array]]:
    """Yield the share done, and the last inertias so far, as an array (seeds, seedings)."""
    rows = []
    for seed in range(RESTARTS):
        rows.append([_inertia(points, k, seeding, seed) for seeding in SEEDINGS])
        yield len(rows) / RESTARTS, np.array(rows)


def elbow(points: Points) -> Iterator[tuple[float, Array]]:
    """Yield the share done, and the least inertia so far from k-means++ for each k from 1."""
    least: list[float] = []
    for k in range(1, ELBOW_CLUSTERS + 1):
        tried = []
        for seed in range(ELBOW_RESTARTS if k > 1 else 1):
            tried.append(_inertia(points, k, "k-means++", seed))
            done = (k - 1 + len(tried) / ELBOW_RESTARTS) / ELBOW_CLUSTERS
            yield done, np.array([*least, min(tried)])
        least.append(min(tried))
