"""The result in words, tables, and values for the lesson."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .precise import decimals, floats, powers
from .result import Result

CONVENTIONS = (
    "The features are 1, x, …, xⁿ in the data's own units, and θ starts with the constant term.",
    "The prior covers the constant term too, so I has n + 1 rows.",
    "σ² and τ² are variances. The predictive variance includes the noise σ².",
    "Where least squares has many solutions, the shortest θ is shown.",
    "Sums are exact, and each solve keeps 30 more digits than its matrix can lose.",
)
_SHOWN = 4  # rows and columns of a matrix that fit in the lesson
_LISTED = 13  # entries of a vector that do


def sentence(result: Result, focus: Focus) -> str:
    state, stage = result.state, result.after(focus.step)
    spread = 2 * math.sqrt(result.with_noise(stage.probe_doubt))
    prediction = (
        f"At x = {show(state.probe, 6)} the model predicts {show(stage.probe_mean, 3)} ± "
        f"{show(spread, 3)} (2 s.d.)."
    )
    if stage.least_squares is None:
        return f"With no points the posterior is the prior, whose peak is θ = 0. {prediction}"
    points = counted(focus.step, "point")
    if not stage.least_squares.is_unique:
        distinct = len(np.unique(stage.posterior.x))
        where = f" at {counted(distinct, 'value')} of x" * (distinct < focus.step)
        return (
            f"{points}{where} cannot fix {state.degree + 1} coefficients: least squares has many "
            f"answers, but the prior leaves one MAP estimate. {prediction}"
        )
    free, held = (show(math.hypot(*fit.theta), 3) for fit in (stage.least_squares, stage.posterior))
    effect = (
        f"barely moves θ from least squares: ‖θ‖ = {held}"
        if free == held
        else f"shrinks ‖θ‖ from {free} (least squares) to {held}"
    )
    return f"With {points} and σ²/τ² = {show(result.lam, 3)}, the prior {effect}. {prediction}"


def tables(result: Result, focus: Focus) -> list[Table]:
    stage, points = result.after(focus.step), result.state.points
    posterior = stage.posterior
    names = [f"θ{lowered(k)}" for k in range(len(posterior.theta))]
    seen = f" after {counted(focus.step, 'point')}" * (focus.step < len(points))
    coefficients = {
        "Term": names,
        "MAP": posterior.theta,
        "s.d.": posterior.deviations,
        "Least squares": stage.least_squares.theta if stage.least_squares else [None] * len(names),
    }
    system = dict(zip(names, floats(posterior.A), strict=True)) | {
        "XᵀY": floats(posterior.sums.XtY)
    }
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


def _corner(
    matrix: Array, shape: tuple[int, int], rows: int, columns: int = _SHOWN
) -> dict[str, Any]:
    """The top left of a matrix of this `shape`, and whether rows and columns were left out."""
    height = shape[0] if shape[0] <= rows else rows - 1
    width = shape[1] if shape[1] <= columns else columns - 1
    return {
        "rows": floats(matrix[:height, :width]),
        "taller": height < shape[0],
        "wider": width < shape[1],
    }


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, stage = result.state, result.after(focus.step)
    posterior, m, size = stage.posterior, focus.step, state.degree + 1
    x, y = state.points.xy[: min(m, _SHOWN + 1)].T
    return {
        "m": m,
        "size": size,
        "sigma2": state.sigma2,
        "tau2": state.tau2,
        "lam": result.lam,
        "X": _corner(powers(decimals(x), state.degree), (m, size), _SHOWN + 1),
        "Y": _corner(y[:, None], (m, 1), _SHOWN + 1),
        "A": _corner(posterior.A, (size, size), _SHOWN),
        "XtY": _corner(posterior.sums.XtY[:, None], (size, 1), _LISTED),
        "theta": _corner(posterior.theta[:, None], (size, 1), _LISTED),
        "least_squares": stage.least_squares
        and _corner(stage.least_squares.theta[:, None], (size, 1), _LISTED),
        "unique": bool(stage.least_squares and stage.least_squares.is_unique),
        "covariance": _corner(posterior.covariance, (size, size), 3, 3),
        "probe": state.probe,
        "mean": stage.probe_mean,
        "doubt": stage.probe_doubt,
        "variance": result.with_noise(stage.probe_doubt),
    }
