"""The stages of a student's program for a decision tree."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.numerics.trees.features import coded
from mlchalk.engine.numerics.trees.words import split_text
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS
from mlchalk.engine.runs.on_trees import OnTrees
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import Outcome, unless_caused

from .result import Result

IMPURITY = Role(
    "impurity",
    "the root's impurity",
    "(root|parent|base)?(entropy|gini|impurity|h)(root|parent|y|0)?",
)
GAINS = Role("gains", "each feature's gain", "(root|best|info(rmation)?|feature)?gains?|igs?")
FEATURE = Role(
    "feature", "the root's feature", "(root|best|split)(feat(ure)?|attr(ibute)?|j|col)(index|idx)?"
)
THRESHOLD = Role("threshold", "the root's threshold", "(root|best|split)(t|thr(esh(old)?)?|value)")
TEST_PREDICTIONS = Role(
    "test_predictions",
    "the test predictions",
    "y?(test)?y?(pred(iction)?s?|hat)y?(test)?",
)


class Stages(OnTrees[Result]):
    roles = (*DATA_ROLES, IMPURITY, GAINS, FEATURE, THRESHOLD, PREDICTIONS, TEST_PREDICTIONS)
    variables = ("X", "y", "root_impurity", "gains", "root_feature", "root_threshold", "y_pred")
    tip = "The gains are the best that each feature gives at the root. Save y_pred_test too."
    _fault = ""  # an earlier stage that is wrong in a way that later ones cannot follow

    def _judged(self, role: Role, compute: Callable[[Result], Any], what: str) -> Outcome:
        found = self.judge_part(role, compute, 1e-7)  # many add a little inside the logarithm
        slips = [slip for slip in self.topic.slips if slip.advice == found.finding.cause]
        finding = unless_caused(found.finding, self._fault)
        self.made += tuple(slips)
        if finding.status == "wrong" and not slips:
            self._fault = what
        if finding.status == "unsure" and not self._is_named(role):
            self.run.release(role)
            finding = absent(role.label.removeprefix("the "))
        return found._replace(finding=finding)

    def _is_named(self, role: Role) -> bool:
        stored = self.run.taken_for(role)
        return stored is not None and self.run.is_named(role, stored)

    @stage("Impurity")
    def impurity(self) -> Finding:
        return self._judged(IMPURITY, lambda result: result.root_impurity, "the impurity").finding

    @stage("Gains")
    def gains(self) -> Finding:
        return self._judged(GAINS, lambda result: result.root_gains, "the gains").finding

    @stage("Root's split")
    def split(self) -> Finding | None:
        wanted = self.theirs().root_split
        if wanted is None:
            return None
        feature, threshold = (self.named(role, lambda s: not s) for role in (FEATURE, THRESHOLD))
        if math.isnan(wanted.threshold):
            threshold = None
        if feature is None and threshold is None:
            return absent("feature or threshold for the root")
        data = self.state.points
        readings = {wanted.feature: ""}
        if feature:
            numbers = ((float(feature.values) - first, first) for first in (0, 1))
            readings = {
                int(j): f", counting features from {first}"
                for j, first in numbers
                if j in range(data.d)
            }
        best = split_text(data, wanted.feature, wanted.threshold, 6)
        for j in sorted(readings, key=lambda each: each != wanted.feature):
            if found := self._judge_as(j, threshold, f"{readings[j]}."):
                return found
        yours = [
            f"{name} {show(each.values, 6)}"
            for name, each in (("feature", feature), ("threshold", threshold))
            if each
        ]
        text = f"You have {' and '.join(yours)}. The largest gain is from a split on {best}."
        gains, cause = self.theirs().root_gains, ""
        if np.ptp(gains) and int(gains.argmin()) in readings and wanted.feature not in readings:
            cause = "You may have taken the least gain. Take the largest."
        found = unless_caused(Finding("wrong", text, cause), self._fault)
        self._fault = self._fault or "the root's split"
        return found

    def _judge_as(self, feature: int, threshold: Stored | None, ending: str) -> Finding | None:
        """The finding if their split is a best one on this feature, or else None."""
        result, data = self.theirs(), self.state.points
        wanted, choices = result.root_split, result.root_choices
        assert wanted is not None
        at, rows, is_midway = float(choices.thresholds[feature]), np.arange(len(data)), True
        if threshold and not math.isnan(at):
            values, t = np.unique(data.X[:, feature]), float(threshold.values)
            room = 2 * float(threshold.error(t)) + (self.data_error + 1e-12) * np.abs(values).max()
            above = int(values.searchsorted(t + room))
            if above not in range(1, len(values)):
                return None
            at = float(values[above - 1 : above + 1].mean())
            is_midway = abs(t - at) <= room
        if not choices.varies[feature]:
            return None
        if abs(result.split(rows, feature, at).gain - wanted.gain) > 1e-10:
            return None
        self.state = replace(self.state, own_splits=((1, feature + 1, np.nan_to_num(at)),))
        asked = split_text(data, feature, at, 6)
        if not is_midway:
            self._fault = self._fault or "the thresholds"
            text = f"Your threshold is {show(t, 6)}, and the midpoint of its gap is {show(at, 6)}."
            return Finding("wrong", text, "Put a threshold midway between two neighbouring values.")
        if feature != wanted.feature or abs(at - wanted.threshold) > 1e-9 * abs(at):
            return right(f"It is {asked}, which ties for the largest gain{ending}")
        return right(f"It is {asked}{ending}")

    def _judge_predictions(self, stored: Stored, X: Array, is_in_order: bool) -> Finding:
        tree = self.theirs().tree
        found = self.judge_classes(
            stored,
            tree.predict(X)[0],
            tree.is_settled(X)[0],
            lambda: self.under_slips(lambda result: result.tree.predict(X)[0]),
        )
        self.made += tuple(slip for slip in self.topic.slips if slip.advice == found.cause)
        if found.status != "wrong" or found.cause:
            return found
        if not is_in_order:
            advice = "Your points may be in another order, so save their features too."
            return Finding("unsure", f"{found.text} {advice}")
        # These slips choose other splits further down, where the run shows nothing.
        faults = (slip.name in ("branches-unweighted", "gain-ratio") for slip in self.made)
        found = unless_caused(found, "the gains" if any(faults) else self._fault)
        self._fault = self._fault or "the predictions"
        limit = f"The depth limit here is {self.state.max_depth}."
        return replace(found, text=f"{found.text} {limit}")

    @stage("Predictions")
    def predictions(self) -> Finding:
        data = self.state.points
        stored = self.named(PREDICTIONS, lambda shape: shape == (len(data),))
        if stored is None:
            return absent("predictions for the training set")
        return self.unless_for_test(
            stored, self._judge_predictions(stored, coded(data), bool(self.matrix))
        )

    @stage("Test predictions")
    def test_predictions(self) -> Finding | None:
        if not (test := self.state.points.test):
            return None
        stored = self.named(TEST_PREDICTIONS, lambda shape: shape == (len(test),))
        if stored is None:
            return absent("predictions for the test set")
        X = coded(test)
        is_in_order = any(
            each.shape == X.squeeze().shape
            and each.is_dense
            and np.allclose(each.values, X.squeeze(), 1e-5)
            for each in self.run.arrays
        )
        return self._judge_predictions(stored, X, is_in_order)
