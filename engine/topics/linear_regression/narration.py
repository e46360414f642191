"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from . import algorithm
from .descent import Trace
from .result import Result

CONVENTIONS = (
    "J is the sum of squared residuals, with no ½ and no 1/n, plus λ‖w‖² (ridge) or λ‖w‖₁ (lasso).",
    "The intercept b is not penalised, and comes first in θ. The features are not rescaled.",
    "Where least squares has many solutions, the one with the shortest w is shown.",
    "A stochastic update uses one example's square and 1/n of the penalty. An epoch has n of them.",
    "Descent on the lasso uses the subgradient with sign(0) = 0.",
)
_MAX_LISTED = 4  # entries of a vector, or rows of a matrix, that fit in the lesson


def sentence(result: Result, focus: Focus) -> str:
    state = result.state
    if state.show == "descent":
        return _descent(result, focus.step)
    text = _squares(result) if state.show == "squares" else _shrinkage(result)
    caveat = _caveat(result)
    return f"{text} {caveat}".strip()


def _caveat(result: Result) -> str:
    problem, size = result.reduced, result.state.points.d + 1
    if result.rank < size and not result.lam:
        return (
            f"X has rank {result.rank:,} of {size:,}, so many w fit as well: this is the shortest."
        )
    if "lasso" in (result.state.penalty, *result.state.drawn_penalties) and result.lasso_has_ties:
        return "Collinear features are tied, so the lasso's w may not be unique."
    if problem.condition > 1e10 and not problem.needs_decimals:
        return "The features are almost collinear, so trust only the first digits of w."
    return ""


def _squares(result: Result) -> str:
    yours, best = show(result.line_rss), show(result.rss)
    fit = f"w = {show(result.w[0])} and b = {show(result.b)}"
    if len(result.w) > 1:
        fit = f"all {len(result.w):,} features"
    if result.lam:
        name = "Ridge" if result.state.penalty == "ridge" else "The lasso"
        return f"Your squares add up to {yours}. {name} accepts {best} for a smaller w, with {fit}."
    if yours == best:
        return f"Your squares add up to {yours}, and no line does better. Least squares has {fit}."
    return f"Your squares add up to {yours}. The least possible is {best}, with {fit}."


def _shrinkage(result: Result) -> str:
    state, parts = result.state, []
    for penalty, (w, _) in result.weight_planes.items():
        count = int((w == 0).sum())
        zeros = f"{count:,} of {counted(len(w), 'weight')}" if count else "no weight"
        if penalty == "ridge":
            parts.append(f"ridge has ‖w‖ = {show(np.linalg.norm(w), 3)}, with {zeros} at 0")
        else:
            parts.append(
                f"the lasso has ‖w‖₁ = {show(np.abs(w).sum(), 3)}, with {zeros} at exactly 0"
            )
    text = f"At λ = {show(state.lam)}, {', and '.join(parts)}."
    return f"{text} The fit itself has no penalty." if state.penalty == "none" else text


def objective_after(result: Result, trace: Trace | None, epoch: int) -> float | None:
    theta = trace.after(epoch) if trace else None
    return None if theta is None else float(result.objectives(theta[None])[0])


def _descent(result: Result, epoch: int) -> str:
    state, least = result.state, show(result.objective)
    batch = objective_after(result, result.batch, epoch)
    if not epoch:
        return f"Both descents start at J = {show(batch)}. The minimum is {least}."
    stochastic = objective_after(result, result.stochastic.so_far, epoch)
    if stochastic is not None:
        other = f"Stochastic descent has {show(stochastic)}"
    elif result.stochastic.done:
        other = "Stochastic descent has overflowed"
    else:
        other = "Stochastic descent is still running"
    reached = "has overflowed" if batch is None else f"has J = {show(batch)}"
    epochs = counted(epoch, "epoch")
    text = f"After {epochs}, batch descent {reached}. {other}. The minimum is {least}."
    if state.eta > result.eta_limit:
        return f"η is above 2/L = {show(result.eta_limit, 3)}, so batch steps overshoot. {text}"
    return text


def tables(result: Result, focus: Focus) -> list[Table]:
    state, points = result.state, result.state.points
    terms: dict[str, Any] = {"Term": ("intercept", *points.feature_names), "Fit": result.solution}
    fitted = {
        "Point": range(1, len(points) + 1),
        "y": points.y,
        "Fitted": points.y - result.residuals,
        "Residual": result.residuals,
    }
    made = []
    if state.show == "squares":
        terms["Your line"] = state.line
        fitted |= {"Your residual": result.line_residuals, "Your square": result.line_residuals**2}
    elif state.show == "descent":
        steps: dict[str, Any] = {"Epoch": range(state.epochs + 1)}
        for name, trace in (("Batch", result.batch), ("Stochastic", result.stochastic.so_far)):
            if trace and len(thetas := trace.thetas[:: trace.per_epoch]) > state.epochs:
                terms[f"{name}, epoch {focus.step:,}"] = thetas[focus.step]
                steps[f"{name} J"] = result.objectives(thetas)
        made.append(Table.of_columns("Descent", steps))
    else:
        for penalty, (w, _) in result.weight_planes.items():
            if penalty != state.penalty:
                terms[penalty.capitalize()] = result.reduced.theta(w)
    return [
        Table.of_columns("Coefficients", terms),
        *made,
        Table.of_columns("Residuals", fitted, linked=True),
    ]


def _listed(values: Array | None) -> dict[str, Any] | None:
    if values is None:
        return None
    return {"first": values[:_MAX_LISTED], "more": len(values) > _MAX_LISTED}


def _step(result: Result, epoch: int) -> dict[str, Any] | None:
    """The batch update that ends at this epoch, or the first one."""
    epoch = max(1, epoch)
    before, after = result.batch.after(epoch - 1), result.batch.after(epoch)
    if before is None or after is None:
        return None
    gradient = algorithm.gradient(result.design, result.state.points.y, before, *result.rule()[1:])
    vectors = {"before": before, "gradient": gradient, "after": after}
    return {"epoch": epoch} | {name: _listed(each) for name, each in vectors.items()}


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, points, problem = result.state, result.state.points, result.reduced
    values: dict[str, Any] = {
        "n": len(points),
        "d": points.d,
        "show": state.show,
        "penalty": state.penalty if result.lam else "none",
        "lam": state.lam,
        "b": result.b,
        "w": _listed(result.w),
        "rss": result.rss,
        "objective": result.objective,
        "rank": result.rank,
        "zeros": result.zero_weights,
        "lam_max": result.lam_max,
        "system": None,
        "sums": None,
    }
    if points.d < _MAX_LISTED:
        X = algorithm.with_ones(points.X)
        values["system"] = {"XtX": X.T @ X, "Xty": X.T @ points.y}
    if points.d == 1 and problem.rank:
        Sxx, Sxy = problem.lengths[0] ** 2, (problem.z @ problem.R)[0]
        values["sums"] = {"x": problem.x_mean[0], "y": problem.y_mean, "xx": Sxx, "xy": Sxy}
    if state.show == "squares":
        values |= {"residuals": _listed(result.line_residuals), "line_rss": result.line_rss}
    if state.show == "descent":
        values |= {"eta": state.eta, "limit": result.eta_limit, "step": _step(result, focus.step)}
    return values
