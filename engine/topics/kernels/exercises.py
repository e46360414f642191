"""Predictions and practice problems."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .narration import point_name
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Midterm 6c",
        "Pick three different points x and any three vectors z. Is there a valid kernel whose "
        "value at each pair of the x is the inner product of the matching z?",
        "three",
        options=(
            "Yes, always",
            "Only if a linear map takes the x to the z",
            "Only if the x and the z have the same dimension",
            "No, never",
        ),
        reasons=(
            "Any function φ gives a kernel, and φ may send each x to its z",
            "A feature map has to be linear",
            "A feature map cannot change the dimension",
            "Three points cannot determine a kernel",
        ),
        explanation="Define φ to be z at each x, and anything at all elsewhere. φ(u)ᵀφ(v) is a "
        "kernel for every φ, and it has the wanted values.",
    ),
    Prediction(
        "Midterm 3a",
        "K is a valid kernel. Is exp(K) one too?",
        "taylor",
        options=("Yes, always", "Only if K is never negative", "No, never"),
        reasons=(
            "Each partial sum of the series is a kernel, and a limit keeps vᵀKv ≥ 0",
            "A matrix of positive entries is positive semidefinite",
            "The series has infinitely many terms, so φ would be infinite-dimensional",
        ),
        explanation="Powers, positive multiples and sums of kernels are kernels, so each partial "
        "sum has vᵀKv ≥ 0, and so has their limit. Positive entries alone would not be enough.",
    ),
    Prediction(
        "Midterm 3",
        "A formula's Gram matrix on your six points has no negative eigenvalue. Is it a kernel?",
        "cubed",
        options=("It may or may not be", "Yes", "No"),
        reasons=(
            "The condition must hold for every finite set of points",
            "One positive semidefinite Gram matrix is all that Mercer's theorem asks",
            "A kernel's Gram matrix always has a zero eigenvalue",
        ),
        explanation="One set of points can refute a kernel, but cannot prove one. Here the six "
        "points pass, and three others fail.",
    ),
)

# Formulas that are not kernels, each as it is typed and as it is printed.
_INVALID = (
    ("dot(x, z) - {}", "xᵀz − {}"),
    ("{} - norm(x - z)^2", "{} − ‖x − z‖²"),
    ("dot(x, z)^2 - {} * dot(x, z)", "(xᵀz)² − {}xᵀz"),
)


def _two_points(rng: np.random.Generator) -> Array:
    """Draw two different points (2, 2) with small whole coordinates and xᵀz ≠ 0."""
    while True:
        x, z = points = rng.integers(-2, 3, (2, 2))
        if x @ z and (x != z).any():
            return points


def _partial_sum(rng: np.random.Generator) -> Problem | None:
    x, z = _two_points(rng)
    divisor, order = int(rng.integers(2, 4)), int(rng.integers(2, 5))
    if x @ z % divisor == 0:  # a whole K gives answers too short to tell the slips apart
        return None
    settings = {
        "show": "taylor",
        "formula": f"dot(x, z) / {divisor}",
        "order": order,
        "points": Dataset.of([x, z]),
        "probe": x,
        "partner": z,
    }
    result, K, name = Result(State().changed(settings)), x @ z / divisor, "K" + lowered(order)
    terms = ", ".join(show(c * K**j) for j, c in enumerate(result.coefficients()))
    return Problem(
        settings,
        "partial_sum",
        text=f"Let K(x, z) = xᵀz/{divisor}, and let {name} be the series of exp(K) up to the "
        f"power {order}. Find {name}(x, z) at x = {show(x)} and z = {show(z)}, to three decimals.",
        hint="Compute the number K(x, z) first. The series is 1 + K + K²/2! + …",
        solution=(
            f"xᵀz = {show(x @ z)}, so K(x, z) = {show(K)}.",
            f"The terms Kʲ/j! for j from 0 to {order} are {terms}.",
            f"They add up to {show(result.partial_sum, 5)}. Each term is a kernel.",
        ),
        traps=("factorial-left-out", "constant-term-left-out", "one-term-short"),
    )


def _factors(rng: np.random.Generator) -> Problem | None:
    x, z = _two_points(rng)
    sigma = int(rng.integers(3, 5))
    settings = {"show": "gaussian", "sigma": sigma, "probe": x, "partner": z}
    result = Result(State().changed(settings))
    return Problem(
        settings,
        "gaussian_factors",
        text=f"Write the Gaussian kernel with σ = {sigma} as f(x) · f(z) · exp(c·xᵀz), where "
        f"f(0) = 1. Give the three factors at x = {show(x)} and z = {show(z)}, to three decimals.",
        hint="The kernel is exp(−‖x − z‖²/σ²). Multiply out the square.",
        solution=(
            "‖x − z‖² = ‖x‖² − 2xᵀz + ‖z‖², so f(u) = exp(−‖u‖²/σ²) and c = 2/σ².",
            f"‖x‖² = {x @ x}, ‖z‖² = {z @ z}, xᵀz = {show(x @ z)} and σ² = {sigma**2}.",
            f"The factors are {show(result.gaussian_factors)}, and their product is "
            f"{show(result.gaussian_value)}.",
        ),
        traps=("two-sigma-squared", "sigma-unsquared", "half-cross-term"),
    )


def _eigenvalue(rng: np.random.Generator) -> Problem | None:
    x, z = _two_points(rng)
    formulas, c = _INVALID[rng.integers(3)], rng.integers(2, 6)
    typed, printed = (formula.format(c) for formula in formulas)
    settings = {"formula": typed, "points": Dataset.of([x, z])}
    result = Result(State().changed(settings))
    (a, b), (_, d) = result.gram.K
    if result.positive_semidefinite or np.sqrt((a - d) ** 2 + 4 * b**2).is_integer():
        return None  # whole eigenvalues are too short to tell a slip from a guess
    return Problem(
        settings,
        "smallest_eigenvalue",
        text=f"Show that K(x, z) = {printed} is not a kernel: find the smallest "
        f"eigenvalue of its Gram matrix on the points {show(x)} and {show(z)}, to three decimals.",
        hint="A symmetric matrix with rows (a, b) and (b, d) has the eigenvalues "
        "(a + d)/2 ± √((a − d)²/4 + b²).",
        solution=(
            f"The Gram matrix has the rows {show([a, b])} and {show([b, d])}.",
            f"Its eigenvalues are {show((a + d) / 2)} ± √{show((a - d) ** 2 / 4 + b**2, 6)}.",
            f"The smaller is {show(result.smallest_eigenvalue, 5)}, so the matrix is not "
            "positive semidefinite.",
        ),
        traps=("largest-eigenvalue",),
    )


def _three_points(rng: np.random.Generator) -> Problem | None:
    x, z = _two_points(rng)
    inputs, targets = np.vstack([x, z, rng.integers(-2, 3, 2)]), rng.integers(-3, 4, (3, 2))
    if len(np.unique(inputs, axis=0)) < 3 or not targets.any(axis=1).all():
        return None
    rows = [(point_name("x", i), show(inputs[i]), show(targets[i])) for i in range(3)]
    return Problem(
        {"show": "three", "inputs": inputs, "targets": targets, "reach": 0},
        "joined_gram",
        text="φ sends each of these points to its z, and every other point to 0. Give the Gram "
        "matrix of the kernel φ(u)ᵀφ(v) on the three points: nine whole numbers, row by row.",
        given=Table("Three points", ("Point", "x", "z"), rows),
        hint="Where the x lie does not matter, so long as they differ.",
        solution=(
            "K(x⁽ⁱ⁾, x⁽ʲ⁾) = φ(x⁽ⁱ⁾)ᵀφ(x⁽ʲ⁾), which is the inner product of z⁽ⁱ⁾ and z⁽ʲ⁾.",
            f"The rows are {', '.join(map(show, targets @ targets.T))}.",
        ),
        traps=("inputs-for-features",),
    )


PROBLEMS = (
    ProblemKind("partial-sum", "A partial sum of exp(K)", _partial_sum),
    ProblemKind("gaussian-factors", "The Gaussian's three factors", _factors),
    ProblemKind("negative-eigenvalue", "Refute with an eigenvalue", _eigenvalue),
    ProblemKind("three-points", "A kernel on three points", _three_points),
)
