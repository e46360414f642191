"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from .algorithm import logistic_loss
from .result import KINDS, MARGIN_MISTAKE, MISTAKE, SAFE, Result

CONVENTIONS = (
    "There is no bias, and sgn(0) = −1: on the boundary a negative point is correct.",
    "A margin mistake is a correct point with a loss above 0: it has 0 < y·wᵀx < 1, or it is a "
    "negative point on the boundary. It is not counted as a mistake.",
    "The objective is the mean loss plus λ‖w‖², with no factor ½.",
    "Scores and the optimum are exact for the numbers as typed. Of many optima we give the "
    "shortest.",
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
    if result.excess == 0:
        return f"{now} is the least possible."
    return (
        f"{now} is {show(result.excess, 3)} above the minimum, {show(result.best_objective)} at "
        f"w = {show(result.best_w, 3)}."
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

    def row(i: int) -> list[Any]:
        margin = result.margins[i]
        losses = result.losses[i], int(kinds[i] == MISTAKE), float(logistic_loss(margin))
        return [i + 1, *points.X[i], int(points.y[i]), margin, *losses, KINDS[kinds[i]]]

    header = ("Point", "x₁", "x₂", "y", "y·wᵀx", "Hinge", "0-1", "Logistic", "Kind")
    return [
        Table("Each point's loss", header, Rows(len(points), row), digits=4, linked=True),
        Table("Where the loss comes from", ("Kind", "Points", "Summed loss"), _totals(result)),
    ]


def _worked_point(result: Result, focus: Focus) -> int:
    """The selected point, or else the correct point with the largest loss."""
    if focus.selected is not None and focus.selected < result.rows_used:
        return focus.selected
    return int(np.where(result.kinds == MISTAKE, -1, result.losses).argmax())


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, i = result.state, _worked_point(result, focus)
    return {
        "w": result.w,
        "lam": state.lam,
        "count": result.rows_used,
        "point": {
            "number": i + 1,
            "x": state.points.X[i],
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
        "best": (result.best_w, result.best_objective, result.excess) if state.show_best else None,
    }
