"""The stages of a student's k-means.

Their start is usually random, so the end is judged by what defines it: every point is with its
nearest centre, and every centre is the mean of its points.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.clustering import MAX_CLUSTERS, squared_distances_to
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_points import OnPoints
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import judge_values, unless_caused

from . import algorithm
from .fast import Points
from .result import Result
from .slips import StepByStep

_CENTRES = "(final|new|cluster|best)?(mus?|centroids?|cent(er|re)s?|means|c)"
HISTORY = Role("history", "the centres at each step", f"({_CENTRES})?(hist(ory)?|path|list|trace)")
CENTRES = Role("centres", "the last centres", _CENTRES)
CLUSTERS = Role(
    "clusters", "the clusters", "c|z|idx|(cluster)?(labels?|ids?|assign(ments?)?)|clusters"
)
INERTIA = Role("inertia", "the inertia", "(inertia|j|cost|distortion|sse|wcss|loss)(s|hist(ory)?)?")
_FROM_0_TO_1 = "They match, on a scale from 0 to 1."
_UNFINISHED = "Repeat until no example changes its cluster."
_TRUNCATED = "Your centres are cut to whole numbers. Keep them in an array of floats."


class Stages(OnPoints[Result]):
    roles = (FEATURES, HISTORY, CENTRES, CLUSTERS, INERTIA)
    variables = ("X", "centres", "labels")
    tip = "Keep the centres after every move, and save that list too, to see the first wrong step."
    _fault = ""  # the stage, if any, whose fault the later ones may follow from
    _previous: Array | None = None  # the centres before the last move, if those moves are right

    def fair_forms(self) -> dict[str, Dataset]:
        if (picture := self.ours.state.picture) is None:
            return super().fair_forms()
        pixels = picture.pixels.reshape(-1, 3)
        return {"": Dataset.of(pixels), _FROM_0_TO_1: Dataset.of(pixels / 255)}

    @cached_property
    def points(self) -> Points:
        named = (
            table for stored, table in self.tables(CENTRES, 3) if self.run.is_named(CENTRES, stored)
        )
        if self.ours.state.picture and not self.has_own_points and any(t.max() <= 1 for t in named):
            self.X = self.X / 255
        return Points(self.X, np.ones(len(self.X)))

    def nearest(self, centres: Array) -> Array:
        return self.points.assign(centres)[0]

    def means(self, clusters: Array, centres: Array) -> Array:
        return algorithm.move(self.points.X, clusters, centres)

    def gap(self, centres: Array, wanted: Array) -> float:
        """The largest difference, as a share of the spread of the data."""
        return float(np.nan_to_num(np.abs(centres - wanted).max(), nan=np.inf) / self.spread)

    @cached_property
    def spread(self) -> float:
        return float(self.points.X.std(axis=0).max()) or 1.0

    def agree(self, stored: Stored | None, centres: Array, wanted: Array) -> bool:
        size = max(1.0, np.abs(self.points.X).max() / self.spread)
        return self.gap(centres, wanted) <= self.tolerance(stored) * size

    def wrong_steps(self) -> Iterator[tuple[str, StepByStep]]:
        """Each slip in one of the two steps, with its advice."""
        if self.X.size * MAX_CLUSTERS <= 2e8:
            for slip in self.topic.slips:
                if issubclass(slip.result, StepByStep):
                    yield slip.advice, slip.result(self.state)

    def wrong_moves(self, clusters: Array, centres: Array) -> Iterator[tuple[str, Array]]:
        X = self.points.X
        yield from ((advice, r.move(X, clusters, centres)) for advice, r in self.wrong_steps())
        yield _TRUNCATED, np.trunc(self.means(clusters, centres))
        medians = centres.copy()
        for j in np.unique(clusters):
            medians[j] = np.median(X[clusters == j], axis=0)
        yield "You moved each centre to its cluster's median. k-means takes the mean.", medians

    def cause_of_step(self, stored: Stored, before: Array, after: Array) -> str:
        tried = list(self.wrong_moves(self.nearest(before), before))
        tried += [
            (a, self.means(r.assign(self.points.X, before), before)) for a, r in self.wrong_steps()
        ]
        return next((advice for advice, moved in tried if self.agree(stored, after, moved)), "")

    @cached_property
    def history(self) -> tuple[Stored, Array] | None:
        """An array (steps, k, d) that is named as one, or whose first step is a right one."""
        found: list[tuple[tuple[int, ...], Stored, Array]] = []
        d = self.points.X.shape[1]
        for stored in self.run.candidates(HISTORY):
            values = (
                stored.values[..., None] if d == 1 and "[" not in stored.name else stored.values
            )
            for order in ((0, 1, 2), (0, 2, 1), (2, 0, 1)) if values.ndim == 3 else ():
                path = values.transpose(order)
                if (
                    path.shape[2] == d
                    and path.shape[1] <= MAX_CLUSTERS
                    and np.isfinite(path[0]).all()
                ):
                    path = path[: 1 + np.flatnonzero(path.any(axis=(1, 2))).max(initial=0)]
                    wanted = self.means(self.nearest(path[0]), path[0])
                    starts_right = len(path) > 1 and self.agree(stored, path[1], wanted)
                    if len(path) > 1 and (starts_right or self.run.is_named(HISTORY, stored)):
                        has_our_k = path.shape[1] == self.state.k
                        found.append(((starts_right, has_our_k, -len(found)), stored, path))
        return max(found, key=lambda option: option[0])[1:] if found else None

    @stage("Steps")
    def steps(self) -> Finding:
        if self.history is None:
            return absent("centres for each step")
        stored, path = self.history
        self.run.take(HISTORY, stored)
        for move, (before, after) in enumerate(pairwise(path), 1):
            checkpoint()
            wanted = self.means(self.nearest(before), before)
            if not self.agree(stored, after, wanted):
                return self._wrong_step(stored, move, before, after, wanted)
        if (path == path[0]).all() and len(path) > 2:
            text = "Every entry is the same. If the centres did move, append a copy at each step."
            return Finding("unsure", text)
        self._previous = path[-2]
        return right(f"Each of your {counted(len(path) - 1, 'move')} follows from the one before.")

    def _wrong_step(
        self, stored: Stored, move: int, before: Array, after: Array, wanted: Array
    ) -> Finding:
        self._fault = "the steps"
        j = int(np.nan_to_num(np.abs(after - wanted), nan=np.inf).max(axis=1).argmax())
        text = (
            f"Move {move:,} should take centre {j + 1} to {_shown(wanted[j])}, and yours goes to "
            f"{_shown(after[j])}."
        )
        if cause := self.cause_of_step(stored, before, after):
            return Finding("wrong", text, cause)
        if j not in self.nearest(before):
            return Finding("wrong", text, "That cluster is empty, and here it keeps its centre.")
        is_doubtful = stored.relative_error > 1e-5 and self.gap(after, wanted) < 0.05
        return Finding("unsure" if is_doubtful else "wrong", text)

    @cached_property
    def found_centres(self) -> tuple[Stored, Array] | None:
        """A named array, or else one that no step would move, or else the end of the history."""
        found = []
        for stored, table in self.tables(CENTRES, self.points.X.shape[1]):
            is_named = self.run.is_named(CENTRES, stored)
            if (
                len(table) <= MAX_CLUSTERS
                and len(table) < len(self.X)
                and (is_named or len(table) > 1)
            ):
                gap = np.inf
                if np.isfinite(table).all():
                    gap = self.gap(table, self.means(self.nearest(table), table))
                    is_named = is_named and not (
                        stored.is_whole and table.shape[1] == 1 and gap > 0.5
                    )
                is_used = gap < 1e-3 and len(np.unique(self.nearest(table))) == len(table)
                if is_named or is_used:
                    found.append(((is_named, len(table) == self.state.k, -gap), stored, table))
        if found:
            _, stored, table = max(found, key=lambda option: option[0])
            self.run.take(CENTRES, stored)
            return stored, table
        return self.history and (self.history[0], self.history[1][-1])

    @cached_property
    def found_clusters(self) -> tuple[Stored, Array] | None:
        """The whole numbers, from 0 or from 1, that agree best with the centres."""
        centres, found = self.found_centres and self.found_centres[1], []
        if centres is not None and not np.isfinite(centres).all():
            return None
        for stored in self.run.candidates(CLUSTERS):
            values = stored.values.ravel()
            if len(values) != len(self.X) or not stored.is_whole:
                continue
            k = self.state.k if centres is None else len(centres)
            for clusters in ((values - first).astype(int) for first in (0, 1)):
                if clusters.min() >= 0 and clusters.max() < k:
                    at = (
                        self.means(clusters, np.full((k, self.X.shape[1]), 1e13))
                        if centres is None
                        else centres
                    )
                    share = (self.nearest(at) == clusters).mean()
                    if self.run.is_named(CLUSTERS, stored) or share == 1:
                        found.append((share, stored, clusters))
        if not found:
            return None
        _, stored, clusters = max(found, key=lambda option: option[0])
        self.run.take(CLUSTERS, stored)
        return stored, clusters

    @cached_property
    def ending(self) -> tuple[Array, Array] | None:
        """Their clusters and centres. If the run lacks one, it is computed from the other."""
        centres, clusters = (each and each[1] for each in (self.found_centres, self.found_clusters))
        if centres is not None:
            is_usable = np.isfinite(centres).all()
            return (
                (self.nearest(centres) if clusters is None else clusters, centres)
                if is_usable
                else None
            )
        if clusters is None:
            return None
        return clusters, self.means(clusters, np.full((clusters.max() + 1, self.X.shape[1]), 1e13))

    @stage("Assignments")
    def assignments(self) -> Finding:
        if self.found_clusters is None or self.ending is None:
            return absent("cluster for each point")
        (clusters, centres), X = self.ending, self.points.X
        nearest, stored = self.nearest(centres), self.found_centres and self.found_centres[0]
        own, least = (np.sqrt(squared_distances_to(X, centres[c])) for c in (clusters, nearest))
        is_wrong = own - least > self.tolerance(stored) * np.abs(X).max()
        if not is_wrong.any():
            return right("Every point is with its nearest centre.")
        if self._previous is not None and (self.nearest(self._previous) == clusters).all():
            return right("They are those of your last assignment, before the last move.")
        i = int(is_wrong.argmax())
        text = (
            f"{counted(int(is_wrong.sum()), 'point is', 'points are')} not with the nearest "
            f"centre. Point {i + 1:,} is {show(own[i])} from its own, and {show(least[i])} from "
            "another."
        )
        earlier, self._fault = self._fault, self._fault or "the assignments"
        for advice, slipped in self.wrong_steps():
            if (slipped.assign(X, centres) == clusters).all():
                return unless_caused(Finding("wrong", text, advice), earlier)
        if not self.has_own_points:
            return Finding("unsure", f"{text} Your points may be in another order: save them too.")
        if stored is None or not self.agree(stored, centres, self.means(clusters, centres)):
            name = self.found_clusters[0].name
            return Finding("unsure", f"If {name} holds the clusters, and not known classes: {text}")
        cause = f"Either the distances are wrong, or the program stopped early. {_UNFINISHED}"
        return Finding("unsure" if earlier else "suspect", text, cause)

    @stage("Centres")
    def centres(self) -> Finding:
        if self.found_centres is None:
            return absent("centres")
        stored, centres = self.found_centres
        if self.ending is None:
            cause = (
                "The mean of an empty cluster is undefined. Here such a cluster keeps its centre."
            )
            return unless_caused(
                Finding("wrong", "Some of your centres are not finite.", cause), self._fault
            )
        if len(centres) != self.state.k:
            text = f"You have {counted(len(centres), 'centre')}, and this tab has {self.state.k}."
            return Finding("wrong", text, "Your k differs.", settings={"k": len(centres)})
        clusters = self.ending[0] if self._fault else self.nearest(centres)
        wanted = self.means(clusters, centres)
        if self.agree(stored, centres, wanted) or (
            self.agree(stored, centres, self.means(self.ending[0], centres))
            and self._previous is None
        ):
            return right("Each is the mean of its cluster.", self._remark_on_minimum())
        j = int(np.abs(centres - wanted).max(axis=1).argmax())
        text = (
            f"Centre {j + 1} is {_shown(centres[j])}, and the mean of its cluster is "
            f"{_shown(wanted[j])}."
        )
        if self._previous is not None:
            return Finding("wrong", text, f"You stopped early. {_UNFINISHED}")
        if cause := self.cause_of_step(stored, centres, centres):
            return unless_caused(Finding("wrong", text, cause), self._fault)
        if self._fault or self.gap(centres, wanted) < 0.03:
            return Finding("unsure", f"{text} The program may have stopped at a tolerance.")
        return Finding(
            "suspect", text, f"Either a step is wrong, or you stopped early. {_UNFINISHED}"
        )

    def _remark_on_minimum(self) -> str:
        assert self.ending is not None
        if (
            self._fault
            or self.form
            or self.points.inertia(*self.ending) <= 1.001 * self.ours.inertia
        ):
            return ""
        return "This tab's start reaches a lower inertia, so yours is a local minimum."

    @stage("Inertia")
    def inertia(self) -> Finding:
        if self.ending is None:
            return absent("centres from which to judge an inertia")
        self.offer_last(INERTIA)
        squares = squared_distances_to(self.points.X, self.ending[1][self.ending[0]])
        slips = {
            self.advice("distances-not-squared"): np.sqrt(squares).sum(),
            self.advice("mean-for-sum"): squares.mean(),
        }
        share = self.tolerance(self.found_centres and self.found_centres[0])
        found = judge_values(self.run, INERTIA, squares.sum(), lambda: slips, share=share).finding
        if found.cause or (
            self.agree(None, self.ending[1], self.means(*self.ending)) and not self._fault
        ):
            return found
        return unless_caused(found, self._fault or "the centres")


def _shown(centre: Array) -> str:
    """A centre, or the start of a long one."""
    return show(centre) if len(centre) <= 6 else f"{show(centre[:5])[:-1]}, …)"
