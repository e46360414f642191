"""What `algorithm` computes for the table, but exactly: ties are real, and errors are fractions.

The classifier treats a feature's copies as conditionally independent of it. The true
distribution is the table's own, in which a copy adds nothing.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.sigmoid import sigmoid
from mlchalk.engine.topics.naive_bayes.inputs.binary_rows import distinct_rows, estimate_table
from mlchalk.engine.topics.naive_bayes.inputs.distribution import (
    MAX_COPIES,
    Distribution,
    Joint,
    all_rows,
)
from mlchalk.engine.topics.naive_bayes.state import is_binary
from mlchalk.engine.topics.naive_bayes.steps import Steps

from . import logistic
from .evidence import Evidence

# A fitted score this near zero could be rounding, and the exact log-odds decides in its place.
_NEAR_TIE = 1e-6


class CopySweep(NamedTuple):
    """Holds the error rates with 0, 1, 2, … copies of one feature."""

    errors: list[Fraction]
    data_errors: list[Fraction]
    first_to_flip: int | None  # the index of the first row whose prediction the copies change


def free_weight_directions(result: "BinaryResult") -> Array:
    """Return the changes to `logistic_w` (r, columns) that leave the fit just as good.

    Weight can move between a feature and its copies, and a constant feature can have any weight.
    """
    table, n = result.table, len(result.state.copies)
    original = np.concatenate([np.arange(n), np.repeat(np.arange(n), result.state.copies)])
    pairs = zip(table.given_one, table.given_zero, strict=True)
    is_constant = np.array([p == q and p in (0, 1) for p, q in pairs])
    unit = np.eye(len(original))
    directions = np.vstack([(unit - unit[original])[n:], unit[:n][is_constant]])
    return directions if result.fit.has_minimum else directions[:0]


def wrong_rows_pattern(result: "BinaryResult", wrong: tuple[int, ...]) -> str:
    if not is_binary(result.state):
        return ""
    is_wrong = np.isin(np.arange(len(result.rows)) + 1, wrong)
    if np.array_equal(is_wrong, result.log_odds == 0):
        return "Only the ties are wrong. A tie has a posterior of 1/2, and predicts 0."
    if np.array_equal(is_wrong, result.flipped):
        return "Only the rows that the copies flip are wrong. Each copy has its own factor."
    return ""


class BinaryResult(Steps):
    def read_table(self) -> Distribution:
        return self.state.table

    def model_table(self) -> Distribution:
        """Return the probabilities that the classifier uses."""
        return self.table

    def counted_copies(self) -> Sequence[int]:
        """Return how many extra factors the classifier multiplies in for each feature."""
        return self.state.copies

    def decide(self, log_odds: Array) -> Array:
        return log_odds > 0

    def posterior_of(self, log_odds: Array) -> Array:
        return sigmoid(log_odds)

    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        return joint.probability(0, says_one) + joint.probability(1, ~says_one)

    def data_error_of(self, log_odds: Array) -> Fraction:
        cells, counts, _ = distinct_rows(self.state.dataset)
        is_wrong = self.decide(log_odds) != cells[:, -1]
        return self.error_share(Fraction(int(counts[is_wrong].sum()), int(counts.sum())))

    def shared_weights(self) -> tuple[Array, float]:
        return self.fit.shared(self.state.copies)

    @part.when(is_binary)
    def table(self) -> Distribution:
        return self.read_table()

    @part.when(is_binary)
    def rows(self) -> Array:
        return all_rows(len(self.state.given_one))

    @part.when(is_binary)
    def joint(self) -> Joint:
        return Joint.of(self.table)

    @part.when(is_binary)
    def evidence(self) -> Evidence:
        return Evidence(self.model_table(), self.rows)

    @part.when(is_binary)
    def log_odds(self) -> Array:
        return self.evidence.log_odds(self.counted_copies())

    @part.when(is_binary)
    def true_log_odds(self) -> Array:
        return self.evidence.log_odds([0] * self.rows.shape[1])

    @part.when(is_binary)
    def decisions(self) -> Array:
        return self.decide(self.log_odds).astype(int)

    @part.when(is_binary)
    def row_posteriors(self) -> Array:
        return self.posterior_of(self.log_odds)

    @part.when(is_binary)
    def true_error(self) -> Fraction:
        return self.error_of(self.decisions == 1, self.joint)

    @part.when(is_binary)
    def least_error(self) -> Fraction:
        return self.error_of(self.decide(self.true_log_odds), self.joint)

    @part.when(is_binary)
    def flipped(self) -> Array:
        """For each row, whether the copies have changed its prediction."""
        return np.asarray(self.decisions != self.decide(self.true_log_odds))

    @part.when(is_binary)
    def flip_count(self) -> int:
        return int(self.flipped.sum())

    @part.when(is_binary)
    def fit(self) -> logistic.Fit:
        return logistic.fit(self.table, self.joint)

    @part.when(is_binary)
    def weights(self) -> Array:
        """The weights of the n features, and then of their copies, feature by feature."""
        w, _ = self.shared_weights()
        return np.concatenate([w, np.repeat(w, self.state.copies)])

    @part.when(is_binary)
    def bias(self) -> float:
        return self.shared_weights()[1]

    @part.when(is_binary)
    def logistic_scores(self) -> Array:
        """The score b + w·x of each row, or its limit where weights grow without bound."""
        if not self.fit.has_minimum:
            return self.true_log_odds
        scores = self.fit.b + self.rows @ self.fit.w
        return np.where(np.abs(scores) < _NEAR_TIE, self.true_log_odds, scores)

    @part.when(is_binary)
    def logistic_error(self) -> Fraction:
        return self.error_of(self.decide(self.logistic_scores), self.joint)

    @part.when(is_binary)
    def naive_w(self) -> Array:
        """The weight that Naive Bayes gives to each feature, and again to every copy."""
        return logistic.true_weights(self.table)

    def _evidence_in(self, data: Dataset) -> Evidence:
        return Evidence(self.model_table(), distinct_rows(data).cells[:, :-1])

    @part.when(is_binary)
    def data_evidence(self) -> Evidence | None:
        return None if self.state.data is None else self._evidence_in(self.state.data)

    def binary_log_odds(self, data: Dataset) -> Array:
        evidence = (data is self.state.data and self.data_evidence) or self._evidence_in(data)
        return np.asarray(evidence.log_odds(self.counted_copies())[distinct_rows(data).places])

    @part.when(is_binary)
    def is_estimated(self) -> bool:
        """Whether the table is the data's estimate, and has not been edited since."""
        data = self.state.data
        return data is not None and estimate_table(data, self.state.smoothing) == self.table

    @part.when(is_binary)
    def sweep(self) -> CopySweep:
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
        return CopySweep(errors, data_errors, first)

    def chosen_row(self, selected: int | None) -> int:
        """Return the selected row, or else one that copying flips, or else the nearest to a tie."""
        if selected is not None and 0 <= selected < len(self.rows):
            return selected
        if self.flip_count and not self.flipped[self.sweep.first_to_flip or 0]:
            return int(self.flipped.argmax())
        if self.sweep.first_to_flip is not None:
            return self.sweep.first_to_flip
        return int(np.nanargmin(np.abs(self.log_odds).clip(0, 1e9)))
