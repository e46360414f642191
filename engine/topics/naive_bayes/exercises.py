"""Known slips, and problems to practise on."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.results import output
from mlchalk.engine.core.tables import Table

from . import worked
from .distribution import Distribution, Joint, all_rows
from .evidence import Evidence
from .narration import symbol
from .result import Result
from .state import State

_MAX_COLUMNS = 15  # past this, the model's own distribution has too many rows to list


class _Accuracy(Result):
    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        return super().error_of(~says_one, joint)

    def data_error_of(self, log_odds: Array) -> Fraction:
        return 1 - super().data_error_of(log_odds)


class _NoPrior(Result):
    def believed(self) -> Distribution:
        return super().believed()._replace(prior=Fraction(1, 2))


class _Unweighted(Result):
    def error_of(self, says_one: Array, joint: Joint) -> Fraction:
        if self.table.prior in (0, 1):
            raise InputError("one class never occurs.")
        ones, every = self.table.prior.numerator, self.table.prior.denominator
        zeros = every - ones
        counts = (joint.counts[0] * ones * every, joint.counts[1] * zeros * every)
        return super().error_of(says_one, Joint(counts, joint.total * ones * zeros))


class _Complement(Result):
    def read(self) -> Distribution:
        table = super().read()
        return table._replace(given_zero=tuple(1 - q for q in table.given_zero))


class _CopyIgnored(Result):
    def counted(self) -> Sequence[int]:
        return [0] * len(self.state.copies)


class _IndependentCopies(Result):
    @output(Result.error_rate.label)
    def error_rate(self) -> Fraction:
        columns = [i for i, count in enumerate(self.counted()) for _ in range(1 + count)]
        if len(columns) > _MAX_COLUMNS:
            raise InputError(f"there are more than {_MAX_COLUMNS} features and copies.")
        believed, true = (
            Distribution(prior, *(tuple(given[i] for i in columns) for given in (one, zero)))
            for prior, one, zero in (self.believed(), self.table)
        )
        log_odds = Evidence(believed, all_rows(len(columns))).log_odds([0] * len(columns))
        return self.error_of(self.decide(log_odds), Joint.of(true))


class _NotNormalised(Result):
    def posterior_of(self, log_odds: Array) -> Array:
        rows = range(len(self.rows))
        products = (worked.powers_of(self, 1, row) for row in rows)
        return np.array([np.prod([float(f) ** n for f, n in powers]) for powers in products])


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
        _Unweighted,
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
        "You took the error under the model's own distribution, in which a copy is independent. "
        "In truth it always equals its original: weigh each row by P(x, y) without the copy.",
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

QUESTIONS = (
    Question("Homework 2a", "The predictions for rows 00, 01, 10, 11", "course", "predictions"),
    Question("Homework 2a", "P(Y = 1 | x) for rows 00, 01, 10, 11", "course", "posteriors"),
    Question("Homework 2b", "The error rate", "course", "error_rate"),
    Question("Homework 2c(i)", "The error rate with X₂ copied", "copied", "error_rate"),
    Question("Homework 2c(i)", "The predictions with X₂ copied", "copied", "predictions"),
    Question("Homework 2c(iii)", "The weights w₁′, w₂′, w₃′", "logistic", "logistic_w"),
    Question(
        "Homework 2c(iv)",
        "Logistic regression's error rate with X₂ copied",
        "logistic",
        "logistic_error_rate",
    ),
)

PREDICTIONS = (
    Prediction(
        "Homework 2c(ii)",
        "Naive Bayes is given the true table, and then a third feature that is an exact copy of "
        "X₂. What can happen to its error rate?",
        "copied",
        options=("It can rise, but not fall", "It can fall, but not rise", "It cannot change"),
        reasons=(
            "It was already the best rule, and the copy is wrongly taken for fresh evidence",
            "A classifier can always ignore a feature that does not help",
            "The copy multiplies both classes' products by the same number",
        ),
        explanation="X₂ and its copy are not independent given Y, so X₂'s factor is counted twice. "
        "Any row that this flips now goes to the less probable class.",
    ),
    Prediction(
        "Homework 2c(iv)",
        "Logistic regression is trained again, with no penalty, after X₂ is copied as X₃. What "
        "happens to its predictions?",
        "logistic",
        options=("None of them changes", "They get worse, like Naive Bayes'", "They get better"),
        reasons=(
            "The weights are fitted together, and w₂′ + w₃′ comes to the old w₂",
            "X₂ and X₃ each get the old weight w₂",
            "Three weights can express more functions of X₁ and X₂ than two",
        ),
        explanation="With x₃ = x₂ the score depends only on the sum w₂′ + w₃′. The same functions "
        "are on offer as before, so the same one is best.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    """Two features in tenths. Two problems in three have a copy, which must flip a row."""
    prior, *chances = (Fraction(int(tenths), 10) for tenths in rng.integers(1, 10, 5))
    copied, count = int(rng.integers(2)), int(rng.integers(3) > 0)
    settings = {
        "prior": prior,
        "given_one": chances[:2],
        "given_zero": chances[2:],
        "copies": [count * (i == copied) for i in range(2)],
        "copied": copied + 1,
        "complement": True,
    }
    result = Result(State().changed(settings))
    is_dull = not (result.naive_w.all() and result.log_odds.all() and result.true_log_odds.all())
    if is_dull or np.ptp(result.predictions) == 0 or bool(count) != bool(result.flipped_rows):
        return None
    copy = f" It is also given X₃, an exact copy of {symbol(copied)}." * count
    given = [(symbol(i), float(chances[i]), float(1 - chances[2 + i])) for i in range(2)]
    return Problem(
        settings,
        "error_rate",
        text=f"The binary features X₁ and X₂ are independent given Y, and P(Y = 1) = "
        f"{worked.neat(prior)}. Naive Bayes uses the true probabilities in the table.{copy} "
        "Find its true error rate, to three decimals.",
        given=Table("Probabilities", ("Feature", "P(Xᵢ = 1 | Y = 1)", "P(Xᵢ = 0 | Y = 0)"), given),
        hint="In each of the four rows, compare P(y) times the features' probabilities for the two "
        "classes. Then add up the true P(x, y) of each class that lost."
        + " The copy belongs in the comparison, but not in the true probability."
        * count,
        solution=_solution(result),
        traps=(
            "accuracy-for-error",
            "conditional-for-joint",
            "complement-misread",
            *(("copy-ignored", "model-distribution") if count else ("prior-left-out",)),
        ),
    )


def _solution(result: Result) -> tuple[str, ...]:
    steps = [
        f"Row {name}: {one} for Y = 1, and {zero} for Y = 0, so f = {decision}. "
        f"It is wrong with probability P(x, Y = {1 - decision}) = {share:g}."
        for name, one, zero, _, decision, share, _ in worked.prediction_table(result).rows
    ]
    return (*steps, f"The four shares add up to an error rate of {worked.rate(result.error_rate)}.")


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
