"""Known slips in boosting, and in the out-of-bag error."""

import math

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip

from .result import Result
from .stumps import Stump, StumpSearch


class _Doubled(Result):
    """The base of the two slips that leave out the ½."""

    @classmethod
    def alpha(cls, epsilon: float, k: int) -> float:
        return 2 * super().alpha(epsilon, k)


class _OtherConvention(_Doubled):
    @classmethod
    def reweigh(cls, D: Array, is_wrong: Array, alpha: float) -> Array:
        return super().reweigh(D, is_wrong, alpha / 2)


class _HalfLeftOut(_Doubled):
    pass


class _LogTwo(Result):
    @classmethod
    def alpha(cls, epsilon: float, k: int) -> float:
        return super().alpha(epsilon, k) / math.log(2)


class _LogTen(Result):
    @classmethod
    def alpha(cls, epsilon: float, k: int) -> float:
        return super().alpha(epsilon, k) / math.log(10)


class _OnlyMistakes(Result):
    @classmethod
    def reweigh(cls, D: Array, is_wrong: Array, alpha: float) -> Array:
        return super().reweigh(D, is_wrong, alpha / 2)


class _SignFlipped(Result):
    @classmethod
    def reweigh(cls, D: Array, is_wrong: Array, alpha: float) -> Array:
        return super().reweigh(D, ~is_wrong, alpha)


class _NotNormalised(Result):
    @classmethod
    def alpha(cls, epsilon: float, k: int) -> float:
        if not 0 < epsilon < 1:
            raise InputError("Without normalising, the weighted error passes 1.")
        return super().alpha(epsilon, k)

    @classmethod
    def reweigh(cls, D: Array, is_wrong: Array, alpha: float) -> Array:
        return np.asarray(D * np.exp(np.where(is_wrong, alpha, -alpha)))


class _GiniSearch(StumpSearch):
    def merits(self, left: Array, right: Array) -> Array:
        if self.features.is_category.any():
            raise InputError("This slip is tried only on numeric features.")
        sides = ((side**2).sum(axis=0) / side.sum(axis=0).clip(1e-13) for side in (left, right))
        return np.asarray(sum(sides))

    def labels(self, table: Array, is_category: bool) -> Array:
        return super().labels(table, True)

    def is_better(self, first: Stump, second: Stump, D: Array) -> bool:
        return False


class _GiniStumps(Result):
    stump_search = _GiniSearch


class _EveryTree(Result):
    def out_of_bag(self, predictions: Array, draws: Array, y: Array) -> float:
        return super().out_of_bag(predictions, np.zeros_like(draws), y)


class _OverAllExamples(Result):
    def out_of_bag(self, predictions: Array, draws: Array, y: Array) -> float:
        return super().out_of_bag(predictions, draws, y) * float((draws == 0).any(axis=0).mean())


class _TreeByTree(Result):
    def out_of_bag(self, predictions: Array, draws: Array, y: Array) -> float:
        pairs = zip(predictions != y, draws == 0, strict=True)
        return float(
            np.mean([is_wrong[is_out].mean() for is_wrong, is_out in pairs if is_out.any()])
        )


class _Accuracy(Result):
    def out_of_bag(self, predictions: Array, draws: Array, y: Array) -> float:
        return 1 - super().out_of_bag(predictions, draws, y)


SLIPS = (
    Slip(
        "other-convention",
        _OtherConvention,
        "You took α = ln((1 − ε)/ε), and multiplied only the mistakes by exp(α), as some books do. "
        "The weights and the vote are the same, but here α is half of that.",
    ),
    Slip(
        "half-left-out",
        _HalfLeftOut,
        "You left the ½ out of α = ½ ln((1 − ε)/ε), and used that α in exp(−α y h(x)).",
    ),
    Slip("log-base-two", _LogTwo, "You used log₂ in α. Use the natural logarithm."),
    Slip("log-base-ten", _LogTen, "You used log₁₀ in α. Use the natural logarithm."),
    Slip(
        "only-mistakes-reweighed",
        _OnlyMistakes,
        "You multiplied the mistakes by exp(α), but did not multiply the others by exp(−α).",
    ),
    Slip(
        "update-sign-flipped",
        _SignFlipped,
        "You multiplied by exp(+α y h(x)), which lowers the weights of the mistakes. Use −α.",
    ),
    Slip(
        "weights-not-normalised",
        _NotNormalised,
        "You did not divide the new weights by their sum Z, so they no longer add up to 1.",
    ),
    Slip(
        "gini-stumps",
        _GiniStumps,
        "You chose each stump by its weighted Gini impurity, as scikit-learn does. Choose the one "
        "with the least weighted error.",
    ),
    Slip(
        "every-tree-votes",
        _EveryTree,
        "You let every tree vote, which gives the training error. Use only the trees whose "
        "samples left the example out.",
    ),
    Slip(
        "divided-by-all-examples",
        _OverAllExamples,
        "You divided by the number of all the examples. Leave out any that is in every sample.",
    ),
    Slip(
        "mean-over-trees",
        _TreeByTree,
        "You averaged each tree's own error on the examples that it left out. Take the vote first.",
    ),
    Slip("accuracy-for-error", _Accuracy, "That is the accuracy. The error is 1 minus that."),
)
