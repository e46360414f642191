"""Known slips in evaluation."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip

from .result import Counts, Result


class _Strict(Result):
    def cut(self) -> float:
        return float(np.nextafter(super().cut(), np.inf))


class _Transposed(Result):
    def count(self) -> Counts:
        TP, FP, FN, TN = super().count()
        return Counts(TP, FN, FP, TN)


class _OtherClass(Result):
    def count(self) -> Counts:
        return Counts(*super().count()[::-1])


class _ArithmeticMean(Result):
    def f1_of(self, counts: Counts) -> float | None:
        if counts.precision is None or counts.recall is None:
            return None
        return (counts.precision + counts.recall) / 2


def _tied_share(TP: Array, FP: Array) -> float:
    return float(np.diff(TP) @ np.diff(FP) / TP[-1] / FP[-1])


class _TiesLost(Result):
    def roc_area(self, TP: Array, FP: Array) -> float:
        return super().roc_area(TP, FP) - _tied_share(TP, FP) / 2


class _TiesWon(Result):
    def roc_area(self, TP: Array, FP: Array) -> float:
        return super().roc_area(TP, FP) + _tied_share(TP, FP) / 2


class _Backwards(Result):
    def roc_area(self, TP: Array, FP: Array) -> float:
        return super().roc_area(FP, TP)


class _FromPredictions(Result):
    def roc_area(self, TP: Array, FP: Array) -> float:
        corners = [0, self.sweep.step_of(self.cut()), -1]
        return super().roc_area(TP[corners], FP[corners])


class _Interpolated(Result):
    def precision_area(self, TP: Array, FP: Array) -> float:
        best_later = np.maximum.accumulate((TP[1:] / (TP + FP)[1:])[::-1])[::-1]
        return float(best_later @ np.diff(TP) / TP[-1])


class _Trapezoids(Result):
    def precision_area(self, TP: Array, FP: Array) -> float:
        precisions = np.append(1, TP[1:] / (TP + FP)[1:])
        return float((precisions[1:] + precisions[:-1]) / 2 @ np.diff(TP) / TP[-1])


class _CostsSwapped(Result):
    def prices(self) -> tuple[float, float]:
        return super().prices()[::-1]


SLIPS = (
    Slip(
        "strict-threshold",
        _Strict,
        "You predicted negative for a score equal to the threshold. Here it is positive.",
    ),
    Slip(
        "errors-swapped",
        _Transposed,
        "You swapped false positives and false negatives, and so precision and recall. A false "
        "positive is a negative that is predicted positive.",
    ),
    Slip(
        "other-class",
        _OtherClass,
        "You took the negative class as the one to find, so your true positives are the true "
        "negatives.",
    ),
    Slip(
        "arithmetic-mean",
        _ArithmeticMean,
        "You averaged precision and recall. F₁ is their harmonic mean, 2PR/(P + R).",
    ),
    Slip(
        "ties-count-nothing",
        _TiesLost,
        "You counted a positive and a negative with equal scores as a wrong pair. It counts half.",
    ),
    Slip(
        "ties-count-whole",
        _TiesWon,
        "You counted a positive and a negative with equal scores as a right pair. It counts half.",
    ),
    Slip(
        "ranked-backwards",
        _Backwards,
        "That is 1 − AUC: the share of pairs in which the negative has the higher score.",
    ),
    Slip(
        "auc-of-predictions",
        _FromPredictions,
        "You took the AUC of the 0/1 predictions at one threshold. Use the scores themselves.",
    ),
    Slip(
        "interpolated-precision",
        _Interpolated,
        "You interpolated: each precision became the best at any lower threshold. Use it as it is.",
    ),
    Slip(
        "trapezoid-precision",
        _Trapezoids,
        "You joined the precision–recall points by straight lines from (0, 1), and took the "
        "area. Average precision sums rectangles.",
    ),
    Slip(
        "costs-swapped",
        _CostsSwapped,
        "You gave false positives the cost of false negatives, and the other way round.",
    ),
)
