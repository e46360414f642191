"""The result of k-nearest neighbours: the probe's vote, the errors for each k, and the regions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.validation import Classifier

from . import algorithm, votes
from .crowding import CUBE_POINTS, Crowding, crowding
from .regions import RegionMap
from .search import Search
from .state import POWERS, SLIDER_K, State, shows_cube, shows_vote

_FEW_POINTS = 400  # for which every k on the slider can be tried within one frame


class Errors(NamedTuple):
    """The number of errors for k = 1, 2, …"""

    leave_one_out: Array
    training: Array
    test: Array | None


class Result(Classifier[State]):
    """The methods that come before the parts are the steps that a slip can override."""

    def power(self) -> float:
        return POWERS[self.state.distance]

    def spreads(self, X: Array) -> Array:
        """What each feature (d,) is divided by."""
        if self.state.scaling == "none":
            return np.ones(X.shape[1])
        return np.asarray(X.std(axis=0) if self.state.scaling == "standard" else np.ptp(X, axis=0))

    def distances(self, Z: Array, rows: Array | None = None) -> Array:
        """From points Z (m, d), in the data's own units, to their `rows` or to every example."""
        return self.search.distances(Z, rows)

    def nearest(self, Z: Array, count: int) -> Array:
        return self.searched(self.search, Z, count)

    def searched(self, search: Search, Z: Array, count: int) -> Array:
        """What `search` finds. Most slips search the same way, so a check does each way once."""
        if Z is not self.points.features:
            return search.nearest(Z, count)
        key = (search.X is Z, search.scales.tobytes(), search.p, count)
        return self.shared(key, lambda: search.nearest(Z, count))

    def others(self, rows: Array) -> Array:
        """The neighbours (n, w − 1) of each example when it is left out, from its w nearest."""
        return votes.without_self(rows, np.arange(len(rows)))

    def winners(self, labels: Array) -> Array:
        return votes.winners(labels, self.points.k)

    def count_errors(self, predicted: Array) -> int:
        return int((predicted != self.y).sum())

    def predict(self, data: Dataset) -> Array:
        return self.winners(self._voters(data))

    def decision_scores(self, data: Dataset) -> Array | None:
        """The positive class's lead, as a share of the votes. Winning a tie is half a vote."""
        if self.points.k != 2:
            return None
        signs = 2 * self._voters(data) - 1
        lead = signs.sum(axis=1)
        return np.asarray(np.where(lead, lead, signs[:, 0] / 2) / self.k)

    def _voters(self, data: Dataset) -> Array:
        """The classes (m, k) of each example's neighbours. A training point is one of its own."""
        if data is self.state.points or data is self.state.points.test:
            rows = self.neighbours(is_test=data is not self.state.points)
        else:
            rows = self.nearest(data.features, self.k)
        return np.asarray(self.y[rows[:, : self.k]])

    def neighbours(self, *, is_test: bool = False) -> Array:
        """The nearest rows to each training or test example: `depth` and one more, if n allows."""
        depth = self.depth

        def find(result: Result) -> Array:
            data = result.points.test if is_test else result.points
            assert data is not None
            width, search = min(depth + 1, len(result.points)), result.search
            earlier = None if is_test else result.previous(Result.last_search)
            if earlier and earlier[1].shape[1] >= width:
                rows = search.renewed(earlier[0], earlier[1][:, :width])
                if rows is not None:
                    return rows
            return result.nearest(data.features, width)

        return self.cached(("neighbours", is_test, depth), find)

    def label_of(self, indices: Array) -> list[int] | list[str]:
        """Classes as a student writes them: ±1 if there are two, and otherwise by name."""
        if self.points.k == 2:
            return [2 * int(index) - 1 for index in indices]
        return [self.points.classes[index] for index in indices]

    @part
    def points(self) -> Dataset:
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        return self.state.points

    @part
    def y(self) -> Array:
        return np.asarray(self.points.target, np.int8)

    @part
    def k(self) -> int:
        """How many neighbours vote: all the points, if there are fewer than the setting."""
        return min(self.state.k, len(self.points))

    @part
    def depth(self) -> int:
        """How many neighbours are looked up. It is above k, so that a change of k is often free."""
        is_costly = len(self.points) > _FEW_POINTS and self.search.has_tree
        depth = _rounded_up(self.k) if is_costly else max(SLIDER_K, _rounded_up(self.k))
        return min(depth, len(self.points))

    @part
    def scales(self) -> Array:
        """What each column of `points.X` is divided by. A constant one is left as it is."""
        spreads, X = self.spreads(self.points.X), self.points.X
        return np.where((X[0] != X).any(axis=0) & (spreads > 0), spreads, 1)

    @part
    def search(self) -> Search:
        deviations = self.points.scaling[1] if self.points.scaling else 1
        return Search(self.points.features, self.scales * deviations, self.power())

    @part
    def last_search(self) -> tuple[Search, Array]:
        """What the next result starts from, so that dragging a point searches only around it."""
        return self.search, self.neighbours()

    @part
    def z(self) -> Array:
        """The probe (1, d) in the data's own units."""
        means, deviations = self.points.scaling or (0, 1)
        return np.asarray(np.array([self.state.probe]) * deviations + means)

    @part
    def probe_rows(self) -> Array:
        return np.asarray(self.nearest(self.z, self.k)[0])

    def vote_at(self, step: int) -> tuple[Array, int]:
        """The votes (classes,) of the probe's first `step` neighbours, and the class that leads."""
        labels = self.y[self.probe_rows[None, :step]]
        return votes.tallies(labels, self.points.k)[0], int(self.winners(labels)[0]) if step else 0

    @part
    def left_out(self) -> Array | None:
        """The class (n,) that each example is given by its k nearest among the others."""
        if len(self.points) < 2:
            return None
        return self.winners(self.y[self.others(self.neighbours())[:, : self.k]])

    @output("Probe's class")
    def probe_class(self) -> int | str:
        return self.label_of(np.array([self.vote_at(self.k)[1]]))[0]

    @output("Votes for each class")
    def probe_votes(self) -> Array:
        return self.vote_at(self.k)[0]

    @output("Probe's neighbours, nearest first")
    def probe_neighbours(self) -> Array:
        return self.probe_rows + 1

    @output("Their distances")
    def probe_distances(self) -> Array:
        return np.asarray(self.distances(self.z, self.probe_rows[None])[0])

    @output("Leave-one-out errors")
    def leave_one_out_errors(self) -> int | None:
        return None if self.left_out is None else self.count_errors(self.left_out)

    @output("Leave-one-out predictions", needed=lambda state: False)
    def leave_one_out_predictions(self) -> list[int] | list[str] | None:
        return None if self.left_out is None else self.label_of(self.left_out)

    def errors_to(self, depth: int) -> Experiment[Errors]:
        """The errors for every k up to `depth`. They are ready at once if `neighbours` has them."""
        known = None
        if depth == self.depth:
            known = self.neighbours(), self.neighbours(is_test=True) if self.points.test else None

        def start(result: Result) -> Experiment[Errors]:
            search = result.search
            stages = _errors(search, result.points, depth, known)
            key = ("errors", depth, search.scales.tobytes(), search.p)
            experiment = Experiment("Trying each k", stages)
            return experiment if known else result.shared(key, lambda: experiment)

        experiment = self.cached(("errors", depth, known is None), start)
        if known:
            experiment.finish()
        return experiment

    @part
    def sweep(self) -> Experiment[Errors]:
        return self.errors_to(max(self.depth, min(SLIDER_K, len(self.points))))

    @part
    def first_errors(self) -> Errors:
        return self.errors_to(self.depth).finish()

    def errors_so_far(self) -> Errors:
        """The whole sweep if it is done, and until then the errors up to k or a little beyond."""
        return (self.sweep.done and self.sweep.so_far) or self.first_errors

    def best_of(self, errors: Errors) -> int | None:
        """The least k, up to the end of the slider, with the fewest leave-one-out errors."""
        counts = errors.leave_one_out[:SLIDER_K]
        return int(counts.argmin()) + 1 if len(counts) else None

    @output(f"Leave-one-out errors for k = 1 to {SLIDER_K}", slow=True, when=lambda state: False)
    def errors_by_k(self) -> Array:
        return self.sweep.finish().leave_one_out[:SLIDER_K]

    @output(f"Best k up to {SLIDER_K}", slow=True)
    def best_k(self) -> int | None:
        return self.best_of(self.sweep.finish())

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.points)

    @part.when(shows_vote)
    def regions(self) -> Callable[..., Array]:
        """`RegionMap.classes_on` for this k."""
        depth = min(_rounded_up(self.k), len(self.points))

        def make(result: Result) -> RegionMap:
            return RegionMap(result.state.plane, result.scales, result.power(), depth)

        return partial(self.cached(("regions", depth), make).classes_on, self.k)

    @part.when(shows_cube)
    def cube(self) -> Crowding:
        return crowding(self.power(), self.state.seed)

    @output("In the cube: nearest ÷ farthest", when=shows_cube, needed=shows_cube)
    def distance_ratio(self) -> float:
        return self.cube.ratio(self.state.dimension)

    @part
    def cube_share(self) -> float:
        """The share of the cube's points that are neighbours."""
        return min(1, self.state.k / CUBE_POINTS)

    @output(f"Side that holds k of {CUBE_POINTS} points", when=shows_cube, needed=shows_cube)
    def cube_side(self) -> float:
        return algorithm.cube_side(self.cube_share, self.state.dimension)

    @part
    def timeline(self) -> Timeline:
        if shows_cube(self.state):
            return Timeline(self.state.dimension, "Dimension", max(2, self.state.dimension / 15))
        return Timeline(self.k, "Neighbour", max(1.5, self.k / 10))


def _rounded_up(k: int) -> int:
    """The next multiple of 8, or of 50 beyond the slider. Up to 8 it is the next odd number."""
    if k < 8:
        return k | 1
    return min(-(-k // 8) * 8, SLIDER_K) if k <= SLIDER_K else -(-k // 50) * 50


def _errors(
    search: Search, points: Dataset, depth: int, known: tuple[Array, Array | None] | None
) -> Iterator[tuple[float, Errors]]:
    """Count the errors a block of examples at a time, from `known` neighbours if there are any."""
    y, width = np.asarray(points.target, np.int8), min(depth + 1, len(points))
    totals = Errors(np.zeros(width - 1, int), np.zeros(depth, int), None)
    step = 1 + 50_000 // width

    def wrong(rows: Array, truth: Array) -> Array:
        if not rows.size:
            return np.zeros(0, int)
        return np.asarray((votes.winners_by_k(y[rows], points.k) != truth[:, None]).sum(axis=0))

    for side, data in enumerate(filter(None, (points, points.test))):
        for start in range(0, len(data), step):
            own, table = np.arange(start, min(start + step, len(data))), known and known[side]
            rows = search.nearest(data.features[own], width) if table is None else table[own]
            truth = np.asarray(data.target)[own]
            errors = wrong(rows[:, :depth], truth)
            if side:
                totals = totals._replace(test=errors + (0 if totals.test is None else totals.test))
            else:
                left_out = wrong(votes.without_self(rows, own), truth)
                totals = Errors(totals.leave_one_out + left_out, totals.training + errors, None)
            done = side * len(points) + start + len(own)
            yield done / (len(points) + len(points.test or ())), totals
