"""Predictions and practice problems."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Choosing k",
        "The classes overlap, and no two points are at the same place. What is the training error "
        "of the 1-nearest-neighbour classifier?",
        "one",
        options=("0", "About the leave-one-out error", "About one half"),
        reasons=(
            "Each training point is its own nearest neighbour",
            "Overlapping classes cannot be separated by any boundary",
            "One vote is no better than a guess",
        ),
        explanation="A point is at distance 0 from itself, so it gets its own label. That is why "
        "the training error cannot choose k, and leave-one-out is used.",
    ),
    Prediction(
        "Feature scaling",
        "One feature is a mass in grams, and the other a length in centimetres. Only the length "
        "differs between the classes. How well do 5 neighbours do, with no scaling?",
        "scaling",
        options=("Little better than guessing", "Almost perfectly", "Every point is wrong"),
        reasons=(
            "Differences in mass are far larger numbers, so they choose the neighbours",
            "The method learns to ignore a useless feature",
            "Units do not change which point is nearest",
        ),
        explanation="The distance adds the features' differences as bare numbers. Hundreds of "
        "grams hide one centimetre, until each feature is divided by its spread.",
    ),
    Prediction(
        "The curse of dimensionality",
        "500 points are uniform in a cube. As the dimension grows, what happens to the nearest "
        "distance from a new point, divided by the farthest?",
        "dimensions",
        options=("It approaches 1", "It approaches 0", "It stays about the same"),
        reasons=(
            "A squared distance sums many independent terms, so it stays near its mean",
            "The corners of the cube move away, and the nearest point does not",
            "The number of points has not changed",
        ),
        explanation="The mean of the squared distance grows as d, but its standard deviation "
        "only as √d. Relative to their size, all the distances become alike.",
    ),
)
_ON_A_LINE = ("other-distance", "root-left-out")


def _table(points: Dataset) -> Table:
    rows = [[i + 1, *points.cells(i)] for i in range(len(points))]
    return Table("The training set", ("Point", *points.axes, "Class"), rows)


def _listed(values: Array) -> str:
    return ", ".join(map(show, values))


def nearest_three(rng: np.random.Generator) -> Problem:
    z, *X = rng.permutation(whole_points(-4, 4))[:7]
    points = Dataset.of(X, rng.permutation([-1, 1] * 3))
    name = ("euclidean", "manhattan")[int(rng.random() < 0.3)]
    settings = {"points": points, "probe": z, "k": 3, "distance": name}
    result = Result(State().changed(settings))
    rule = "Square, add, and take the root" if name == "euclidean" else "Add the absolute values"
    return Problem(
        settings,
        "probe_distances",
        text=f"A 3-nearest-neighbour classifier uses the {name.capitalize()} distance. Give the "
        f"distances from the new point z = {show(z)} to its three neighbours, nearest first, to "
        "three decimals.",
        given=_table(points),
        hint="Sketch the points and z. Start from how far each point is from z along each axis.",
        solution=(
            f"The differences from z are {_listed(points.X - z)}.",
            f"{rule}: {_listed(result.distances(result.z)[0])}.",
            f"The nearest are points {_listed(result.probe_neighbours)}, at "
            f"{_listed(result.probe_distances)}.",
        ),
        traps=("other-distance", "root-left-out") if name == "euclidean" else ("other-distance",),
    )


def scaled_distances(rng: np.random.Generator) -> Problem:
    """Draw four points whose features have whole means and standard deviations."""
    means, deviations = rng.integers(4, 9, 2) * (1, 100), rng.integers(2, 5, 2) * (1, 50)
    X = means + deviations * rng.permutation([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    z = means + rng.choice([-3, -2, -1, 1, 2, 3], 2) * (1, 50)
    points = Dataset.of(X, rng.permutation([-1, 1] * 2))
    settings = {"points": points, "probe": z, "k": 2, "scaling": "standard"}
    result = Result(State().changed(settings))
    return Problem(
        settings,
        "probe_distances",
        text="Standardise each feature with the mean and standard deviation of these n = 4 points "
        f"(divide by n in the variance). Treat the new point z = {show(z)} in the same way. Give "
        "the Euclidean distances from z to its two nearest neighbours, nearest first, to three "
        "decimals.",
        given=_table(points),
        hint="Work on one column at a time. How far is each of its values from the column's mean?",
        solution=(
            f"The means are {show(means)}, and the standard deviations {show(deviations)}.",
            f"The points become {_listed((X - means) / deviations)}, and z becomes "
            f"{show((z - means) / deviations)}.",
            f"The nearest are points {_listed(result.probe_neighbours)}, at "
            f"{_listed(result.probe_distances)}.",
        ),
        traps=("scaling-left-out", "sample-deviation", "divided-by-variance", "root-left-out"),
    )


def _left_out(rng: np.random.Generator, k: int) -> Problem:
    x = np.sort(rng.permutation(13)[:7])
    points = Dataset.of(x[:, None], rng.permutation([-1, 1] * 4)[:7])
    settings = {"points": points, "k": k}
    result = Result(State().changed(settings))
    rows, predicted = result.others(result.neighbours())[:, :k], np.asarray(result.left_out)
    steps = [
        f"Nearest to point {i + 1}, in order: {_listed(rows[i] + 1)}. "
        f"The vote gives {points.classes[c]}, which is {'right' if c == result.y[i] else 'wrong'}."
        for i, c in enumerate(predicted)
    ]
    tied_vote = "" if k % 2 else " A tied vote goes to the nearer neighbour."
    return Problem(
        settings,
        "leave_one_out_predictions",
        text=f"These points lie on a line. Run leave-one-out validation of the "
        f"{k}-nearest-neighbour classifier. Of two equally distant points, the earlier counts as "
        f"nearer.{tied_vote}",
        given=_table(points),
        hint="Mark the points on a line. Cover one with a finger, and treat its place as new.",
        solution=tuple(steps),
        traps=("self-included", "later-row"),
        ruled_out=_ON_A_LINE,
    )


def tied_predictions(rng: np.random.Generator) -> Problem:
    problem = _left_out(rng, 2)
    return replace(
        problem,
        text=f"{problem.text} Give the seven predicted classes in order, each as +1 or −1.",
        traps=(*problem.traps, "tie-to-first-class"),
    )


def error_count(rng: np.random.Generator) -> Problem:
    problem = _left_out(rng, int(rng.choice([1, 3])))
    errors = Result(State().changed(problem.settings)).leave_one_out_errors
    return replace(
        problem,
        output="leave_one_out_errors",
        text=f"{problem.text} How many of the seven are misclassified?",
        solution=(*problem.solution, f"That makes {errors} wrong."),
        traps=("self-included", "counted-right"),
    )


PROBLEMS = (
    ProblemKind("nearest", "The three nearest", nearest_three),
    ProblemKind("leave-one-out", "Leave-one-out error", error_count),
    ProblemKind("scaling", "Scale, then measure", scaled_distances),
    ProblemKind("ties", "Predictions with ties", tied_predictions),
)
