"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import zero_roundoff
from mlchalk.engine.core.errors import quoted
from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .result import Result

CONVENTIONS = (
    "The features are centred, and are not scaled unless you standardise them.",
    "Variances divide by n, and not by n − 1.",
    "A direction has length 1, and its entry of largest size is positive. The other sign is right.",
    "Where variances are equal, any perpendicular directions in their space are right.",
    "The reconstruction error is the mean squared distance from an example to its rebuilt form.",
    "A singular value under 10⁻¹⁴ of the largest is taken as rounding error, and its variance as "
    "0.",
)
_MAX_TYPESET, _MAX_TABLE_COLUMNS = 4, 20


def percent(share: float) -> str:
    """Only the whole is shown as 100%."""
    text = f"{100 * share:.3g}%"
    return "over 99.9%" if text == "100%" and share < 1 - 1e-12 else text


def sentence(result: Result, focus: Focus) -> str:
    state = result.state
    if not result.total_variance:
        where = "the same" if state.centred else "at the origin"
        return f"The points are all {where}, so every direction has variance 0 and none is best."
    main = {"turn": _turned, "cloud": _kept, "rebuild": _rebuilt, "preparation": _prepared}
    return f"{main[state.show](result, focus)} {_special_case(result)}".strip()


def _turned(result: Result, focus: Focus) -> str:
    what = "variance" if result.state.centred else "mean square"
    both = (
        f"Your direction keeps a {what} of {show(result.variance_kept, 3)} and leaves an error of "
        f"{show(result.error_left, 3)}."
    )
    if result.state.show_best:
        return f"{both} The most that any keeps is λ₁ = {show(result.variances[0], 3)}."
    return f"{both} In every direction, the two add up to {show(result.total_variance, 3)}."


def _kept(result: Result, focus: Focus) -> str:
    k, d = result.state.components, result.state.points.d
    return (
        f"With {k:,} of {counted(d, 'component')}, {percent(result.share_kept or 0)} of the "
        f"variance is kept. The reconstruction error is {show(result.reconstruction_error, 3)}."
    )


def _rebuilt(result: Result, focus: Focus) -> str:
    k, share = focus.step, result.variances[: focus.step].sum() / result.total_variance
    error = (result.row_in_full[k:] ** 2).sum()
    return (
        f"From {counted(k, 'score')} in place of {counted(result.state.points.d, 'number')}, row "
        f"{result.state.row:,} is rebuilt with a squared error of {show(error, 3)}. Over all rows, "
        f"{percent(share)} of the variance is kept."
    )


def _prepared(result: Result, focus: Focus) -> str:
    centred, *others = (each.loadings for each in result.preparations)
    scaled, uncentred = (np.degrees(np.arccos(np.abs(centred @ u).clip(0, 1))) for u in others)
    return (
        f"Standardising turns the first direction by {scaled:.0f}°, each in its own units. "
        f"Leaving the mean in turns it by {uncentred:.0f}°."
    )


def _special_case(result: Result) -> str:
    state, spectrum = result.state, result.spectrum
    if state.show == "turn" and not state.show_best:
        return ""
    last = 0 if state.show == "turn" else state.components - 1
    rank = int(np.count_nonzero(spectrum.variances))
    if last >= rank:
        return (
            f"Only {counted(rank, 'variance')} can be above 0 here: later directions are arbitrary."
        )
    for index in range(min(last + 1, 50)):
        if spectrum.equal_to(index)[-1] > index:
            return (
                f"λ{lowered(index + 1)} = λ{lowered(index + 2)}, so their directions are not "
                "unique."
            )
    constant = np.flatnonzero(np.diag(result.S) == 0)
    if len(constant) == 1:
        return (
            f"{quoted(state.points.feature_names[constant[0]], 20)} is constant, so it adds "
            "nothing."
        )
    return f"{len(constant):,} features are constant, so they add nothing." if len(constant) else ""


def _projections(result: Result) -> Table:
    """Each point's squared length, split into what the user's direction keeps and leaves."""
    centred = result.X - result.mean
    scores = centred @ result.u
    columns = {
        "Point": range(1, len(scores) + 1),
        "Score on u": scores,
        "Squared score": scores**2,
        "Squared error": np.square(centred - np.outer(scores, result.u)).sum(axis=1),
    }
    return Table.of_columns("Projections on your direction", columns)


def tables(result: Result, focus: Focus) -> list[Table]:
    state, points = result.state, result.state.points
    if state.show == "turn" and not state.show_best:
        return [_projections(result)]
    shares = result.variances / (result.total_variance or 1)
    scree: dict[str, Any] = {
        "Component": range(1, points.d + 1),
        "Eigenvalue": result.variances,
        "Share": shares,
        "Cumulative share": shares.cumsum(),
    }
    if points.d <= _MAX_TYPESET:
        every = zero_roundoff(result.spectrum.directions, 1)
        scree["Direction"] = [show(direction, 4) for direction in every]
    kept = result.directions[:_MAX_TABLE_COLUMNS]
    loadings = {"Feature": points.feature_names, "Mean": result.mean}
    loadings |= {f"u{lowered(j)}": u for j, u in enumerate(kept, 1)}
    made = [Table.of_columns("Components", scree), Table.of_columns("Directions", loadings)]
    if state.show in ("cloud", "rebuild"):
        scores = {f"z{lowered(j + 1)}": result.first_scores[:, j] for j in range(min(3, points.d))}
        made.append(Table.of_columns("First scores", {"Row": range(1, len(points) + 1), **scores}))
    if state.show == "rebuild":
        row = {"Value": result.X[state.row - 1], "Rebuilt": result.row_rebuilt}
        made.append(Table.of_columns("The row", {"Feature": points.feature_names, **row}))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, d = result.state, result.state.points.d
    spread = np.sqrt(np.diag(result.S)[:_MAX_TYPESET])
    corner = result.S[:_MAX_TYPESET, :_MAX_TYPESET]
    return {
        "n": len(result.X),
        "d": d,
        "k": state.components,
        "centred": state.centred,
        "small": d <= _MAX_TYPESET,
        "mean": zero_roundoff(result.mean[:_MAX_TYPESET], spread),
        "S": zero_roundoff(corner, 1e3 * np.outer(spread, spread)),
        "total": result.total_variance,
        "turning": state.show == "turn",
        "revealed": state.show != "turn" or state.show_best,
        "u": result.u[list(state.plane.columns)],
        "kept": result.variance_kept,
        "left": result.error_left,
        "variances": result.variances[:_MAX_TYPESET],
        "first": result.directions[0, :_MAX_TYPESET],
        "share": percent(result.share_kept) if result.share_kept else None,
        "error": result.reconstruction_error,
        "row": state.row,
        "scores": result.row_scores[:_MAX_TYPESET],
        "rebuilt": result.row_rebuilt[:_MAX_TYPESET],
    }
