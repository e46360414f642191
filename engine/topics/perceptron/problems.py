"""Practice problems."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Mistake,
    Numbers,
    Part,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, whole_points
from mlchalk.engine.data.problem_points import (
    beyond,
    bisector,
    class_figure,
    edge,
    point_table,
    positives_first,
    slanted_normal,
)

from . import algorithm
from .exercises import SLIPS

_SMALL_GRID, _GRID = whole_points(-3, 3), whole_points(-5, 5)


def _one_pass(X: Array, y: Array, w: Array) -> tuple[Array, Array]:
    """Each point's score (n,), and the weights (n, 2) after each point, in a pass from w (2,)."""
    scores, path = [], [w]
    for x, label in zip(X, y, strict=True):
        scores.append(path[-1] @ x)
        path.append(path[-1] + label * x * algorithm.is_mistake(label, scores[-1]))
    return np.array(scores), np.array(path[1:])


def _steps(y: Array, scores: Array, path: Array) -> tuple[str, ...]:
    return tuple(
        f"Point {i} scores ${score}$, which is "
        + ("a mistake: $w$ becomes" if label * score <= 0 else "right: $w$ stays at")
        + f" ${tex(w)}$."
        for i, (label, score, w) in enumerate(zip(y, scores, path, strict=True), 1)
    )


def _two_passes(rng: np.random.Generator) -> Problem | None:
    """Four separable points, with three mistakes and then one. Only the first score is 0."""
    y, side = rng.permutation([1, 1, -1, -1]), _SMALL_GRID @ rng.normal(size=2) > 0
    X = y[:, None] * rng.choice(_SMALL_GRID[side], 4, replace=False)
    early, first = _one_pass(X, y, np.zeros(2, int))
    late, second = _one_pass(X, y, first[-1])
    if (y * early < 0).sum() != 2 or (y * late < 0).sum() != 1:
        return None
    if not (early[1:].all() and late.all()):
        return None
    zero = "zero-is-positive" if y[0] > 0 else "zero-is-negative"
    after_one = Part(
        "What is $w$ after the first pass?",
        Numbers(lambda result: result.run.w(4), decimals=None, traps=(zero,)),
        (
            "Score each point with the newest $w$. The first score is a special case.",
            "On a mistake add $y_i x_i$ to $w$, and otherwise leave it.",
        ),
        _steps(y, early, first),
        marks=2,
    )
    after_two = Part(
        "What is $w$ after the second pass?",
        Numbers("w", None, ("one-pass",), follows=lambda w: _one_pass(X, y, w)[1][-1]),
        (
            "A point that was right before can be wrong now.",
            "Start from the $w$ that the first pass ended with, and score all four points again.",
        ),
        _steps(y, late, second),
    )
    return Problem(
        {"points": Dataset.of(X, y), "passes": 2},
        "Run the perceptron through these points in order, twice. It starts from $w = (0, 0)$, and "
        r"has no bias and a learning rate of 1. Point $i$ is a mistake if $y_i w^T x_i \le 0$.",
        (after_one, after_two),
        point_table(X, y),
        ruled_out=other_slips(SLIPS, zero, "one-pass"),
    )


def _mistake_bound(rng: np.random.Generator) -> Problem | None:
    """Four points, of which one in each class touches the best margin through the origin."""
    normal, level = slanted_normal(rng), int(rng.integers(2, 8))
    if (pair := edge(rng, _GRID, normal, level, (0, 0))) is None:
        return None
    y = np.array([1, -1, 1, -1]) * rng.choice([-1, 1])
    X = y[:, None] * np.vstack([pair, beyond(rng, _GRID, normal, level)[:2]])
    with_bias, order = bisector(X[0], X[1]), positives_first(rng, X, y)
    X, y = X[order], y[order]
    radius2, length2 = int((X**2).sum(axis=1).max()), int(normal @ normal)
    line = Part(
        "Which line through the origin separates the classes with the largest margin?",
        Boundary(
            (normal[0], normal[1], 0),
            mistakes=(
                Mistake(
                    "bias-used",
                    "You bisected two points. With no bias, the line must go through the origin.",
                    with_bias,
                ),
            ),
        ),
        (
            "Turn a line about the origin, and watch the nearest point of each class.",
            "Reflect the negative points through the origin. The line is parallel to the edge of "
            "the new convex hull that is nearest to the origin.",
        ),
        (
            f"Of the hull of the points $y_i x_i$, the edge from ${tex(pair[0])}$ to "
            f"${tex(pair[1])}$ is nearest to the origin.",
            f"The line is parallel to that edge: it is $v^T x = 0$, with $v = {tex(normal)}$.",
        ),
    )
    radius, margin = np.sqrt(radius2), level / np.sqrt(length2)
    squared = Mistake("radius-squared", "You gave D², the largest xᵀx.", (radius2, margin))
    not_unit = Mistake(
        "normal-not-unit",
        "You took γ as the least y·vᵀx, for a normal v that is not a unit vector. Divide by ‖v‖.",
        (radius, float(level)),
    )
    sizes = Part(
        r"Give $D$ and $\gamma$, in that order.",
        Numbers(
            lambda result: (result.radius, result.margin),
            traps=("full-width-margin",),
            mistakes=(squared, not_unit),
            follows=lambda line: (
                radius,
                np.abs(X @ line[:2] + line[2]).min() / np.hypot(*line[:2]),
            ),
        ),
        (
            "One point is furthest from the origin, and some are nearest to your line.",
            r"The distance from $x$ to the line $v^T x = 0$ is $|v^T x| / \|v\|$.",
        ),
        (
            f"The least $y_i v^T x_i$ is {level}, and the largest $x_i^T x_i$ is {radius2}.",
            rf"So $D = \sqrt{{{radius2}}} = {tex(radius)}$ and "
            rf"$\gamma = {level} / \sqrt{{{length2}}} = {tex(margin)}$.",
        ),
    )
    bound = Part(
        "What bound does the perceptron convergence theorem put on the number of mistakes, before "
        "it is rounded to a whole number?",
        Numbers(
            "bound",
            decimals=2,
            traps=("bound-not-squared", "full-width-margin"),
            follows=lambda _, sizes: algorithm.mistake_bound(*np.square(sizes)),
        ),
        (
            "The bound must stay the same if every point is doubled.",
            r"After $M$ mistakes, $\|w\|$ is at least $M \gamma$ and at most $\sqrt{M} D$.",
        ),
        (
            rf"It is $(D / \gamma)^2 = {radius2} \cdot {length2} / {level**2} = "
            f"{tex(radius2 * length2 / level**2)}$.",
        ),
    )
    return Problem(
        {"points": Dataset.of(X, y)},
        "A perceptron with no bias is trained on these points, from $w = 0$. Let $D$ be the "
        r"largest $\|x_i\|$. A line's margin is its distance from the nearest point, and $\gamma$ "
        "is the largest margin of any line through the origin that separates the classes.",
        (line, sizes, bound),
        point_table(X, y),
        class_figure(X, y, -6, 6),
        other_slips(SLIPS, "bound-not-squared", "full-width-margin"),
    )


def _prove_a_bound(rng: np.random.Generator) -> Problem:
    rate, m = rng.integers((2, 1), (10, 26)).tolist()
    symbols: dict[str, tuple[Shape, str]] = {
        "D": ("positive", "the largest length of an example"),
        "gamma": ("positive", "the margin γ"),
        "M": ("count", "the number of updates"),
    }
    no_rate = f"You added y·x at each update. Here an update adds {rate} times that."
    no_cross = f"You dropped the term in y·wᵀx. At an update, y·wᵀx can be as large as {m}."
    below = Part(
        r"What lower bound on $u^T w$ holds after $M$ updates? Write the bound alone, in "
        r"terms of $M$ and $\gamma$.",
        Expression(f"{rate} M gamma", symbols, (Mistake("rate-left-out", no_rate, "M gamma"),)),
        ("How much does one update add, at the least?", f"It adds ${rate} y_i u^T x_i$."),
        (
            rf"Each update adds ${rate} y_i u^T x_i \ge {rate} \gamma$.",
            rf"So $u^T w \ge {rate} M \gamma$.",
        ),
    )
    growth = f"{rate**2} D^2 + {2 * rate * m}"
    above = Part(
        r"Bound what one update adds to $\|w\|^2$. What upper bound on $\|w\|^2$ does that give "
        "after $M$ updates? Write the bound alone, in terms of $M$ and $D$.",
        Expression(
            f"M ({growth})",
            symbols,
            (
                Mistake("cross-term-dropped", no_cross, f"{rate**2} M D^2"),
                Mistake("rate-left-out", no_rate, f"M (D^2 + {2 * m})"),
            ),
        ),
        (
            "Expand the new squared length. What do you know whenever an update is made?",
            rf"An update adds ${2 * rate} y_i w^T x_i + {rate**2} \|x_i\|^2$.",
        ),
        (
            rf"An update adds ${2 * rate} y_i w^T x_i + {rate**2} \|x_i\|^2 \le {growth}$.",
            rf"So $\|w\|^2 \le M ({growth})$.",
        ),
    )
    usual = "That is the usual bound, for updates only when y·wᵀx ≤ 0. This rule makes more."
    bound = Part(
        r"Combine the two to get $M \le B$. Write the bound $B$ alone, in terms of $D$ and "
        r"$\gamma$.",
        Expression(
            f"({rate} D^2 + {2 * m}) / ({rate} gamma^2)",
            {name: symbols[name] for name in ("D", "gamma")},
            (Mistake("cross-term-dropped", usual, "D^2 / gamma^2"),),
        ),
        ("How large can $u^T w$ be, for a unit vector $u$?", r"Square $u^T w \le \|w\|$."),
        (
            rf"Since $u^T w \le \|w\|$, we have ${rate**2} M^2 \gamma^2 \le M ({growth})$.",
            rf"So $M \le B = \frac{{{rate} D^2 + {2 * m}}}{{{rate} \gamma^2}}$.",
        ),
    )
    return Problem(
        {"points": blobs(12, 0.1, 0)},
        rf"A variant of the perceptron starts from $w = 0$. Whenever $y_i w^T x_i \le {m}$, it "
        rf"adds ${rate} y_i x_i$ to $w$. Every example has a label $y_i = \pm 1$ and a length "
        r"$\|x_i\| \le D$. Some unit vector $u$ has $y_i u^T x_i \ge \gamma > 0$ for every $i$.",
        (below, above, bound),
    )


PROBLEMS = (
    ProblemKind("two-passes", "Two passes by hand", _two_passes),
    ProblemKind("mistake-bound", "Margin and mistake bound", _mistake_bound),
    ProblemKind("proof", "Derive a mistake bound", _prove_a_bound),
)
