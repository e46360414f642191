"""Predictions and practice problems."""

from typing import Any

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table

from .result import Result
from .scores import scored
from .state import State

PREDICTIONS = (
    Prediction(
        "Class imbalance",
        "The same classifier meets 10 times as many negatives, with scores like those before. "
        "What happens to its ROC curve and its precision?",
        "imbalance",
        options=(
            "The ROC curve stays, and precision falls",
            "Both stay",
            "Both get worse",
            "The ROC curve gets worse, and precision stays",
        ),
        reasons=(
            "Each ROC rate is a share of one class, but precision mixes the two classes",
            "The classifier has not changed",
            "There are more false positives, and both count them",
        ),
        explanation="FP and TN both grow 10 times, so FP/(FP + TN) stays. In TP/(TP + FP), only FP "
        "grows.",
    ),
    Prediction(
        "Costs",
        "The scores are true probabilities of the positive class. A miss costs five times as "
        "much as a false alarm. Where is the cheapest threshold?",
        "costs",
        options=("Near 1/6", "Near 1/2", "Near 5/6"),
        reasons=(
            "At probability p, saying no costs 5p on average, and saying yes costs 1 − p",
            "The likelier class is always the best prediction",
            "When mistakes cost more, a positive needs more evidence",
        ),
        explanation="Saying yes is cheaper once 5p ≥ 1 − p, which is p ≥ 1/6. Costly misses lower "
        "the threshold.",
    ),
    Prediction(
        "Accuracy",
        "4% of the examples are positive, and a classifier is 96% accurate. How many of the "
        "positives does it find?",
        "accuracy",
        options=("Possibly none", "96% of them", "At least half"),
        reasons=(
            "Always predicting negative is already 96% accurate",
            "Accuracy is the share of positives that are found",
            "It is far better than a coin",
        ),
        explanation="Accuracy is decided by the large class. Recall and precision describe the "
        "rare one.",
    ),
)
_LARGER = "A classifier gave these scores, where a larger score means more likely positive."


def _drawn(
    rng: np.random.Generator, n: int, *, has_tie: bool, **more: Any
) -> tuple[dict[str, Any], Result, Table]:
    """Settings with n scores in tenths or twentieths, their result, and their table."""
    s = np.sort(rng.permutation(np.arange(1, 20))[:n])[::-1] / 20
    y = np.argsort(np.argsort(s + rng.normal(0, 0.35, n))) >= n - rng.integers(3, n - 2)
    if has_tie and len(changes := np.flatnonzero(y[1:] != y[:-1])):
        first = rng.choice(changes)
        s[first + 1] = s[first]
    order = rng.permutation(n)
    points = scored(s[order], y[order])
    settings = {"points": points, "threshold": s[rng.integers(2, n - 2)], **more}
    rows = [[i + 1, *points.cells(i)] for i in range(n)]
    return (
        settings,
        Result(State().changed(settings)),
        Table("The scores", ("Example", "Score", "True class"), rows),
    )


def _at_threshold(result: Result) -> tuple[str, str]:
    """The rule for the problem's text, and the counts for its solution."""
    counts = ", ".join(f"{name} = {n}" for name, n in result.counts._asdict().items())
    rule = f"It predicts positive when the score is at least {show(result.state.threshold)}."
    return f"{_LARGER} {rule}", f"Counting true and false positives and negatives gives {counts}."


def rates(rng: np.random.Generator) -> Problem | None:
    settings, result, table = _drawn(rng, 10, has_tie=False)
    (TP, FP, FN, _), (rule, counts) = result.counts, _at_threshold(result)
    if not (TP and FP and FN):
        return None
    return Problem(
        settings,
        "precision_recall_f1",
        text=f"{rule} Give its precision, recall and F₁ score, in that order, to three decimals.",
        given=table,
        hint="Write the prediction beside each example, and sort them into a 2 × 2 table.",
        solution=(
            counts,
            f"Precision is TP/(TP + FP) = {TP}/{TP + FP} = {show(result.precision)}.",
            f"Recall is TP/(TP + FN) = {TP}/{TP + FN} = {show(result.recall)}.",
            f"F₁ is 2TP/(2TP + FP + FN) = {2 * TP}/{2 * TP + FP + FN} = {show(result.f1)}.",
        ),
        traps=("strict-threshold", "errors-swapped", "other-class", "arithmetic-mean"),
    )


def area(rng: np.random.Generator) -> Problem:
    settings, result, table = _drawn(rng, 7, has_tie=True)
    s, y = result.state.points.x, result.y
    wins = {i: (s[~y] < s[i]).sum() + (s[~y] == s[i]).sum() / 2 for i in np.flatnonzero(y)}
    pairs = len(wins) * (7 - len(wins))
    return Problem(
        settings | {"threshold": 0.5},
        "auc",
        text=f"{_LARGER} Give the area under its ROC curve, to three decimals. Equal scores cross "
        "the threshold together, and the curve's points are joined by straight lines.",
        given=table,
        hint="Sort the examples by score, and lower the threshold past one score at a time.",
        solution=(
            "The area is the share of (positive, negative) pairs in which the positive has the "
            "higher score. A tie counts half.",
            *(
                f"Example {i + 1}, at {show(s[i])}, wins {show(n)} of its pairs."
                for i, n in wins.items()
            ),
            f"The area is {show(sum(wins.values()))}/{pairs} = {show(result.auc)}.",
        ),
        traps=("ties-count-nothing", "ties-count-whole", "ranked-backwards"),
    )


def average_precision(rng: np.random.Generator) -> Problem:
    settings, result, table = _drawn(rng, 7, has_tie=False)
    t, TP, FP = result.steps
    found = np.flatnonzero(np.diff(TP)) + 1
    return Problem(
        settings,
        "average_precision",
        text=f"{_LARGER} Give its average precision, with no interpolation, to three decimals.",
        given=table,
        hint="Go down the examples from the highest score. At which of them does the recall rise?",
        solution=(
            f"Each positive raises the recall by 1/{TP[-1]}.",
            *(
                f"At the score {show(t[i])}, the precision is {TP[i]}/{TP[i] + FP[i]}."
                for i in found
            ),
            f"The mean of these precisions is {show(result.average_precision)}.",
        ),
        traps=("interpolated-precision", "trapezoid-precision"),
    )


def least_cost(rng: np.random.Generator) -> Problem:
    c_FP, c_FN = rng.permutation([2, 3, 5, 7, 10])[:2].tolist()
    prices = {"false_positive_cost": c_FP, "false_negative_cost": c_FN, "show_cost": True}
    settings, result, table = _drawn(rng, 8, has_tie=False, **prices)
    _, FP, FN, _ = result.sweep.counts(int(result.is_cheapest.argmax()))
    return Problem(
        settings,
        "best_cost",
        text=f"{_LARGER} It predicts positive when the score is at least a threshold. A false "
        f"positive costs {c_FP}, a false negative costs {c_FN}, and a right answer costs nothing. "
        "What is the least total cost over all thresholds?",
        given=table,
        hint="Start with a threshold above every score. What changes as it passes each example?",
        solution=(
            f"Above every score, all the positives are missed. Passing a positive saves {c_FN}, "
            f"and passing a negative adds {c_FP}.",
            f"From the top, the costs are {', '.join(map(show, result.costs))}.",
            f"The least is {c_FP} × {FP} + {c_FN} × {FN} = {show(result.best_cost)}.",
        ),
        traps=("costs-swapped",),
    )


PROBLEMS = (
    ProblemKind("rates", "Precision, recall and F₁", rates),
    ProblemKind("auc", "The area under a ROC curve", area),
    ProblemKind("average-precision", "Average precision", average_precision),
    ProblemKind("cost", "The cheapest threshold", least_cost),
)
