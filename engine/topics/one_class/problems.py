"""Practice problems."""

import numpy as np

from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import term, tex
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points
from mlchalk.engine.data.problem_points import beyond, edge, point_table, slanted_normal

from . import algorithm
from .ascent import Update
from .exercises import SLIPS
from .result import Result
from .state import State

_SMALL_GRID, _GRID = whole_points(-3, 3), whole_points(0, 8)
_NAMED = {slip.name: slip for slip in SLIPS}


def _written(update: Update) -> str:
    peak = rf"\frac{{1 {term(-update.others)}}}{{{tex(update.K_ii)}}}"
    return rf"$\alpha_{update.i + 1} = \max(0, {peak}) = {tex(update.new)}$."


def _four_updates(rng: np.random.Generator) -> Problem | None:
    """Three points, of which the third is clipped. Then α₁ rises when it is updated again."""
    X = rng.choice(_SMALL_GRID, 3, replace=False)
    K = X @ X.T
    alpha = algorithm.coordinate_ascent(K, 3)
    if K[0, 1] >= 0 or K[2] @ alpha < 1.1 or K[0, 1] ** 2 == K[0, 0] * K[1, 1]:
        return None
    if K.diagonal().min() == 1 or K.diagonal().max() > 10:
        return None
    settings = {"points": Dataset.of(X), "order": "cyclic", "updates": 4, "probe": (0.5, 0.5)}
    *first, again = Result(State().changed(settings)).ascent.updates
    one_pass = Part(
        r"Update $\alpha_1$, $\alpha_2$ and $\alpha_3$ in turn. Give them in that order.",
        Numbers(lambda result: result.ascent.alpha(3), traps=("not-divided", "not-clipped")),
        (
            r"Write out the matrix $K$. Along one $\alpha_i$, the dual is a parabola.",
            r"Its peak is at $(1 - \sum_{j \ne i} \alpha_j K_{ij}) / K_{ii}$, with the newest "
            "values. Is that allowed?",
        ),
        (
            rf"$K = {tex(K)}$, and an update is "
            r"$\alpha_i = \max(0, (1 - \sum_{j \ne i} \alpha_j K_{ij}) / K_{ii})$.",
            *map(_written, first),
        ),
        marks=2,
    )
    once_more = Part(
        r"Now update $\alpha_1$ again. What is its new value?",
        Numbers(
            lambda result: result.ascent_alpha[0],
            traps=("own-term-in-sum", "not-divided"),
            follows=lambda alpha: algorithm.update(K[0, 1:] @ alpha[1:], K[0, 0]),
        ),
        (
            r"Does the best $\alpha_1$ depend on its own old value?",
            r"Use $\alpha_2 K_{12} + \alpha_3 K_{13}$ as the sum.",
        ),
        (rf"$\alpha_2 K_{{12}} + \alpha_3 K_{{13}} = {tex(again.others)}$.", _written(again)),
    )
    return Problem(
        settings,
        r"A one-class SVM's dual is $W(\alpha) = \sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j "
        r"\alpha_i \alpha_j K_{ij}$, with $K_{ij} = x_i^T x_j$. Coordinate ascent starts from "
        r"$\alpha = 0$. Each update sets one $\alpha_i \ge 0$ to the value that maximises $W$, "
        "while the others stay as they are.",
        (one_pass, once_more),
        point_table(X),
        ruled_out=("half-left-out", "two-sigma-squared"),
    )


def _nearest_edge(rng: np.random.Generator) -> Problem | None:
    """Five points, whose hull is nearest to the origin within an edge."""
    normal, level = np.abs(slanted_normal(rng)), int(rng.integers(4, 11))
    if (pair := edge(rng, _GRID, normal, level, (0, 0))) is None:
        return None
    X = rng.permutation(np.vstack([pair, beyond(rng, _GRID, normal, level)[:3]]))
    w, nearest = normal / level, X[(X**2).sum(axis=1).argmin()]
    one_point = (
        "You used only the point that is nearest to the origin. Another then scores below 1."
    )
    halfway = "You went halfway to the origin, as between two classes. The line touches the points."
    line = Part(
        "Where is the line $w^T x = 1$, for the optimal $w$?",
        Boundary(
            (w[0], w[1], -1),
            mistakes=(
                Mistake("nearest-point-only", one_point, (*nearest, -nearest @ nearest)),
                Mistake("halfway", halfway, (*w, -0.5)),
            ),
        ),
        (
            "A shorter $w$ puts the line further from the origin. What stops it?",
            "Find the place on the points' convex hull that is nearest to the origin.",
        ),
        (
            r"The line is $1 / \|w\|$ from the origin, and no point may be on the origin's side.",
            "The hull is nearest to the origin within one edge, so the line follows that edge, "
            f"through ${tex(pair[0])}$ and ${tex(pair[1])}$.",
        ),
    )
    foot = Mistake(
        "foot-for-w",
        "That is the line's nearest place p to the origin. Since wᵀp = 1, w is p/‖p‖².",
        w / (w @ w),
    )
    unit = Mistake(
        "unit-length",
        "You made w a unit vector. Scale it so that the points on the line score 1.",
        w / np.hypot(*w),
    )
    weights = Part(
        "Give $w_1$ and $w_2$, in that order.",
        Numbers("w", mistakes=(foot, unit), follows=lambda line: -line[:2] / line[2]),
        (
            "What does a point on the line score?",
            "Solve $w^T x = 1$ for two points of the line together.",
        ),
        (
            f"Both of those points have $v^T x = {level}$, for $v = {tex(normal)}$.",
            f"So $w = v / {level} = {tex(w)}$.",
        ),
    )
    norm2 = w @ w
    multipliers = Part(
        r"The optimum has $w = \sum_i \alpha_i x_i$, with the dual variables $\alpha_i \ge 0$. "
        r"What is $\sum_i \alpha_i$?",
        Numbers(
            lambda result: result.alpha.sum(),
            mistakes=(
                Mistake("objective-for-sum", "That is ½‖w‖², which is half the sum.", norm2 / 2),
            ),
            follows=lambda _, w: w @ w,
        ),
        (
            r"Only a point on the line can have $\alpha_i > 0$.",
            r"Multiply both sides of $w = \sum_i \alpha_i x_i$ by $w^T$.",
        ),
        (
            r"Each point with $\alpha_i > 0$ has $w^T x_i = 1$, so "
            rf"$\sum_i \alpha_i = w^T w = {tex(norm2)}$.",
        ),
    )
    return Problem(
        {"points": Dataset.of(X), "kernel": "linear"},
        r"A linear one-class SVM minimises $\frac{1}{2} \|w\|^2$, subject to $w^T x_i \ge 1$ for "
        "each of these points.",
        (line, weights, multipliers),
        point_table(X),
        Figure("x₁", "x₂", (-1, 9), (-1, 9), [Marks("examples", X)], is_numbered=True),
        other_slips(SLIPS),
    )


def _update_rule(rng: np.random.Generator) -> Problem:
    c = int(rng.integers(2, 20))
    m = int(rng.integers(3 * c // 2, 5 * c // 2))  # so that a usual s is as often clipped as not
    symbols: dict[str, tuple[Shape, str]] = {
        "a": ("positive", "the variable αᵢ"),
        "k": ("positive", "the kernel value K(xᵢ, xᵢ)"),
        "s": ("positive", "the sum of αⱼK(xᵢ, xⱼ) over j ≠ i"),
    }
    once = "You counted each pair once. The double sum has αᵢαⱼ both as (i, j) and as (j, i)."
    slope = Part(
        r"Write $\partial W / \partial a$ in terms of $a$, $k$ and $s$.",
        Expression(
            f"{m} - {2 * c} (k a + s)",
            symbols,
            (Mistake("pairs-once", once, f"{m} - {c} (2 k a + s)"),),
        ),
        (
            "Which terms of the double sum contain $a$, and how often?",
            "The double sum is $k a^2 + 2 s a$, plus terms without $a$.",
        ),
        (
            f"$W = {m} a - {c} (k a^2 + 2 s a)$, plus terms without $a$.",
            f"Its derivative is ${m} - {2 * c} (k a + s)$.",
        ),
    )
    peak = f"({m} - {2 * c} s) / ({2 * c} k)"
    best = Part(
        "Write the allowed $a$ that maximises $W$, in terms of $k$ and $s$.",
        Expression(
            f"max(0, {peak})",
            symbols,
            (
                _NAMED["not-clipped"].giving(peak),
                _NAMED["not-divided"].giving(f"max(0, ({m} - {2 * c} s) / {2 * c})"),
                Mistake("pairs-once", once, f"max(0, ({m} - {c} s) / ({2 * c} k))"),
            ),
            subjects=("a",),
        ),
        (
            "$W$ is a parabola in $a$. Is its peak always allowed?",
            "Set the derivative to zero. If that gives a negative $a$, the best allowed one is 0.",
        ),
        (
            f"The derivative is zero at ${peak}$, and $W$ falls on both sides of that.",
            rf"So $a = \max(0, \frac{{{m} - {2 * c} s}}{{{2 * c} k}})$.",
        ),
        marks=2,
    )
    return Problem(
        {"points": Dataset.of([(1, 3), (3, 1), (3, 4)])},
        rf"A variant of the one-class SVM has the dual $W = {m} \sum_i \alpha_i - {c} \sum_i "
        r"\sum_j \alpha_i \alpha_j K(x_i, x_j)$, with every $\alpha_i \ge 0$ and a symmetric "
        r"kernel $K$. Coordinate ascent changes one variable $a = \alpha_i$, and fixes the others. "
        r"Write $k = K(x_i, x_i) > 0$ and $s = \sum_{j \ne i} \alpha_j K(x_i, x_j)$.",
        (slope, best),
    )


PROBLEMS = (
    ProblemKind("coordinate-ascent", "Four updates of α", _four_updates),
    ProblemKind("boundary", "The boundary, w and α", _nearest_edge),
    ProblemKind("update-rule", "Derive the update", _update_rule),
)
