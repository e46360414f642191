"""The stages of a student's k-means.

Their start is usually random, so the end is judged by what defines it: every point is with its
nearest centre, and every centre is the mean of its points.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.clustering import squared_distances_to
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rounded_by_hand import rounding_unit
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import judge_values, unless_caused

from .causes import Assign, wrong_assignments, wrong_moves
from .recognition import CENTRES, CLUSTERS, HISTORY, INERTIA, Recognition

_UNFINISHED = "Repeat until no example changes its cluster."
_MAX_STARTS, _MAX_MOVES, _MAX_REPLAY_WORK = 6, 100, 2e7


class Stages(Recognition):
    roles = (FEATURES, HISTORY, CENTRES, CLUSTERS, INERTIA)
    variables = ("X", "centres", "labels")
    tip = "Keep the centres after every move, and save that list too, to see the first wrong step."
    _has_right_steps = False

    def _cause_of_step(self, stored: Stored, before: Array, after: Array) -> str:
        X, clusters = self.points.X, self.nearest(before)
        for advice, move in wrong_moves(self.state).items():
            if self.agree(stored, after, move(X, clusters, before)):
                return advice
        for advice, assign in wrong_assignments(self.state, X).items():
            if self.agree(stored, after, self.means(assign(X, before), before)):
                return advice
        return ""

    def _replay(self, assign: Assign) -> Array | None:
        """The centres before their last move, if this rule leads to theirs from a known start."""
        if self.found_centres is None:
            return None
        stored, last = self.found_centres
        tables = [table for other, table in self.centre_tables if other is not stored]
        starts = [each for each in (self.ours.start, *tables) if each.shape == last.shape]
        moves = min(_MAX_MOVES, int(_MAX_REPLAY_WORK / (len(last) * self.X.size)))
        for centres in starts[:_MAX_STARTS]:
            # A copy of their last centres says nothing about how those were reached.
            if not np.isfinite(centres).all() or self.agree(stored, last, centres):
                continue
            for _ in range(moves):
                checkpoint()
                before, centres = centres, self.means(assign(self.X, centres), centres)
                if self.agree(stored, last, centres):
                    return before
                if (before == centres).all():
                    break
        return None

    @cached_property
    def _previous(self) -> Array | None:
        """The centres before their last move, if the moves are known to be right."""
        if self.history:
            return self.history[1][-2] if self._has_right_steps else None
        return self._replay(lambda X, centres: self.nearest(centres))

    @stage("Steps")
    def steps(self) -> Finding:
        self.join_numbered(self.state.k, CENTRES)
        if self.history is None:
            return absent("centres for each step")
        stored, path = self.history
        if (path == path[0]).all() and len(path) > 2:
            text = "Every entry is the same. If the centres did move, append a copy at each step."
            return Finding("unsure", text)
        for move, (before, after) in enumerate(pairwise(path), 1):
            checkpoint()
            if not self.agree(stored, after, self.moved(before)):
                self.fault = "the steps"
                return self._wrong_step(stored, move, before, after)
        self._has_right_steps = True
        return right(f"Each of your {counted(len(path) - 1, 'move')} follows from the one before.")

    def _wrong_step(self, stored: Stored, move: int, before: Array, after: Array) -> Finding:
        wanted = self.moved(before)
        j = int(np.nan_to_num(np.abs(after - wanted), nan=np.inf).max(axis=1).argmax())
        text = (
            f"Move {move:,} should take centre {j + 1} to {_shown(wanted[j])}, and yours goes to "
            f"{_shown(after[j])}."
        )
        if cause := self._cause_of_step(stored, before, after):
            return Finding("wrong", text, cause)
        if j not in self.nearest(before):
            return Finding("wrong", text, "That cluster is empty, and here it keeps its centre.")
        is_rounded = stored.relative_error > 1e-5 or rounding_unit(stored.values) > 0
        return Finding("unsure" if is_rounded and self.gap(after, wanted) < 0.05 else "wrong", text)

    @stage("Assignments")
    def assignments(self) -> Finding:
        if self.found_clusters is None or self.ending is None:
            return absent("cluster for each point")
        (clusters, centres), X = self.ending, self.points.X
        stored = self.found_centres[0] if self.found_centres else None
        are_means = self.agree(stored, centres, self.means(clusters, centres))
        if are_means:
            centres = self.means(clusters, centres)  # without their rounding
        own = np.sqrt(squared_distances_to(X, centres[clusters]))
        least = np.sqrt(squared_distances_to(X, centres[self.nearest(centres)]))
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
        earlier, self.fault = self.fault, self.fault or "the assignments"
        if cause := self._cause_of_clusters(clusters, centres):
            return unless_caused(Finding("wrong", text, cause), earlier)
        if not self.has_own_points:
            return Finding("unsure", f"{text} Your points may be in another order: save them too.")
        if stored is None or not are_means:
            name = self.found_clusters[0].name
            return Finding("unsure", f"If {name} holds the clusters, and not known classes: {text}")
        cause = f"Either the distances are wrong, or the program stopped early. {_UNFINISHED}"
        return Finding("unsure" if earlier else "suspect", text, cause)

    def _cause_of_clusters(self, clusters: Array, centres: Array) -> str:
        for advice, assign in wrong_assignments(self.state, self.X).items():
            if (assign(self.X, centres) == clusters).all():
                return advice
            before = self._replay(assign)  # a wrong rule need never settle
            if before is not None and (assign(self.X, before) == clusters).all():
                return advice
        return ""

    @stage("Centres")
    def centres(self) -> Finding:
        if self.found_centres is None:
            return self.unrecognised(CENTRES)
        stored, centres = self.found_centres
        if self.ending is None:
            cause = "An empty cluster has no mean. Here such a cluster keeps its centre."
            found = Finding("wrong", "Some of your centres are not finite.", cause)
            return unless_caused(found, self.fault)
        if len(centres) != self.state.k:
            text = f"You have {counted(len(centres), 'centre')}, and this tab has {self.state.k}."
            return Finding("wrong", text, "Your k differs.", settings={"k": len(centres)})
        own_means = self.means(self.ending[0], centres)
        wanted = own_means if self.fault else self.moved(centres)
        if self.agree(stored, centres, wanted):
            return right("Each is the mean of its cluster.", self._remark_on_minimum())
        if self._previous is None and self.agree(stored, centres, own_means):
            return right("Each is the mean of its cluster.")
        j = int(np.abs(centres - wanted).max(axis=1).argmax())
        text = (
            f"Centre {j + 1} is {_shown(centres[j])}, and the mean of the points nearest to it is "
            f"{_shown(wanted[j])}."
        )
        if self._previous is not None:
            return Finding("wrong", text, f"Your steps are right, but stopped early. {_UNFINISHED}")
        if cause := self._cause_of_step(stored, centres, centres):
            return unless_caused(Finding("wrong", text, cause), self.fault)
        if self.fault or self.gap(centres, wanted) < 0.03:
            return Finding("unsure", f"{text} The program may have stopped at a tolerance.")
        cause = f"Either a step is wrong, or you stopped early. {_UNFINISHED}"
        return Finding("suspect", text, cause)

    def _remark_on_minimum(self) -> str:
        assert self.ending is not None
        if (
            self.fault
            or self.form
            or self.points.inertia(*self.ending) <= 1.001 * self.ours.inertia
        ):
            return ""
        return "This tab's start reaches a lower inertia, so yours is a local minimum."

    def _squares(self, clusters: Array, centres: Array) -> Array:
        return squared_distances_to(self.points.X, centres[clusters])

    def _other_inertias(self, clusters: Array, centres: Array) -> dict[str, float]:
        """What a right program can also have kept, under a sentence on each."""
        exact = self.means(clusters, centres)
        others = {}
        if self.agree(None, centres, exact):
            others["It is that of your centres before rounding."] = self._squares(clusters, exact)
        for stored, table in self.centre_tables:
            if table.shape == centres.shape and self.run.is_named(CENTRES, stored):
                others[f"It is that of {stored.name}."] = self._least_squares(table)
        if self._previous is not None:
            others["It is the value before the last move."] = self._least_squares(self._previous)
        return {note: float(squares.sum()) for note, squares in others.items()}

    def _least_squares(self, centres: Array) -> Array:
        return self._squares(self.nearest(np.nan_to_num(centres)), centres)

    @stage("Inertia")
    def inertia(self) -> Finding:
        if self.ending is None:
            return absent("centres from which to judge an inertia")
        numbers, record = self.numbers(INERTIA), self.record(INERTIA)
        if not numbers:
            return absent("inertia")
        squares = self._squares(*self.ending)
        slips = {
            self.advice("distances-not-squared"): np.sqrt(squares).sum(),
            self.advice("mean-for-sum"): squares.mean(),
        }
        share = self.tolerance(self.run.taken_for(CENTRES))
        found, value, _ = judge_values(
            self.run,
            INERTIA,
            squares.sum(),
            slips.copy,
            share=share,
            also_right=self._other_inertias(*self.ending),
            among=numbers,
        )
        if found.status != "wrong" or found.cause:
            return found
        if record and value == record[1][-1]:
            return _judge_list(*record, squares.sum(), share, found)
        is_settled = self.agree(None, self.ending[1], self.means(*self.ending))
        return unless_caused(found, self.fault or ("" if is_settled else "the centres"))

    def picture(self) -> Picture | None:
        """A ring at each of their centres, and one at the mean of the points nearest to it."""
        if self.found_centres is None or self.ending is None or self.X.shape[1] < 2:
            return None
        X, centres = self.X, self.ending[1]
        size = np.diag(X[:, pictures.drawn_features(X)].var(axis=0) / 60)[None]
        ours, theirs = (pictures.ellipses(X, each, size) for each in (self.moved(centres), centres))
        return pictures.outlines("Your centres, and the means of their cells", X, ours, theirs)


def _judge_list(
    stored: Stored, values: Array, inertia: float, share: float, last: Finding
) -> Finding:
    """A list whose last entry differs may have an entry for each k, or for each restart."""
    if len(places := np.flatnonzero(np.isclose(values, inertia, share, 0))):
        return right(f"It is entry {places[0] + 1:,} of {stored.name}.")
    return Finding(
        "unsure", f"If {stored.name} ends with the inertia of these centres: {last.text}"
    )


def _shown(centre: Array) -> str:
    """A centre, or the start of a long one."""
    return show(centre) if len(centre) <= 6 else f"{show(centre[:5])[:-1]}, …)"
