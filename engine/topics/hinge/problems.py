"""Practice problems."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, whole_points
from mlchalk.engine.data.problem_points import (
    class_figure,
    numbers_of,
    point_table,
    positives_first,
    slanted_normal,
)

from . import algorithm
from .slips import SLIPS

_GRID = whole_points(-4, 4)
_NAMED = {slip.name: slip for slip in SLIPS}
_IN_LOSSES = ("label-left-out", "negative-losses", "margin-left-out")
_IN_OBJECTIVE = ("sum-for-mean", "half-penalty", "norm-not-squared")
# Closed ranges of the margin y·wᵀx, which is a multiple of a twentieth.
_WRONG, _ON_BOUNDARY, _INSIDE, _ON_MARGIN, _SAFE = (-2, -0.1), (0, 0), (0.1, 0.9), (1, 1), (1.1, 4)


def _points(
    rng: np.random.Generator, y: Array, ranges: list[tuple[float, float]]
) -> tuple[Array, Array, Array] | None:
    """Different points (n, 2) with their margins in `ranges`, their labels (n,), and w (2,)."""
    w, chosen = slanted_normal(rng) / rng.choice([2, 4, 5]), []
    for label, (low, high) in zip(y, ranges, strict=True):
        margins = (label * _GRID @ w).round(9)
        if not len(fitting := _GRID[(low <= margins) & (margins <= high)]):
            return None
        chosen.append(rng.choice(fitting))
    X = np.array(chosen)
    order = positives_first(rng, X, y)
    return (X[order], y[order], w) if len(np.unique(X, axis=0)) == len(X) else None


def _objective(rng: np.random.Generator) -> Problem | None:
    labels = rng.permutation([1, 1, 1, -1, -1])
    if (drawn := _points(rng, labels, [_WRONG, _INSIDE, _INSIDE, _SAFE, _SAFE])) is None:
        return None
    (X, y, w), lam = drawn, float(rng.choice([0.2, 0.4, 0.5, 0.8]))
    margins = algorithm.margins(X, y, w)
    losses = algorithm.hinge_loss(margins)
    each = Part(
        "Give the hinge loss of each point, in order.",
        Numbers("losses", 2, _IN_LOSSES),
        (
            "How far is each point on its own side of the boundary, in units of score?",
            "Subtract $y_i w^T x_i$ from 1, and replace a negative result by 0.",
        ),
        (
            f"The margins $y_i w^T x_i$ are ${tex(margins)}$.",
            rf"A margin $m$ has the loss $\max(0, 1 - m)$, which gives ${tex(losses)}$.",
        ),
        marks=2,
    )
    total = Part(
        "Find $J(w)$.",
        Numbers("objective", 3, _IN_OBJECTIVE, follows=lambda own: own.mean() + lam * (w @ w)),
        (
            "One term comes from the points, and the other from $w$ alone.",
            r"Average the five losses, and add $\lambda (w_1^2 + w_2^2)$.",
        ),
        (
            rf"The losses sum to {show(losses.sum())}, and $\|w\|^2 = {tex(w @ w)}$.",
            rf"So $J(w) = {tex(losses.sum())} / 5 + {lam} \cdot {tex(w @ w)} = "
            f"{tex(algorithm.objective(X, y, w, lam), 6)}$.",
        ),
    )
    return Problem(
        {"points": Dataset.of(X, y), "w": w, "lam": lam},
        f"A linear classifier gives $x$ the score $w^T x$, with $w = {tex(w)}$. Its objective is "
        r"$J(w) = \frac{1}{5} \sum_i \ell_i + \lambda \|w\|^2$, with "
        rf"$\lambda = {lam}$. Here $\ell_i = \max(0, 1 - y_i w^T x_i)$ is the hinge loss of point "
        "$i$.",
        (each, total),
        point_table(X, y),
        ruled_out=other_slips(SLIPS, *_IN_LOSSES, *_IN_OBJECTIVE),
    )


def _margin_mistakes(rng: np.random.Generator) -> Problem | None:
    """Six points, with a negative one on the boundary and another point exactly on its margin."""
    labels = np.array([-1, 1, -1, *rng.permutation([1, 1, -1])])
    ranges = [_ON_BOUNDARY, _INSIDE, _INSIDE, _WRONG, _ON_MARGIN, _SAFE]
    if (drawn := _points(rng, labels, ranges)) is None:
        return None
    X, y, w = drawn
    margins = algorithm.margins(X, y, w).round(9)
    losses, is_inside = algorithm.hinge_loss(margins), (margins >= 0) & (margins < 1)
    line = Part(
        "A positive point has no loss on one side of a certain line. Where is that line?",
        Boundary(
            (w[0], w[1], -1),
            mistakes=(
                _NAMED["margin-left-out"].giving((*w, 0)),
                Mistake("other-margin", "That is the negative points' line, wᵀx = −1.", (*w, 1)),
            ),
        ),
        (
            "At what score does the loss of a positive point reach zero?",
            "Find where the line $w^T x = 1$ meets each axis.",
        ),
        (f"It is $w^T x = 1$, through ${tex((1 / w[0], 0))}$ and ${tex((0, 1 / w[1]))}$.",),
    )
    on_margin = "You included a point with y·wᵀx = 1. Its loss is exactly 0."
    pick = Part(
        "Which points are margin mistakes?",
        Picked(
            numbers_of(is_inside),
            (
                _NAMED["mistakes-counted-too"].giving(numbers_of(margins < 1)),
                _NAMED["zero-is-positive"].giving(numbers_of(is_inside & (margins > 0))),
                Mistake("on-the-margin", on_margin, numbers_of(is_inside | (margins == 1))),
            ),
        ),
        (
            "Draw the boundary and both margins. Take care with any point that is on a line.",
            "Look for $0 < y_i w^T x_i < 1$, and for a negative point with a score of 0.",
        ),
        (
            f"The margins $y_i w^T x_i$ are ${tex(margins)}$.",
            "The point with a score of 0 is negative, so it is classified correctly.",
            f"The margin mistakes are the points {show(numbers_of(is_inside))}.",
        ),
    )
    total = Part(
        "What is the total hinge loss of the margin mistakes?",
        Numbers(
            lambda result: result.losses[is_inside].sum(),
            decimals=2,
            traps=("label-left-out",),
            follows=lambda _, picked: sum(losses[number - 1] for number in picked),
        ),
        ("How far is each of them short of its own margin?", "Add up their $1 - y_i w^T x_i$."),
        (
            f"Their losses are ${tex(losses[is_inside])}$, which sum to "
            f"{show(losses[is_inside].sum())}.",
        ),
    )
    return Problem(
        {"points": Dataset.of(X, y), "w": w},
        f"A classifier with $w = {tex(w)}$ predicts $+1$ if $w^T x > 0$, and otherwise $-1$. The "
        r"hinge loss of point $i$ is $\max(0, 1 - y_i w^T x_i)$. A margin mistake is a point that "
        "is classified correctly, but has a loss above 0.",
        (line, pick, total),
        point_table(X, y),
        class_figure(X, y, -5, 5),
        other_slips(SLIPS, "label-left-out"),
    )


def _gradient(rng: np.random.Generator) -> Problem:
    c, lam = rng.integers(2, (13, 21)).tolist()
    symbols: dict[str, tuple[Shape, str]] = {
        "w": ("vector", "the weights, a column"),
        "x": ("each vector", "example i, a column"),
        "y": ("each sign", "its label, −1 or +1"),
    }
    pull = f"{c} (sum_i y_i x_i)"
    no_two = f"You took the gradient of {lam}‖w‖² as {lam}w. It is {2 * lam}w."
    sign = "The loss falls as y·wᵀx rises, so its gradient is −y·x."
    summed = "You left out the 1/n in front of the sum."
    gradient = Part(
        "Write the gradient of $J$ at such a $w$.",
        Expression(
            f"{2 * lam} w - {pull} / n",
            symbols,
            (
                Mistake("two-left-out", no_two, f"{lam} w - {pull} / n"),
                Mistake("loss-sign", sign, f"{2 * lam} w + {pull} / n"),
                Mistake("sum-for-mean", summed, f"{2 * lam} w - {pull}"),
            ),
        ),
        (
            "Which of its two arguments does each maximum take here?",
            r"Each loss is $1 - y_i w^T x_i$, and the gradient of $\|w\|^2$ is $2w$.",
        ),
        (
            "Every loss is $1 - y_i w^T x_i$, whose gradient is $-y_i x_i$.",
            rf"So the gradient is ${2 * lam} w - \frac{{{c}}}{{n}} \sum_i y_i x_i$.",
        ),
        marks=2,
    )
    best = Part(
        "Suppose that the minimiser of $J$ is such a $w$. Write it in terms of the examples.",
        Expression(
            f"{pull} / ({2 * lam} n)",
            symbols,
            (
                Mistake("two-left-out", no_two, f"{pull} / ({lam} n)"),
                Mistake("loss-sign", sign, f"-{pull} / ({2 * lam} n)"),
                Mistake("sum-for-mean", summed, f"{pull} / {2 * lam}"),
            ),
            subjects=("w",),
        ),
        ("$J$ is convex, and it is smooth there.", "Set the gradient to zero, and solve for $w$."),
        (rf"The gradient is zero at $w = \frac{{{c}}}{{{2 * lam} n}} \sum_i y_i x_i$.",),
    )
    return Problem(
        {"points": blobs(20, 0.3, 0), "lam": lam / c},
        r"There are $n$ examples $x_i$, with labels $y_i = \pm 1$. The objective is "
        rf"$J(w) = \frac{{{c}}}{{n}} \sum_i \max(0, 1 - y_i w^T x_i) + {lam} \|w\|^2$. Consider a "
        "$w$ at which every example has $y_i w^T x_i < 1$.",
        (gradient, best),
    )


PROBLEMS = (
    ProblemKind("objective", "The objective at a given w", _objective),
    ProblemKind("margin-mistakes", "Find the margin mistakes", _margin_mistakes),
    ProblemKind("gradient", "The objective's gradient", _gradient),
)
