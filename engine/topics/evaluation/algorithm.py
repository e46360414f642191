"""Judging a classifier by its scores: one threshold, and then every threshold.

s: (n,) scores.  y: (n,) true for a positive example.  t: the threshold.
An example is predicted positive when s >= t.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def confusion(s: Array, y: Array, t: float) -> tuple[int, int, int, int]:
    """The counts TP, FP, FN and TN."""
    called = s >= t
    cells = called & y, called & ~y, ~called & y, ~called & ~y
    TP, FP, FN, TN = (int(cell.sum()) for cell in cells)
    return TP, FP, FN, TN


def precision(TP: int, FP: int) -> float | None:
    """The share of the predicted positives that are right, if there are any."""
    return TP / (TP + FP) if TP + FP else None


def recall(TP: int, FN: int) -> float | None:
    """The share of the positives that are found: the true positive rate."""
    return TP / (TP + FN) if TP + FN else None


def f1(TP: int, FP: int, FN: int) -> float:
    """The harmonic mean of precision and recall."""
    return 2 * TP / (2 * TP + FP + FN)


def sweep(s: Array, y: Array) -> tuple[Array, Array, Array]:
    """Lower the threshold from infinity through each score. Give t, TP and FP.

    Equal scores cross the threshold together, so they make one step.
    """
    order = np.argsort(-s)
    s, y = s[order], y[order]
    is_last = np.append(s[1:] != s[:-1], True)
    TP, FP = np.cumsum(y)[is_last], np.cumsum(~y)[is_last]
    return np.append(np.inf, s[is_last]), np.append(0, TP), np.append(0, FP)


def auc(TP: Array, FP: Array) -> float:
    """The area under the ROC curve, in trapezoids. A tie is a slope, and counts half.

    It is also the share of (positive, negative) pairs that are in the right order.
    """
    pairs_right = np.diff(FP) @ ((TP[1:] + TP[:-1]) / 2)
    return float(pairs_right / TP[-1] / FP[-1])


def average_precision(TP: Array, FP: Array) -> float:
    """The sum of precision × the gain in recall, with no interpolation."""
    precisions = TP[1:] / (TP[1:] + FP[1:])
    return float(precisions @ np.diff(TP) / TP[-1])


def cost(FP: Any, FN: Any, c_FP: float, c_FN: float) -> Any:
    """The total cost of the mistakes, at one threshold or at each."""
    return c_FP * FP + c_FN * FN
