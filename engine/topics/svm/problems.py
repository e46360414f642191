"""Practice problems."""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import factor, term, tex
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
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, whole_points
from mlchalk.engine.data.problem_points import (
    beyond,
    bisector,
    class_figure,
    edge,
    numbers_of,
    point_table,
    positives_first,
    slanted_normal,
)

from .slips import SLIPS

_GRID = whole_points(1, 9)


def _dual_solution(rng: np.random.Generator, C: Fraction) -> tuple[Array, Array] | None:
    """Whole points (4, 2) with the labels (+1, +1, −1, −1), and their optimal α (4,) in fractions.

    The kernel is (uᵀv)², and α is (α₁, C − α₁, C, 0). The first two points are free, so they have
    equal scores, which fixes α₁. Many sets of points are tried at once.
    """
    X = rng.choice(whole_points(-2, 2), (300, 4))
    K = (X @ X.transpose(0, 2, 1)) ** 2
    step, start = K[:, 0] - K[:, 1], K[:, 1] - K[:, 2]  # w·φ(xᵢ) = α₁·step + C·start
    top, bottom = start[:, 1] - start[:, 0], np.maximum(step[:, 0] - step[:, 1], 1)
    scores = float(C) * ((top / bottom)[:, None] * step + start)
    scores += 1 - scores[:, :1]
    is_simple = (top > 0) & (top < bottom) & (bottom // np.gcd(top, bottom) * C.denominator <= 40)
    is_optimal = (scores[:, 2] > -0.9) & (scores[:, 3] < -1.05)
    for i in np.flatnonzero(is_simple & is_optimal & (start[:, 2] != 0) & (step[:, 2] != 0))[:1]:
        first = C * Fraction(int(top[i]), int(bottom[i]))
        return X[i], np.array([first, C - first, C, Fraction(0)])
    return None


def _score_from_alpha(rng: np.random.Generator) -> Problem | None:
    C = Fraction(1, int(rng.choice([2, 4, 5, 10])))
    if (drawn := _dual_solution(rng, C)) is None:
        return None
    order, z = rng.permutation(4), rng.choice(whole_points(-2, 2))
    X, alpha = drawn[0][order], drawn[1][order]
    y, free = rng.choice([-1, 1]) * np.where(order < 2, 1, -1), int(np.argmax(order < 2))
    if (z == np.vstack([X, -X])).all(axis=1).any():
        return None

    def expansion(at: Array) -> tuple[str, Fraction]:
        terms = [(c, int(K)) for c, K in zip(alpha * y, (X @ at) ** 2, strict=True) if c]
        total = sum((c * K for c, K in terms), Fraction(0))
        written = " + ".join(rf"{factor(c)} \cdot {K}" for c, K in terms)
        return f"{written} = {tex(total)}", total

    (at_free, product), (at_z, total) = expansion(X[free]), expansion(z)
    b = int(y[free]) - product
    if min(abs(b), abs(total), abs(total + b)) < 0.1:
        return None
    traps = ("labels-left-out", "kernel-not-squared", "bias-from-bound-vectors", "bias-sign")
    bias = Part(
        "Find $b$. If several points determine it, use the first of them.",
        Numbers(lambda result: result.b, traps=traps),
        (
            "Which points are certain to lie exactly on their margin?",
            r"A point with $0 < \alpha_i < C$ has a score that equals its label.",
            r"For any $x$, $w \cdot \phi(x) = \sum_i \alpha_i y_i K(x_i, x)$.",
        ),
        (
            rf"Point {free + 1} has $0 < \alpha_{free + 1} < C$, so its score is ${y[free]:+}$.",
            rf"$w \cdot \phi(x_{free + 1}) = \sum_i \alpha_i y_i K(x_i, x_{free + 1}) "
            f"= {at_free}$.",
            rf"So $b = {y[free]} {term(-product)} = {tex(float(b))}$.",
        ),
        marks=2,
    )
    score = Part(
        f"Find the score of the new point $z = {tex(z)}$.",
        Numbers(
            lambda result: result.probe_score,
            traps=("labels-left-out", "bias-left-out"),
            follows=lambda b: float(total) + b,
        ),
        (
            r"You need the support vectors, but never $\phi$ itself.",
            r"Add $b$ to $\sum_i \alpha_i y_i K(x_i, z)$.",
        ),
        (
            rf"$w \cdot \phi(z) = \sum_i \alpha_i y_i K(x_i, z) = {at_z}$.",
            f"The score is ${tex(total)} {term(b)} = {tex(float(total + b))}$.",
        ),
    )
    table = point_table(X, y)
    rows = [(*row, f"${tex(a)}$") for row, a in zip(table.rows, alpha, strict=True)]
    return Problem(
        {"points": Dataset.of(X, y), "kernel": "quadratic", "C": C, "probe": z},
        r"A soft-margin SVM gives $x$ the score $w \cdot \phi(x) + b$. It minimises "
        r"$\frac{1}{2} \|w\|^2 + C \sum_i \xi_i$, where $\xi_i$ is the slack of point $i$, with "
        rf"$C = {tex(C)}$. Its kernel is $K(u, v) = \phi(u) \cdot \phi(v) = (u^T v)^2$. The table "
        r"gives the optimal dual variables $\alpha_i$.",
        (bias, score),
        Table("Training set and dual solution", (*table.header, r"$\alpha_i$"), rows),
        ruled_out=other_slips(SLIPS, *traps, "bias-left-out"),
    )


def _widest_margin(rng: np.random.Generator) -> Problem | None:
    """Six points, whose margin has one point on one side and two on the other."""
    normal, lone, half = slanted_normal(rng), rng.integers(3, 8, 2), int(rng.choice([2, 4, 5]))
    middle = int(normal @ lone) + half
    pair = edge(rng, _GRID, normal, middle + half, lone)
    behind_pair, behind_lone = (beyond(rng, _GRID, s * normal, s * middle + half) for s in (1, -1))
    if pair is None or not (middle and len(behind_pair) and len(behind_lone) > 1):
        return None
    X = np.vstack([lone, pair, behind_pair[:1], behind_lone[:2]])
    w, b = normal / half, -middle / half
    y = np.sign(X @ w + b).astype(int)
    order = positives_first(rng, X, y)
    X, y, support = X[order], y[order], numbers_of(order < 3)
    if np.argmin(np.where(y > 0, ((X - lone) ** 2).sum(axis=1), np.inf)) != np.argmax(order == 1):
        return None

    def scaled(_: frozenset[int], line: Array) -> Array | None:
        margins = y * (X @ line[:2] + line[2])
        return line / min(margins, key=abs) if margins.min() * margins.max() > 0 else None

    two_only = "You used only one close pair of points. A third point touches the margin too."
    pick = Part(
        "Which points are the support vectors?",
        Picked(support, (Mistake("closest-pair-only", two_only, numbers_of(order < 2)),)),
        (
            "Push the widest strip that you can between the two classes.",
            "Draw each class's convex hull, and find where the two hulls come nearest.",
        ),
        (
            f"The hulls are nearest between ${tex(lone)}$ and the edge from ${tex(pair[0])}$ to "
            f"${tex(pair[1])}$.",
            f"These are points {support[0]}, {support[1]} and {support[2]}.",
        ),
    )
    line = Part(
        "Where is the decision boundary?",
        Boundary(
            (w[0], w[1], b),
            mistakes=(Mistake("closest-pair-only", two_only, bisector(lone, pair[0])),),
        ),
        (
            "Every support vector is equally far from it.",
            "It is parallel to the line through two support vectors of one class.",
        ),
        (
            f"For $v = {tex(normal)}$, the positive support vectors have "
            f"$v^T x = {middle + half}$, and the negative one has $v^T x = {middle - half}$.",
            f"The boundary is halfway, at $v^T x = {middle}$.",
        ),
    )
    both = np.append(w, b)
    unit = "You made w a unit vector. Scale w and b so that the support vectors score ±1."
    gap = "Your support vectors' scores differ by 1. They are −1 and +1, so they differ by 2."
    weights = Part(
        "Give $w_1$, $w_2$ and $b$, in that order.",
        Numbers(
            lambda result: np.append(result.w, result.b),
            decimals=2,
            traps=("bias-sign",),
            mistakes=(
                Mistake("unit-length", unit, both / np.hypot(*w)),
                Mistake("scores-one-apart", gap, both / 2),
            ),
            follows=scaled,
        ),
        (
            "Many multiples of one equation give the same line. Which does the SVM choose?",
            "Scale the boundary's equation until each support vector has $y_i (w^T x_i + b) = 1$.",
        ),
        (
            rf"At the support vectors, $v^T x {term(-middle)}$ is $\pm {half}$.",
            f"Dividing by {half} gives $w = {tex(w)}$ and $b = {tex(b)}$.",
        ),
        marks=2,
    )
    return Problem(
        {"points": Dataset.of(X, y), "kernel": "linear", "C": 100},
        r"A hard-margin linear SVM minimises $\frac{1}{2} \|w\|^2$, subject to "
        r"$y_i (w^T x_i + b) \ge 1$ for each of these points.",
        (pick, line, weights),
        point_table(X, y),
        class_figure(X, y, 0, 10),
        other_slips(SLIPS, "bias-sign"),
    )


def _the_dual(rng: np.random.Generator) -> Problem:
    a, m, C = rng.integers((2, 2, 1), (10, 8, 10)).tolist()
    symbols: dict[str, tuple[Shape, str]] = {
        "alpha": ("each positive", "the multiplier αᵢ of example i"),
        "x": ("each vector", "example i, a column"),
        "y": ("each sign", "its label, −1 or +1"),
    }
    total, square = "(sum_i alpha_i y_i x_i)", "norm(sum_i alpha_i y_i x_i)^2"
    usual = f"That is the result for ½‖w‖². Here ‖w‖² has the coefficient {a}."
    no_two = f"You took the gradient of {a}‖w‖² as {a}w. It is {2 * a}w."
    no_labels = next(slip for slip in SLIPS if slip.name == "labels-left-out")
    weights = Part(
        r"Write the optimal $w$ in terms of the $\alpha_i$, $y_i$ and $x_i$.",
        Expression(
            f"{total} / {2 * a}",
            symbols,
            (
                Mistake("usual-coefficient", usual, total),
                Mistake("two-left-out", no_two, f"{total} / {a}"),
                no_labels.giving(f"(sum_i alpha_i x_i) / {2 * a}"),
            ),
        ),
        (
            "Form the Lagrangian, and keep only its terms in $w$.",
            rf"Set the gradient of ${a} \|w\|^2 - \sum_i \alpha_i y_i w^T x_i$ to zero.",
        ),
        (
            rf"The Lagrangian's gradient in $w$ is ${2 * a} w - \sum_i \alpha_i y_i x_i$.",
            rf"It is zero at $w = \frac{{1}}{{{2 * a}}} \sum_i \alpha_i y_i x_i$.",
        ),
    )
    one_term = "You kept only one of the two terms in w. Both are multiples of ‖Σαᵢyᵢxᵢ‖²."
    margin_one = f"You took the constraints' right-hand side as 1 − ξᵢ. Here it is {m} − ξᵢ."
    dual = Part(
        "Write the objective that the dual problem maximises, without its constraints.",
        Expression(
            f"{m} (sum_i alpha_i) - {square} / {4 * a}",
            symbols,
            (
                Mistake("usual-coefficient", usual, f"{m} (sum_i alpha_i) - {square} / 2"),
                Mistake("one-term", one_term, f"{m} (sum_i alpha_i) - {square} / {2 * a}"),
                Mistake("usual-margin", margin_one, f"(sum_i alpha_i) - {square} / {4 * a}"),
            ),
        ),
        (
            "Put your $w$ back into the Lagrangian.",
            r"The terms in $b$ and $\xi_i$ vanish, because their derivatives are zero too.",
        ),
        (
            rf"Without $b$ and $\xi_i$, the Lagrangian is ${a} \|w\|^2 - w^T s + {m} \sum_i "
            r"\alpha_i$, where $s = \sum_i \alpha_i y_i x_i$.",
            rf"At $w = s/{2 * a}$ it is ${m} \sum_i \alpha_i - \frac{{1}}{{{4 * a}}} "
            r"\|\sum_i \alpha_i y_i x_i\|^2$.",
        ),
        marks=2,
    )
    cost = f"{C} " if C > 1 else ""
    return Problem(
        {"points": blobs(20, 0.5, 0), "kernel": "linear", "C": C / (2 * a * m)},  # for w/m and b/m
        r"There are $n$ examples $x_i$, with labels $y_i = \pm 1$. A variant of the SVM minimises "
        rf"${a} \|w\|^2 + {cost}\sum_i \xi_i$ over $w$, $b$ and the slacks $\xi_i \ge 0$, subject "
        rf"to $y_i (w^T x_i + b) \ge {m} - \xi_i$. That constraint, as it is written, has the "
        r"Lagrange multiplier $\alpha_i \ge 0$.",
        (weights, dual),
    )


PROBLEMS = (
    ProblemKind("score-from-alpha", "From α to b and a score", _score_from_alpha),
    ProblemKind("widest-margin", "Support vectors, w and b", _widest_margin),
    ProblemKind("dual", "Derive a dual", _the_dual),
)
