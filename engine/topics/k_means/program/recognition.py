"""Finding the centres, their history and the clusters among a run's arrays."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.clustering import MAX_CLUSTERS
from mlchalk.engine.runs.on_points import OnPoints
from mlchalk.engine.runs.rounded_by_hand import decimal_places, is_rounding_of
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.k_means import algorithm
from mlchalk.engine.topics.k_means.fast import Points
from mlchalk.engine.topics.k_means.result import Result

_CENTRES = "(final|new|cluster|best)?(mus?|centroids?|cent(er|re)s?|means|c)"
HISTORY = Role("history", "the centres at each step", f"({_CENTRES})?(hist(ory)?|path|list|trace)")
CENTRES = Role("centres", "the last centres", _CENTRES)
CLUSTERS = Role(
    "clusters",
    "the clusters",
    "(best|final)?(c|z|idx|(cluster)?(labels?|ids?|assign(ments?)?)|clusters)",
)
INERTIA = Role(
    "inertia",
    "the inertia",
    "(best|final)?(inertia|j|cost|distortion|sse|wcss|loss|objective)(e?s|hist(ory)?|list)?",
)
_FROM_0_TO_1 = "They match, on a scale from 0 to 1."
_FAR = 1e13  # where the centre of an empty cluster is put, so that no point is nearest to it


class Recognition(OnPoints[Result]):
    def fair_forms(self) -> dict[str, Dataset]:
        if (picture := self.ours.state.picture) is None:
            return super().fair_forms()
        pixels = picture.pixels.reshape(-1, 3)
        return {"": Dataset.of(pixels), _FROM_0_TO_1: Dataset.of(pixels / 255)}

    @cached_property
    def points(self) -> Points:
        """Their points. Without them, the centres show which scale a picture's colours are on."""
        if self.ours.state.picture and not self.has_own_points:
            colours = [each for each in self.named(CENTRES) if 3 in each.shape]
            if any(each.values.max() <= 1 for each in colours):
                self.X = self.X / 255
        return Points(self.X, np.ones(len(self.X)))

    def nearest(self, centres: Array) -> Array:
        return self.points.assign(centres)[0]

    def means(self, clusters: Array, centres: Array) -> Array:
        return algorithm.move(self.points.X, clusters, centres)

    def moved(self, centres: Array) -> Array:
        """The centres after one right assignment and one right move."""
        return self.means(self.nearest(centres), centres)

    @cached_property
    def spread(self) -> float:
        return float(self.points.X.std(axis=0).max()) or 1.0

    def gap(self, centres: Array, wanted: Array) -> float:
        """The largest difference, as a share of the spread of the data."""
        return float(np.nan_to_num(np.abs(centres - wanted).max(), nan=np.inf) / self.spread)

    def agree(self, stored: Stored | None, centres: Array, wanted: Array) -> bool:
        size = max(1.0, np.abs(self.points.X).max() / self.spread)
        if self.gap(centres, wanted) <= self.tolerance(stored) * size:
            return True
        # A median of data with one decimal place has one too, so that is not taken as rounding.
        return (decimal_places(centres) or 0) > 1 and is_rounding_of(centres, wanted)

    def _paths(self, stored: Stored) -> Iterator[Array]:
        """Each way to read an array as centres (steps, k, d), without any room left unused."""
        d, values = self.points.X.shape[1], stored.values
        if d == 1 and "[" not in stored.name:
            values = values[..., None]
        if values.ndim != 3:
            return
        for order in ((0, 1, 2), (0, 2, 1), (2, 0, 1)):
            path = values.transpose(order)
            last_used = np.flatnonzero(path.any(axis=(1, 2))).max(initial=0)
            has_shape = path.shape[2] == d and path.shape[1] <= MAX_CLUSTERS
            if has_shape and last_used and np.isfinite(path[0]).all():
                yield path[: last_used + 1]

    @cached_property
    def history(self) -> tuple[Stored, Array] | None:
        """An array (steps, k, d) that is named as one, or whose first step is a right one."""
        options = []
        for stored in self.run.candidates(HISTORY):
            for path in self._paths(stored):
                starts_right = self.agree(stored, path[1], self.moved(path[0]))
                if starts_right or self.run.is_named(HISTORY, stored):
                    options.append(((starts_right, path.shape[1] == self.state.k), stored, path))
        return self.take_best(HISTORY, options)

    @cached_property
    def centre_tables(self) -> list[tuple[Stored, Array]]:
        """Every array that has the shape (k, d) of some centres."""
        most = min(MAX_CLUSTERS, len(self.X) - 1)
        tables = self.tables(CENTRES, self.points.X.shape[1])
        return [(stored, table) for stored, table in tables if len(table) <= most]

    @cached_property
    def found_centres(self) -> tuple[Stored, Array] | None:
        """A named array, or else one that no step would move, or else the end of the history."""
        options = []
        for stored, table in self.centre_tables:
            is_named = self.run.is_named(CENTRES, stored)
            gap = self.gap(table, self.moved(table)) if np.isfinite(table).all() else np.inf
            if stored.is_whole and table.shape[1] == 1 and gap > 0.5:
                continue  # with one feature, a counter has the shape of a centre
            is_settled = gap < 1e-3 and len(np.unique(self.nearest(table))) == len(table) > 1
            if is_named or is_settled:
                options.append(((is_named, len(table) == self.state.k, -gap), stored, table))
        if found := self.take_best(CENTRES, options):
            return found
        return None if self.history is None else (self.history[0], self.history[1][-1])

    def _numberings(self, stored: Stored, k: int) -> Iterator[Array]:
        """Each way to read an array as clusters (n,): from 0, from 1, or as one 1 among 0s."""
        n, values = len(self.X), stored.values
        if not stored.is_whole:
            return
        if values.size == n:
            for first in (0, 1):
                if values.min() >= first and values.max() < k + first:
                    yield (values.ravel() - first).astype(int)
        elif stored.shape in ((n, k), (k, n)):
            marks = values if len(values) == n else values.T
            if (marks.sum(axis=1) == 1).all() and marks.min() == 0:
                yield marks.argmax(axis=1)

    def _centres_of(self, clusters: Array, k: int) -> Array:
        return self.means(clusters, np.full((k, self.X.shape[1]), _FAR))

    @cached_property
    def found_clusters(self) -> tuple[Stored, Array] | None:
        """The clusters that agree best with the centres."""
        centres = None if self.found_centres is None else self.found_centres[1]
        if centres is not None and not np.isfinite(centres).all():
            return None
        k, options = self.state.k if centres is None else len(centres), []
        for stored in self.run.candidates(CLUSTERS):
            for clusters in self._numberings(stored, k):
                places = self._centres_of(clusters, k) if centres is None else centres
                share = (self.nearest(places) == clusters).mean()
                if self.run.is_named(CLUSTERS, stored) or (share == 1 and np.ptp(clusters)):
                    options.append(((share,), stored, clusters))
        return self.take_best(CLUSTERS, options)

    @cached_property
    def ending(self) -> tuple[Array, Array] | None:
        """Their clusters and centres. If the run lacks one, it is computed from the other."""
        if self.found_centres is None:
            if self.found_clusters is None:
                return None
            clusters = self.found_clusters[1]
            return clusters, self._centres_of(clusters, clusters.max() + 1)
        centres = self.found_centres[1]
        if not np.isfinite(centres).all():
            return None
        return self.found_clusters[1] if self.found_clusters else self.nearest(centres), centres
