"""Predictions and practice problems."""

from fractions import Fraction
from functools import partial

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.tables import Table

from .narration import symbol
from .prediction_table import prediction_table, rate_text, short_text
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Homework 2c(ii)",
        "Naive Bayes is given the true table, and then a third feature that is an exact copy of "
        "X₂. What can happen to its error rate?",
        "copied",
        options=("It can rise, but not fall", "It can fall, but not rise", "It cannot change"),
        reasons=(
            "It was already the best rule, and it wrongly treats the copy as new evidence",
            "A classifier can always ignore a feature that does not help",
            "The copy multiplies both classes' products by the same number",
        ),
        explanation="X₂ and its copy are not conditionally independent given Y, so X₂'s factor is "
        "counted twice. Any row that this flips now goes to the less probable class.",
    ),
    Prediction(
        "Homework 2c(iv)",
        "Logistic regression is trained again, with no penalty, after X₂ is copied as X₃. What "
        "happens to its predictions?",
        "logistic",
        options=("None of them changes", "They get worse, like Naive Bayes'", "They get better"),
        reasons=(
            "The weights are fitted together, and w₂′ + w₃′ equals the old w₂",
            "X₂ and X₃ each get the old weight w₂",
            "Three weights can express more functions of X₁ and X₂ than two",
        ),
        explanation="With x₃ = x₂ the score depends only on the sum w₂′ + w₃′. The model can "
        "express the same functions as before, so the same one is best.",
    ),
)


def _error_rate_problem(rng: np.random.Generator, has_copy: bool) -> Problem | None:
    """Draw two features with probabilities in tenths. A copy, if any, must flip a row."""
    prior, *tenths = (Fraction(int(k), 10) for k in rng.integers(1, 10, 5))
    copied = int(rng.integers(2))
    settings = {
        "prior": prior,
        "given_one": tenths[:2],
        "given_zero": tenths[2:],
        "copies": [int(has_copy and i == copied) for i in range(2)],
        "copied": copied + 1,
        "complement": True,
    }
    result = Result(State().changed(settings))
    is_dull = not (result.naive_w.all() and result.log_odds.all() and result.true_log_odds.all())
    if is_dull or np.ptp(result.predictions) == 0 or has_copy != bool(result.flipped_rows):
        return None
    copy = f" It is also given X₃, an exact copy of {symbol(copied)}." if has_copy else ""
    copy_hint = " The copy belongs in the comparison, but not in P(x, y)." if has_copy else ""
    copy_slips = ("copy-ignored", "model-distribution")
    given = [(symbol(i), float(tenths[i]), float(1 - tenths[2 + i])) for i in range(2)]
    return Problem(
        settings,
        "error_rate",
        text=f"The binary features X₁ and X₂ are conditionally independent given Y, and "
        f"P(Y = 1) = {short_text(prior)}. Naive Bayes uses the true probabilities in the table."
        f"{copy} Find its true error rate, to three decimals.",
        given=Table("Probabilities", ("Feature", "P(Xᵢ = 1 | Y = 1)", "P(Xᵢ = 0 | Y = 0)"), given),
        hint="In each of the four rows, compare P(y) times the features' probabilities for the two "
        f"classes. Then add up the true P(x, y) of each class that lost.{copy_hint}",
        solution=_solution(result),
        traps=(
            "accuracy-for-error",
            "conditional-for-joint",
            "complement-misread",
            *(copy_slips if has_copy else ("prior-left-out",)),
        ),
        ruled_out=() if has_copy else copy_slips,
    )


def _solution(result: Result) -> tuple[str, ...]:
    steps = [
        f"Row {name}: {one} for Y = 1, and {zero} for Y = 0, so f = {decision}. "
        f"It is wrong with probability P(x, Y = {1 - decision}) = {share:g}."
        for name, one, zero, _, decision, share, _ in prediction_table(result).rows
    ]
    return (*steps, f"The four shares add up to an error rate of {rate_text(result.error_rate)}.")


PROBLEMS = (
    ProblemKind("error-rate", "Error rate", partial(_error_rate_problem, has_copy=False)),
    ProblemKind("copied-feature", "Error with a copy", partial(_error_rate_problem, has_copy=True)),
)
