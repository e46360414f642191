"""The result in words, tables, and values for the lesson."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.decimal_algebra import decimals, floats, powers

from .result import Result

CONVENTIONS = (
    "The features are 1, x, …, xⁿ in the data's own units, and θ starts with the constant term.",
    "The prior covers the constant term too, so I has n + 1 rows.",
    "σ² and τ² are variances. The predictive variance includes the noise σ².",
    "Where least squares has many solutions, the shortest θ is shown.",
    "Sums are exact, and each linear system is solved with 30 more digits than it can lose.",
)
_MAX_ROWS = 4  # rows and columns of a matrix that fit in the lesson
_MAX_ENTRIES = 13  # entries of a vector that do


def sentence(result: Result, focus: Focus) -> str:
    state, fit = result.state, result.at_step(focus.step)
    prediction = (
        f"At x = {show(state.probe, 6)} the model predicts {show(fit.predictive_mean, 3)} ± "
        f"{show(2 * math.sqrt(fit.predictive_variance), 3)} (2 s.d.)."
    )
    if fit.least_squares is None:
        return f"With no points the posterior is the prior, whose peak is θ = 0. {prediction}"
    points = counted(fit.rows_used, "point")
    if not fit.least_squares.is_unique:
        if (distinct := len(np.unique(fit.posterior.x))) < fit.rows_used:
            points += f" at {counted(distinct, 'value')} of x"
        return (
            f"{points} cannot fix {state.degree + 1} coefficients: least squares has many "
            f"solutions, but the MAP estimate is unique. {prediction}"
        )
    before, after = (show(math.hypot(*f.theta), 3) for f in (fit.least_squares, fit.posterior))
    effect = f"shrinks ‖θ‖ from {before} (least squares) to {after}"
    if before == after:
        effect = f"barely moves θ from least squares: ‖θ‖ = {after}"
    return f"With {points} and σ²/τ² = {show(result.lam, 3)}, the prior {effect}. {prediction}"


def tables(result: Result, focus: Focus) -> list[Table]:
    fit, points = result.at_step(focus.step), result.state.points
    posterior = fit.posterior
    names = [f"θ{lowered(k)}" for k in range(len(posterior.theta))]
    seen = "" if fit is result else f" after {counted(fit.rows_used, 'point')}"
    coefficients = {
        "Term": names,
        "MAP": posterior.theta,
        "s.d.": posterior.deviations,
        "Least squares": fit.least_squares.theta if fit.least_squares else [None] * len(names),
    }
    system = dict(zip(names, floats(posterior.A), strict=True)) | {"XᵀY": floats(fit.sums.XtY)}
    covariance = {"Term": names} | dict(zip(names, posterior.covariance, strict=True))
    fitted = {
        "Point": range(1, len(points) + 1),
        "x": points.x,
        "y": points.y,
        "MAP fit": posterior.curve(points.x),
    }
    return [
        Table.of_columns(f"Coefficients{seen}", coefficients),
        Table.of_columns(f"XᵀX + λI and XᵀY{seen}", system),
        Table.of_columns(f"Posterior covariance Σ{seen}", covariance),
        Table.of_columns(f"Fitted values{seen}", fitted, linked=True),
    ]


def _corner(matrix: Array, rows: int = _MAX_ENTRIES, columns: int = _MAX_ROWS) -> dict[str, Any]:
    """The top left of a matrix or a column, and whether rows and columns were left out."""
    matrix = np.column_stack([matrix])
    taller, wider = len(matrix) > rows, matrix.shape[1] > columns
    shown = matrix[: rows - 1 if taller else rows, : columns - 1 if wider else columns]
    return {"rows": floats(shown), "taller": taller, "wider": wider}


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, fit = result.state, result.at_step(focus.step)
    posterior, m, size = fit.posterior, fit.rows_used, state.degree + 1
    x, y = state.points.xy[: min(m, _MAX_ROWS + 2)].T
    return {
        "m": m,
        "size": size,
        "sigma2": state.sigma2,
        "tau2": state.tau2,
        "lam": result.lam,
        "X": _corner(powers(decimals(x), state.degree), _MAX_ROWS + 1),
        "Y": _corner(y, _MAX_ROWS + 1),
        "A": _corner(posterior.A, _MAX_ROWS),
        "XtY": _corner(posterior.sums.XtY),
        "theta": _corner(posterior.theta),
        "least_squares": fit.least_squares and _corner(fit.least_squares.theta),
        "unique": fit.least_squares_unique,
        "covariance": _corner(posterior.covariance, 3, 3),
        "probe": state.probe,
        "mean": fit.predictive_mean,
        "curve_variance": fit.curve_variance,
        "variance": fit.predictive_variance,
    }
