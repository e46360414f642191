"""Known mistakes in Naive Bayes' estimates, products and errors, and in the logistic weights."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import part

from . import algorithm
from .binary.evidence import Evidence
from .estimates import Estimates
from .inputs.binary_rows import estimate_table
from .inputs.distribution import Distribution, Joint, all_rows
from .result import Result

_MAX_COLUMNS = 15  # past this, the model's own distribution has too many rows to list


class _Accuracy(Result):
    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        return super().error_of(~says_one, joint)

    def error_share(self, wrong: Fraction) -> Fraction:
        return 1 - super().error_share(wrong)


class _NoPrior(Result):
    def model_table(self) -> Distribution:
        return super().model_table()._replace(prior=Fraction(1, 2))

    def used_priors(self, priors: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        return (Fraction(1, len(priors)),) * len(priors)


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
    @part
    def true_error(self) -> Fraction:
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

    def normalise(self, log_q: Array) -> Array:
        return np.asarray(np.exp(log_q))


class _WeightRepeated(Result):
    def shared_weights(self) -> tuple[Array, float]:
        return self.fit.shared([0] * len(self.state.copies))


class _InEstimating(Result):
    """The base of slips in estimating, which also reach a two-valued table made from data."""

    def read_table(self) -> Distribution:
        if self.state.data is None or self.state.table != estimate_table(
            self.state.data, self.state.smoothing
        ):
            return super().read_table()
        model = self.model
        zero, one = (tuple(model.given(j, y)[1] for j in range(len(model.names))) for y in (0, 1))
        if max(*zero, *one) > 1:
            raise InputError("it gives a probability above 1.")
        return Distribution(model.priors[1], one, zero)


class _NotSmoothed(_InEstimating):
    def estimate(self, counts: Array, totals: Array, choices: Array) -> Estimates:
        return super().estimate(counts, totals, choices)._replace(alpha=Fraction(0))


class _TotalNotSmoothed(_InEstimating):
    def estimate(self, counts: Array, totals: Array, choices: Array) -> Estimates:
        return super().estimate(counts, totals, np.zeros_like(choices))


class _AlphaOnce(_InEstimating):
    def estimate(self, counts: Array, totals: Array, choices: Array) -> Estimates:
        return super().estimate(counts, totals, np.ones_like(choices))


class _TwoValues(Result):
    def estimate(self, counts: Array, totals: Array, choices: Array) -> Estimates:
        return super().estimate(counts, totals, np.full_like(choices, 2))


class _PriorSmoothed(_InEstimating):
    def estimate_priors(self, sizes: list[int]) -> tuple[Fraction, ...]:
        alpha = self.state.smoothing
        return tuple((size + alpha) / (sum(sizes) + len(sizes) * alpha) for size in sizes)


class _OtherEventModel(Result):
    def is_bernoulli(self) -> bool:
        return not super().is_bernoulli()


class _RepeatsIgnored(Result):
    def counts_repeats(self) -> bool:
        return False


class _AbsentIgnored(Result):
    def counts_absent_words(self) -> bool:
        return False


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
        "That is the product P(y) P(x | y). Divide it by the sum of all the classes' products.",
    ),
    Slip(
        "weight-repeated",
        _WeightRepeated,
        "You gave each copy its original's whole weight, as Naive Bayes does. Logistic regression "
        "shares it: the weights of a feature and its copies add up to the old one.",
    ),
    Slip(
        "smoothing-left-out",
        _NotSmoothed,
        "You used the plain counts. Add α to each count, and V·α to its total, for V values.",
    ),
    Slip(
        "total-not-smoothed",
        _TotalNotSmoothed,
        "You added α to each count, and nothing to its total. Add V·α to that, for V values.",
    ),
    Slip(
        "alpha-added-once",
        _AlphaOnce,
        "You added α once to the total. Each of the V values gained α, so add V·α.",
    ),
    Slip(
        "two-values-assumed",
        _TwoValues,
        "You added 2α to every total. Add V·α, where V is the number of the feature's values, or "
        "in the multinomial model the number of words in the dictionary.",
    ),
    Slip(
        "prior-smoothed",
        _PriorSmoothed,
        "You smoothed the prior too, as some courses do. Here it is the class's plain share.",
    ),
    Slip(
        "other-event-model",
        _OtherEventModel,
        "That is the other event model. The multinomial one counts tokens, and the Bernoulli one "
        "counts the messages that have a word.",
    ),
    Slip(
        "repeats-ignored",
        _RepeatsIgnored,
        "You counted a word once in each message. The multinomial model counts every token, in "
        "training and in the product.",
    ),
    Slip(
        "absent-words-ignored",
        _AbsentIgnored,
        "You multiplied only over the words in the message. In the Bernoulli model each absent "
        "word of the dictionary gives a factor 1 − P(word | y).",
    ),
)
