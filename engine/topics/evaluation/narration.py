"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from . import algorithm
from .result import Result

CONVENTIONS = (
    "An example is predicted positive when its score is at or above the threshold.",
    "The confusion matrix has a row for each true class, with the negative class first.",
    "Equal scores cross the threshold together, so in the AUC a tie counts half.",
    "Average precision sums precision × the gain in recall, with no interpolation.",
    "With no predicted positives, precision has no value, and F₁ = 2TP/(2TP + FP + FN) is 0.",
    "A right answer costs nothing. Of equally cheap thresholds, the highest is given.",
)
_LISTED_TERMS = 4


def _percent(share: float | None) -> str:
    """To three digits, or to more if three would round it to 100%."""
    value = 100 * (share or 0)
    return f"{show(value, 3 if value < 99.9 else 8)}%"


def _sweep_sentence(result: Result, step: int) -> str:
    if step == 0:
        return (
            "The threshold starts above every score. Nothing is predicted positive, so the ROC "
            "curve starts at (0, 0)."
        )
    now, before = result.sweep.counts(step), result.sweep.counts(step - 1)
    up, right = now.TP - before.TP, now.FP - before.FP
    passed = [counted(n, noun) for n, noun in ((up, "positive"), (right, "negative")) if n]
    way = "along a slope" if up and right else "up" if up else "right"
    return (
        f"The threshold falls to {show(result.sweep.thresholds[step])} and takes in "
        f"{' and '.join(passed)}. The ROC curve moves {way}, to "
        f"{show((now.false_positive_rate, now.recall), 3)}."
    )


def sentence(result: Result, focus: Focus) -> str:
    if focus.step < result.timeline.last:
        return _sweep_sentence(result, focus.step)
    counts, at = result.counts, f"At threshold {show(result.state.threshold)}"
    if result.state.show_cost:
        mistakes = f"{counted(counts.FP, 'false alarm')} and {counted(counts.FN, 'miss', 'misses')}"
        text = f"{at}, {mistakes} cost {show(result.cost)}."
        if result.is_cheapest[result.at(focus.step)[1]]:
            return f"{text} No threshold is cheaper."
        is_above = result.is_cheapest[0]
        where = "above every score" if is_above else f"at {show(result.best_threshold)}"
        return f"{text} The least cost is {show(result.best_cost)}, {where}."
    if result.precision is None:
        return (
            f"{at} nothing is predicted positive. The accuracy is {_percent(result.accuracy)}, and "
            f"the recall is 0. Over all thresholds, the AUC is {show(result.auc, 3)}."
        )
    return (
        f"{at}, {counts.TP:,} of {counted(counts.TP + counts.FN, 'positive')} "
        f"{'is' if counts.TP == 1 else 'are'} found (recall {_percent(result.recall)}), with "
        f"{counted(counts.FP, 'false alarm')} (precision {_percent(result.precision)}). "
        f"Over all thresholds, the AUC is {show(result.auc, 3)}."
    )


def tables(result: Result, focus: Focus) -> list[Table]:
    points, sweep, threshold = result.state.points, result.sweep, result.state.threshold
    matrix = [
        [name, *row] for name, row in zip(points.classes, result.confusion.tolist(), strict=True)
    ]
    steps = {
        "Threshold": sweep.thresholds,
        "TP": sweep.TP,
        "FP": sweep.FP,
        "FPR": sweep.fpr,
        "Recall": sweep.tpr,
        "Precision": sweep.precisions,
    }
    if result.state.show_cost:
        steps["Cost"] = result.costs

    def example(i: int) -> list[Any]:
        outcome = (("TN", "FP"), ("FN", "TP"))[int(result.y[i])][int(points.x[i] >= threshold)]
        return [i + 1, *points.cells(i), outcome]

    header = ("Example", "Score", "Class", "Outcome")
    return [
        Table(
            "Confusion matrix", ["True class", *(f"Predicted {c}" for c in points.classes)], matrix
        ),
        Table.of_columns("Every threshold", {name: each[1:] for name, each in steps.items()}),
        Table("Examples", header, Rows(len(points), example), linked=True),
    ]


def working(result: Result, focus: Focus) -> dict[str, Any]:
    threshold, step = result.at(focus.step)
    sweep, (_, TP, FP), (c_FP, c_FN) = result.sweep, result.steps, result.prices()
    counts, gains = sweep.counts(step), np.flatnonzero(np.diff(TP)) + 1
    return counts._asdict() | {
        "threshold": threshold,
        "precision": counts.precision,
        "recall": counts.recall,
        "fpr": counts.false_positive_rate,
        "accuracy": counts.accuracy,
        "f1": result.f1_of(counts),
        "positives": int(TP[-1]),
        "negatives": int(FP[-1]),
        "ordered": int(np.diff(FP) @ TP[:-1]),
        "tied": int(np.diff(FP) @ np.diff(TP)),
        "auc": result.auc,
        "terms": [(sweep.precisions[i], int(TP[i] - TP[i - 1])) for i in gains[:_LISTED_TERMS]],
        "more_terms": len(gains[_LISTED_TERMS:]),
        "average_precision": result.average_precision,
        "prevalence": result.prevalence,
        "always_no": 1 - result.prevalence,
        "prices": (c_FP, c_FN),
        "cost": algorithm.cost(counts.FP, counts.FN, c_FP, c_FN),
        "best_cost": result.best_cost,
        "best_threshold": None if result.is_cheapest[0] else result.best_threshold,
        "bayes": c_FP / (c_FP + c_FN) if c_FP + c_FN else None,
    }
