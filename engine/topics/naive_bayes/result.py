"""Naive Bayes on binary features, some of which are copied.

    f(x) = 1  if  P(Y=1) Πᵢ P(xᵢ | Y=1)^(1+cᵢ)  >  P(Y=0) Πᵢ P(xᵢ | Y=0)^(1+cᵢ),  and 0 otherwise
    error = Σₓ P(x, Y ≠ f(x))

The classifier takes the cᵢ copies of feature i for independent evidence. The true distribution
is the table's own, in which a copy adds nothing.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.numerics.sigmoid import sigmoid

from . import logistic
from .distribution import MAX_COPIES, Distribution, Joint, all_rows
from .evidence import Evidence
from .state import State

# A fitted score this near zero could be rounding, and the exact log-odds decides in its place.
_NEAR_TIE = 1e-6


class Sweep(NamedTuple):
    """What happens with 0, 1, 2, … copies of one feature, and the others' as they are."""

    errors: list[Fraction]
    data_errors: list[Fraction]
    first_to_flip: int | None  # a row


class Result(Results[State]):
    def read(self) -> Distribution:
        return self.state.table

    def believed(self) -> Distribution:
        """The table that the classifier works from."""
        return self.table

    def counted(self) -> Sequence[int]:
        """The copies that it multiplies in."""
        return self.state.copies

    def decide(self, log_odds: Array) -> Array:
        return log_odds > 0

    def posterior_of(self, log_odds: Array) -> Array:
        return sigmoid(log_odds)

    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        return joint.probability(0, says_one) + joint.probability(1, ~says_one)

    def data_error_of(self, log_odds: Array) -> Fraction:
        assert self.state.data is not None
        _, labels, counts = self.state.data.tally
        return Fraction(int(counts[self.decide(log_odds) != labels].sum()), int(counts.sum()))

    def shared_weights(self) -> tuple[Array, float]:
        return self.fit.shared(self.state.copies)

    @part
    def table(self) -> Distribution:
        return self.read()

    @part
    def rows(self) -> Array:
        return all_rows(len(self.state.given_one))

    @part
    def joint(self) -> Joint:
        return Joint.of(self.table)

    @part
    def evidence(self) -> Evidence:
        return Evidence(self.believed(), self.rows)

    @part
    def log_odds(self) -> Array:
        return self.evidence.log_odds(self.counted())

    @part
    def true_log_odds(self) -> Array:
        return self.evidence.log_odds([0] * self.rows.shape[1])

    @output("Predictions f(x)")
    def predictions(self) -> Array:
        return self.decide(self.log_odds).astype(int)

    @output("Naive Bayes' P(Y = 1 | x)")
    def posteriors(self) -> Array:
        return self.posterior_of(self.log_odds)

    @output("Error rate, if the table is true")
    def error_rate(self) -> Fraction:
        return self.error_of(self.predictions == 1, self.joint)

    @output("Least possible error rate")
    def best_error_rate(self) -> Fraction:
        return self.error_of(self.decide(self.true_log_odds), self.joint)

    @part
    def flipped(self) -> Array:
        """For each row, whether the copies have changed its prediction."""
        return np.asarray(self.predictions != self.decide(self.true_log_odds))

    @output("Rows flipped by the copies")
    def flipped_rows(self) -> int:
        return int(self.flipped.sum())

    @part
    def fit(self) -> logistic.Fit:
        return logistic.fit(self.table, self.joint)

    @output("Logistic weights")
    def logistic_w(self) -> Array:
        """The originals', then each feature's copies' in order."""
        w, _ = self.shared_weights()
        return np.concatenate([w, np.repeat(w, self.state.copies)])

    @output("Logistic bias")
    def logistic_b(self) -> float:
        return self.shared_weights()[1]

    @part
    def logistic_scores(self) -> Array:
        """b + w·x. Where weights grow without bound, the limit that it tends to."""
        if not self.fit.has_minimum:
            return self.true_log_odds
        scores = self.fit.b + self.rows @ self.fit.w
        return np.where(np.abs(scores) < _NEAR_TIE, self.true_log_odds, scores)

    @output("Logistic error rate")
    def logistic_error_rate(self) -> Fraction:
        return self.error_of(self.decide(self.logistic_scores), self.joint)

    @part
    def naive_w(self) -> Array:
        """The weight that Naive Bayes gives to each feature, and again to every copy."""
        return logistic.true_weights(self.table)

    @part
    def data_evidence(self) -> Evidence | None:
        data = self.state.data
        return None if data is None else Evidence(self.believed(), data.tally.rows)

    @output("Error rate on the rows")
    def data_error_rate(self) -> Fraction | None:
        evidence = self.data_evidence
        return None if evidence is None else self.data_error_of(evidence.log_odds(self.counted()))

    @output("Rows used")
    def rows_used(self) -> int | None:
        return None if self.state.data is None else len(self.state.data.rows)

    @part
    def is_estimated(self) -> bool:
        """Whether the table is the data's estimate, and has not been edited since."""
        data = self.state.data
        return data is not None and data.estimated(self.state.smoothing) == self.table

    @part
    def sweep(self) -> Sweep:
        copies, best = list(self.state.copies), self.decide(self.true_log_odds)
        errors, data_errors, first, before = list[Fraction](), [], None, None
        for count in range(MAX_COPIES + 1):
            checkpoint(count / MAX_COPIES)
            copies[self.state.copied - 1] = count
            says_one = self.decide(self.evidence.log_odds(copies))
            is_same = before is not None and np.array_equal(says_one, before)
            errors.append(errors[-1] if is_same else self.error_of(says_one, self.joint))
            before = says_one
            if first is None and (says_one != best).any():
                first = int((says_one != best).argmax())
            if self.data_evidence:
                data_errors.append(self.data_error_of(self.data_evidence.log_odds(copies)))
        return Sweep(errors, data_errors, first)

    def chosen_row(self, selected: int | None) -> int:
        """The row selected, or else one that copying flips, or else the closest call."""
        if selected is not None and 0 <= selected < len(self.rows):
            return selected
        if self.flipped_rows and not self.flipped[self.sweep.first_to_flip or 0]:
            return int(self.flipped.argmax())
        if self.sweep.first_to_flip is not None:
            return self.sweep.first_to_flip
        return int(np.nanargmin(np.abs(self.log_odds).clip(0, 1e9)))
