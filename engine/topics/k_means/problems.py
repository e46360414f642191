"""Practice problems on k-means."""

from itertools import pairwise
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from . import algorithm
from .result import Result
from .slips import SLIPS
from .state import State

_START = "k-means uses the Euclidean distance, and a tie goes to the first centre."
_NEAREST = (
    "Compare each example's distances to the two centres.",
    "Squared distances are enough: add the squares of the two differences.",
)


def _draw(rng: np.random.Generator, count: int) -> tuple[dict[str, Any], Result] | None:
    """Whole points, of which the first two are the start, with no tie at any step."""
    X = rng.permutation(whole_points(1, 9))[:count]
    settings = {"points": Dataset.of(X), "start": X[:2]}
    result = Result(State().changed(settings))
    tables = (algorithm.squared_distances(X, centres) for centres in result.run.centres)
    is_close = any((np.abs(table[:, 0] - table[:, 1]) < 0.4).any() for table in tables)
    return None if is_close else (settings, result)


def _examples(X: Array) -> str:
    listed = ", ".join(f"$x_{i} = {tex(x)}$" for i, x in enumerate(X, 1))
    return f"The examples are {listed}."


def _members(clusters: Array, j: int) -> tuple[int, ...]:
    return tuple(1 + np.flatnonzero(clusters == j))


def _one_step(rng: np.random.Generator) -> Problem | None:
    if (drawn := _draw(rng, 6)) is None or drawn[1].moment(1).sizes.min() != 3:
        return None
    (settings, result), X = drawn, drawn[1].points.X
    squares, (manhattan, *_) = algorithm.squared_distances(X, X[:2]), SLIPS
    own = _members(squares.argmin(axis=1), 0)
    by_blocks = _members(np.abs(X[:, None] - X[:2]).sum(axis=2).argmin(axis=1), 0)
    mean = result.first_centres[0]
    pick = Part(
        r"Which examples are assigned to the centre $\mu_1$?",
        Picked(own, (Mistake(manhattan.name, manhattan.advice, by_blocks),)),
        _NEAREST,
        (
            rf"The squared distances to $\mu_1$ are ${tex(squares[:, 0])}$.",
            rf"Those to $\mu_2$ are ${tex(squares[:, 1])}$, so $\mu_1$ takes {show(own)}.",
        ),
    )
    move = Part(
        r"Where does $\mu_1$ move to?",
        Numbers(
            lambda result: result.first_centres[0],
            decimals=2,
            traps=("old-centre-counted", "divided-by-all"),
            follows=lambda picked: (
                X[[number - 1 for number in picked]].mean(axis=0) if picked else None
            ),
        ),
        ("It moves to the place that suits its own examples best.", "Average each coordinate."),
        (rf"Their mean is $\frac{{1}}{{3}} {tex(3 * mean)} = {tex(mean)}$.",),
    )
    return Problem(
        settings,
        rf"{_examples(X)} Start k-means with the centres $\mu_1 = x_1$ and $\mu_2 = x_2$. {_START}",
        (pick, move),
        figure=Figure(
            "feature 1", "feature 2", (0, 10), (0, 10), [Marks("examples", X)], is_numbered=True
        ),
        ruled_out=("stopped-after-one-move",),
    )


def _to_the_end(rng: np.random.Generator) -> Problem | None:
    if (drawn := _draw(rng, 5)) is None or drawn[1].moves != 2:
        return None
    (settings, result), X = drawn, drawn[1].points.X
    rounds = tuple(
        rf"$\mu_1$ takes {show(_members(algorithm.assign(X, before), 0))}, and $\mu_2$ takes the "
        f"others. The means are ${tex(after[0])}$ and ${tex(after[1])}$."
        for before, after in pairwise(result.run.centres)
    )
    squares = algorithm.squared_distances(X, result.centres).min(axis=1)
    centres = Part(
        "Run it to the end. Where are the two centres? Write each as a row.",
        Numbers("centres", decimals=2, traps=("stopped-after-one-move", "divided-by-all")),
        (
            "The run has ended only when a round changes no example's cluster.",
            "Assign each example to its nearer centre, move each centre to its mean, and repeat.",
        ),
        (*rounds, "No example changes its cluster now."),
        marks=2,
    )
    inertia = Part(
        "What is the inertia at the end?",
        Numbers(
            "inertia",
            decimals=2,
            traps=("distances-not-squared", "mean-for-sum"),
            follows=lambda centres: algorithm.squared_distances(X, centres).min(axis=1).sum(),
        ),
        ("Each example counts towards its own centre only.", "Add five squared distances."),
        (f"The squared distances are ${tex(squares)}$, and their sum is ${tex(result.inertia)}$.",),
    )
    return Problem(
        settings,
        rf"{_examples(X)} Start k-means with the centres $\mu_1 = x_1$ and $\mu_2 = x_2$. {_START} "
        "The inertia is the sum of the squared distances from the examples to their centres.",
        (centres, inertia),
    )


def _next_centre(rng: np.random.Generator) -> Problem | None:
    if (drawn := _draw(rng, 5)) is None:
        return None
    (settings, result), X = drawn, drawn[1].points.X
    squares = algorithm.squared_distances(X, result.start).min(axis=1)
    chances = Part(
        "Give the probability that each example is the third centre, in order.",
        Numbers("seeding_chances", traps=("distances-not-squared", "last-centre-only")),
        (
            "An example that is far from every centre so far is more likely to be chosen.",
            "Its chance is in proportion to its squared distance from the nearest centre.",
        ),
        (
            f"The squared distances to the nearest centre are ${tex(squares)}$.",
            f"Divide each by their sum, {show(squares.sum())}.",
        ),
        marks=2,
    )
    text = f"{_examples(X)} The seeding rule k-means++ has chosen $x_1$ and $x_2$ as centres."
    return Problem(settings, text, (chances,))


def _one_more_point(rng: np.random.Generator) -> Problem:
    size = int(rng.integers(3, 10))
    X = np.vstack([rng.normal(0, 0.5, (size, 2)).round(1), (2, 1)])
    symbols: dict[str, tuple[Shape, str]] = {
        "mu": ("vector", "the old centre μ, a column"),
        "x": ("vector", "the new example, a column"),
    }
    old_size = Mistake(
        "old-size",
        "You divided by the old size. The cluster has grown by one.",
        f"({size} mu + x) / {size}",
    )
    halfway = Mistake(
        "plain-average",
        "You weighted the old centre as one example. It stands for them all.",
        "(mu + x) / 2",
    )
    centre = Part(
        r"Write the new centre, in terms of $\mu$ and $x$.",
        Expression(f"({size} mu + x) / {size + 1}", symbols, (old_size, halfway), subjects=("mu",)),
        (
            "What does the old centre tell you about the old examples?",
            f"Their sum is ${size} \\mu$.",
        ),
        (
            rf"The new sum is ${size} \mu + x$.",
            f"Divide it by the new size, {size + 1}.",
        ),
    )
    unmoved = Mistake(
        "centre-not-moved",
        "You measured from the old centre. It moves towards x, which saves a little.",
        "norm(x - mu)^2",
    )
    rise = Part(
        "Write how much the cluster's inertia has risen once its centre has moved, in terms of "
        r"$x$ and the old centre $\mu$.",
        Expression(f"{size} norm(x - mu)^2 / {size + 1}", symbols, (unmoved,)),
        (
            "The old examples are now further from the centre too.",
            rf"Moving the centre by $v$ adds ${size} \|v\|^2$ to the old examples' inertia.",
        ),
        (
            rf"The centre moves by $v = (x - \mu)/{size + 1}$, which adds ${size} \|v\|^2$.",
            rf"The new example is ${size} v$ from the new centre, and adds ${size**2} \|v\|^2$.",
            rf"The sum is $\frac{{{size}}}{{{size + 1}}} \|x - \mu\|^2$.",
        ),
        marks=2,
    )
    text = (
        rf"A k-means cluster has {size} examples, which are vectors. Its centre $\mu$ is their "
        "mean. A new example $x$ joins it. The inertia is the sum of the squared distances to the "
        "centre."
    )
    return Problem({"points": Dataset.of(X), "start": [(0, 0)]}, text, (centre, rise))


PROBLEMS = (
    ProblemKind("one-step", "Assign and move once", _one_step),
    ProblemKind("inertia", "Run it to the end", _to_the_end),
    ProblemKind("seeding", "A k-means++ draw", _next_centre),
    ProblemKind("one-more", "Formulas for one more point", _one_more_point),
)
