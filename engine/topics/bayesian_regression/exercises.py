"""Known slips, and problems to practise on."""

from decimal import Decimal

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .posterior import Posterior
from .precise import floats
from .result import Result, State


class _UpsideDown(Result):
    def ratio(self, sigma2: Decimal, tau2: Decimal) -> Decimal:
        return 1 / super().ratio(sigma2, tau2)


class _Deviations(Result):
    def ratio(self, sigma2: Decimal, tau2: Decimal) -> Decimal:
        return super().ratio(sigma2.sqrt(), tau2.sqrt())


class _SquaredAgain(Result):
    def ratio(self, sigma2: Decimal, tau2: Decimal) -> Decimal:
        return super().ratio(sigma2**2, tau2**2)


class _UnitNoise(Result):
    def ratio(self, sigma2: Decimal, tau2: Decimal) -> Decimal:
        return super().ratio(Decimal(1), tau2)


class _StrayTwo(Result):
    def penalty(self, lam: Decimal) -> Array:
        return super().penalty(2 * lam)


class _FreeIntercept(Result):
    def penalty(self, lam: Decimal) -> Array:
        if not self.rows_used:
            raise InputError("with no points, only the prior fixes the constant term.")
        matrix = super().penalty(lam)
        matrix[0, 0] = 0
        return matrix


class _NoPrior(Result):
    def penalty(self, lam: Decimal) -> Array:
        if not self.least_squares_unique:
            raise InputError("XᵀX has no inverse here.")
        return super().penalty(0 * lam)


class _HighestFirst(Result):
    def listed(self, theta: Array) -> Array:
        return theta[::-1]


class _NoNoise(Result):
    def with_noise(self, doubt: float) -> float:
        return doubt


class _UnscaledCovariance(Result):
    def doubt_at(self, posterior: Posterior, x: float) -> float:
        return super().doubt_at(posterior, x) / self.state.sigma2


SLIPS = (
    Slip(
        "ratio-upside-down",
        _UpsideDown,
        "You used τ²/σ². A wider prior must penalise less, so τ² goes underneath: λ = σ²/τ².",
    ),
    Slip(
        "deviations-for-variances",
        _Deviations,
        "You used σ/τ. The exponents of the Gaussians hold the variances, so λ = σ²/τ².",
    ),
    Slip(
        "variances-squared",
        _SquaredAgain,
        "You squared σ² and τ² again in λ. The numbers given are already the variances.",
    ),
    Slip(
        "noise-left-out-of-penalty",
        _UnitNoise,
        "You took σ² as 1 in λ. Clearing 1/σ² from the squared error multiplies the penalty by σ².",
    ),
    Slip(
        "stray-two",
        _StrayTwo,
        "Your penalty is twice too large. Both exponents carry ½, so the 2s cancel in λ.",
    ),
    Slip(
        "intercept-not-penalised",
        _FreeIntercept,
        "You left θ₀ out of the penalty, as scikit-learn's Ridge does. This prior covers all n + 1 "
        "coefficients: add λ to the whole diagonal.",
    ),
    Slip(
        "prior-left-out",
        _NoPrior,
        "That is plain least squares. The prior adds (σ²/τ²)I to XᵀX before you invert it.",
    ),
    Slip(
        "highest-power-first",
        _HighestFirst,
        "Your coefficients are in reverse order, as np.polyfit and np.vander give them. Start with "
        "the constant term.",
    ),
    Slip(
        "noise-left-out",
        _NoNoise,
        "That is xᵀΣx, the doubt about the curve alone. A new y has noise too: add σ².",
    ),
    Slip(
        "covariance-without-noise",
        _UnscaledCovariance,
        "You took Σ as (XᵀX + λI)⁻¹. The posterior covariance is σ² times that.",
    ),
)

QUESTIONS = (
    Question("Midterm 2", "The MAP estimate for three points", "by-hand", "theta_map"),
    Question(
        "Midterm 2", "The predictive variance for three points", "by-hand", "predictive_variance"
    ),
    Question("Midterm 2", "The MAP estimate of a polynomial", "tamed", "theta_map"),
)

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


def practice(rng: np.random.Generator) -> Problem | None:
    """A line through three or four points, so that the matrix to invert is 2 × 2."""
    x = np.sort(rng.choice(np.arange(-2, 4), rng.integers(3, 5), replace=False))
    y = rng.integers(-3, 6, len(x))
    sigma2, tau2 = [(2, 0.5), (4, 2), (6, 2), (0.5, 0.25), (2, 4), (9, 3)][rng.integers(6)]
    probe = int(rng.integers(-2, 5))
    settings = {"points": Dataset.of_values(x, y), "sigma2": sigma2, "tau2": tau2, "probe": probe}
    result = Result(State().changed(settings))
    if not x.sum() or np.abs(result.theta_map).min() < 0.1:
        return None
    (a, b), (_, d) = A = floats(result.posterior.A)
    model = (
        f"Let y = θ₀ + θ₁x plus Gaussian noise of variance σ² = {sigma2}, with the prior "
        f"θ ~ N(0, τ²I) and τ² = {tau2}."
    )
    given = Table("Training set", ("x", "y"), np.column_stack([x, y]).tolist())
    steps = (
        f"λ = σ²/τ² = {show(result.lam)}. Each row of X is (1, x), so XᵀX + λI has the rows "
        f"{show(A[0])} and {show(A[1])}.",
        f"Its inverse has the rows {show((d, -b))} and {show((-b, a))}, all over the determinant "
        f"{show(a * d - b * b, 6)}.",
    )
    if rng.random() < 0.6:
        return Problem(
            settings,
            "theta_map",
            text=f"{model} Find the MAP estimate (θ₀, θ₁), to three decimals.",
            given=given,
            hint="Solve (XᵀX + (σ²/τ²)I)θ = XᵀY. The first column of X is all ones.",
            solution=(
                *steps,
                f"XᵀY = (Σy, Σxy) = {show(floats(result.sums.XtY))}.",
                f"The inverse times XᵀY is the MAP estimate, {show(result.theta_map)}.",
            ),
            traps=("ratio-upside-down", "intercept-not-penalised", "prior-left-out"),
        )
    return Problem(
        settings,
        "predictive_variance",
        text=f"{model} Find the predictive variance of a new y at x = {show(probe)}, noise "
        "included, to three decimals.",
        given=given,
        hint="The posterior covariance is Σ = σ²(XᵀX + (σ²/τ²)I)⁻¹. You want σ² + xᵀΣx.",
        solution=(
            *steps,
            f"Σ is σ² times that inverse. With x = {show((1, probe))}, "
            f"xᵀΣx = {show(result.posterior.variance_at(probe))}.",
            f"Adding the noise σ² gives {show(result.predictive_variance, 5)}.",
        ),
        traps=("ratio-upside-down", "noise-left-out", "covariance-without-noise"),
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
