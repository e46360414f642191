"""Practice problems."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Expression,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
    Trace,
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, whole_points
from mlchalk.engine.data.problem_points import class_figure, numbers_of, point_table

from .slips import SLIPS

_GRID = whole_points(1, 9)
_DIAMOND = 0.2 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
_NAMED = {slip.name: slip for slip in SLIPS}


def _nearest_three(rng: np.random.Generator) -> Problem | None:
    """Six points, whose nearest three are other ones under the Manhattan distance, with no tie."""
    drawn, y = rng.choice(_GRID, 7, replace=False), np.repeat([1, -1], 3)
    z, X = drawn[0], drawn[1:]
    squares, blocks = ((X - z) ** 2).sum(axis=1), np.abs(X - z).sum(axis=1)
    nearest, by_blocks = (each < np.sort(each)[3] for each in (squares, blocks))
    if nearest.sum() < 3 or by_blocks.sum() < 3 or (nearest == by_blocks).all():
        return None

    def distances(picked: frozenset[int]) -> Array | None:
        return np.sqrt(sorted(squares[n - 1] for n in picked)) if len(picked) == 3 else None

    own = numbers_of(nearest)
    pick = Part(
        "Which points are the three nearest neighbours of $z$?",
        Picked(own, (_NAMED["other-distance"].giving(numbers_of(by_blocks)),)),
        (
            "Grow a circle around $z$. Where two points look equally far, calculate.",
            "Squared distances are enough: add the squares of the two differences.",
        ),
        (f"The squared distances are ${tex(squares)}$, so the nearest are points {show(own)}.",),
    )
    measure = Part(
        "Give their distances from $z$, nearest first.",
        Numbers("probe_distances", traps=("other-distance", "root-left-out"), follows=distances),
        (
            "Start from how far each is from $z$ along each axis.",
            "Square the two differences, add them, and take the root.",
        ),
        (
            f"The roots of ${tex(np.sort(squares)[:3])}$ are "
            f"${tex(np.sqrt(np.sort(squares)[:3]))}$.",
        ),
    )
    vote = Part(
        "Which label, $+1$ or $-1$, does the classifier give $z$?",
        Numbers(
            "probe_class",
            decimals=None,
            follows=lambda picked, _: int(np.sign(sum(y[n - 1] for n in picked))) or None,
        ),
        ("Only the neighbours have a say.", "Each has one vote, however near it is."),
        (f"Their labels are ${tex(y[nearest])}$, so ${np.sign(y[nearest].sum()):+}$ wins.",),
    )
    return Problem(
        {"points": Dataset.of(X, y), "probe": z, "k": 3},
        "A 3-nearest-neighbour classifier uses the Euclidean distance and a majority vote. The new "
        f"point is $z = {tex(z)}$.",
        (pick, measure, vote),
        point_table(X, y),
        replace(class_figure(X, y, 0, 10), traces=[Trace("new point z", z + _DIAMOND)]),
        other_slips(SLIPS, "other-distance", "root-left-out"),
    )


def _scaled_distances(rng: np.random.Generator) -> Problem | None:
    """Four points whose features have whole means and standard deviations."""
    means, deviations = rng.integers(5, 9, 2) * (1, 10), rng.choice([2, 4], 2) * (1, 10)
    corners = rng.permutation([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    offset = rng.choice([-3, -1, 1, 3], 2) * (1, 10)
    X, y = means + deviations * corners, rng.permutation([-1, 1] * 2)
    z, scaled = means + offset, offset / deviations
    if abs(scaled[0]) == abs(scaled[1]):
        return None

    def distances(at: Array) -> Array:
        return np.sort(np.linalg.norm(corners - at, axis=1))[:2]

    traps = ("scaling-left-out", "sample-deviation", "divided-by-variance", "root-left-out")
    standardise = Part(
        f"What does the new point $z = {tex(z)}$ become?",
        Numbers(
            lambda result: offset / result.scales,
            traps=traps[1:3],
            mistakes=(Mistake("mean-kept", "You did not subtract the means.", z / deviations),),
        ),
        (
            "Work on one feature at a time, and use the training points' statistics.",
            "Subtract the feature's mean, and divide by its standard deviation.",
        ),
        (
            f"The means are ${tex(means)}$, and the standard deviations are ${tex(deviations)}$.",
            f"So $z$ becomes ${tex(scaled)}$.",
        ),
    )
    measure = Part(
        "After standardising, give the Euclidean distances from $z$ to its two nearest neighbours, "
        "nearest first.",
        Numbers("probe_distances", traps=traps, follows=distances),
        (
            "The training points must be on the same scale as $z$.",
            r"Each standardised coordinate of a training point is $\pm 1$.",
        ),
        (
            f"The points become {', '.join(f'${tex(corner)}$' for corner in corners)}.",
            f"The two least distances are ${tex(distances(scaled))}$.",
        ),
    )
    return Problem(
        {"points": Dataset.of(X, y), "probe": z, "k": 2, "scaling": "standard"},
        "A nearest-neighbour classifier standardises each feature, so that it has mean 0 and "
        "variance 1 over these four points. The variance divides by 4, the number of points.",
        (standardise, measure),
        point_table(X, y),
        ruled_out=other_slips(SLIPS, *traps, "other-distance"),
    )


def _leave_one_out(rng: np.random.Generator, k: int) -> Problem | None:
    """Seven points on a line, where the rule for equal distances decides some prediction."""
    x, y = np.sort(rng.permutation(13)[:7]), rng.permutation([-1, 1] * 4)[:7]
    gaps = np.abs(x[:, None] - x)
    rows, later = (np.argsort(gaps + s * np.arange(7) / 10)[:, 1 : k + 1] for s in (1, -1))
    predicted, slipped = (np.sign(2 * y[r].sum(axis=1) + y[r[:, 0]]) for r in (rows, later))
    if (predicted == slipped).all() or not 2 <= (errors := int((predicted != y).sum())) <= 5:
        return None
    traps = ("self-included", "later-row", *(() if k % 2 else ("tie-to-first-class",)))
    predict = Part(
        "Give the seven predicted labels in order, each as $+1$ or $-1$.",
        Numbers("leave_one_out_predictions", None, traps),
        (
            "Mark the points on a line. Cover one with a finger, and treat its place as new.",
            f"For each point, list the {k} nearest of the other six, and count their labels.",
        ),
        (
            *(
                f"Nearest to point {i} are the points {show(row + 1)}, with the labels "
                f"${tex(y[row])}$."
                for i, row in enumerate(rows, 1)
            ),
            f"So the predictions are ${tex(predicted)}$.",
        ),
        marks=3,
    )
    count = Part(
        "What is the leave-one-out error rate, as a number from 0 to 1?",
        Numbers(
            lambda result: result.leave_one_out_errors / 7,
            traps=("counted-right",),
            follows=lambda own: np.mean(own != y),
        ),
        ("Compare each prediction with the table.", "Divide the number of errors by 7."),
        (
            f"Points {show(numbers_of(predicted != y))} are wrong, so it is "
            f"${errors}/7 = {tex(errors / 7)}$.",
        ),
    )
    tied_vote = "" if k % 2 else " A tied vote goes to the nearer neighbour."
    return Problem(
        {"points": Dataset.of(x[:, None], y), "k": k},
        f"These points lie on a line. In leave-one-out validation, each is classified by a vote of "
        f"its {k} nearest neighbours among the others. Of two equally distant points, the one with "
        f"the lower number $i$ counts as nearer.{tied_vote}",
        (predict, count),
        point_table(x, y),
        ruled_out=other_slips(SLIPS, *traps, "counted-right"),
    )


def _curse(rng: np.random.Generator) -> Problem:
    k, width, shrink = rng.integers((2, 2, 2), (21, 10, 11)).tolist()
    symbols: dict[str, tuple[Shape, str]] = {
        "N": ("count", "the number of points"),
        "d": ("count", "the number of features"),
    }
    on_a_line = "That holds for one feature. A cube's volume is its side to the power d."
    unit = f"You took the large cube's side as 1. It is {width}."
    side = Part(
        f"How long is the side of a small cube that holds {k} points on average? Use $N$ and $d$.",
        Expression(
            f"{width} ({k} / N)^(1 / d)",
            symbols,
            (
                Mistake("one-feature", on_a_line, f"{width} ({k} / N)"),
                Mistake("unit-cube", unit, f"({k} / N)^(1 / d)"),
            ),
        ),
        (
            "What share of the volume does the small cube fill?",
            f"With the side $s$, it holds $N (s / {width})^d$ points on average.",
        ),
        (f"Solve $N (s / {width})^d = {k}$, to get $s = {width} ({k} / N)^{{1/d}}$.",),
    )
    count = Part(
        rf"For which $N$ does a small cube of side $\frac{{1}}{{{shrink}}}$ hold {k} points on "
        "average? Use $d$.",
        Expression(
            f"{k} * {width * shrink}^d",
            symbols,
            (
                Mistake("one-feature", on_a_line, f"{k * width * shrink}"),
                Mistake("unit-cube", unit, f"{k} * {shrink}^d"),
            ),
            subjects=("N",),
        ),
        (
            "How many such cubes fill the large one?",
            f"There are {width * shrink} of them along each axis.",
        ),
        (
            f"${width * shrink}^d$ such cubes fill the large one, so "
            rf"$N = {k} \cdot {width * shrink}^d$.",
        ),
    )
    return Problem(
        {"points": blobs(40, 0.3, 0), "show": "dimensions", "k": k},
        f"$N$ training points are uniform in the cube $[0, {width}]^d$, where $d$ is the number of "
        "features. A new point's neighbourhood is a small cube inside it.",
        (side, count),
    )


PROBLEMS = (
    ProblemKind("nearest", "The three nearest", _nearest_three),
    ProblemKind("leave-one-out", "Leave-one-out error", partial(_leave_one_out, k=3)),
    ProblemKind("scaling", "Scale, then measure", _scaled_distances),
    ProblemKind("ties", "Predictions with ties", partial(_leave_one_out, k=2)),
    ProblemKind("curse", "The curse of dimensionality", _curse),
)
