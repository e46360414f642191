"""Practice problems."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Expression,
    Figure,
    Mistake,
    Numbers,
    Part,
    Placed,
    Problem,
    ProblemKind,
    Shape,
    Trace,
)
from mlchalk.engine.core.tables import Table

from . import algorithm
from .result import Result
from .scores import scored
from .slips import SLIPS
from .state import State

_NAMED = {slip.name: slip for slip in SLIPS}
_RULE = "A classifier gave these scores. It predicts positive when the score is at least"
_SORT = "Sort the examples by score, and lower the threshold past one score at a time."


def _ranked(rng: np.random.Generator, n: int, positives: int) -> tuple[Array, Array]:
    """Falling scores (n,) in twentieths, and which are positive (n,): mostly the higher ones."""
    s = np.sort(rng.permutation(np.arange(1, 20))[:n])[::-1] / 20
    return s, np.argsort(np.argsort(s + rng.normal(0, 0.35, n))) >= n - positives


def _set_out(
    rng: np.random.Generator, s: Array, y: Array, **more: Any
) -> tuple[dict[str, Any], Result, Table]:
    """The settings for these examples in a random order, their result, and their table."""
    order = rng.permutation(len(s))
    points = scored(s[order], y[order])
    rows = [[i + 1, *points.cells(i)] for i in range(len(s))]
    settings = {"points": points, **more}
    table = Table("The scores", ("Example", "Score", "True class"), rows)
    return settings, Result(State().changed(settings)), table


def _rates(rng: np.random.Generator) -> Problem | None:
    s, y = _ranked(rng, 10, int(rng.integers(4, 7)))
    threshold = s[rng.integers(2, 8)]
    TP, FP, FN, TN = algorithm.confusion(s, y, threshold)
    if not (TP > 1 and FP and FN and TN) or FP == FN or TP == TN:
        return None
    settings, result, table = _set_out(rng, s, y, threshold=threshold)
    traps = ("strict-threshold", "errors-swapped", "other-class", "arithmetic-mean")
    count = Part(
        "Count the true positives, false positives, false negatives and true negatives, in that "
        "order.",
        Numbers(lambda result: tuple(result.counts), None, traps[:3]),
        (
            "Write the prediction beside each example.",
            "“Positive” or “negative” is the prediction, and “true” says that it is right.",
        ),
        (
            f"Of the {TP + FP} examples that score at least {show(threshold)}, {TP} are positive.",
            f"So the counts TP, FP, FN and TN are ${tex((TP, FP, FN, TN))}$.",
        ),
    )
    rates = Part(
        "Give the precision, the recall and the $F_1$ score, in that order.",
        Numbers(
            "precision_recall_f1",
            traps=traps,
            follows=lambda n: (n[0] / (n[0] + n[1]), n[0] / (n[0] + n[2]), algorithm.f1(*n[:3])),
        ),
        (
            "One is a share of the predicted positives, and one of the examples that are positive.",
            "Divide TP by TP + FP, and by TP + FN. $F_1$ is the harmonic mean of the two.",
        ),
        (
            f"The precision is $P = {TP}/{TP + FP} = {tex(result.precision)}$.",
            f"The recall is $R = {TP}/{TP + FN} = {tex(result.recall)}$.",
            f"$F_1 = 2PR / (P + R) = {2 * TP}/{2 * TP + FP + FN} = {tex(result.f1)}$.",
        ),
        marks=2,
    )
    text = f"{_RULE} {show(threshold)}."
    return Problem(settings, text, (count, rates), table, ruled_out=other_slips(SLIPS, *traps))


def _area(rng: np.random.Generator) -> Problem | None:
    """Four positives and five negatives, with one tie between the classes."""
    s, y = _ranked(rng, 9, 4)
    first = rng.choice(np.flatnonzero(y[1:] != y[:-1]))
    s[first + 1] = s[first]
    threshold = s[rng.integers(2, 7)]
    if threshold == s[first]:
        return None

    def place(is_called: Array) -> tuple[float, float]:
        return is_called[~y].mean(), is_called[y].mean()

    (fpr, tpr), strict = place(s >= threshold), place(s > threshold)
    settings, result, table = _set_out(rng, s, y, threshold=threshold)
    swapped = "You swapped the axes. The false positive rate goes across."
    point = Part(
        f"Where is the point of the ROC curve for the threshold {show(threshold)}?",
        Placed(
            (fpr, tpr),
            mistakes=(
                _NAMED["strict-threshold"].giving(strict),
                Mistake("axes-swapped", swapped, (tpr, fpr)),
            ),
        ),
        (
            "Each coordinate is a share of one true class.",
            "Go across by the share of the negatives that are predicted positive, and up by that "
            "of the positives.",
        ),
        (
            f"Of 5 negatives, {show(5 * fpr)} reach the threshold. Of 4 positives, "
            f"{show(4 * tpr)} reach it. So the point is ${tex((fpr, tpr))}$.",
        ),
    )
    wins = (np.sign(s[y, None] - s[~y]) + 1).sum(axis=1) / 2
    traps = ("ties-count-nothing", "ties-count-whole", "ranked-backwards")
    area = Part(
        "What is the area under the whole ROC curve?",
        Numbers("auc", traps=traps),
        (_SORT, "The curve rises by 1/4 at a positive, and goes across by 1/5 at a negative."),
        (
            "The area is the share of (positive, negative) pairs in which the positive has the "
            "higher score. A tie counts half.",
            f"From the highest down, the positives win ${tex(wins)}$ of their pairs.",
            f"The area is ${tex(wins.sum())}/20 = {tex(result.auc)}$.",
        ),
        marks=2,
    )
    chance = Trace("guessing", [(0, 0), (1, 1)], is_dashed=True)
    return Problem(
        settings,
        f"{_RULE} a threshold. Its ROC curve has a point for each threshold, and these points are "
        "joined by straight lines. Equal scores cross the threshold together.",
        (point, area),
        table,
        Figure("False positive rate", "True positive rate", (0, 1), (0, 1), traces=[chance]),
        other_slips(SLIPS, *traps, "auc-of-predictions"),
    )


def _average_precision(rng: np.random.Generator) -> Problem | None:
    s, y = _ranked(rng, 8, 4)
    ranks = 1 + np.flatnonzero(y)
    precisions = np.arange(1, 5) / ranks
    if (np.diff(precisions) <= 0).all():
        return None  # interpolation would change nothing
    settings, result, table = _set_out(rng, s, y)
    recalls = "Those are the recalls. Precision divides by the number that are predicted positive."
    each = Part(
        "Take each positive example's score as the threshold, from the highest down. Give the four "
        "precisions.",
        Numbers(
            lambda result: result.sweep.precisions[ranks],
            mistakes=(Mistake("recall-for-precision", recalls, np.arange(1, 5) / 4),),
        ),
        (_SORT, "Of the examples at or above the threshold, what share is positive?"),
        (
            f"From the top, the positives are in the places ${tex(ranks)}$.",
            f"The precisions are ${', '.join(f'{i}/{rank}' for i, rank in enumerate(ranks, 1))}$, "
            f"or ${tex(precisions)}$.",
        ),
    )
    traps = ("interpolated-precision", "trapezoid-precision")
    mean = Part(
        "What is the average precision, with no interpolation?",
        Numbers("average_precision", traps=traps, follows=np.mean),
        (
            "At which thresholds does the recall rise, and by how much?",
            "Weight the precision at each threshold by the rise in recall there.",
        ),
        (
            "Each positive raises the recall by 1/4, so it is the mean of those precisions: "
            f"{show(result.average_precision)}.",
        ),
    )
    text = f"{_RULE} a threshold."
    return Problem(settings, text, (each, mean), table, ruled_out=other_slips(SLIPS, *traps))


def _least_cost(rng: np.random.Generator) -> Problem | None:
    """Eight examples with one cheapest way to cut them, which depends on the two costs."""
    (s, y), (c_FP, c_FN) = _ranked(rng, 8, 4), rng.choice(range(2, 10), 2, replace=False).tolist()
    FP, FN = np.append(0, np.cumsum(~y)), 4 - np.append(0, np.cumsum(y))
    costs = algorithm.cost(FP, FN, c_FP, c_FN)
    best = int(np.argmin(costs))
    if (
        np.sum(costs == np.min(costs)) > 1
        or not 0 < best < 8
        or best == np.argmin(c_FN * FP + c_FP * FN)
    ):
        return None
    prices = {"false_positive_cost": c_FP, "false_negative_cost": c_FN, "show_cost": True}
    settings, result, table = _set_out(rng, s, y, threshold=s[best - 1], **prices)
    errors = Part(
        "Choose the threshold with the least total cost. How many false positives and how many "
        "false negatives does it give, in that order?",
        Numbers(
            lambda result: result.sweep.counts(int(result.is_cheapest.argmax()))[1:3],
            decimals=None,
            traps=("costs-swapped",),
        ),
        (
            "Start with a threshold above every score. What changes as it passes each example?",
            f"Passing a positive saves {c_FN}, and passing a negative adds {c_FP}.",
        ),
        (
            f"From a threshold above every score downwards, the costs are ${tex(costs)}$.",
            f"The least is at the threshold {show(s[best - 1])}, where the two counts are "
            f"${tex((FP[best], FN[best]))}$.",
        ),
        marks=2,
    )
    total = Part(
        "What is that least total cost?",
        Numbers("best_cost", None, follows=lambda own: algorithm.cost(own[0], own[1], c_FP, c_FN)),
        ("Only the errors cost anything.", "Multiply each count by its own cost, and add."),
        (rf"It is ${c_FP} \cdot {FP[best]} + {c_FN} \cdot {FN[best]} = {tex(result.best_cost)}$.",),
    )
    return Problem(
        settings,
        f"{_RULE} a threshold. A false positive costs {c_FP}, a false negative costs {c_FN}, and a "
        "right answer costs nothing.",
        (errors, total),
        table,
        ruled_out=other_slips(SLIPS, "costs-swapped"),
    )


def _base_rate(rng: np.random.Generator) -> Problem | None:
    found, alarms = rng.integers((11, 1), (20, 10)).tolist()  # of 20 in each class
    if found + alarms == 20:
        return None
    tpr, fpr, tnr = found / 20, alarms / 20, (20 - alarms) / 20
    symbols: dict[str, tuple[Shape, str]] = {"p": ("probability", "the share of positives")}
    equal = "You took the classes as equally common. Weight each rate by its class's share."
    alarm = "You added the false positives. The negatives that are right are the other ones."
    accuracy = Part(
        "Write its accuracy in terms of $p$.",
        Expression(
            f"{tpr} p + {tnr} (1 - p)",
            symbols,
            (
                Mistake("equal-classes", equal, f"({tpr} + {tnr}) / 2"),
                Mistake("false-positives-added", alarm, f"{tpr} p + {fpr} (1 - p)"),
            ),
        ),
        (
            "Fill a confusion matrix with shares of all the examples.",
            f"It is right on the share {tpr} of the positives, and {tnr} of the negatives.",
        ),
        (f"The true positives and true negatives are the share ${tpr} p + {tnr} (1 - p)$.",),
    )
    everyone = (
        "You applied the false positive rate to every example. It is a share of the negatives."
    )
    precision = Part(
        "Write its precision in terms of $p$.",
        Expression(
            f"{tpr} p / ({tpr} p + {fpr} (1 - p))",
            symbols,
            (
                Mistake("equal-classes", equal, f"{tpr} / ({tpr} + {fpr})"),
                Mistake("rate-of-all", everyone, f"{tpr} p / ({tpr} p + {fpr})"),
            ),
        ),
        (
            "Which two groups of examples are predicted positive?",
            "Divide the share of true positives by the share that is predicted positive.",
        ),
        (
            f"The true positives are the share ${tpr} p$, and the false ones ${fpr} (1 - p)$.",
            rf"So the precision is $\frac{{{tpr} p}}{{{tpr} p + {fpr} (1 - p)}}$.",
        ),
    )
    is_called = np.arange(20) < [[alarms], [found]]
    return Problem(
        {"points": scored(is_called.ravel() * 1.0, np.repeat([False, True], 20))},
        f"A classifier has a true positive rate of {tpr} and a false positive rate of {fpr}. It is "
        "used where the share $p$ of all the examples is positive.",
        (accuracy, precision),
    )


PROBLEMS = (
    ProblemKind("rates", "Precision, recall and F₁", _rates),
    ProblemKind("auc", "A ROC curve and its area", _area),
    ProblemKind("average-precision", "Average precision", _average_precision),
    ProblemKind("cost", "The cheapest threshold", _least_cost),
    ProblemKind("base-rate", "Formulas for a rare class", _base_rate),
)
