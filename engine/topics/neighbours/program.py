"""The stages of a student's program for k-nearest neighbours."""

import re
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.runs.examples import Examples
from mlchalk.engine.runs.find_features import find_features
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rounded_by_hand import rounding_unit
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import judge_values

from . import votes
from .result import Result
from .search import Search, ranked

_OF = "(test|train|loo(cv)?)?"
DISTANCES = Role(
    "distances", "the distances", f"{_OF}(sq(uared)?)?(d|dist(ance)?s?)(2|sq|mat(rix)?)?{_OF}"
)
NEIGHBOURS = Role(
    "neighbours",
    "the neighbours' rows",
    "(k|nn)?(nn|nearest|closest|neighbou?rs?|order|topk)?(idx|ind(ices|ex|s)?)?",
)
PREDICTIONS = Role(
    "predictions", "the predictions", f"y?{_OF}(pred(ict(ion|ed))?s?|hat)(y|labels)?{_OF}"
)
ERRORS = Role(
    "errors",
    "the number of errors",
    f"(n|num)?{_OF}(err(ors?)?|mistakes|wrong|acc(uracy)?)(rate|count)?{_OF}",
)
_MAX_DISTANCES = 10_000_000  # that are worked out, to judge a run's own
_ORDER = "Your points may be in another order, so save the features too."


class _Task(NamedTuple):
    """The points that an array is about, and how their neighbours are chosen."""

    data: Dataset
    name: str  # test, leave-one-out or training


class Stages(OnExamples[Result]):
    """A program may classify the test set, or each training point by leave-one-out."""

    roles = (*DATA_ROLES, DISTANCES, NEIGHBOURS, PREDICTIONS, ERRORS)
    variables = ("X", "y", "distances", "neighbours", "predictions", "errors")
    not_data = (DISTANCES.usual_names, NEIGHBOURS.usual_names)

    @cached_property
    def dataset(self) -> Dataset | None:
        """Our data. If the tab scales it, the run may hold it scaled, or else as it was read."""
        data, scaling = self.ours.state.points, self.ours.state.scaling
        if scaling == "none" or not len(data):
            return data
        shift = data.X.mean(axis=0) if scaling == "standard" else data.X.min(axis=0)
        scaled = _mapped(data, shift, self.ours.scales)
        matrix = find_features(self.run, Examples.of(scaled))
        self.run.release(DATA_ROLES[0])
        if matrix is None or matrix.X.shape != data.X.shape or not np.isfinite(matrix.X.data).all():
            return data
        # Scaling loses digits, so their own scaled rows stand in for ours if they are close.
        theirs = Search(matrix.X.toarray(), np.ones(data.d), 2)
        rows = theirs.X[theirs.nearest(scaled.X, 1)[:, 0]]
        is_close = np.allclose(rows, scaled.X, 1e-5, 1e-5 + 2 * matrix.stored.unit)
        return replace(scaled, features=rows) if is_close else data

    def adopt_data(self) -> None:
        """Their features are as the tab shows them, so the test part must be too."""
        super().adopt_data()
        points = self.state.points
        if self.matrix and points.test:
            self.state = replace(
                self.state, points=replace(points, test=_mapped(points.test, 0, 1))
            )

    @cached_property
    def model(self) -> Result:
        return self.theirs()

    @cached_property
    def _own(self) -> dict[tuple[str, bool], Array]:
        """The student's arrays so far, by stage and by whether they are for the test set."""
        return {}

    @cached_property
    def _predicted(self) -> dict[str, Array]:
        """The student's predicted classes, by the name of their task."""
        return {}

    def _tasks(self, stored: Stored, length: int) -> list[_Task]:
        """What an array with a line for each of `length` points can be about."""
        points, name = self.model.points, stored.name.lower()
        tasks = [_Task(points.test, "test")] if points.test else []
        tasks += [_Task(points, "leave-one-out"), _Task(points, "training")]
        hints = {"test": "test", "leave-one-out": "loo|leave|cv", "training": "train"}
        hinted = [task for task in tasks if re.search(hints[task.name], name)]
        if "test" in name and not hinted:
            return []  # a test set that the tab does not have
        return [task for task in hinted or tasks if length in (len(task.data), -1)]

    def _named(self, role: Role) -> list[Stored]:
        every = self.run.candidates(role)
        is_chosen = role.name in self.run.chosen
        return [s for s in every if self.run.is_named(role, s) and (is_chosen or "[" not in s.name)]

    def _unless_reordered(self, found: Finding) -> Finding:
        if found.status in ("wrong", "suspect") and self.matrix is None:
            return Finding("unsure", f"{found.text} {_ORDER}")
        return found

    @stage("Distances")
    def distances(self) -> Finding:
        n, named, judged = len(self.model.points), self._named(DISTANCES), []
        for stored in named or self.run.candidates(DISTANCES):
            if (
                len(stored.shape) != 2
                or n not in stored.shape
                or stored.name == self._features_name
            ):
                continue
            if any((stored.values == np.sort(stored.values, axis)).all() for axis in (0, 1)):
                continue  # sorting has lost which point each distance is to
            m = stored.values.size // n
            for task in self._tasks(stored, m)[:2] if m * n <= _MAX_DISTANCES else ():
                judged.append((self._judge_distances(stored, task), stored, task))
        for status in ("right", "wrong", "unsure"):
            for (finding, values), stored, task in judged:
                if finding.status == status and (named or status == "right" or finding.cause):
                    self.run.take(DISTANCES, stored)
                    self._own["distances", task.name == "test"] = values
                    return finding if finding.cause else self._unless_reordered(finding)
        self.run.release(DISTANCES)
        return absent("matrix of distances")

    @property
    def _features_name(self) -> str:
        return self.matrix.stored.name if self.matrix else ""

    def _judge_distances(self, stored: Stored, task: _Task) -> tuple[Finding, Array]:
        """Squared distances give the same neighbours, and the diagonal may be masked."""
        Z = task.data.features
        wanted = self.model.distances(Z)
        if task.name != "test":
            stored = stored.part("", np.where(np.eye(len(Z)), 0, stored.values))
        squared = (
            {"They match, as squared distances.": wanted**2} if self.model.power() == 2 else {}
        )
        found = judge_values(
            self.run,
            DISTANCES,
            wanted,
            lambda: self.under_slips(lambda result: result.distances(Z)),
            share=self._precision,
            also_right=squared,
            among=[stored],
        )
        return found.finding, wanted if found.finding.status == "right" else found.values

    @cached_property
    def _precision(self) -> float:
        """The share of the largest distance by which a right program's distances may be out."""
        X = self.model.points.features / self.model.search.scales
        size = np.abs(X).max() / (np.ptp(X, axis=0).max() or 1)
        return float(max(size, 1) * max(4 * self.run.epsilon**0.5, 30 * self.data_error))

    def _distances_for(self, task: _Task, rows: Array | None = None) -> Array:
        """Their distances, or else ours, from the task's points to `rows` (m, w) or to all."""
        own = self._own.get(("distances", task.name == "test"))
        if own is None:
            return self.model.distances(task.data.features, rows)
        return own if rows is None else np.take_along_axis(own, rows, 1)

    def _nearest(self, task: _Task, count: int) -> Array:
        """The rows (m, count) that follow from their distances, or fewer if n is too small."""
        n, is_left_out = len(self.model.points), task.name == "leave-one-out"
        width = min(count + is_left_out, n)
        if ("distances", task.name == "test") in self._own:
            own = self._distances_for(task)
            rows = ranked(own, np.broadcast_to(np.arange(n), own.shape))[:, :width]
        else:
            rows = self.model.nearest(task.data.features, width)
        return votes.without_self(rows, np.arange(n)) if is_left_out else rows

    @stage("Neighbours")
    def neighbours(self) -> Finding:
        n, judged = len(self.model.points), []
        for stored in self._named(NEIGHBOURS):
            # All n rows in one vector are a single point's order, left over from a loop.
            is_column = len(stored.shape) == 1 and self.model.k == 1
            is_column &= len(np.unique(stored.values)) < n
            if not stored.is_whole or not (len(stored.shape) == 2 or is_column):
                continue
            table = stored.values.astype(int).reshape(len(stored.values), -1)
            for lines in (table, table.T):
                for task in self._tasks(stored, len(lines)):
                    for first in (0, 1):
                        if lines.min() >= first and lines.max() < n + first:
                            judged.append((*self._judge_rows(lines - first, task), stored, task))
        if not judged:
            return absent("rows of neighbours")
        finding, rows, stored, task = max(judged, key=lambda each: _merit(each[0]))
        self.run.take(NEIGHBOURS, stored)
        self._own["rows", task.name == "test"] = rows
        return self._unless_reordered(finding)

    def _judge_rows(self, lines: Array, task: _Task) -> tuple[Finding, Array]:
        """Neighbours are right if their distances are, so any order of a tie is accepted."""
        n, k, is_left_out = len(self.model.points), self.model.k, task.name == "leave-one-out"
        k = min(k, n - is_left_out)
        if (
            is_left_out
            and lines.shape[1] > k
            and (lines[:, : k + 1] == np.arange(n)[:, None]).any()
        ):
            lines = votes.without_self(lines[:, : k + 1], np.arange(n))
        width = lines.shape[1]
        rows = lines[:, :k] if width >= n - 1 or width == k else lines
        if not rows.size:
            return absent("rows of neighbours"), rows
        best = self._nearest(task, rows.shape[1])
        theirs, wanted = (np.sort(self._distances_for(task, each)) for each in (rows, best))
        if theirs.shape != wanted.shape:
            return Finding("wrong", f"You have {width:,} neighbours, and k is {k:,}."), rows
        differs = ~np.isclose(theirs, wanted, 0, self._precision * wanted.max()).all(axis=1)
        differs |= (np.diff(np.sort(rows)) == 0).any(axis=1)
        if is_left_out:
            differs |= (rows == np.arange(n)[:, None]).any(axis=1)
        if differs.any():
            i = int(differs.argmax())
            text = (
                f"For your point {i + 1:,} you chose {show(rows[i, :8] + 1)}, counting from 1, and "
                f"the nearest are {show(best[i, :8] + 1)}."
            )
            return Finding("wrong", text, self._cause_of_rows(rows, task)), rows
        if rows.shape[1] != k:
            text = f"You have {counted(width, 'neighbour')} for each point, and k is {k:,}."
            cause = "They are the nearest, so check the end of your slice."
            return Finding("wrong", text, cause, settings={"k": width}), rows
        if task.name == "training":
            return self._with_self("These are the nearest."), rows
        return right(f"Each point has its {k:,} nearest."), rows

    def _cause_of_rows(self, rows: Array, task: _Task) -> str:
        if len(rows) * len(self.model.points) > _MAX_DISTANCES:
            return ""
        farthest = np.sort(self._distances_for(task))[:, -rows.shape[1] :]
        if np.allclose(np.sort(self._distances_for(task, rows)), farthest):
            return "These are the farthest points. Sort the distances in rising order."
        variants = self.under_slips(
            lambda r: r.nearest(task.data.features, min(rows.shape[1] + 1, len(r.points)))
        )
        for advice, nearest in variants.items():
            is_left_out = task.name == "leave-one-out"
            others = votes.without_self(nearest, np.arange(len(rows))) if is_left_out else nearest
            if np.array_equal(np.sort(others[:, : rows.shape[1]]), np.sort(rows)):
                return advice
        return ""

    def _with_self(self, text: str) -> Finding:
        """The finding for arrays in which each point is one of its own neighbours."""
        names = " ".join(each.name.lower() for each in self.run.arrays)
        text += " Each point is one of its own neighbours."
        if re.search(r"(?<![a-z])loo(?![kp])|leave", names):
            return Finding("wrong", text, self.advice("self-included"))
        return Finding(
            "unsure", f"{text} That is right for the training error, and wrong for leave-one-out."
        )

    def _voters(self, task: _Task) -> Array:
        own = self._own.get(("rows", task.name == "test"))
        if own is not None and own.size and (task.name != "training" or self._has_own_self):
            return own
        return self._nearest(task, self.model.k)

    @property
    def _has_own_self(self) -> bool:
        """Whether their neighbours of the training points include the points themselves."""
        own = self._own.get(("rows", False))
        return own is not None and bool((own == np.arange(len(own))[:, None]).any())

    def _is_settled(self, task: _Task) -> Array:
        """Whether each point's voters (m,) are beyond doubt: given, or free of near ties."""
        if ("rows", task.name == "test") in self._own:
            return np.ones(len(task.data), bool)
        found = self._distances_for(task, self._nearest(task, self.model.k + 1))
        is_near = np.diff(found) <= self._precision * found.max()
        counts = np.sort(votes.tallies(self.model.y[self._voters(task)], self.model.points.k))
        is_tied = counts[:, -1] == counts[:, -2]
        return np.asarray(
            ~is_near[:, self.model.k - 1 :].any(axis=1) & ~(is_tied & is_near.any(axis=1))
        )

    def _as_classes(self, values: Array) -> list[Array]:
        """Their predictions as class indices: coded as their labels, or in each usual way."""
        k = self.model.points.k
        if self.found_labels:
            kinds, rows = np.unique(self.found_labels.stored.values, return_index=True)
            if np.isin(values, kinds).all():
                return [self.found_labels.y[rows][kinds.searchsorted(values)].astype(int)]
        codings = [np.arange(k), np.arange(k) + 1, np.array([-1, 1])]
        fitting = (each for each in codings if len(each) == k and np.isin(values, each).all())
        return [np.searchsorted(each, values) for each in fitting]

    @stage("Predictions")
    def predictions(self) -> Finding:
        found = []
        for stored in self._named(PREDICTIONS):
            tasks = self._tasks(stored, stored.values.size) if len(stored.shape) == 1 else []
            readings = self._as_classes(stored.values) if tasks else []
            if tasks and not readings:
                text = f"{stored.name} holds values that are not labels, such as a sum of votes."
                found.append((Finding("unsure", text), stored))
            elif readings:
                judged = [(self._judge_votes(c, t, stored), c, t) for c in readings for t in tasks]
                finding, classes, task = max(judged, key=lambda each: _merit(each[0]))
                self._predicted[task.name] = classes
                found.append((finding, stored))
        if not found:
            return absent("predictions")
        finding, stored = min(found, key=lambda each: _merit(each[0]))
        self.run.take(PREDICTIONS, stored)
        return self._unless_reordered(finding)

    def _judge_votes(self, classes: Array, task: _Task, stored: Stored) -> Finding:
        if task.name == "leave-one-out" and len(task.data) < 2:
            return absent("predictions")
        rows, names = self._voters(task), self.model.points.classes
        places = np.broadcast_to(np.arange(rows.shape[1]), rows.shape)
        order = ranked(self._distances_for(task, rows), places)
        labels = self.model.y[np.take_along_axis(rows, order, 1)]
        wanted = self.model.winners(labels)
        differs = classes != wanted
        if not differs.any():
            is_new = (
                task.name == "training"
                and not self._has_own_self
                and "train" not in stored.name.lower()
            )
            text = f"All {len(classes):,} {task.name} predictions match."
            if self._has_own_self and task.name != "test":
                text = f"All {len(classes):,} follow from your neighbours."
            return self._with_self(text) if is_new else right(text)
        is_sure = differs & self._is_settled(task)
        i = int(is_sure.argmax() if is_sure.any() else differs.argmax())
        text = (
            f"{differs.sum():,} of the {len(classes):,} {task.name} predictions differ. For your "
            f"point {i + 1:,} you have {names[classes[i]]}, and the vote gives {names[wanted[i]]}."
        )
        if not is_sure.any():
            return Finding(
                "unsure", f"{text} It has equally distant points, so save the neighbours too."
            )
        return Finding("wrong", text, self._cause_of_votes(classes, labels, task))

    def _cause_of_votes(self, classes: Array, labels: Array, task: _Task) -> str:
        counts = votes.tallies(labels, self.model.points.k)
        if np.array_equal(classes, counts.argmax(axis=1)):
            return self.advice("tie-to-first-class")
        if (counts[np.arange(len(classes)), classes] == counts.max(axis=1)).all():
            return "Only tied votes differ. Here a tie goes to the nearest of the tied."
        wider = self.model.y[self._nearest(task, self.model.k + 1)]
        for count in (1, self.model.k - 1, self.model.k + 1):
            if count and np.array_equal(classes, self.model.winners(wider[:, :count])):
                return f"Your vote is that of the {counted(count, 'nearest point')}, and not of k."
        variants = self.under_slips(
            lambda r: r.left_out if task.name == "leave-one-out" else r.predict(task.data)
        )
        return next((a for a, other in variants.items() if np.array_equal(classes, other)), "")

    @stage("Errors")
    def errors(self) -> Finding:
        found = []
        for stored in (each for each in self._named(ERRORS) if not each.shape):
            tasks = self._tasks(stored, -1)
            every = {task.name: self._judge_errors(stored, task) for task in tasks}
            own = [each for name, each in every.items() if name in self._predicted]
            fitting = [each for each in every.values() if each.status == "right"]
            judged = fitting or own or list(every.values())
            found += [(max(judged, key=_merit), stored)] if judged else []
        if not found:
            self.run.release(ERRORS)
            return absent("number of errors")
        finding, stored = min(found, key=lambda each: _merit(each[0]))
        self.run.take(ERRORS, stored)
        return self._unless_reordered(finding)

    def _judge_errors(self, stored: Stored, task: _Task) -> Finding:
        own = self._predicted.get(task.name)
        if own is None and len(self.model.points) < 2:
            return absent("number of errors")
        predicted = self.model.winners(self.model.y[self._voters(task)]) if own is None else own
        m, value = len(predicted), float(stored.values)
        wrong = int((predicted != task.data.target).sum())
        is_accuracy = "acc" in stored.name.lower()
        wanted = m - wrong if is_accuracy else wrong
        text = f"{wanted:,} of {m:,} are {'right' if is_accuracy else 'wrong'}"

        def fits(count: int) -> bool:
            forms = np.array([count, count / m, 100 * count / m])
            room = 1e-6 * forms + 2 * stored.error(value) + rounding_unit(stored.values)
            return bool((np.abs(forms - value) <= room).any())

        if fits(wanted):
            is_new = own is None and task.name == "training" and not self._has_own_self
            return (
                self._with_self(f"{text}.")
                if is_new and "train" not in stored.name.lower()
                else right(f"{text}.")
            )
        text = f"You have {show(value, 6)}, and {text}."
        if fits(m - wanted):
            return Finding("wrong", text, "You swapped the error and the accuracy.")
        if own is None:
            return Finding(
                "suspect" if self._is_settled(task).all() else "unsure",
                f"{text} Save the predictions too.",
            )
        return Finding("wrong", text)


def _merit(found: Finding) -> int:
    """Orders the readings of one array: the one in which it is nearest to right is believed."""
    if found.status == "wrong":
        return 2 if found.cause else 1
    return {"absent": 0, "suspect": 1, "unsure": 3, "right": 4}[found.status]


def _mapped(data: Dataset, shift: Array | float, scales: Array | float) -> Dataset:
    """Plain data whose features are (X − shift) / scales, and likewise its test part."""
    test = data.test and _mapped(data.test, shift, scales)
    return replace(data, features=(data.X - shift) / scales, scaling=None, test=test)
