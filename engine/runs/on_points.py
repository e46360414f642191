"""The first stage of a program that has no labels: its features."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset

from .compare_features import compare_features
from .examples import Examples
from .find_features import FEATURES, find_features
from .findings import Finding, right
from .program import Program, R, stage
from .run import Role
from .stored import Stored


class OnPoints(Program[R]):
    """After this stage, `X` (n, d) is the student's data if the run has it, and otherwise ours."""

    X: Array
    has_own_points = False
    form = ""  # the key of `fair_forms` that their features have
    _rounding = 0.0

    def fair_forms(self) -> dict[str, Dataset]:
        """Our data, and then each other form of it that is right, under a sentence on that form."""
        return {"": self.ours.state.points}

    @stage("Features")
    def features(self) -> Finding:
        forms, fault = self.fair_forms(), None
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

    def offer_last(self, role: Role) -> Array | None:
        """If a list is named for a number's role, offer its last entry, and return the list."""
        for stored in self.run.arrays:
            if len(stored.shape) == 1 and self.run.is_named(role, stored):
                values = np.trim_zeros(stored.values, "b")  # room that was made and not used
                if len(values) and role.name not in self.run.chosen:
                    self.run.offer(stored.part("[-1]", np.array(values[-1])))
                    return np.asarray(values)
        return None
