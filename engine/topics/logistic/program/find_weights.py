"""Finding the weights among a run's arrays: every iterate if they are there, or else the last."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs.find_features import End
from mlchalk.engine.runs.run import Role, Run
from mlchalk.engine.runs.stored import Stored

from .steps import Steps

_HISTORY = "(s|hist(ory)?|list|all|trace|path|iter(ate)?s)?"
WEIGHTS = Role(
    "weights", "the weights", rf"(all)?(w|weight|theta|beta|coef){_HISTORY}|history|w(new|final)"
)
BIAS = Role("bias", "the bias", rf"(all)?(b|bias(e)?|intercept){_HISTORY}")
_GRADIENTS = re.compile(r"grad|deriv|^gs?$|^d_?w", re.IGNORECASE)


class Weights(NamedTuple):
    stored: Stored
    W: Array  # (k, d), with k = 1 if only the last are known
    b: Array | None  # (k,), if they were stored with the weights
    how: str = ""
    b_stored: Stored | None = None


def _readings(stored: Stored, d: int, ones: End | None) -> Iterator[Weights]:
    """Each way to read an array as rows of d weights, with or without a bias at one end."""
    table = np.atleast_2d(stored.values)
    turned = [(table.T, "one step in each column")] if len(stored.shape) == 2 else []
    for rows, how in [(table, ""), *turned] if table.ndim == 2 else ():
        used = np.flatnonzero(rows.any(axis=1))  # rows that were made ready and never filled are 0
        rows = rows[: used[-1] + 1] if len(used) else rows[:1]
        if rows.shape[1] == d:
            yield Weights(stored, rows, None, how)
        for end, w, b in (("first", np.s_[1:], 0), ("last", np.s_[:-1], -1)):
            if rows.shape[1] == d + 1 and ones in (None, end):
                yield Weights(
                    stored, rows[:, w], rows[:, b], f"{how}, b {end}".lstrip(", "), stored
                )


def _cosine(first: Array, second: Array) -> float:
    a, b = (np.nan_to_num(each / np.abs(each).max()) for each in (first, second))
    return float(np.nan_to_num(a @ b / np.linalg.norm(a) / np.linalg.norm(b)))


class Finder:
    def __init__(
        self, run: Run, right: Array, ones: End | None, steps_of: Callable[[Weights], Steps]
    ) -> None:
        """`right` (T + 1, d + 1) is the right run on the student's data."""
        self.run, self.right, self.steps_of = run, right[:, :-1], steps_of
        self.updates, d = len(right) - 1, right.shape[1] - 1
        self.readings = [
            reading
            for stored in run.candidates(WEIGHTS)
            if stored.shape
            for reading in _readings(stored, d, ones)
        ]
        if d == 1:  # the one weight is a bare number, and its history is a vector
            named = (each for each in run.candidates(WEIGHTS) if run.is_named(WEIGHTS, each))
            self.readings += [
                Weights(each, each.values.reshape(-1, 1), None)
                for each in named
                if len(each.shape) < 2 and each.values.size != 2 and "[" not in each.name
            ]

    def find(self) -> Weights | None:
        last = self._last()
        iterates = self._iterates(last)
        final = iterates and self._last(outside=iterates.stored)
        if iterates and final and not (iterates.W == final.W).all(axis=1).any():
            iterates = self._continued(iterates, final)
        found = iterates or last
        if found:
            self.run.take(WEIGHTS, found.stored, found.how)
        if iterates and iterates.b is None:
            found = self._with_biases(iterates)
            if found.b_stored:
                self.run.take(BIAS, found.b_stored)
        return found

    def _is_named(self, reading: Weights) -> bool:
        return self.run.is_named(WEIGHTS, reading.stored)

    def _last(self, outside: Stored | None = None) -> Weights | None:
        """The vector most like the right w. A list of one array many times over counts as one."""
        finite = self.right[np.isfinite(self.right).all(axis=1)]
        end, along_the_way = finite[-1], finite[:: 1 + len(finite) // 25]

        def score(reading: Weights) -> float:
            w, is_named = reading.W[0], self._is_named(reading)
            # A gradient points against w, but so does the w of a program that ascends.
            cosines = [_cosine(w, each) for each in (end, *along_the_way)]
            likeness = max(max(cosines), -0.6 * min(cosines))
            has_both_signs = w.min() < 0 < w.max() or not end.min() < 0 < end.max()
            is_other = reading.stored.is_whole or _GRADIENTS.search(reading.stored.name)
            if not is_named and (likeness < 0.3 or not has_both_signs or is_other):
                return 0
            gap = np.nan_to_num(np.linalg.norm(w - end) / np.linalg.norm(end), nan=1).clip(1e-9, 1)
            is_likely = likeness > 0.3 and not reading.stored.is_whole
            bonus = (2 if is_likely else 0.2) * is_named - 0.1 * ("[" in reading.stored.name)
            return float(likeness - np.log10(gap) / 10 + bonus)

        single = [r for r in self.readings if len(r.W) == 1 or (r.W[0] == r.W).all()]
        if outside:
            single = [r for r in single if not r.stored.name.startswith(f"{outside.name}[")]
        best = max(single, key=score, default=None)
        if best is None or score(best) <= 0:
            return None
        return best._replace(W=best.W[:1], b=None if best.b is None else best.b[-1:])

    def _iterates(self, last: Weights | None) -> Weights | None:
        """The matrix whose rows follow from one another most as updates do."""

        def score(reading: Weights) -> float:
            W, name = reading.W, reading.stored.name
            misfit = self.steps_of(self._first_rows(reading)).misfit() if W[:4].size > 12 else 1
            is_near_start = np.allclose(W[:2], self.right[:2], 1e-3) or np.allclose(
                W[0], self.right[min(1, self.updates)], 1e-3
            )
            has_our_length = abs(len(W) - self.updates - 0.5) < 2
            starts_blank = not W[0].any() and not reading.stored.is_whole
            is_plain = misfit < 0.02 or is_near_start or starts_blank
            is_likely = has_our_length and (
                self._is_named(reading) or abs(_cosine(W[1], self.right[1])) > 0.3
            )
            if last and "[" not in last.stored.name and len(W) - self.updates in (0, 1):
                is_likely |= np.array_equal(W[-1], last.W[0])
            is_chosen = WEIGHTS.name in self.run.chosen
            if not is_chosen and (_GRADIENTS.search(name) or not (is_plain or is_likely)):
                return 0
            gap = np.abs(W[1] - self.right[1:3]).max(axis=1).min(initial=1)
            closeness = 0.1 / (1 + np.nan_to_num(gap, nan=1))
            return float(
                2 - misfit + is_near_start + has_our_length + self._is_named(reading) + closeness
            )

        several = [r for r in self.readings if len(r.W) > 1 and not (r.W[0] == r.W).all()]
        best, best_score = None, 0.0
        for reading in several:
            if (found := score(reading)) > best_score:
                best, best_score = reading, found
        return best

    @staticmethod
    def _first_rows(reading: Weights) -> Weights:
        return reading._replace(W=reading.W[:4], b=None if reading.b is None else reading.b[:4])

    def _continued(self, iterates: Weights, last: Weights) -> Weights:
        """Iterates kept before each update lack the final w, which may be in its own variable."""
        if (iterates.b is None) != (last.b is None):
            return iterates
        b = None if iterates.b is None or last.b is None else np.append(iterates.b, last.b)
        how = f"{iterates.how}, then {last.stored.name}".lstrip(", ")
        both = iterates._replace(W=np.vstack([iterates.W, last.W]), b=b, how=how)
        k = len(iterates.W)
        if k != self.updates:  # the number of updates is in doubt, so the last one must be exact
            return iterates if self.steps_of(both).window(k - 1, 1).is_wrong.any() else both
        is_alike = self._is_named(last) and _cosine(last.W[0], iterates.W[-1]) >= 0.9
        if iterates.W[0].any() or not is_alike:
            return iterates
        # Biases kept apart do not reach the final w, and matter more than it if they show a fault.
        if b is None and (apart := self._with_biases(iterates)).b is not None:
            steps = self.steps_of(self._first_rows(apart))
            return iterates if steps.is_wrong.any() else both
        return both

    def _with_biases(self, iterates: Weights) -> Weights:
        """Add the vector of biases that goes with the iterates, if the run has one."""
        k, best, best_score = len(iterates.W), iterates, 0.0
        norms = np.linalg.norm(iterates.W, axis=1)
        for stored in self.run.vectors(BIAS, k, k + 1):
            values, is_named = stored.values, self.run.is_named(BIAS, stored)
            for b in (values[:k], values[-k:])[: 1 + len(values) - k]:
                is_norm = np.allclose(b, norms) or np.allclose(b, norms**2)
                is_counter = stored.is_whole and b.any()
                if not is_named and (is_norm or is_counter):
                    continue
                both = iterates._replace(b=b, b_stored=replace(stored, values=b))
                steps = self.steps_of(self._first_rows(both))
                misfit = steps.misfit()
                follows_a_rule = misfit < 1e-4 or bool(len(steps) > 2 and steps.rules()[1])
                is_start = not iterates.W[0].any() and b[0] in (0.1, 0.01, np.float32(0.1))
                score = 2 * is_named + is_start + follows_a_rule - misfit / 2
                if score > best_score:
                    best, best_score = both, score
        return best
