"""The stages of a program for data with many values, classes or features, or with a test set."""

import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.table.columns import MAX_VALUES
from mlchalk.engine.runs.compare_features import compare_features
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_classes import Rows
from mlchalk.engine.runs.rows import Sparse
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.naive_bayes.result import Result

from .estimated import EstimatedStages
from .roles import CONDITIONALS


class CategoricalStages(EstimatedStages):
    variables = ("X", "y", "priors", "probs", "predictions")

    def judge_features(self) -> Finding:
        """Values have no numbers of their own, so no numbering of them is wrong."""
        assert self.examples is not None
        found, ours = self.rows.finding, self.examples
        is_ours = found.status == "right" and np.array_equal(self.rows.columns, range(ours.d))
        if self.matrix is None or is_ours:
            return found
        if _is_renumbered(self.X, ours.X):
            self.matrix = replace(self.matrix, X=ours.X)
            self.rows = compare_features(self.matrix, ours)
            return right(f"All {ours.n:,} rows match, with the values numbered otherwise.")
        self.matrix = None
        del self.rows
        text = "Your features are not ours, or have their values and rows in another order."
        return Finding("unsure", f"{text} Ours are used from here.")

    def judge_labels(self) -> Finding:
        found = super().judge_labels()
        if found.status == "wrong" and self.matrix is None:
            return replace(found, status="unsure")
        return found

    @cached_property
    def scored_rows(self) -> list[Rows]:
        """Their test features may be numbered otherwise, so only ours are used."""
        assert self.examples is not None
        made, test = [Rows(self.X, "training", self.matrix is not None)], self.examples.held_out
        return made if test is None else [*made, Rows(test, "test", False)]

    def priors_of(self, result: Result) -> tuple[Fraction, ...]:
        return result.model.priors

    def scores(self, result: Result, X: Sparse) -> Array:
        return result.score_codes(X.toarray().T.astype(np.int8)).log_q

    def _groups(self) -> list[tuple[Stored, Array]]:
        """Each array's entries, alone and with those of the arrays that are named like it."""
        groups = defaultdict[tuple[str, str], list[Stored]](list)
        for stored in self.run.candidates(CONDITIONALS):
            if "[" not in stored.name and not stored.is_whole:
                for ending in ("$", r"\..*", r"[._\d].*"):
                    groups[ending, re.sub(ending, "", stored.name)].append(stored)
        return [
            (group[0], _entries(np.concatenate([each.values.ravel() for each in group])))
            for group in groups.values()
        ]

    def judge_probabilities(self) -> Finding:
        """Tables with unlike numbers of values are laid out in many ways, so order is ignored."""

        def forms(result: Result) -> list[Array]:
            p, choices = result.model.estimates.as_floats(), result.model.estimates.choices
            return [_entries(p), *([_entries(p[1::2])] if (choices == 2).all() else [])]

        wanted, groups = forms(self.theirs()), self._groups()
        how = "with any arrays named like it"
        for cause, expected in {"": wanted, **self.under_slips(forms)}.items():
            for first, theirs in groups:
                share = max(1e-6, 200 * self.run.epsilon, 4 * first.share)
                for p, right_p in zip(expected, wanted, strict=False):
                    if len(p) == len(theirs) > 2 and np.allclose(theirs, p, share, 2 * first.unit):
                        self.run.take(CONDITIONALS, first, how)
                        if not cause:
                            return right(f"All {len(p):,} are there. Their order is not judged.")
                        return Finding("wrong", _difference(theirs, right_p), cause)
        for first, theirs in groups:
            stem = replace(first, name=first.name.partition(".")[0])
            same = [p for p in wanted if len(p) == len(theirs) > 0]
            if same and self.run.is_named(CONDITIONALS, stem):
                self.run.take(CONDITIONALS, first, how)
                text = _difference(theirs, same[0])
                return Finding("wrong" if self.has_own_data else "unsure", text)
        return absent("probabilities of the features")


def _is_renumbered(theirs: Sparse, ours: Sparse) -> bool:
    """Whether, row for row, each column is ours with other numbers for its values."""
    if theirs.shape != ours.shape:
        return False
    for column, own in zip(theirs.toarray().T, ours.toarray().T, strict=True):
        codes = np.unique(column, return_inverse=True)[1]
        pairs = codes * (MAX_VALUES + 1) + own
        if not len(np.unique(codes)) == len(np.unique(own)) == len(np.unique(pairs)):
            return False
    return True


def _entries(values: Array) -> Array:
    """The probabilities in rising order, without padding. They may be given as logarithms."""
    p = np.exp(values) if (np.nan_to_num(values) <= 0).all() else values
    return np.sort(p[(p > 0) & (p != 1)])


def _difference(theirs: Array, wanted: Array) -> str:
    if len(theirs) != len(wanted):
        return f"{len(theirs):,} of yours are neither 0 nor 1, and {len(wanted):,} should be."
    i = int(np.abs(theirs - wanted).argmax())
    return (
        f"In rising order, your probability {i + 1:,} is {show(theirs[i], 5)}, and it should be "
        f"{show(wanted[i], 5)}."
    )
