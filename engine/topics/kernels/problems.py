"""Practice problems on Gram matrices, the series of exp(K), and the Gaussian kernel."""

import numpy as np

from mlchalk.engine.core.arrays import Array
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
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .result import Result
from .state import State

# Formulas that are not kernels, each as it is typed and as it is printed.
_INVALID = (
    ("dot(x, z) - {}", r"x^\top z - {}"),
    ("dot(x, z)^2 - {} * dot(x, z)", r"(x^\top z)^2 - {} x^\top z"),
)
_GRAM = r"The Gram matrix $G$ of some points has the entries $G_{ij} = K(x_i, x_j)$."
_GAUSSIAN = r"The Gaussian kernel is $K(x, z) = \exp(-\|x - z\|^2 / \sigma^2)$"
_EXPANDED = r"$\|x - z\|^2 = \|x\|^2 - 2 x^\top z + \|z\|^2$."


def _points(rng: np.random.Generator, count: int, reach: int = 2) -> Array:
    """Different points (count, 2) with whole coordinates, none of them at the origin."""
    return rng.permutation(whole_points(-reach, reach))[:count]


def _partial_sum(rng: np.random.Generator) -> Problem | None:
    (x, z), divisor = _points(rng, 2, 5), int(rng.choice([4, 5, 8, 10, 20]))
    K = x @ z / divisor
    if K.is_integer() or not 0.5 < abs(K) < 2.5:
        return None
    terms = K ** np.arange(4) / [1, 1, 2, 6]
    value = Part(
        "What is $K(x, z)$?",
        Numbers("pair_value", None),
        ("The kernel gives one number for a pair of points.", r"$x^\top z = x_1 z_1 + x_2 z_2$."),
        (rf"$x^\top z = {x @ z}$, so $K(x, z) = {tex(K)}$.",),
    )
    partial_sum = Part(
        "What is $K_3(x, z)$?",
        Numbers(
            "partial_sum",
            traps=("factorial-left-out", "constant-term-left-out", "one-term-short"),
            follows=lambda k: 1 + k + k**2 / 2 + k**3 / 6,
        ),
        (
            "Treat $K(x, z)$ as a plain number, and recall the series of the exponential.",
            r"$e^K = 1 + K + K^2/2! + K^3/3! + \dots$",
        ),
        (
            f"The terms $K^j / j!$ for $j$ from 0 to 3 are ${tex(terms, 5)}$.",
            f"They add up to ${terms.sum():.3f}$.",
        ),
        marks=2,
    )
    settings = {"show": "taylor", "formula": f"dot(x, z) / {divisor}", "order": 3}
    return Problem(
        settings | {"points": Dataset.of([x, z]), "probe": x, "partner": z},
        rf"Let $K(x, z) = x^\top z / {divisor}$. The kernel $K_3$ is the Taylor series of "
        rf"$\exp(K)$ about 0, up to and including the power 3. Take $x = {tex(x)}$ and "
        f"$z = {tex(z)}$.",
        (value, partial_sum),
    )


def _factors(rng: np.random.Generator) -> Problem | None:
    (x, z), sigma = _points(rng, 2, 3), int(rng.integers(3, 7))
    if not x @ z or max(x @ x, z @ z, 2 * abs(x @ z)) > 3 * sigma:
        return None  # a slip could make a factor too small to show in three decimals
    settings = {"show": "gaussian", "sigma": sigma, "probe": x, "partner": z}
    result, width = Result(State().changed(settings)), sigma**2
    cross = Part(
        r"Write $g(x, z)$ for any $x$ and $z$, with the value of $\sigma$ put in.",
        Expression(
            f"exp(2 x^T z / {width})",
            {"x": ("vector", "one point, a column"), "z": ("vector", "the other, a column")},
            (
                Mistake(
                    "half-cross-term",
                    "Multiplying out ‖x − z‖² gives −2xᵀz: keep the 2.",
                    f"exp(x^T z / {width})",
                ),
                Mistake(
                    "cross-term-sign",
                    "The minus in the exponent and the minus in −2xᵀz make a plus.",
                    f"exp(-2 x^T z / {width})",
                ),
            ),
        ),
        ("Multiply out the squared distance. Which term has both points in it?", _EXPANDED),
        (
            _EXPANDED,
            rf"The outer terms give $f(x)$ and $f(z)$, so $g(x, z) = \exp(2 x^\top z / {width})$.",
        ),
    )
    factors = Part(
        f"Give $f(x)$, $f(z)$ and $g(x, z)$, in that order, at $x = {tex(x)}$ and $z = {tex(z)}$.",
        Numbers(
            "gaussian_factors", traps=("two-sigma-squared", "sigma-unsquared", "half-cross-term")
        ),
        (
            "You need two squared lengths and one inner product.",
            rf"$f(x) = \exp(-\|x\|^2 / {width})$.",
        ),
        (
            rf"$\|x\|^2 = {x @ x}$, $\|z\|^2 = {z @ z}$ and $x^\top z = {x @ z}$.",
            f"So the factors are ${tex(result.gaussian_factors)}$.",
        ),
        marks=2,
    )
    value = Part(
        "What is $K(x, z)$ at those points?",
        Numbers("gaussian_value", traps=("two-sigma-squared",), follows=lambda _, f: np.prod(f)),
        ("You already have all that you need.", "Multiply the three factors."),
        (f"The product of the three factors is ${tex(result.gaussian_value)}$.",),
    )
    text = (
        rf"{_GAUSSIAN}, with $\sigma = {sigma}$. It can be written as $f(x) f(z) g(x, z)$, where "
        r"$f(x) = K(x, 0)$."
    )
    return Problem(settings, text, (cross, factors, value))


def _eigenvalue(rng: np.random.Generator) -> Problem | None:
    X, c = _points(rng, 2), rng.integers(2, 8)
    typed, printed = (formula.format(c) for formula in _INVALID[rng.integers(2)])
    settings = {"formula": typed, "points": Dataset.of(X)}
    result = Result(State().changed(settings))
    (a, b), (_, d) = G = result.gram.K
    if not b or a * d >= b**2 or np.hypot(a - d, 2 * b).is_integer():
        return None  # whole eigenvalues are too short to tell a slip from a guess
    plain = Mistake(
        "plain-inner-products", "Those are the inner products. Put each through K.", X @ X.T
    )
    gram = Part(
        "Give the Gram matrix of these two points.",
        Numbers(lambda result: result.gram.K, None, mistakes=(plain,)),
        (
            "Every pair of points has an entry, and so has each point with itself.",
            r"Find $x_1^\top x_1$, $x_1^\top x_2$ and $x_2^\top x_2$, and put each into $K$.",
        ),
        (f"The inner products are ${tex(X @ X.T)}$, so $G = {tex(G)}$.",),
    )
    smallest = Part(
        "Show that $K$ is not a kernel: give the smallest eigenvalue of $G$.",
        Numbers(
            lambda result: result.smallest_eigenvalue,
            traps=("largest-eigenvalue",),
            follows=lambda G: np.linalg.eigvalsh(G)[0] if G[0, 1] == G[1, 0] else None,
        ),
        (
            "The eigenvalues add up to the trace, and their product is the determinant.",
            r"Solve $(G_{11} - \lambda)(G_{22} - \lambda) - G_{12}^2 = 0$.",
        ),
        (
            f"The eigenvalues are "
            rf"${tex((a + d) / 2)} \pm \sqrt{{{tex((a - d) ** 2 / 4 + b**2, 7)}}}$.",
            "A kernel's Gram matrix has no negative eigenvalue, but here the smaller is "
            f"${result.smallest_eigenvalue:.3f}$.",
        ),
        marks=2,
    )
    text = f"Let $K(x, z) = {printed}$, $x_1 = {tex(X[0])}$ and $x_2 = {tex(X[1])}$. {_GRAM}"
    return Problem(settings, text, (gram, smallest))


def _three_points(rng: np.random.Generator) -> Problem:
    X, Z, v = _points(rng, 3), _points(rng, 3, 3), rng.choice([-2, -1, 1, 2], 3)
    gram = Part(
        "Give the Gram matrix of $x_1$, $x_2$ and $x_3$.",
        Numbers("joined_gram", None, ("inputs-for-features",)),
        ("Where the three points lie does not matter.", r"$K(x_i, x_j) = z_i^\top z_j$."),
        (rf"$K(x_i, x_j) = z_i^\top z_j$, so $G = {tex(Z @ Z.T)}$.",),
        marks=2,
    )
    form = Part(
        rf"What is $v^\top G v$ for $v = {tex(v)}$?",
        Numbers(lambda result: v @ result.joined_gram @ v, None, follows=lambda G: v @ G @ v),
        (
            "You can multiply it out, or see it as the squared length of one vector.",
            r"$v^\top G v = \|\sum_i v_i z_i\|^2$.",
        ),
        (
            rf"$\sum_i v_i z_i = {tex(v @ Z)}$, and $v^\top G v$ is its squared length, "
            f"${v @ Z @ Z.T @ v}$.",
        ),
    )
    rows = [(i + 1, f"${tex(X[i])}$", f"${tex(Z[i])}$") for i in range(3)]
    return Problem(
        {"show": "three", "inputs": X, "targets": Z, "reach": 0},
        r"The feature map $\phi$ sends each $x_i$ to its $z_i$, and every other point to 0. Its "
        rf"kernel is $K(a, b) = \phi(a)^\top \phi(b)$. {_GRAM}",
        (gram, form),
        Table("Three points", ("$i$", "$x_i$", "$z_i$"), rows),
    )


def _boundary(rng: np.random.Generator) -> Problem | None:
    (a, b), power = _points(rng, 2, 3), int(rng.integers(2, 4))
    normal, level, shift = 2 * (a - b), b @ b - a @ a, 4 * power
    if (
        not normal.all()
        or not 2 < np.hypot(*a - b) < 6
        or abs(level - shift) > 3 * np.hypot(*normal)
    ):
        return None
    halfway = Mistake(
        "weight-left-out",
        "That line is halfway between a and b. The larger weight on b pushes it towards a.",
        (*normal, level),
    )
    backwards = Mistake(
        "weight-on-wrong-point",
        "You moved the line towards b. The larger weight wins b more of the plane, not less.",
        (*normal, level + shift),
    )
    line = Part(
        "The boundary $h(x) = 0$ is a straight line. Where is it?",
        Boundary((*normal, level - shift), mistakes=(halfway, backwards)),
        (
            "On the boundary the two terms are equal. Take the logarithm of each.",
            rf"Multiply out $\|x - b\|^2 - \|x - a\|^2 = {power} \sigma^2$: the squares "
            f"of $x$ cancel.",
        ),
        (
            rf"Taking logarithms, $-\|x - a\|^2 / 4 = {power} - \|x - b\|^2 / 4$.",
            rf"So $2 (a - b)^\top x + \|b\|^2 - \|a\|^2 = {shift}$.",
            f"The line is ${normal[0]} x_1 {term(normal[1])} x_2 = {shift - level}$.",
        ),
        marks=3,
    )
    return Problem(
        {"show": "gaussian", "sigma": 2, "probe": a, "partner": b},
        rf"{_GAUSSIAN}, with $\sigma = 2$. A classifier uses the sign of "
        f"$h(x) = K(x, a) - e^{power} K(x, b)$, where $a = {tex(a)}$ and $b = {tex(b)}$.",
        (line,),
        figure=Figure("x₁", "x₂", (-5, 5), (-5, 5), [Marks("a", [a], 1), Marks("b", [b], 0)]),
    )


PROBLEMS = (
    ProblemKind("partial-sum", "A partial sum of exp(K)", _partial_sum),
    ProblemKind("gaussian-factors", "The Gaussian's three factors", _factors),
    ProblemKind("negative-eigenvalue", "Refute with an eigenvalue", _eigenvalue),
    ProblemKind("three-points", "A kernel on three points", _three_points),
    ProblemKind("boundary", "Draw a kernel's boundary", _boundary),
)
