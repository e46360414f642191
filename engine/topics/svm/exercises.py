"""Predictions and practice problems."""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .result import Result
from .slips import SLIPS
from .state import State

_ASKED = "probe_score"  # the output that a practice problem asks for


PREDICTIONS = (
    Prediction(
        "Midterm 6f",
        "A line separates these points. Does the soft-margin SVM find the same w at every C > 0?",
        "outlier",
        options=("No: w changes with C", "Yes: w is the same at every C", "Only ‖w‖ changes"),
        reasons=(
            "Some slack can cost less than the longer w that would avoid it",
            "On separable data every slack is zero at the optimum",
            "C multiplies the whole objective, which leaves its minimiser alone",
            "The support vectors are the closest points, whatever C is",
        ),
        explanation="Zero slack is feasible, but it need not be optimal. At a small C the SVM "
        "misclassifies the outlier to get a wider margin, and w both turns and shrinks.",
    ),
    Prediction(
        "Homework 1c(3)",
        "x gets ten times as many coordinates. How much more work is one value of (uᵀv)²?",
        "cost",
        options=("About 10 times", "About 100 times", "No more at all"),
        reasons=(
            "It is one inner product of length p, and then one square",
            "It equals φ(u)·φ(v), so all p(p + 1)/2 terms must be formed",
            "A kernel value is a single number, whatever p is",
        ),
        explanation="K costs O(p) for each support vector. Through φ the same number costs O(p²).",
    ),
)


def score_from_alpha(rng: np.random.Generator) -> Problem | None:
    """Draw four points with whole coordinates, whose α are simple fractions."""
    points = Dataset.of(rng.integers(-2, 3, (4, 2)), [1, 1, -1, -1])
    C = Fraction(1, int(rng.choice([1, 2, 4, 5, 10])))
    settings = {"points": points, "kernel": "quadratic", "C": C, "probe": rng.integers(-2, 3, 2)}
    state = State().changed(settings)
    if len(np.unique(state.chosen_kernel().features([*points.X, state.probe]), axis=0)) < 5:
        return None
    result = Result(state)
    alpha = [Fraction(value).limit_denominator(40) for value in result.alpha]
    is_simple = np.allclose(np.array(alpha, dtype=float), result.alpha, rtol=0, atol=1e-10)
    if not is_simple or not result.free_count or len(result.support) < 3:
        return None
    traps = ["labels-left-out", "root-two-left-out", "kernel-not-squared", "bias-left-out"]
    traps.append("bias-from-bound-vectors" if result.total_slack > 0.1 else "bias-sign")
    # A wrong score that is a whole number says little, and can pass for a rounded right one.
    wrong = np.array([getattr(s.result(state), _ASKED) for s in SLIPS if s.name in traps])
    if abs(result.probe_score) < 0.1 or np.isclose(wrong, wrong.round()).any():
        return None
    rows = [
        (i + 1, show(x), int(y), a)
        for i, (x, y, a) in enumerate(zip(points.X, points.y, alpha, strict=True))
    ]
    return Problem(
        settings,
        _ASKED,
        text=f"An SVM with K(u, v) = (uᵀv)² and C = {C} has the dual solution α shown. Find b "
        "from the first point that determines it. Then give the score w·φ(z) + b at "
        f"z = {show(state.probe)}, to three decimals.",
        given=Table("Training set and dual solution", ("Point", "x", "y", "α"), rows),
        hint="For any x, w·φ(x) = Σ αᵢyᵢK(xᵢ, x). By complementary slackness, a point with "
        "0 < α < C is on its margin, so its score equals its label. That gives b.",
        solution=_worked_solution(result, alpha),
        traps=tuple(traps),
        ruled_out=(
            "mean-slack",
            "two-sigma-squared",
            "gamma-scale",
            "half-left-out",
            "ordered-pairs",
        ),
    )


def _worked_solution(result: Result, alpha: list[Fraction]) -> tuple[str, ...]:
    solution, free = result.solution, int(result.support[0])
    beta = [a * int(y) for a, y in zip(alpha, solution.y, strict=True)]

    def expansion(at: Array) -> tuple[str, Fraction]:
        values = [round(K) for K in solution.kernel.gram(at, solution.X)[0]]
        terms = [(c, K) for c, K in zip(beta, values, strict=True) if c]
        text = " + ".join(f"({show(c)})·{K}" for c, K in terms)
        return text, sum((c * K for c, K in terms), Fraction(0))

    (at_free, product), (at_probe, total) = map(
        expansion, (solution.X[free], np.array(result.state.probe))
    )
    y, x = int(solution.y[free]), f"x{lowered(free + 1)}"
    b = y - product
    return (
        f"Point {free + 1} has 0 < α < C, so it is on its margin: w·φ({x}) + b = {show(y)}.",
        f"w·φ({x}) = Σ αᵢyᵢ(xᵢᵀ{x})² = {at_free} = {show(product)}, so b = {show(b)}.",
        f"w·φ(z) = Σ αᵢyᵢ(xᵢᵀz)² = {at_probe} = {show(total)}.",
        f"The score is {show(total + b)} = {result.probe_score:.3f}, ".replace("-", "−")
        + f"so z is labelled {'+1' if result.probe_label > 0 else '−1'}.",
    )


PROBLEMS = (ProblemKind("score-from-alpha", "From α to b and a score", score_from_alpha),)
