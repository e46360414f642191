"""Known slips, and problems to practise on."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.results import part
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .result import MISTAKE, SAFE, Result, Scores, State


class _Summed(Result):
    def divisor(self) -> int:
        return 1


class _HalfPenalty(Result):
    def weight(self) -> Fraction:
        return super().weight() / 2


class _PlainNorm(Result):
    def size(self, w: Array) -> Fraction:
        return Fraction(math.sqrt(super().size(w)))


class _NoLabel(Result):
    def hinge(self, scores: Scores) -> Array:
        return super().hinge(scores._replace(parts=self.y * scores.parts))


class _NoFloor(Result):
    def hinge(self, scores: Scores) -> Array:
        return np.asarray(scores.one - self.y * scores.parts)


class _NoMargin(Result):
    def hinge(self, scores: Scores) -> Array:
        return super().hinge(scores._replace(one=0))


class _ZeroIsPositive(Result):
    def predictions(self, scores: Scores) -> Array:
        return np.where(scores.parts >= 0, 1, -1)


class _MistakesCountedToo(Result):
    @part
    def margin_mistakes(self) -> int:
        return int((self.standings != SAFE).sum())


SLIPS = (
    Slip("sum-for-mean", _Summed, "You summed the losses. The objective divides that sum by N."),
    Slip("half-penalty", _HalfPenalty, "You used ½λ‖w‖². This objective has λ‖w‖², with no ½."),
    Slip("norm-not-squared", _PlainNorm, "You used λ‖w‖. The penalty is λ‖w‖²: take no root."),
    Slip(
        "label-left-out",
        _NoLabel,
        "You used max(0, 1 − wᵀx). Multiply the score by y first: it matters where y = −1.",
    ),
    Slip(
        "negative-losses",
        _NoFloor,
        "You used 1 − y·wᵀx throughout. Beyond the margin that is negative, and the loss is 0.",
    ),
    Slip(
        "margin-left-out",
        _NoMargin,
        "You used max(0, −y·wᵀx), the perceptron's loss. The hinge bends at 1, not at 0.",
    ),
    Slip(
        "zero-is-positive",
        _ZeroIsPositive,
        "You took sgn(0) as +1. Here it is −1, so on the boundary the negative points are correct.",
    ),
    Slip(
        "mistakes-counted-too",
        _MistakesCountedToo,
        "You counted every point with a loss. A margin mistake must also be classified correctly.",
    ),
)

QUESTIONS = (
    Question(
        "Homework 4",
        "The largest hinge loss that a correct point can have",
        "boundary",
        "largest_correct_loss",
    ),
    Question("Homework 4", "The number of margin mistakes", "three-kinds", "margin_mistakes"),
    Question("Homework 4", "The mistakes, with points on the boundary", "boundary", "mistakes"),
    Question("Homework 4", "The objective at the given w", "three-kinds", "objective"),
)

PREDICTIONS = (
    Prediction(
        "Homework 4",
        "A point is classified correctly, with sgn(0) = −1. What can its hinge loss be?",
        "boundary",
        options=(
            "Anything from 0 to 1, and 1 only for a negative point on the boundary",
            "Only 0",
            "Anything from 0 upwards",
            "Anything from 1 upwards",
        ),
        reasons=(
            "A correct point has y·wᵀx ≥ 0, so 1 − y·wᵀx is at most 1",
            "A loss is charged only for a wrong prediction",
            "The score wᵀx can be as large as we like",
            "A correct point has y·wᵀx ≥ 1",
        ),
        explanation="Beyond the margin the loss is 0. It rises to 1 as the point nears the "
        "boundary, and on the boundary only a negative point is still correct.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    """Five points, with at least one of each kind."""
    points = Dataset.of(rng.permutation(whole_points(-3, 3))[:5], rng.choice([-1, 1], 5))
    w, lam = rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5], 2), rng.choice([0.1, 0.2, 0.4])
    settings = {"points": points, "w": w, "lam": lam}
    result = Result(State().changed(settings))
    if len(set(result.standings)) < 3 or (result.standings == MISTAKE).sum() > 2:
        return None
    rows = [(i + 1, show(points.X[i]), int(points.y[i])) for i in range(len(points))]
    return Problem(
        settings,
        "objective",
        text=f"With w = {show(w)} and λ = {show(lam)}, find the objective "
        "(1/N) Σ max(0, 1 − y·wᵀx) + λ‖w‖² on these points, to two decimals.",
        given=Table("Training set", ("Point", "x", "y"), rows),
        hint="Find y·wᵀx for each point. One with y·wᵀx ≥ 1 costs nothing.",
        solution=(
            f"The margins y·wᵀx are {show(result.margins)}.",
            f"So the losses are {show(result.losses)}, which sum to {show(result.summed_loss)}.",
            f"The penalty is {show(lam)} × {show(w @ w)} = {show(result.penalty)}.",
            f"The objective is {show(result.summed_loss)}/5 + {show(result.penalty)} = "
            f"{show(result.objective)}.",
        ),
        traps=(
            "sum-for-mean",
            "half-penalty",
            "norm-not-squared",
            "label-left-out",
            "negative-losses",
            "margin-left-out",
        ),
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
