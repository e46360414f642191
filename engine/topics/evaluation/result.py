"""The result of evaluation: the counts at one threshold, and the curves over every threshold."""

from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import ByPredicate
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, Timeline, output, part

from . import algorithm
from .state import State, shows_cost

_MAX_STEMS, _BINS = 30, 36


class Counts(NamedTuple):
    TP: int
    FP: int
    FN: int
    TN: int

    @property
    def matrix(self) -> Array:
        """With a row for each true class and a column for each predicted one, negative first."""
        return np.array([[self.TN, self.FP], [self.FN, self.TP]])

    @property
    def precision(self) -> float | None:
        return algorithm.precision(self.TP, self.FP)

    @property
    def recall(self) -> float | None:
        return algorithm.recall(self.TP, self.FN)

    @property
    def false_positive_rate(self) -> float | None:
        return algorithm.recall(self.FP, self.TN)

    @property
    def accuracy(self) -> float:
        return (self.TP + self.TN) / sum(self)


class Sweep(NamedTuple):
    """One entry for each step of a falling threshold, from above every score to the lowest."""

    thresholds: Array
    TP: Array
    FP: Array
    tpr: Array
    fpr: Array
    precisions: Array  # NaN at the first step, where nothing is predicted positive

    def counts(self, step: int) -> Counts:
        TP, FP = int(self.TP[step]), int(self.FP[step])
        return Counts(TP, FP, int(self.TP[-1]) - TP, int(self.FP[-1]) - FP)

    def step_of(self, threshold: float) -> int:
        """The step that predicts just as this threshold does."""
        return int((self.thresholds[1:] >= threshold).sum())


class Histogram(NamedTuple):
    centres: Array  # (b,)
    width: float
    heights: Array  # (2, b), up to 1, for the negatives and then the positives
    is_binned: bool  # if not, each bar is one score


def _is_cheapest(result: Any, typed: Array) -> bool:
    return len(typed) == 1 and bool(result.is_cheapest[result.sweep.step_of(typed[0])])


def _never(state: State) -> bool:
    return False


class Result(Results[State]):
    """The methods that come before the parts are the steps that a slip can override."""

    def cut(self) -> float:
        return self.state.threshold

    def count(self) -> Counts:
        TP, FP, FN, TN = algorithm.confusion(self.state.points.x, self.y, self.cut())
        negative, positive = self.state.negative_copies, self.state.positive_copies
        return Counts(positive * TP, negative * FP, positive * FN, negative * TN)

    def f1_of(self, counts: Counts) -> float | None:
        return algorithm.f1(*counts[:3]) if any(counts[:3]) else None

    def roc_area(self, TP: Array, FP: Array) -> float:
        return algorithm.auc(TP, FP)

    def precision_area(self, TP: Array, FP: Array) -> float:
        return algorithm.average_precision(TP, FP)

    def prices(self) -> tuple[float, float]:
        """The costs of a false positive and of a false negative."""
        return self.state.false_positive_cost, self.state.false_negative_cost

    @part
    def y(self) -> Array:
        """Whether each example (n,) is positive."""
        points = self.state.points
        if not len(points):
            raise InputError("There are no scores: click the picture to add some, or open a table.")
        points.require_every_class()
        return np.asarray(points.target == 1)

    @part
    def steps(self) -> tuple[Array, Array, Array]:
        """The sweep with each example counted once. It starts from a finite threshold."""
        y = self.y
        t, TP, FP = algorithm.sweep(self.state.points.x, y)
        t[0] = t[1] + max((t[1] - t[-1]) / 20, 1e-6 * abs(t[1])) if t[1] > t[-1] else t[1] + 1
        return t, TP, FP

    @part
    def sweep(self) -> Sweep:
        t, TP, FP = self.steps
        rates = TP / TP[-1], FP / FP[-1]
        TP, FP = self.state.positive_copies * TP, self.state.negative_copies * FP
        return Sweep(t, TP, FP, *rates, np.append(np.nan, TP[1:] / (TP[1:] + FP[1:])))

    @part
    def counts(self) -> Counts:
        return self.count()

    @part
    def costs(self) -> Array:
        """The total cost at each step of the sweep."""
        TP, FP = self.sweep.TP, self.sweep.FP
        return np.asarray(algorithm.cost(FP, TP[-1] - TP, *self.prices()), float)

    @part
    def is_cheapest(self) -> Array:
        """Whether each step has the least cost. Three costs of 0.1 tie with one of 0.3."""
        return np.asarray(self.costs <= self.costs.min() * (1 + 1e-14))

    @part
    def histogram(self) -> Histogram:
        scores, y, s = self.steps[0][:0:-1], self.y, self.state.points.x
        span, is_binned = float(scores[-1] - scores[0]) or 1.0, len(scores) > _MAX_STEMS
        if is_binned:
            width = span / _BINS
            centres = scores[0] + width * (np.arange(_BINS) + 0.5)
            bins = np.minimum((s - scores[0]) / width, _BINS - 1).astype(int)
        else:
            centres, width, bins = scores, span / 60, np.searchsorted(scores, s)
        counts = np.bincount(bins + y * len(centres), minlength=2 * len(centres)).reshape(2, -1)
        copies = [[self.state.negative_copies], [self.state.positive_copies]]
        heights = (
            counts / counts.max(axis=1, keepdims=True) if self.state.own_scales else counts * copies
        )
        return Histogram(centres, width, heights / heights.max(), is_binned)

    @output("Confusion matrix", when=_never)
    def confusion(self) -> Array:
        return self.counts.matrix

    @output("Accuracy")
    def accuracy(self) -> float:
        return self.counts.accuracy

    @output("Precision")
    def precision(self) -> float | None:
        return self.counts.precision

    @output("Recall (true positive rate)")
    def recall(self) -> float | None:
        return self.counts.recall

    @output("False positive rate")
    def false_positive_rate(self) -> float | None:
        return self.counts.false_positive_rate

    @output("Specificity")
    def specificity(self) -> float | None:
        return algorithm.recall(self.counts.TN, self.counts.FP)

    @output("F₁")
    def f1(self) -> float | None:
        return self.f1_of(self.counts)

    @output("Precision, recall and F₁", when=_never)
    def precision_recall_f1(self) -> tuple[float | None, ...] | None:
        three = self.precision, self.recall, self.f1
        return None if None in three else three

    @output("Area under the ROC curve")
    def auc(self) -> float:
        return self.roc_area(*self.steps[1:])

    @output("Average precision")
    def average_precision(self) -> float:
        return self.precision_area(self.sweep.TP, self.sweep.FP)

    @output("Share of positives")
    def prevalence(self) -> float:
        return float(self.sweep.precisions[-1])

    @output("Total cost", when=shows_cost)
    def cost(self) -> float:
        return float(algorithm.cost(self.counts.FP, self.counts.FN, *self.prices()))

    @output("Least total cost", when=shows_cost)
    def best_cost(self) -> float:
        return float(self.costs.min())

    @output("Cheapest threshold", when=shows_cost, compare=ByPredicate(_is_cheapest))
    def best_threshold(self) -> float:
        return float(self.sweep.thresholds[self.is_cheapest.argmax()])

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.y)

    @part
    def timeline(self) -> Timeline:
        """Each step of the sweep, and then the whole curves at the user's own threshold."""
        last = len(self.steps[0])
        return Timeline(last, "Step", max(1.5, last / 12))

    def at(self, step: int) -> tuple[float, int]:
        """The threshold that a step of the player shows, and its step of the sweep."""
        if step < self.timeline.last:
            return float(self.sweep.thresholds[step]), step
        return self.state.threshold, self.sweep.step_of(self.state.threshold)
