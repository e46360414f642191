"""Known mistakes in k-means. Each is a result with one step done wrongly."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.clustering import squared_distances_to

from . import algorithm
from .fast import Run
from .result import Result

_MAX_ENTRIES, _MAX_MOVES = 2_000_000, 200  # a wrong step need never settle


class StepByStep(Result):
    """Lloyd's algorithm with its two steps as methods, which a slip can then override."""

    def assign(self, X: Array, centres: Array) -> Array:
        return algorithm.assign(X, centres)

    def move(self, X: Array, clusters: Array, centres: Array) -> Array:
        return algorithm.move(X, clusters, centres)

    def lloyd(self) -> Run:
        X, path = self.points.X, [self.start]
        if self.state.picture or len(X) * self.start.size > _MAX_ENTRIES:
            raise InputError("there are too many points to try it on.")
        clusters = self.assign(X, self.start)
        for _ in range(_MAX_MOVES):
            checkpoint()
            path.append(self.move(X, clusters, path[-1]))
            before, clusters = clusters, self.assign(X, path[-1])
            if (clusters == before).all():
                break
        return Run(np.array(path), np.empty(0), np.empty(0), clusters)


class _Manhattan(StepByStep):
    def assign(self, X: Array, centres: Array) -> Array:
        return np.asarray(np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1))


class _CentreCounted(StepByStep):
    def move(self, X: Array, clusters: Array, centres: Array) -> Array:
        with_centres = np.append(clusters, np.arange(len(centres)))
        return super().move(np.vstack([X, centres]), with_centres, centres)


class _DividedByAll(StepByStep):
    def move(self, X: Array, clusters: Array, centres: Array) -> Array:
        shares = np.bincount(clusters, minlength=len(centres))[:, None] / len(X)
        return np.asarray(super().move(X, clusters, centres) * shares)


class _StoppedEarly(Result):
    def lloyd(self) -> Run:
        run = super().lloyd()
        return run._replace(centres=run.centres[:2], clusters=self.points.assign(self.start)[0])


class _NotSquared(Result):
    def inertia_of(self, clusters: Array, centres: Array) -> float:
        points = self.points
        return float(points.weights @ np.sqrt(squared_distances_to(points.X, centres[clusters])))

    def chances(self, X: Array) -> Array:
        distances = np.sqrt(super().chances(X))
        return np.asarray(distances / distances.sum())


class _MeanInertia(Result):
    def inertia_of(self, clusters: Array, centres: Array) -> float:
        return super().inertia_of(clusters, centres) / self.rows_used


class _LastCentreOnly(Result):
    def chances(self, X: Array) -> Array:
        return algorithm.seeding_chances(X, self.start[-1:])


SLIPS = (
    Slip(
        "manhattan",
        _Manhattan,
        "You found the nearest centre by the sum of the absolute differences. k-means uses the "
        "Euclidean distance, which sums their squares.",
    ),
    Slip(
        "old-centre-counted",
        _CentreCounted,
        "You counted the old centre as one more point of its cluster. The mean is of the examples "
        "alone.",
    ),
    Slip(
        "divided-by-all",
        _DividedByAll,
        "You divided each cluster's sum by the number of all the examples. Divide by its own size.",
    ),
    Slip(
        "stopped-after-one-move",
        _StoppedEarly,
        "You assigned and moved once, and stopped. Repeat until no example changes its cluster.",
    ),
    Slip(
        "distances-not-squared",
        _NotSquared,
        "You used each example's distance to its centre. Use the square of that distance.",
    ),
    Slip(
        "mean-for-sum",
        _MeanInertia,
        "You gave the mean of the squared distances, which some courses call the distortion. The "
        "inertia is their sum.",
    ),
    Slip(
        "last-centre-only",
        _LastCentreOnly,
        "You measured from the latest centre. k-means++ measures from the nearest of all so far.",
    ),
)
