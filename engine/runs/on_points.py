"""The first stage of a program that has no labels: its features."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset

from .compare_features import compare_features
from .examples import Examples
from .find_features import FEATURES, find_features
from .findings import Finding, absent, right
from .program import Program, R, stage
from .run import Role
from .stored import Stored
from .values import unless_caused

T = TypeVar("T")


class OnPoints(Program[R]):
    """After this stage, `X` (n, d) is the student's data if the run has it, and otherwise ours."""

    X: Array
    has_own_points = False
    form = ""  # the key of `fair_forms` that their features have
    fault = ""  # the first stage that was blamed, from which later differences may follow
    _rounding = 0.0

    def fair_forms(self) -> dict[str, Dataset]:
        """Our data, and then each other form of it that is right, under a sentence on that form."""
        return {"": self.ours.state.points}

    @stage("Features")
    def features(self) -> Finding:
        forms, fault = self.fair_forms(), None
        if not len(forms[""]):
            raise InputError("This tab has no points to compare the run with: add some first.")
        self.X = forms[""].X
        for note, data in forms.items():
            examples = Examples.of(replace(data, target=np.zeros(len(data))))
            if (matrix := find_features(self.run, examples)) is None:
                continue
            found = compare_features(matrix, examples).finding
            # Scores and responsibilities can have the shape of the features.
            if found.status == "right" or (not note and self.run.is_named(FEATURES, matrix.stored)):
                fault = matrix, right(note or found.text) if found.status == "right" else found
                if found.status == "right":
                    self.form = note
                    break
        self.run.release(FEATURES)
        if fault is None:
            return Finding("absent", "The run has no features, so ours are used.")
        matrix, found = fault
        self.run.take(FEATURES, matrix.stored, ", ".join(matrix.notes))
        if (np.abs(X := matrix.X.toarray()) <= 1e12).all():
            self.X, self.has_own_points, self._rounding = X, True, matrix.stored.relative_error
        return found

    def tolerance(self, *arrays: Stored | None) -> float:
        """The share by which right arrays can be out, given how they were computed and saved."""
        saved = [each.relative_error for each in arrays if each]
        return max(1e-8, 300 * self.run.epsilon, 10 * max([self._rounding, *saved]))

    def tables(self, role: Role, width: int) -> Iterator[tuple[Stored, Array]]:
        """Each whole array that can be read as rows of this width, in each way that it can."""
        for stored in self.run.candidates(role):
            if "[" in stored.name and role.name not in self.run.chosen:
                continue
            values = np.atleast_2d(stored.values)
            for table in (values, values.T) if values.ndim == 2 else ():
                if table.shape[1] == width:
                    yield stored, table

    def take_best(
        self, role: Role, options: Sequence[tuple[Any, Stored, T]]
    ) -> tuple[Stored, T] | None:
        """Take the first option of the highest rank. Each is a rank, an array and its reading."""
        if not options:
            return None
        _, stored, reading = max(options, key=lambda option: option[0])
        self.run.take(role, stored)
        return stored, reading

    def named(self, role: Role) -> list[Stored]:
        """The whole arrays with a usual name for the role, or the one that the user chose."""
        is_chosen = role.name in self.run.chosen
        whole = (each for each in self.run.candidates(role) if is_chosen or "[" not in each.name)
        return [each for each in whole if self.run.is_named(role, each)]

    def join_numbered(self, k: int, *roles: Role) -> None:
        """Offer k arrays such as mu1 and mu2, or a dictionary's mu[0] and mu[1], as one array."""
        groups: dict[str, dict[int, Stored]] = defaultdict(dict)
        for stored in self.run.arrays:
            if stored.is_dense and (match := re.fullmatch(r"(.+?)[_.]?(\d\d?)", stored.name)):
                groups[match[1]][int(match[2])] = stored
        for stem, numbered in groups.items():
            parts = [numbered[number] for number in sorted(numbered)]
            if len(parts) != k or k < 2 or len({each.shape for each in parts}) > 1:
                continue
            values = np.stack([each.values for each in parts])
            joined = replace(parts[0], name=f"{stem} in {k} arrays", values=values)
            for role in roles:
                has_whole = any(each.values.size == values.size for each in self.named(role))
                is_chosen = role.name in self.run.chosen
                if self.run.is_named(role, joined) and not (has_whole or is_chosen):
                    self.run.offer(joined)

    def record(self, role: Role) -> tuple[Stored, Array] | None:
        """A list that is named for a number's role, without any room that was left unused."""
        for stored in self.named(role):
            if len(stored.shape) == 1 and len(values := np.trim_zeros(stored.values, "b")):
                return stored, values
        return None

    def numbers(self, role: Role) -> list[Stored]:
        """The numbers that are named for the role, and the last entry of its `record`."""
        found = [each for each in self.named(role) if not each.shape]
        if role.name not in self.run.chosen:
            found = [each for each in found if not _is_counter(each)]
        if record := self.record(role):
            found.append(record[0].part("[-1]", np.array(record[1][-1])))
        return found

    def blame(self, found: Finding, label: str) -> Finding:
        """Note a fault in the stage `label`. With no known cause, it may follow from an earlier."""
        earlier = self.fault
        if found.status == "wrong":
            self.fault = earlier or label
        return found if found.cause else unless_caused(found, earlier)

    def unrecognised(self, role: Role) -> Finding:
        """The finding on a main result that is missing. Right features alone settle nothing."""
        missing = absent(role.label.removeprefix("the "))
        if not self.has_own_points or any(map(self.run.taken_for, self.roles[1:])):
            return missing
        names = ", ".join(self.variables[1:])
        return Finding("unsure", f"No result was recognised. Choose them, or name them: {names}.")


def _is_counter(stored: Stored) -> bool:
    return len(stored.name) == 1 and stored.is_whole
