"""Predictions and practice problems."""

from itertools import pairwise
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from . import algorithm
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "k-means",
        "The points lie in five clear clumps, and k = 5. Does k-means find the clumps?",
        "bad-start",
        options=("Only from some starts", "Always", "Never", "Always, if it runs for long enough"),
        reasons=(
            "It stops when neither step helps, which can be at a local minimum",
            "The inertia falls at every step",
            "The inertia is a convex function of the centres",
            "It has no labels to learn from",
        ),
        explanation="Two centres can share one clump while another covers two. No single "
        "assignment or move then lowers the inertia, so the run ends there.",
    ),
    Prediction(
        "k-means",
        "One ring of points lies inside another, and k = 2. What does k-means find?",
        "rings",
        options=("Two halves, split by a line", "The two rings", "It never stops"),
        reasons=(
            "The places that are nearest to each of two centres meet along a straight line",
            "Points on one ring are close to each other",
            "Both rings have the same mean",
        ),
        explanation=(
            "A k-means cluster is a convex cell. A ring with another inside it is not convex."
        ),
    ),
)


def _draw(rng: np.random.Generator, count: int) -> tuple[dict[str, Any], Result, str] | None:
    """Whole points, of which the first two are the start, with no tie at any step."""
    X = rng.permutation(whole_points(0, 9))[:count]
    settings = {"points": Dataset.of(X), "start": X[:2]}
    result = Result(State().changed(settings))
    tables = (algorithm.squared_distances(X, centres) for centres in result.run.centres)
    if any((np.abs(table[:, 0] - table[:, 1]) < 0.4).any() for table in tables):
        return None
    return settings, result, f"The examples are {_listed(X)}."


def _listed(X: Array) -> str:
    return ", ".join(map(show, X))


def _rounds(result: Result, count: int) -> list[str]:
    X, path, steps = result.points.X, result.run.centres, []
    for before, after in pairwise(path[: count + 1]):
        clusters = algorithm.assign(X, before)
        groups = [f"μ{lowered(j + 1)} takes {_listed(X[clusters == j])}" for j in range(2)]
        steps.append(f"{'; '.join(groups)}. The means are {_listed(after)}.")
    return steps


_START = "Run k-means with k = 2 and the Euclidean distance, starting at the first two examples."


def _one_step(rng: np.random.Generator) -> Problem | None:
    if (drawn := _draw(rng, 6)) is None or drawn[1].moment(1).sizes.min() < 2:
        return None
    settings, result, examples = drawn
    return Problem(
        settings,
        "first_centres",
        text=f"{examples} {_START} Assign the examples and move the centres once. Give the two "
        "new centres, to two decimals.",
        hint="Decide where every example belongs before you move either centre.",
        solution=tuple(_rounds(result, 1)),
        traps=("manhattan", "old-centre-counted", "divided-by-all"),
        ruled_out=("stopped-after-one-move",),
    )


def _final_inertia(rng: np.random.Generator) -> Problem | None:
    if (drawn := _draw(rng, 5)) is None or drawn[1].moves != 2:
        return None
    settings, result, examples = drawn
    squares = algorithm.squared_distances(result.points.X, result.centres).min(axis=1)
    return Problem(
        settings,
        "inertia",
        text=f"{examples} {_START} Run it to the end, and give the inertia to two decimals. The "
        "inertia is the sum of the squared distances from the examples to their centres.",
        hint="The run has ended only when a round changes no example's cluster.",
        solution=(
            *_rounds(result, 2),
            "No example changes its cluster now. The squared distances are "
            f"{show(squares)}, and their sum is {show(result.inertia, 5)}.",
        ),
        traps=("stopped-after-one-move", "distances-not-squared", "mean-for-sum"),
    )


def _next_centre(rng: np.random.Generator) -> Problem | None:
    if (drawn := _draw(rng, 5)) is None:
        return None
    settings, result, examples = drawn
    squares = algorithm.squared_distances(result.points.X, result.start).min(axis=1)
    return Problem(
        settings,
        "seeding_chances",
        text=f"{examples} k-means++ has chosen the first two as centres. Give the probability that "
        "each of the five is chosen as the third centre, in order and to three decimals.",
        hint="An example that is far from every centre so far is more likely to be chosen.",
        solution=(
            f"The squared distances to the nearest centre are {show(squares)}.",
            f"Divide each by their sum, {show(squares.sum())}: {show(result.seeding_chances)}.",
        ),
        traps=("distances-not-squared", "last-centre-only"),
    )


PROBLEMS = (
    ProblemKind("one-step", "Assign and move once", _one_step),
    ProblemKind("inertia", "The inertia at the end", _final_inertia),
    ProblemKind("seeding", "A k-means++ draw", _next_centre),
)
