"""Predictions and practice problems."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.dataset import Dataset

from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "PCA",
        "You turn a direction so that it keeps more variance. What happens to the mean squared "
        "distance from the points to its line?",
        "turn",
        options=(
            "It falls by the same amount",
            "It rises",
            "It stays the same",
            "It can do either",
        ),
        reasons=(
            "By Pythagoras the two add up to the total variance",
            "Points that are more spread out are further from the line",
            "Distances do not depend on the direction",
            "It depends on whether the points are Gaussian",
        ),
        explanation="Each point's squared distance from the mean is its squared score plus its "
        "squared distance from the line. So the most variance and the least error are the same "
        "aim.",
    ),
    Prediction(
        "PCA",
        "One feature is changed from metres to centimetres. What happens to the first direction?",
        "units",
        options=(
            "It turns towards that feature's axis",
            "Nothing",
            "It turns away from that feature's axis",
        ),
        reasons=(
            "That feature's variance becomes 10,000 times as large",
            "The correlations do not change",
            "A feature in larger numbers needs a smaller weight",
        ),
        explanation="PCA follows variance, and variance depends on units. Standardise features "
        "whose units cannot be compared.",
    ),
)


def _four_points(rng: np.random.Generator) -> tuple[Array, Result]:
    """Whole points (4, 2) on two perpendicular axes, so that the eigenvectors are simple."""
    long = np.array([(1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2)])[rng.integers(6)]
    short, stretch = np.array([-long[1], long[0]]), rng.integers(2, 5)
    corners = np.array([(stretch, 1), (stretch, -1), (-stretch, 1), (-stretch, -1)])
    X = rng.permutation(corners) @ np.array([long, short]) + rng.integers(1, 5, 2)
    return X, Result(State().changed({"points": Dataset.of(X)}))


def _listed(X: Array) -> str:
    return f"The examples are {', '.join(map(show, X))}."


def _covariance_step(result: Result) -> str:
    (a, b), (_, c) = result.S
    return (
        f"The mean is μ = {show(result.mean)}. The means of the products of the centred features "
        f"are S₁₁ = {show(a)}, S₁₂ = {show(b)} and S₂₂ = {show(c)}."
    )


_OF_DIVISOR = ("unbiased-covariance", "sum-not-divided")


def _variances(rng: np.random.Generator) -> Problem:
    X, result = _four_points(rng)
    trace, determinant = np.trace(result.S), round(np.linalg.det(result.S))
    return Problem(
        {"points": Dataset.of(X), "show_best": True},
        "variances",
        text=f"{_listed(X)} Find the variance along each of the two principal directions, to two "
        "decimals. A variance divides by the number of examples.",
        hint="They come from one 2 × 2 matrix, which is made from the centred examples.",
        solution=(
            _covariance_step(result),
            f"The eigenvalues solve λ² − {show(trace)}λ + {determinant} = 0, "
            f"so they are {show(result.variances)}.",
        ),
        traps=(*_OF_DIVISOR, "not-centred", "standardised", "deviations-for-variances"),
    )


def _variance_kept(rng: np.random.Generator) -> Problem:
    X, result = _four_points(rng)
    direction = np.array([(3, 4), (4, 3), (3, -4), (4, -3), (1, 3), (3, 1)])[rng.integers(6)]
    squared_length, product = direction @ direction, direction @ result.S @ direction
    return Problem(
        {"points": Dataset.of(X), "direction": direction},
        "variance_kept",
        text=f"{_listed(X)} Project them onto the line through their mean in the direction "
        f"v = {show(direction)}. Find the variance of the projections, to two decimals. A variance "
        "divides by the number of examples.",
        hint="A projection is measured along a direction of length 1.",
        solution=(
            _covariance_step(result),
            f"The variance is vᵀSv/‖v‖² = {show(product, 6)}/{squared_length} = "
            f"{show(product / squared_length, 6)}.",
        ),
        traps=(*_OF_DIVISOR, "not-centred", "direction-not-unit"),
    )


def _rebuilt_row(rng: np.random.Generator) -> Problem:
    X, result = _four_points(rng)
    return Problem(
        {"points": Dataset.of(X), "show": "rebuild"},
        "row_rebuilt",
        text=f"{_listed(X)} Keep only the first principal component. Rebuild the first example "
        "from it, and give both coordinates to two decimals.",
        hint="The rebuilt example is the nearest point on a line. Which line?",
        solution=(
            _covariance_step(result),
            f"The larger eigenvalue, {show(result.variances[0])}, has the unit eigenvector "
            f"u = {show(result.directions[0])}.",
            f"The score is z = uᵀ(x − μ) = {show(result.row_scores[0])}, "
            f"and μ + zu = {show(result.row_rebuilt)}.",
        ),
        traps=("smallest-first", "mean-not-added", "not-centred"),
    )


PROBLEMS = (
    ProblemKind("variances", "The principal variances", _variances),
    ProblemKind("variance-kept", "Variance along a direction", _variance_kept),
    ProblemKind("rebuild", "Rebuild an example", _rebuilt_row),
)
