"""Known mistakes in Naive Bayes' predictions and error rate, and in the logistic weights."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import output

from . import algorithm
from .distribution import Distribution, Joint, all_rows
from .evidence import Evidence
from .result import Result

_MAX_COLUMNS = 15  # past this, the model's own distribution has too many rows to list


class _Accuracy(Result):
    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        return super().error_of(~says_one, joint)

    def data_error_of(self, log_odds: Array) -> Fraction:
        return 1 - super().data_error_of(log_odds)


class _NoPrior(Result):
    def model_table(self) -> Distribution:
        return super().model_table()._replace(prior=Fraction(1, 2))


class _ConditionalForJoint(Result):
    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        if self.table.prior in (0, 1):
            raise InputError("one class never occurs.")
        ones, every = self.table.prior.numerator, self.table.prior.denominator
        zeros = every - ones
        counts = (joint.counts[0] * ones * every, joint.counts[1] * zeros * every)
        return super().error_of(says_one, Joint(counts, joint.total * ones * zeros))


class _Complement(Result):
    def read_table(self) -> Distribution:
        table = super().read_table()
        return table._replace(given_zero=tuple(1 - q for q in table.given_zero))


class _CopyIgnored(Result):
    def counted_copies(self) -> Sequence[int]:
        return [0] * len(self.state.copies)


class _IndependentCopies(Result):
    @output(Result.error_rate.label)
    def error_rate(self) -> Fraction:
        columns = [i for i, count in enumerate(self.counted_copies()) for _ in range(1 + count)]
        if len(columns) > _MAX_COLUMNS:
            raise InputError(f"there are more than {_MAX_COLUMNS} features and copies.")
        model, true = (
            Distribution(prior, *(tuple(given[i] for i in columns) for given in (one, zero)))
            for prior, one, zero in (self.model_table(), self.table)
        )
        log_odds = Evidence(model, all_rows(len(columns))).log_odds([0] * len(columns))
        return self.error_of(self.decide(log_odds), Joint.of(true))


class _NotNormalised(Result):
    def posterior_of(self, log_odds: Array) -> Array:
        prior, one, zero = self.model_table()
        p, copies = np.array([zero, one], dtype=float), np.array(self.counted_copies())
        return np.asarray(algorithm.scores(float(prior), p, self.rows, copies)[1])


class _WeightRepeated(Result):
    def shared_weights(self) -> tuple[Array, float]:
        return self.fit.shared([0] * len(self.state.copies))


SLIPS = (
    Slip(
        "accuracy-for-error",
        _Accuracy,
        "That is the accuracy. The error adds up P(x, y) for the class that f(x) does not choose.",
    ),
    Slip(
        "prior-left-out",
        _NoPrior,
        "You compared the products of P(xᵢ | y) alone. Multiply each by its prior P(y) first.",
    ),
    Slip(
        "conditional-for-joint",
        _ConditionalForJoint,
        "You added up P(x | y). The error needs the joint P(x, y): multiply each term by P(y).",
    ),
    Slip(
        "complement-misread",
        _Complement,
        "You swapped P(Xᵢ = 0 | Y = 0) and P(Xᵢ = 1 | Y = 0). Check which of the two the table "
        "gives: the other is 1 minus it.",
    ),
    Slip(
        "copy-ignored",
        _CopyIgnored,
        "You left the copies out of the products. Naive Bayes does not know that they are copies, "
        "and multiplies in a factor for each.",
    ),
    Slip(
        "model-distribution",
        _IndependentCopies,
        "You took the error under the model's own distribution, in which a copy is conditionally "
        "independent. In truth it always equals its original: use P(x, y) without the copy.",
    ),
    Slip(
        "posterior-not-normalised",
        _NotNormalised,
        "Those are the products for Y = 1. Divide each by the sum of the row's two products.",
    ),
    Slip(
        "weight-repeated",
        _WeightRepeated,
        "You gave each copy its original's whole weight, as Naive Bayes does. Logistic regression "
        "shares it: the weights of a feature and its copies add up to the old one.",
    ),
)
