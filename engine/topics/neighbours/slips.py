"""Known slips in k-nearest neighbours."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip

from .result import Result
from .search import Search
from .votes import tallies


class _Squared(Result):
    def distances(self, Z: Array, rows: Array | None = None) -> Array:
        return super().distances(Z, rows) ** (2 if self.power() == 2 else 1)


class _OtherDistance(Result):
    def power(self) -> float:
        return 1 if super().power() == 2 else 2


class _Unscaled(Result):
    def spreads(self, X: Array) -> Array:
        return np.ones(X.shape[1])


class _SampleDeviation(Result):
    def spreads(self, X: Array) -> Array:
        is_used = self.state.scaling == "standard" and len(X) > 1
        return super().spreads(X) * (np.sqrt(len(X) / (len(X) - 1)) if is_used else 1)


class _Variance(Result):
    def spreads(self, X: Array) -> Array:
        return super().spreads(X) ** (2 if self.state.scaling == "standard" else 1)


class _SelfIncluded(Result):
    def others(self, rows: Array) -> Array:
        return rows


class _LaterRow(Result):
    def nearest(self, Z: Array, count: int) -> Array:
        ours = self.search
        return len(ours.X) - 1 - self.searched(Search(ours.X[::-1], ours.scales, ours.p), Z, count)


class _FirstClass(Result):
    def winners(self, labels: Array) -> Array:
        return np.asarray(tallies(labels, self.points.k).argmax(axis=1))


class _CountedRight(Result):
    def count_errors(self, predicted: Array) -> int:
        return len(predicted) - super().count_errors(predicted)


SLIPS = (
    Slip(
        "root-left-out",
        _Squared,
        "You left out the square root. The order is the same, but these are squared distances.",
    ),
    Slip(
        "other-distance",
        _OtherDistance,
        "You used another distance: Manhattan in place of Euclidean, or Euclidean where another "
        "was asked for.",
    ),
    Slip("scaling-left-out", _Unscaled, "You measured the distances without scaling the features."),
    Slip(
        "sample-deviation",
        _SampleDeviation,
        "You divided by n − 1 in the standard deviation. Here it divides by n.",
    ),
    Slip(
        "divided-by-variance",
        _Variance,
        "You divided each feature by its variance. Divide by the standard deviation.",
    ),
    Slip(
        "self-included",
        _SelfIncluded,
        "You let each point be one of its own neighbours, which gives the training error. Leave "
        "it out first.",
    ),
    Slip(
        "later-row",
        _LaterRow,
        "Of two equally distant points you took the later. Here the earlier row is nearer.",
    ),
    Slip(
        "tie-to-first-class",
        _FirstClass,
        "You gave a tied vote to the first class, as argmax, mode and scikit-learn do. Here it "
        "goes to the nearest of the tied.",
    ),
    Slip(
        "counted-right",
        _CountedRight,
        "You counted the points that are classified correctly. Count the errors.",
    ),
)
