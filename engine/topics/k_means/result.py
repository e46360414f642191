"""What the tab shows of k-means. The maths is in `algorithm`, and `fast` runs it."""

from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, flatten, zero_roundoff
from mlchalk.engine.core.comparison import ANY_ORDER, Comparison, Typed
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, Timeline, output, part

from . import algorithm
from .fast import Points, Run
from .restarts import compare_seedings, elbow
from .state import State, showing

MAX_LISTED = 200  # points, for the outputs that have an entry for each


class Moment(NamedTuple):
    """One step of the player. Step 0 is the start, an odd step assigns, and an even one moves."""

    centres: Array  # (k, d)
    clusters: Array | None  # (n,), or None before the first assignment
    sizes: Array  # (k,), in points
    inertia: float | None


class AnyNumbering(Comparison):
    """The clusters may have any names, so long as the same points are together."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        names: dict[int, float | str] = {}
        pairs = list(zip(flatten(right), typed, strict=True))
        for cluster, name in sorted(set(pairs), key=lambda pair: (-pairs.count(pair), pair[0])):
            if cluster not in names and name not in names.values():
                names[cluster] = name
        return [names.get(cluster, -1 - cluster) for cluster, _ in pairs]


class Result(Results[State]):
    # The steps that a slip can override.

    def lloyd(self) -> Run:
        return self.points.run(self.start)

    def inertia_of(self, clusters: Array, centres: Array) -> float:
        return self.points.inertia(clusters, centres)

    def chances(self, X: Array) -> Array:
        return algorithm.seeding_chances(X, self.start)

    # The run.

    @part
    def points(self) -> Points:
        X, weights = self.state.weighted_points()
        if not len(X):
            raise InputError(
                "There are no points: click to add some, or open a table or a picture."
            )
        return Points(X, weights)

    @part
    def start(self) -> Array:
        return np.array(self.state.start)

    @part
    def run(self) -> Run:
        return self.lloyd()

    def _tidy(self, centres: Array) -> Array:
        return zero_roundoff(centres, 10 * self.reach)

    @part
    def ranges(self) -> Array:
        """The least and the greatest value (2, d) of each feature."""
        X = self.points.X
        columns = (
            np.ascontiguousarray(X.T) if X.shape[1] < 20 else X.T
        )  # numpy is slow on short rows
        return np.array([columns.min(axis=1), columns.max(axis=1)])

    @property
    def reach(self) -> Array:
        """The largest size (d,) of each feature, against which rounding error is judged."""
        return np.asarray(np.abs(self.ranges).max(axis=0))

    @property
    def constant_features(self) -> int:
        return int((self.ranges[0] == self.ranges[1]).sum())

    @output("Centres", compare=ANY_ORDER)
    def centres(self) -> Array:
        return self._tidy(self.run.centres[-1])

    @output("Inertia J")
    def inertia(self) -> float:
        inertia = self.inertia_of(self.run.clusters, self.centres)
        return inertia if inertia > self.rows_used * np.square(1e-14 * self.reach).sum() else 0.0

    @output("Cluster of each point", compare=AnyNumbering())
    def assignments(self) -> Array | None:
        return None if self.state.picture else self.run.clusters + 1

    @output("Cluster sizes", compare=ANY_ORDER)
    def cluster_sizes(self) -> Array:
        return self._sizes(self.run.clusters)

    def _sizes(self, clusters: Array) -> Array:
        return np.bincount(clusters, self.points.weights, len(self.start)).astype(int)

    @output("Moves until it settles")
    def moves(self) -> int:
        return len(self.run.centres) - 1

    @output("Centres after one move", compare=ANY_ORDER)
    def first_centres(self) -> Array:
        return self._tidy(self.run.centres[1])

    @output("k-means++ chances of a next centre", when=lambda state: False)
    def seeding_chances(self) -> Array | None:
        X = self.points.X
        if self.state.picture or len(X) > MAX_LISTED:
            return None
        is_all_taken = not algorithm.squared_distances(X, self.start).min(axis=1).any()
        return None if is_all_taken else self.chances(X)

    @output("Rows used")
    def rows_used(self) -> int:
        return int(self.points.weights.sum())

    # The player.

    @part
    def timeline(self) -> Timeline:
        last = 2 * self.moves + 1
        return Timeline(last, "Step", max(1.5, last / 12))

    def moment(self, step: int) -> Moment:
        return self.cached(("moment", step), lambda result: result._moment(step))

    def _moment(self, step: int) -> Moment:
        run = self.run
        centres = self._tidy(run.centres[step // 2])
        if not step:
            return Moment(centres, None, np.zeros(len(centres), int), None)
        if step >= 2 * self.moves:
            return Moment(centres, run.clusters, self.cluster_sizes, self.inertia)
        clusters = self.points.assign(run.centres[(step - 1) // 2])[0]
        return Moment(centres, clusters, self._sizes(clusters), self.inertia_of(clusters, centres))

    def compute_step(self, step: int) -> None:
        self.moment(step)

    def is_step_ready(self, step: int) -> bool:
        return self.is_cached(("moment", step))

    # Other starts, and other k.

    @part.when(showing("restarts"))
    def restarts(self) -> Experiment[Array]:
        return Experiment("Restarting", compare_seedings(self.points, self.state.k))

    @part.when(showing("elbow"))
    def elbow(self) -> Experiment[Array]:
        return Experiment("Trying each k", elbow(self.points))
