"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.picture import CHANNELS
from mlchalk.engine.numerics.clustering import SEEDINGS

from . import algorithm
from .restarts import ELBOW_RESTARTS
from .result import Result

CONVENTIONS = (
    "The points are assigned and the centres moved until no point changes its cluster.",
    "The inertia is the sum of the squared Euclidean distances, and not their mean.",
    "A point that is equally near to two centres, to 12 digits, goes to the first.",
    "A cluster with no points keeps its centre.",
    "The centres are listed in the order of the start. Any other order is right too.",
    "k-means++ draws one candidate for each centre. scikit-learn keeps the best of several.",
    f"The elbow shows the least inertia of {ELBOW_RESTARTS} runs from k-means++.",
    "A picture's features are its red, green and blue, from 0 to 255.",
)
_MAX_TYPESET = 4  # features, and centres


def sentence(result: Result, focus: Focus) -> str:
    step, moment, run = focus.step, result.moment(focus.step), result.run
    noun = "pixel" if result.state.picture else "point"
    if not step:
        return f"The start has {counted(len(moment.centres), 'centre')}. No {noun} is assigned yet."
    J = show(moment.inertia)
    if step == result.timeline.last:
        main = f"After {counted(result.moves, 'move')}, no {noun} changes its cluster, and J = {J}."
        return f"{main} {_special_case(result, moment.sizes) or _at_the_end(result)}".strip()
    if step == 1:
        main = f"Assign: each {noun} goes to its nearest centre. The inertia J is {J}."
    elif step % 2:
        changed = counted(run.changes[step // 2], f"{noun} changes its", f"{noun}s change their")
        main = f"Assign: {changed} cluster, and J falls to {J}."
    else:
        main = f"Move: each centre goes to the mean of its cluster, and J is now {J}."
    return f"{main} {_special_case(result, moment.sizes)}".strip()


def _special_case(result: Result, sizes: Array) -> str:
    empty, count = np.flatnonzero(sizes == 0), len(result.points.X)
    if count < len(sizes):
        noun = "colour" if result.state.picture else "point"
        return (
            f"With {counted(count, noun)} for {len(sizes)} centres, "
            f"{counted(len(empty), 'cluster is', 'clusters are')} empty."
        )
    if len(empty) == 1:
        return f"Cluster {empty[0] + 1} is empty, so its centre stays where it was."
    if len(empty):
        return f"{len(empty)} clusters are empty, so their centres stay where they were."
    return ""


def _at_the_end(result: Result) -> str:
    state = result.state
    if state.show == "restarts" and (tried := result.restarts.so_far) is not None:
        if result.inertia > tried.min() * (1 + 1e-9):
            return f"That is a local minimum: another start reaches {show(tried.min())}."
        return f"None of {tried.size} other starts does better."
    if state.picture:
        bits = (state.k - 1).bit_length()
        return f"A pixel now needs {counted(bits, 'bit')} in place of 24."
    if constant := result.constant_features:
        return (
            f"{counted(constant, 'constant feature adds', 'constant features add')} nothing to J."
        )
    return ""


def tables(result: Result, focus: Focus) -> list[Table]:
    state, moment = result.state, result.moment(focus.step)
    names = CHANNELS if state.picture else state.points.axes
    centres = Rows(state.k, lambda j: [j + 1, moment.sizes[j], *moment.centres[j]])
    kinds = ["move" if step % 2 else "assign" for step in range(len(result.run.inertias))]
    steps = {"Step": range(1, len(kinds) + 1), "Kind": kinds, "Inertia": result.run.inertias}
    made = [
        Table("Centres", ("Cluster", "Size", *names), centres),
        Table.of_columns("Steps", steps),
    ]
    if not state.picture and (clusters := moment.clusters) is not None:
        X = result.points.X

        def row(i: int) -> list[Any]:
            return [i + 1, clusters[i] + 1, np.square(X[i] - moment.centres[clusters[i]]).sum()]

        header = ("Point", "Cluster", "Squared distance")
        made.append(Table("Assignments", header, Rows(len(X), row), linked=True))
    if state.show == "restarts" and (tried := result.restarts.so_far) is not None:
        by_seeding = dict(zip(SEEDINGS.values(), tried.T, strict=True))
        made.append(Table.of_columns("Restarts", {"Seed": range(len(tried)), **by_seeding}))
    if state.show == "elbow" and (least := result.elbow.so_far) is not None:
        made.append(Table.of_columns("Elbow", {"k": range(1, len(least) + 1), "Inertia": least}))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    X, moment, step = result.points.X, result.moment(focus.step), focus.step
    index = focus.selected if focus.selected and focus.selected < len(X) else 0
    assigned_by = result.run.centres[max(0, step - 1) // 2]
    squares = algorithm.squared_distances(X[index : index + 1], assigned_by)[0]
    cluster = int(algorithm.assign(X[index : index + 1], assigned_by)[0])
    is_small = X.shape[1] <= _MAX_TYPESET
    return {
        "step": step,
        "n": result.rows_used,
        "k": len(squares),
        "inertia": moment.inertia,
        "is_picture": result.state.picture is not None,
        "index": index + 1,
        "x": X[index] if is_small else None,
        "squares": [(j + 1, squares[j]) for j in sorted(np.argsort(squares)[:_MAX_TYPESET])],
        "cluster": cluster + 1,
        "has_moved": step >= 2 and (step % 2 == 0 or step == result.timeline.last),
        "size": moment.sizes[cluster],
        "sum": moment.sizes[cluster] * moment.centres[cluster] if is_small else None,
        "centre": moment.centres[cluster] if is_small else None,
    }
