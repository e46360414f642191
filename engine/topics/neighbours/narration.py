"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from . import algorithm
from .crowding import CUBE_POINTS
from .regions import MAX_FULL_K
from .result import Result
from .state import shows_cube

CONVENTIONS = (
    "Equal distances go to the earlier row. They are worked out from the decimal digits, and are "
    "equal if they agree to 13 figures.",
    "Each neighbour has one vote, and a tied vote goes to the nearest of the tied.",
    "If there are fewer than k points, they all vote.",
    "In the training error a point is one of its own neighbours. In leave-one-out it is not.",
    "Scaling divides by the training set's standard deviation (with n, not n − 1) or range. "
    "Leave-one-out keeps that scaling, and k-fold validation fits it again for each fold.",
    f"During a drag, for k above {MAX_FULL_K}, or on a slice of many points, the shading is "
    "computed finely only near a boundary, so it can miss a speck or a sliver.",
)
_LISTED_NEIGHBOURS, _LISTED_FEATURES = 7, 3


def _name(result: Result, index: int) -> str:
    name = result.points.classes[index]
    return name if len(name) <= 24 else f"{name[:23]}…"


def _vote(result: Result, step: int) -> str:
    votes, winner = result.vote_at(step)
    name, most = _name(result, winner), votes[winner]
    if step == 1:
        return f"the nearest point is {name}"
    if (votes == most).sum() > 1:
        return f"the vote is tied at {most:,} each, and the nearest of the tied is {name}"
    return f"{most:,} of the {step:,} nearest are {name}"


def _cube_sentence(result: Result, d: int) -> str:
    if d == 0:
        return (
            f"{CUBE_POINTS} random points gain a feature at each step. So far, all distances are 0."
        )
    return (
        f"In {counted(d, 'dimension')}, the nearest of {CUBE_POINTS} random points is "
        f"{show(100 * result.cube.ratio(d), 3)}% as far away as the farthest. A cube that holds "
        f"{show(100 * result.cube_share, 3)}% of them spans "
        f"{show(100 * algorithm.cube_side(result.cube_share, d), 3)}% of every feature's range."
    )


def sentence(result: Result, focus: Focus) -> str:
    step, n = focus.step, result.rows_used
    if shows_cube(result.state):
        return _cube_sentence(result, step)
    if step == 0:
        return "Nothing is trained. The probe is compared with every point, and the nearest vote."
    if step < result.k:
        row = result.probe_rows[step - 1]
        return (
            f"Neighbour {step:,} is point {row + 1:,}, at distance "
            f"{show(result.probe_distances[step - 1], 3)}, and votes "
            f"{_name(result, result.y[row])}. So far {_vote(result, step)}."
        )
    vote = _vote(result, step)
    text = f"{vote[0].upper()}{vote[1:]}, so the probe is {_name(result, result.vote_at(step)[1])}."
    if result.state.k > n:
        text += f" k is above n = {n:,}, so every point votes."
    if result.leave_one_out_errors is None:
        return text
    text += f" Leave-one-out gets {result.leave_one_out_errors:,} of {n:,} wrong"
    errors = result.errors_so_far()
    best = result.best_of(errors)
    if result.sweep.done and best and errors.leave_one_out[best - 1] < result.leave_one_out_errors:
        return f"{text}; k = {best} gets {errors.leave_one_out[best - 1]:,} wrong."
    return f"{text}."


def tables(result: Result, focus: Focus) -> list[Table]:
    if shows_cube(result.state):
        cube = result.cube
        columns = {"Dimension": range(1, len(cube.mean) + 1), "Nearest": cube.nearest}
        columns |= {"Mean": cube.mean, "Farthest": cube.farthest}
        return [Table.of_columns("Distances in the cube", columns, digits=4)]
    points, rows, left_out = result.points, result.probe_rows, result.left_out
    nearest = {
        "Rank": range(1, result.k + 1),
        "Point": result.probe_neighbours,
        "Distance": result.probe_distances,
        "Class": [points.classes[index] for index in result.y[rows]],
    }
    made = [Table.of_columns("The probe's neighbours", nearest)]
    if left_out is None:
        return made

    def prediction(i: int) -> list[Any]:
        return [i + 1, points.classes[result.y[i]], points.classes[left_out[i]]]

    errors = result.errors_so_far()
    by_k = {"k": range(1, len(errors.leave_one_out) + 1), "Leave-one-out": errors.leave_one_out}
    by_k |= {"Training": errors.training} | ({} if errors.test is None else {"Test": errors.test})
    header = ("Point", "Class", "Predicted when left out")
    made.append(Table("Leave-one-out", header, Rows(len(points), prediction), linked=True))
    made.append(Table.of_columns("Errors against k", by_k))
    if result.state.scaling != "none":
        made.append(
            Table.of_columns("Scaling", {"Feature": points.axes, "Divided by": result.scales})
        )
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, points, is_cube = result.state, result.points, shows_cube(result.state)
    step, d = (result.k, max(1, focus.step)) if is_cube else (max(1, focus.step), state.dimension)
    rows, (votes, winner) = result.probe_rows[:step], result.vote_at(step)
    listed = [*range(min(step, _LISTED_NEIGHBOURS) - 1), step - 1]
    gaps = np.abs(points.X[rows[-1]] - state.probe) / result.scales
    gaps[gaps < 1e-13 * gaps.max()] = 0
    variances = (points.X[:2000] / result.scales).var(axis=0)
    best = result.best_of(errors := result.errors_so_far()) if result.sweep.done else None
    return {
        "distance": state.distance,
        "step": step,
        "k": result.k,
        "n": len(points),
        "neighbours": [
            (i + 1, int(rows[i]) + 1, result.probe_distances[i], _name(result, result.y[rows[i]]))
            for i in listed
        ],
        "gaps": gaps[:_LISTED_FEATURES],
        "more_features": max(0, points.d - _LISTED_FEATURES),
        "winner": _name(result, winner),
        "votes": int(votes[winner]),
        "is_tied": bool((votes == votes[winner]).sum() > 1),
        "errors": result.leave_one_out_errors,
        "training_errors": result.training_errors,
        "best": best and (best, int(errors.leave_one_out[best - 1])),
        "scaling": state.scaling,
        "scales": result.scales[:_LISTED_FEATURES],
        "widest": points.feature_names[variances.argmax()]
        if points.d > 1 and variances.any()
        else None,
        "widest_share": round(100 * variances.max() / (variances.sum() or 1), 1),
        "cube": {
            "d": d,
            "share": result.cube_share,
            "side": algorithm.cube_side(result.cube_share, d),
            "ends": (result.cube.nearest[d - 1], result.cube.farthest[d - 1]) if is_cube else None,
        },
    }
