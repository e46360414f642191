"""Predictions and practice problems."""

from functools import partial
from itertools import combinations

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm
from .result import Result
from .slips import SLIPS
from .state import State

_MAX_ROUNDING_ERROR = 0.008  # relative; the checker calls an answer close up to 0.01


PREDICTIONS = (
    Prediction(
        "Midterm 2",
        "The prior variance τ² grows without bound, at a fixed σ². Where does the MAP θ go?",
        "ridge",
        options=("To the least-squares fit", "To zero", "Off to infinity", "It does not move"),
        reasons=(
            "The term (σ²/τ²)I that is added to XᵀX vanishes",
            "The prior's mean is zero, whatever its variance",
            "A wide prior makes large coefficients the most probable",
            "The mode of a Gaussian does not depend on its variance",
        ),
        explanation="It is (XᵀX + (σ²/τ²)I)⁻¹XᵀY. As τ² grows the added term goes to 0, and the "
        "normal equations are left.",
    ),
)


def _survives_rounding(A: Array, sigma2: float, u: Array, v: Array, answer: Array | float) -> bool:
    """Whether rounding to three decimals changes uA⁻¹v by little, compared with the `answer`.

    A student may round the entries of A⁻¹ or of Σ = σ²A⁻¹, or else the factor 1/det A.
    """
    det = np.linalg.det(A)
    from_entries = 0.0005 * np.abs(u).sum(axis=-1) * np.abs(v).sum() / min(sigma2, 1)
    from_det = np.abs(u @ np.linalg.solve(A, v) * (det * round(1 / det, 3) - 1))
    error = np.maximum(from_entries, from_det) + 0.0005
    return bool(np.all(error < _MAX_ROUNDING_ERROR * np.abs(answer)))


def _two_slips_come_close(state: State, output: str) -> bool:
    """Whether a pair of slips could be blamed for an answer that is only rounded."""
    pairs = (type("Pair", (a.result, b.result), {}) for a, b in combinations(SLIPS, 2))
    right = np.ravel(getattr(Result(state), output))
    errors = (np.abs(getattr(pair(state), output) / right - 1).max() for pair in pairs)
    return any(1e-6 < error < _MAX_ROUNDING_ERROR for error in errors)


def _problem(output: str, rng: np.random.Generator) -> Problem | None:
    """Ask for `output` from a line through three or four points, so that the inverse is 2 × 2."""
    x = np.sort(rng.choice(np.arange(-2, 4), rng.integers(3, 5), replace=False))
    y = rng.integers(-3, 6, len(x))
    sigma2, tau2 = [(2, 0.5), (4, 2), (6, 2), (0.5, 0.25), (2, 4), (9, 3)][rng.integers(6)]
    probe = int(rng.integers(-2, 5))
    settings = {"points": Dataset.of_values(x, y), "sigma2": sigma2, "tau2": tau2, "probe": probe}
    X, features = algorithm.design_matrix(x, 1), np.array([1.0, probe])
    theta = algorithm.map_estimate(X, y.astype(float), sigma2, tau2)
    Sigma = algorithm.posterior_covariance(X, sigma2, tau2)
    variance = algorithm.predict(features, theta, Sigma, sigma2)[1]
    (a, b), (_, d) = A = algorithm.ridge_matrix(X, sigma2 / tau2)
    if output == "theta_map":
        is_stable = _survives_rounding(A, sigma2, np.eye(2), X.T @ y, theta)
    else:
        is_stable = _survives_rounding(A, sigma2, features, features, variance / sigma2)
    if not x.sum() or not is_stable or _two_slips_come_close(State().changed(settings), output):
        return None
    model = (
        f"Let y = θ₀ + θ₁x plus Gaussian noise of variance σ² = {sigma2}, with the prior "
        f"θ ~ N(0, τ²I) and τ² = {tau2}."
    )
    given = Table.of_columns("Training set", {"x": x, "y": y})
    steps = (
        f"λ = σ²/τ² = {show(sigma2 / tau2)}. Each row of X is (1, x), so XᵀX + λI has the rows "
        f"{show(A[0])} and {show(A[1])}.",
        f"Its inverse has the rows {show((d, -b))} and {show((-b, a))}, all divided by the "
        f"determinant {show(a * d - b * b, 6)}.",
    )
    if output == "theta_map":
        return Problem(
            settings,
            output,
            text=f"{model} Find the MAP estimate (θ₀, θ₁), to three decimals.",
            given=given,
            hint="Solve (XᵀX + (σ²/τ²)I)θ = XᵀY. The first column of X is all ones.",
            solution=(
                *steps,
                f"XᵀY = (Σy, Σxy) = {show(X.T @ y)}.",
                f"The inverse times XᵀY is the MAP estimate, {show(theta)}.",
            ),
            traps=("ratio-upside-down", "intercept-not-penalised", "prior-left-out"),
            ruled_out=("noise-left-out", "covariance-without-noise"),
        )
    return Problem(
        settings,
        output,
        text=f"{model} Find the predictive variance of a new y at x = {show(probe)}, noise "
        "included, to three decimals.",
        given=given,
        hint="The posterior covariance is Σ = σ²(XᵀX + (σ²/τ²)I)⁻¹. You want σ² + xᵀΣx.",
        solution=(
            *steps,
            f"Σ is σ² times that inverse. With x = {show((1, probe))}, "
            f"xᵀΣx = {show(variance - sigma2, 5)}.",
            f"Adding the noise variance σ² gives {show(variance, 5)}.",
        ),
        traps=("ratio-upside-down", "noise-left-out", "covariance-without-noise"),
        ruled_out=("highest-power-first",),
    )


PROBLEMS = (
    ProblemKind("map-estimate", "The MAP estimate", partial(_problem, "theta_map")),
    ProblemKind("variance", "The predictive variance", partial(_problem, "predictive_variance")),
)
