"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .algorithm import normal_equations
from .growth import SIZES, TAUS, Growth
from .result import Result
from .state import shows_growth

CONVENTIONS = (
    "A point at distance d from the query has the weight exp(−d²/2τ²). XᵀWX is used as it is.",
    "The curve and the local line use every point. The mean squared errors are of fits to the 70%.",
    "The seed picks the 30% held out, rounded to the nearest point.",
    "The quartiles of the experiment are values that some draw chose, never interpolated.",
    "Ten values of τ are tried in each decade. Of equal errors, the largest τ is chosen.",
)
_MAX_LISTED = 6
_MAX_GOOD_ERROR = 1.25  # times the least


def sentence(result: Result, focus: Focus) -> str:
    state = result.state
    if shows_growth(state):
        return _growth_sentence(result)
    prediction = f"At x = {show(state.probe, 6)} the prediction is {show(result.probe_prediction)}"
    if result.line is None:
        cause = "All the points have the same x, so no slope can be fitted."
        if result.data is not None:
            cause = "The nearest points are too close in x for a slope to be computed."
        known = "" if result.probe_prediction is None else f" {prediction}, their mean."
        return f"{cause}{known} Add a point at another x."
    if result.is_far:
        return (
            f"The nearest point is {show(result.gap, 3)} τ away, so every weight is tiny. Only "
            f"their ratios matter, and the nearest points still fix a line. {prediction}."
        )
    effective = counted(round(result.effective_points or 1), "point")
    return f"{prediction}, based on about {effective}. {_holdout_sentence(result)}"


def _holdout_sentence(result: Result) -> str:
    chosen, tau = result.chosen_so_far, result.state.tau
    if result.validation is None or result.holdout_error is None:
        return "The points are too few, or too alike in x, for a 70/30 split."
    if chosen is None:
        return "Hold-out validation is trying each τ…"
    taus, errors, _ = result.validation.finish()
    end = {taus[0]: " (the least tried)", taus[-1]: " (the largest tried)"}.get(chosen, "")
    opening = f"Hold-out validation chooses τ = {show(chosen)}{end}"
    if result.holdout_error <= _MAX_GOOD_ERROR * errors.min():
        return f"{opening}."
    return f"{opening}, so {show(tau)} {'follows the noise' if tau < chosen else 'is too wide'}."


def _growth_sentence(result: Result) -> str:
    growth = result.experiment.so_far
    if growth is None or growth.power is None:
        return "Drawing data sets of 20 to 5,000 points, and choosing τ for each by hold-out…"
    first, last = (show(tau, 3) for tau in growth.medians[[0, -1]])
    summary = (
        f"Over {counted(len(growth.chosen[-1]), 'draw')}, the median chosen τ goes from {first} at "
        f"m = 20 to {last} at m = 5,000"
    )
    if result.state.truth == "line":
        return f"{summary}. On a straight line a wide τ has no bias, so τ has no reason to shrink."
    if growth.medians[-1] == TAUS[0]:
        return (
            f"{summary}, which is the least tried. With so little noise, smaller is better still."
        )
    trend = "more data, smaller τ" if growth.power < -0.05 else "no clear fall in these draws"
    return (
        f"{summary}: {trend}. The slope is {show(growth.power, 2)}; theory gives −0.2 at large m."
    )


def tables(result: Result, focus: Focus) -> list[Table]:
    if shows_growth(result.state):
        if not (growth := result.experiment.so_far):
            return []
        lower, median, upper = growth.quartiles.T
        chosen = {
            "m": growth.sizes,
            "Draws": [len(taus) for taus in growth.chosen],
            "25%": lower,
            "Median": median,
            "75%": upper,
        }
        return [Table.of_columns("Chosen τ against m", chosen, digits=3)]
    points = result.state.points
    weights = {"Point": range(1, len(points) + 1), "x": points.x, "y": points.y}
    weights["w"] = result.weights
    if result.split:
        weights["Held out"] = result.split.is_held_out
    made = [Table.of_columns("Weights at the query", weights, digits=4, linked=True)]
    if result.validation and (errors := result.validation.so_far):
        columns = dict(zip(("τ", "Hold-out", "Training"), errors, strict=True))
        made.append(Table.of_columns("Mean squared error against τ", columns))
    return made


def _growth_values(growth: Growth) -> dict[str, Any]:
    return {
        "rows": [[m, *row] for m, row in zip(SIZES, growth.quartiles, strict=False)],
        "power": growth.power,
    }


def _line_values(result: Result) -> dict[str, Any]:
    points, line = result.state.points, result.line
    w = result.scaled_weights if result.is_far else result.weights
    heaviest = np.argsort(np.abs(points.x - result.state.probe), kind="stable")[:_MAX_LISTED]
    XtWX, XtWY = normal_equations(points.x, points.y, w)
    return {
        "tau": result.state.tau,
        "q": result.state.probe,
        "far": result.is_far,
        "log_largest": result.gap**2 / 2,
        "rows": sorted([*points.xy[i], w[i]] for i in heaviest),
        "more": max(0, len(points) - _MAX_LISTED),
        "XtWX": XtWX,
        "XtWY": XtWY,
        "line": line and line._asdict(),
        "theta": result.theta,
    }


def working(result: Result, focus: Focus) -> dict[str, Any]:
    values: dict[str, Any] = {"fit": None, "holdout": None, "growth": None}
    if shows_growth(result.state):
        growth = result.experiment.so_far
        return values | {"growth": growth and _growth_values(growth)}
    if result.split and result.validation and result.chosen_so_far:
        values["holdout"] = {
            "counts": [len(result.split.training), len(result.split.held_out)],
            "error": result.holdout_error,
            "chosen": result.chosen_so_far,
            "least": result.validation.finish().held_out.min(),
        }
    return values | {"fit": _line_values(result)}
