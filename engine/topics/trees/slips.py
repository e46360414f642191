"""Known slips in working out a decision tree."""

import math

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import part

from . import algorithm
from .result import Choices, Result, Split


class _OwnGain(Result):
    """The base of slips that change the gain, and so may change which split looks best."""

    def pick(self, gains: Array) -> int:
        return int(np.argmax(gains >= gains.max() - 1e-12))

    def choices(self, rows: Array) -> Choices:
        features, choices = self.features, super().choices(rows)
        for j in np.flatnonzero(choices.varies).tolist():
            checkpoint()
            if not features.is_category[j]:
                x, y = features.X[rows, j], features.y[rows]
                thresholds, tables = algorithm.candidates(x, y, features.k)
                choices.thresholds[j] = thresholds[self.pick(self.gain(tables))]
            choices.gains[j] = self.split(rows, j, choices.thresholds[j]).gain
        return choices

    @part
    def root_split(self) -> Split | None:
        if self.state.own_splits or self.tree.feature[0] < 0:
            return super().root_split
        thresholds, gains, varies = self.root_choices
        j = int(np.flatnonzero(varies)[self.pick(gains[varies])])
        return self.split(np.arange(self.rows_used), j, float(thresholds[j]))


class _NaturalLog(_OwnGain):
    def impurity(self, counts: Array) -> Array:
        return super().impurity(counts) * (math.log(2) if self.criterion() == "entropy" else 1)


class _LogTen(_OwnGain):
    def impurity(self, counts: Array) -> Array:
        return super().impurity(counts) * (math.log10(2) if self.criterion() == "entropy" else 1)


class _HalfGini(_OwnGain):
    def impurity(self, counts: Array) -> Array:
        if self.criterion() == "gini" and self.features.k == 2:
            return super().impurity(counts) / 2
        return super().impurity(counts)


class _Unweighted(_OwnGain):
    def gain(self, table: Array) -> Array:
        return np.asarray(self.impurity(table.sum(axis=-2)) - self.impurity(table).mean(axis=-1))


class _Remainder(_OwnGain):
    def pick(self, gains: Array) -> int:
        return super().pick(-gains)

    def gain(self, table: Array) -> Array:
        return np.asarray(self.impurity(table.sum(axis=-2)) - super().gain(table))


class _GainRatio(_OwnGain):
    def gain(self, table: Array) -> Array:
        if self.criterion() != "entropy":
            raise InputError("The gain ratio is defined only for entropy.")
        return np.asarray(super().gain(table) / algorithm.entropy(table.sum(axis=-1)))


class _OtherCriterion(Result):
    def criterion(self) -> str:
        return "gini" if super().criterion() == "entropy" else "entropy"


class _RootAtDepthOne(Result):
    def depth_limit(self) -> int:
        return max(0, super().depth_limit() - 1)


class _ThresholdAtValue(Result):
    def split(self, rows: Array, feature: int, threshold: float) -> Split:
        x = self.features.X[rows, feature]
        lower = threshold if math.isnan(threshold) else float(x[x <= threshold].max())
        return super().split(rows, feature, lower)


class _AllLeaves(Result):
    def link_strength(self, errors_as_leaf: int, errors_below: int, leaves_below: int) -> float:
        return super().link_strength(errors_as_leaf, errors_below, leaves_below + 1)


class _ErrorRates(Result):
    def link_strength(self, errors_as_leaf: int, errors_below: int, leaves_below: int) -> float:
        return super().link_strength(errors_as_leaf, errors_below, leaves_below) / self.rows_used


SLIPS = (
    Slip("natural-log", _NaturalLog, "You used ln. Entropy is in bits here, so use log₂."),
    Slip("log-base-ten", _LogTen, "You used log₁₀. Entropy is in bits here, so use log₂."),
    Slip(
        "half-gini",
        _HalfGini,
        "You took the Gini impurity of two classes as p(1 − p). It is 1 − Σp², or 2p(1 − p).",
    ),
    Slip(
        "branches-unweighted",
        _Unweighted,
        "You took the plain mean of the branches' impurities. Weight each by its share of the "
        "examples.",
    ),
    Slip(
        "impurity-for-gain",
        _Remainder,
        "That is the impurity left after the split. The gain is the node's impurity minus that.",
    ),
    Slip(
        "gain-ratio",
        _GainRatio,
        "You divided the gain by the entropy of the branch sizes, as C4.5 does: the gain ratio.",
    ),
    Slip(
        "other-criterion",
        _OtherCriterion,
        "You used Gini impurity where entropy is asked for, or the other way round.",
    ),
    Slip(
        "root-at-depth-one",
        _RootAtDepthOne,
        "Your tree stops one level early. The root is at depth 0, so a limit of 1 is one split.",
    ),
    Slip(
        "threshold-at-a-value",
        _ThresholdAtValue,
        "You put the threshold on the largest value that goes left. Put it midway to the next one.",
    ),
    Slip(
        "divided-by-all-leaves",
        _AllLeaves,
        "You divided the errors saved by the number of leaves. A cut leaves one leaf behind, so "
        "divide by one fewer.",
    ),
    Slip(
        "error-rates",
        _ErrorRates,
        "You divided the errors by the number of examples. Here α is a number of errors a leaf.",
    ),
)
