"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.kernel_text import drawn_columns, first_entries

from .algorithm import logistic_loss
from .many_features import MAX_EXACT_FEATURES
from .result import KINDS, MARGIN_MISTAKE, MISTAKE, SAFE, Result

CONVENTIONS = (
    "There is no bias, and sgn(0) = −1: on the boundary a negative point is correct.",
    "A margin mistake is a correct point with a loss above 0: it has 0 < y·wᵀx < 1, or it is a "
    "negative point on the boundary. It is not counted as a mistake.",
    "The objective is the mean loss plus λ‖w‖², with no factor ½.",
    "Scores are compared with 0 and 1 exactly, for the numbers as typed. So is the optimum found "
    "with one or two features. Of many optima we give the shortest.",
    "With more features the optimum has a relative duality gap of at most 10⁻⁶. For up to "
    f"{MAX_EXACT_FEATURES}, in a small table, it is then solved in fractions.",
    "Training and test errors are those of the w that is set. Cross-validation scores each fold by "
    "the best w for the other folds.",
    "The logistic loss is in bits, log₂(1 + exp(−y·wᵀx)), so that it too bounds the 0-1 loss.",
)


def _describe_point(result: Result, i: int) -> str:
    margin, kind = result.margins[i], result.kinds[i]
    if margin == 0:
        verdict = "a mistake" if kind == MISTAKE else "correct, and a margin mistake"
        reason = f"It is on the boundary, where sgn(0) = −1, so it is {verdict}."
    elif kind == SAFE:
        reason = f"It is {'exactly on' if margin == 1 else 'beyond'} its margin, so it is safe."
    elif kind == MARGIN_MISTAKE:
        reason = "It is correct but inside the margin: a margin mistake."
    else:
        reason = "It is on the wrong side of the boundary: a mistake."
    return (
        f"Point {i + 1:,} has y·wᵀx = {show(margin)}, so its hinge loss is "
        f"{show(result.losses[i])}. {reason}"
    )


def _describe_objective(result: Result) -> str:
    now = f"J(w) = {show(result.objective)}"
    if not result.state.show_best:
        return f"{now}."
    if not result.best_is_exact:
        return (
            f"{now}. The least found is {show(result.best_objective)}, which is not exact: "
            "standardise the data, or raise λ."
        )
    if result.excess <= 0:
        return f"{now} is the least possible."
    return (
        f"{now} is {show(result.excess, 3)} above the minimum, {show(result.best_objective)} at "
        f"w = {show(first_entries(result.best_w), 3)}."
    )


def sentence(result: Result, focus: Focus) -> str:
    if focus.selected is not None and focus.selected < result.rows_used:
        return _describe_point(result, focus.selected)
    text = (
        f"{counted(result.mistakes, 'mistake')} and "
        f"{counted(result.margin_mistakes, 'margin mistake')}. The summed loss, "
        f"{show(result.summed_loss)}, bounds the mistakes. {_describe_objective(result)}"
    )
    if not any(result.state.w):
        return f"{text} With w = 0, every loss is 1."
    if ((result.margins == 0) & (result.kinds != MISTAKE)).any():
        return f"{text} A negative point on the boundary is a margin mistake with loss 1."
    return text


def _totals(result: Result) -> list[tuple[str, int, float]]:
    groups = (result.losses[result.kinds == kind] for kind in range(len(KINDS)))
    return [(name, len(g), g.sum()) for name, g in zip(KINDS, groups, strict=True)]


def tables(result: Result, focus: Focus) -> list[Table]:
    points, kinds = result.state.points, result.kinds
    drawn = drawn_columns(result.state.plane)

    def row(i: int) -> list[Any]:
        margin = result.margins[i]
        losses = result.losses[i], int(kinds[i] == MISTAKE), float(logistic_loss(margin))
        return [
            i + 1,
            *(column[i] for column in drawn.values()),
            int(points.y[i]),
            margin,
            *losses,
            KINDS[kinds[i]],
        ]

    header = ("Point", *drawn, "y", "y·wᵀx", "Hinge", "0-1", "Logistic", "Kind")
    made = [
        Table("Each point's loss", header, Rows(len(points), row), digits=4, linked=True),
        Table("Where the loss comes from", ("Kind", "Points", "Summed loss"), _totals(result)),
    ]
    if points.d > 2:
        weights: dict[str, Any] = {"Feature": points.feature_names, "w": result.w}
        best = {"Best w": result.best_w} if result.state.show_best else {}
        made.append(Table.of_columns("Weights", weights | best))
    return made


def _worked_point(result: Result, focus: Focus) -> int:
    """The selected point, or else the correct point with the largest loss."""
    if focus.selected is not None and focus.selected < result.rows_used:
        return focus.selected
    return int(np.where(result.kinds == MISTAKE, -1, result.losses).argmax())


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, i = result.state, _worked_point(result, focus)
    return {
        "w": first_entries(result.w),
        "lam": state.lam,
        "count": result.rows_used,
        "point": {
            "number": i + 1,
            "x": first_entries(state.points.X[i]),
            "score": result.margins[i] * state.points.y[i],
            "y": int(state.points.y[i]),
            "margin": result.margins[i],
            "loss": result.losses[i],
            "kind": KINDS[result.kinds[i]],
        },
        "largest": result.largest_correct_loss,
        "totals": _totals(result),
        "mistakes": result.mistakes,
        "summed": result.summed_loss,
        "norm2": result.length**2,
        "width": 1 / result.length if result.length else None,
        "objective": result.objective,
        "best": (first_entries(result.best_w), result.best_objective, result.excess)
        if state.show_best
        else None,
    }
