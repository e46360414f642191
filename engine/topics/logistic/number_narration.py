"""The sentence, the tables and the lesson's values for a table of numbers."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import abridged, counted, show
from mlchalk.engine.core.tables import Rows, Table

from .algorithm import sigmoid
from .optimum import SWEPT_LAMS
from .result import Result

MAX_LISTED = 4  # weights, in the lesson


def descent(result: Result, step: int) -> str:
    """How far the descent has come."""
    state, loss, rises = result.state, result.run.objective, result.run.rises(step)
    if step == 0:
        return (
            f"At the start w = 0 and b = 0.1, so every p is 0.525 and the loss is {show(loss[0])}."
        )
    eta, now = f"η = {show(state.eta)}", show(loss[step])
    if not len(rises):
        return f"After {counted(step, 'update')} at {eta}, the loss is {now}."
    jumps = f"{eta} overshoots: the loss rises in {len(rises):,} of {counted(step, 'update')}"
    if not result.run.is_unsettled(step):
        return f"{jumps}, and is now {now}."
    is_raw = state.dataset.scaling is None and state.dataset.is_badly_scaled
    return f"{jumps}, and is {now}. {'Try Standardise' if is_raw else 'Try a smaller η'}."


def optimum(result: Result) -> str:
    """Where the minimum is, or why there is none."""
    found, points = result.optimum, result.state.dataset
    shapes = {1: "A threshold", 2: "A line"} if result.state.degree == 1 else {}
    boundary = shapes.get(points.d, "A hyperplane" if shapes else "A curved boundary")
    if found.kind == "separated":
        return (
            f"{boundary} separates the classes, so with λ = 0 there is no optimum: a longer w "
            "always has a lower loss."
        )
    if found.kind == "touching":
        return (
            f"{boundary} separates the classes but for {counted(found.on_boundary, 'point')} on "
            "it, so with λ = 0 there is no optimum."
        )
    if found.theta is None:
        return "Rounding hides the optimum. Standardised features, or a larger λ, may show it."
    w = show(found.theta[0], 3) if len(found.theta) == 2 else abridged(found.theta[:-1], 3)
    place = f"w = {w} and b = {show(found.theta[-1], 3)}"
    if found.kind == "ridge":
        return (
            f"The least loss is {show(found.loss)}. The columns are dependent, so many w give it."
        )
    return f"Newton's optimum has the loss {show(found.loss)}, at {place}."


def penalty(result: Result) -> str:
    """What the sweep of λ shows."""
    losses, (training, test) = result.losses_by_lam.so_far, result.losses_at_optimum
    if not len(result.test.y):
        return (
            "A larger λ always fits the training points less well. To see which λ predicts best, "
            "hold out a test set under Test error."
        )
    here = optimum(result)
    if np.isfinite(test):
        here = (
            f"At λ = {show(result.state.lam)}, the optimum's mean cross-entropy is "
            f"{show(training, 3)} on the training set and {show(test, 3)} on the test set."
        )
    if losses is None or len(losses) < len(SWEPT_LAMS) or np.isnan(losses).all():
        return here
    best = np.nanargmin(losses[:, 1])
    lowest = f"{show(losses[best, 1], 3)}, at λ = {show(SWEPT_LAMS[best], 2)}"
    return f"{here} Of the λ tried, the lowest on the test set is {lowest}."


def weights_table(result: Result, step: int) -> Table:
    theta, best = result.theta(step), result.optimum.theta

    def row(i: int) -> list[Any]:
        name = result.polynomial.name(i - 1) if i else "(bias)"
        return [name, theta[i - 1], None if best is None else best[i - 1]]

    header = ("Feature", f"At step {step:,}", "At the optimum")
    return Table("Weights", header, Rows(len(theta), row))


def points_table(result: Result, step: int) -> Table:
    y = result.train.y
    z = result.scores(step)[: len(y)]
    columns = {"Point": range(1, len(y) + 1), "y": y.astype(int), "Score": z, "p": sigmoid(z)}
    return Table.of_columns(f"Each point at step {step:,}", columns, digits=4, linked=True)


def sweep_table(result: Result, step: int) -> Table | None:
    if (losses := result.losses_by_lam.so_far) is None:
        return None
    columns = {"λ": SWEPT_LAMS[: len(losses)], "Training": losses[:, 0]}
    if len(result.test.y):
        columns["Test"] = losses[:, 1]
    return Table.of_columns("Mean cross-entropy at the optimum", columns, digits=4)


def working(result: Result, step: int) -> dict[str, Any]:
    state, theta, best = result.state, result.theta(step), result.optimum.theta
    score = result.probe_score(theta)
    return {
        "classes": state.dataset.classes,
        "inputs": state.dataset.d,
        "degree": state.degree,
        "w": theta[:-1][:MAX_LISTED],
        "bias": theta[-1],
        "probe": state.probe[:MAX_LISTED],
        "score": score,
        "probability": sigmoid(score),
        "optimum": result.optimum.kind,
        "best_w": None if best is None else best[:-1][:MAX_LISTED],
        "best_b": result.best_b,
        "best_objective": result.best_objective,
    }
