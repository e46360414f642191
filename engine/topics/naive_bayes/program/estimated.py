"""The stages that programs for text and for many-valued data share."""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_classes import OnClasses
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rows import Sparse
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import unless_caused
from mlchalk.engine.topics.naive_bayes.estimates import are_largest
from mlchalk.engine.topics.naive_bayes.result import Result

from .roles import ACCURACY, CONDITIONALS, ERROR, GIVEN, PRIOR, PRIORS


class EstimatedStages(OnClasses[Result]):
    roles = (*DATA_ROLES, PRIOR, PRIORS, *GIVEN, CONDITIONALS, PREDICTIONS, ERROR, ACCURACY)
    _made: tuple[Slip, ...] = ()  # those that earlier stages have been blamed for
    _unusable = ""  # a stage that is wrong for no known reason, so that nothing follows from it
    _is_sound = True  # whether no stage so far is wrong or in doubt

    def priors_of(self, result: Result) -> tuple[Fraction, ...]:
        raise NotImplementedError

    def judge_probabilities(self) -> Finding:
        raise NotImplementedError

    def scores(self, result: Result, X: Sparse) -> Array:
        raise NotImplementedError

    def theirs(self, *slips: Slip) -> Result:
        return super().theirs(*dict.fromkeys((*self._made, *slips)))

    def _carried(self, found: Finding, what: str) -> Finding:
        """Take a slip that explains this stage as made, so that it is blamed only once."""
        self._is_sound &= found.status in ("right", "absent")
        slips = [each for each in self.topic.slips if each.advice in found.cause]
        self._made += tuple(slips[:1])
        if found.status == "wrong" and not slips:
            self._unusable = what
        return found

    @stage("Prior")
    def prior(self) -> Finding:
        def priors(result: Result) -> Array:
            return np.array(result.used_priors(self.priors_of(result)), dtype=float)

        found, _ = self.judge_priors(PRIORS, priors)
        if found.status not in ("right", "wrong") and len(self.classes) == 2:
            self.run.release(PRIORS)
            others = {"Its logarithm matches.": np.log(priors(self.theirs())[1])}
            found = self.judge_part(PRIOR, lambda r: priors(r)[1], also_right=others).finding
        return self._carried(found, "the prior")

    @stage("Probabilities of the features")
    def probabilities(self) -> Finding:
        return self._carried(self.judge_probabilities(), "the probabilities")

    @stage("Predictions")
    def predictions(self) -> Finding:
        found = unless_caused(self.judge_class_scores(self.scores), self._unusable)
        self._is_sound &= found.status in ("right", "absent")
        return found

    @stage("Error rate")
    def error_rate(self) -> Finding:
        scores = {"training": self.ours.training_score, "test": self.ours.test_score}
        for role in (ERROR, ACCURACY):
            scalars = [each for each in self.run.candidates(role) if not each.shape]
            for stored in (each for each in scalars if self.run.is_named(role, each)):
                meant = [name for name in scores if name[:4] in stored.name.lower()] or scores
                if errors := {
                    name: (s.error, len(s.truth)) for name in meant if (s := scores[name])
                }:
                    self.run.take(role, stored)
                    return self._judge_rate(stored, errors, is_accuracy=role is ACCURACY)
        return absent("error rate")

    def _judge_rate(
        self, stored: Stored, errors: dict[str, tuple[float, int]], *, is_accuracy: bool
    ) -> Finding:
        def matches(rate: float, count: int) -> bool:
            """It may be a share, a percentage or a count."""
            room = 1e-6 + 2 * stored.error(stored.values)
            return bool((np.abs(rate * np.array([1, 100, count]) - stored.values) <= room).any())

        what = "accuracy" if is_accuracy else "error rate"
        rates = {name: (1 - e if is_accuracy else e, count) for name, (e, count) in errors.items()}
        for name, (rate, count) in rates.items():
            if matches(rate, count):
                return right(f"It is the {name} {what}, {show(rate, 5)}.")
        wanted = " and ".join(f"{show(r, 5)} on the {name} set" for name, (r, _) in rates.items())
        text = f"You have {show(float(stored.values), 5)}, and the {what} is {wanted}."
        if not is_accuracy and any(matches(1 - rate, count) for rate, count in rates.values()):
            return Finding("wrong", text, self.advice("accuracy-for-error"))
        labels = self.found_labels
        is_our_data = self.rows.finding.status == "right" and labels and not labels.disagreeing.size
        if self._is_sound and is_our_data and not self.has_ties:
            return Finding("wrong", text)
        return Finding("unsure", f"{text} An earlier stage, a tie or other data can do that.")

    @property
    def has_ties(self) -> bool:
        """Whether another rule for ties could change the error."""
        return any(
            (are_largest(self.scores(self.theirs(), rows.X)).sum(axis=1) > 1).any()
            for rows in self.scored_rows
        )
