"""Known slips. Each replaces one step of the real computation."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import part

from .result import SAFE, Result, Scores


class _Summed(Result):
    def divisor(self) -> int:
        return 1


class _HalfPenalty(Result):
    def lam(self) -> Fraction:
        return super().lam() / 2


class _PlainNorm(Result):
    def squared_norm(self, w: Array) -> Fraction:
        return Fraction(math.sqrt(super().squared_norm(w)))


class _NoLabel(Result):
    def hinge(self, scores: Scores) -> Array:
        return super().hinge(scores._replace(numerators=self.y * scores.numerators))


class _NoMaximum(Result):
    def hinge(self, scores: Scores) -> Array:
        return np.asarray(scores.denominator - self.y * scores.numerators)


class _NoMargin(Result):
    def hinge(self, scores: Scores) -> Array:
        return super().hinge(scores._replace(denominator=0))


class _ZeroIsPositive(Result):
    def predictions(self, scores: Scores) -> Array:
        return np.where(scores.numerators >= 0, 1, -1)


class _MistakesCountedToo(Result):
    @part
    def margin_mistakes(self) -> int:
        return int((self.kinds != SAFE).sum())


SLIPS = (
    Slip("sum-for-mean", _Summed, "You summed the losses. The objective divides that sum by N."),
    Slip("half-penalty", _HalfPenalty, "You used ½λ‖w‖². This objective has λ‖w‖², with no ½."),
    Slip(
        "norm-not-squared",
        _PlainNorm,
        "You used λ‖w‖. The penalty is λ‖w‖²: do not take the square root.",
    ),
    Slip(
        "label-left-out",
        _NoLabel,
        "You used max(0, 1 − wᵀx). Multiply the score by y first: it matters where y = −1.",
    ),
    Slip(
        "negative-losses",
        _NoMaximum,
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
