"""Known slips, and problems to practise on."""

from dataclasses import astuple, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual.solver import Solution

from .result import Result, State


def _rebuilt(solution: Solution, kernel: Kernel, signs: Array) -> Solution:
    """w and b as a student would work them out from α, with this kernel and these signs."""
    X, beta, free = solution.X, solution.alpha * signs, solution.free
    w = beta @ kernel.features(X) if kernel.is_finite else None
    b = (solution.y[free] - kernel.weighted_sum(beta, X, X[free])).mean() if free.any() else 0.0
    return replace(solution, kernel=kernel, y=signs, w=w, b=b if free.any() else solution.b)


class _BareMonomials(Kernel):
    @cached_property
    def terms(self) -> tuple[tuple[float, int, int], ...]:
        return tuple((1, i, j) for _, i, j in super().terms)


class _NoRootTwo(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        if solution.w is None:
            return solution
        return _rebuilt(solution, _BareMonomials(*astuple(solution.kernel)), solution.y)


class _NotSquared(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        if solution.kernel.name != "quadratic":
            return solution
        return _rebuilt(solution, Kernel("linear"), solution.y)


class _NoLabels(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        return _rebuilt(solution, solution.kernel, np.ones(len(solution.y)))


class _BiasFromAll(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        misses = (solution.y - solution.scores)[solution.alpha > 0]
        if not len(misses):
            raise InputError("there is no support vector to take b from.")
        return replace(solution, b=solution.b + misses.mean())


class _BiasSign(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        return replace(solution, b=-solution.b)


class _NoBias(Result):
    def decision(self, terms: Array) -> float:
        return super().decision(terms) - self.solution.b


class _NoHalf(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        return replace(solution, primal=solution.primal + solution.norm2 / 2)


class _TwoSigmaSquared(Result):
    def kernel(self) -> Kernel:
        kernel = super().kernel()
        return replace(kernel, sigma=kernel.sigma * 2**0.5)


class _MeanSlack(Result):
    def slack_cost(self) -> float:
        return super().slack_cost() / len(self.state.points)


class _OrderedPairs(Result):
    def term_count(self, p: int) -> int | None:
        return p * p if self.state.kernel == "quadratic" else super().term_count(p)


SLIPS = (
    Slip(
        "labels-left-out",
        _NoLabels,
        "You summed αᵢφ(xᵢ), or αᵢK(xᵢ, z), without the labels. Each term needs its yᵢ.",
    ),
    Slip(
        "root-two-left-out",
        _NoRootTwo,
        "Your φ has bare products. Without the √2 on x₂x₁, φ(u)·φ(v) is not (uᵀv)².",
    ),
    Slip(
        "kernel-not-squared",
        _NotSquared,
        "You used uᵀv, as if there were no φ. The quadratic kernel is its square.",
    ),
    Slip(
        "bias-from-bound-vectors",
        _BiasFromAll,
        "You averaged yᵢ − w·φ(xᵢ) over every support vector. Only the free ones, with "
        "0 < αᵢ < C, are on the margin.",
    ),
    Slip("bias-sign", _BiasSign, "Your b has the wrong sign: it is yᵢ − w·φ(xᵢ), in that order."),
    Slip("bias-left-out", _NoBias, "That is w·φ(z) alone. Add b to get the score."),
    Slip("half-left-out", _NoHalf, "You added ‖w‖² to the slack term. The objective has ½‖w‖²."),
    Slip(
        "two-sigma-squared",
        _TwoSigmaSquared,
        "You divided by 2σ² in the Gaussian kernel. Here it is σ²: in scikit-learn, gamma = 1/σ².",
    ),
    Slip("mean-slack", _MeanSlack, "You multiplied C by the mean slack. It multiplies the sum."),
    Slip(
        "ordered-pairs",
        _OrderedPairs,
        "You counted xᵢxⱼ and xⱼxᵢ as two terms. φ has each pair once, which makes p(p + 1)/2.",
    ),
)

QUESTIONS = (
    Question("Homework 1a", "w, from the α of the five points", "by-hand", "w"),
    Question("Homework 1a", "b, from the α of the five points", "by-hand", "b"),
    Question("Homework 1b", "The optimal value, with a Gaussian kernel", "moons", "objective"),
    Question("Homework 1c(1)", "The probe's score, whose sign is its label", "xor", "probe_score"),
    Question("Homework 1c(2)", "The number of terms in φ at p = 100", "cost", "feature_count"),
    Question("Homework 1c(3)", "The probe's score, through K", "by-hand", "probe_score_by_kernel"),
    Question("Midterm 6f", "w at C = 0.2, on separable data with an outlier", "outlier", "w"),
    Question("Midterm 6f", "b at C = 0.2, on the same data", "outlier", "b"),
)

PREDICTIONS = (
    Prediction(
        "Midterm 6f",
        "A line separates these points. Does the soft-margin SVM find the same w at every C > 0?",
        "outlier",
        options=(
            "No: w changes with C",
            "Yes: w is the same at every C",
            "Only its length changes",
        ),
        reasons=(
            "Some slack can cost less than the longer w that would avoid it",
            "On separable data every slack is zero at the optimum",
            "C multiplies the whole objective, which leaves its minimiser alone",
            "The support vectors are the closest points, whatever C is",
        ),
        explanation="Zero slack is allowed, but it need not be cheapest. At a small C the SVM "
        "gives up the outlier for a wider margin, and w both turns and shrinks.",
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


def practice(rng: np.random.Generator) -> Problem | None:
    """Four points on a small lattice, whose α are simple fractions."""
    points = Dataset.of(rng.integers(-2, 3, (4, 2)), [1, 1, -1, -1])
    C = Fraction(1, int(rng.choice([1, 2, 4, 5, 10])))
    settings = {"points": points, "kernel": "quadratic", "C": C, "probe": rng.integers(-2, 3, 2)}
    state = State().changed(settings | {"show": "cost"})
    if len(np.unique(state.chosen_kernel().features([*points.X, state.probe]), axis=0)) < 5:
        return None
    result = Result(state)
    alpha = [Fraction(value).limit_denominator(40) for value in result.alpha]
    is_simple = np.allclose(np.array(alpha, dtype=float), result.alpha, rtol=0, atol=1e-10)
    if not is_simple or not result.free_count or len(result.support) < 3:
        return None
    if abs(result.probe_score) < 0.1:
        return None
    rows = [
        (i + 1, show(x), int(y), a)
        for i, (x, y, a) in enumerate(zip(points.X, points.y, alpha, strict=True))
    ]
    has_slack = result.total_slack > 0.1
    return Problem(
        settings,
        "probe_score",
        text=f"An SVM with K(u, v) = (uᵀv)² and C = {C} has the dual solution α shown. Find b, "
        f"and then the score w·φ(z) + b at z = {show(state.probe)}, to three decimals.",
        given=Table("Training set and dual solution", ("Point", "x", "y", "α"), rows),
        hint="For any x, w·φ(x) = Σ αᵢyᵢK(xᵢ, x). A point with 0 < α < C lies on its margin, "
        "so its score equals its label: that gives b.",
        solution=_worked(result, alpha),
        traps=(
            "labels-left-out",
            "root-two-left-out",
            "kernel-not-squared",
            "bias-left-out",
            "bias-from-bound-vectors" if has_slack else "bias-sign",
        ),
    )


def _worked(result: Result, alpha: list[Fraction]) -> tuple[str, ...]:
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


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
