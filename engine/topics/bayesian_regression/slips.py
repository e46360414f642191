"""Known mistakes in the MAP estimate and the predictive variance."""

from decimal import Decimal

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip

from .result import Result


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
    def ordered(self, theta: Array) -> Array:
        return theta[::-1]


class _NoNoise(Result):
    def with_noise(self, variance: float) -> float:
        return variance


class _UnscaledCovariance(Result):
    def variance_at(self, x: float) -> float:
        return super().variance_at(x) / self.state.sigma2


SLIPS = (
    Slip(
        "ratio-upside-down",
        _UpsideDown,
        "You used τ²/σ². A wider prior must penalise less, so τ² is the denominator: λ = σ²/τ².",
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
        "You took σ² as 1 in λ. Multiplying the log posterior by σ² also multiplies the penalty.",
    ),
    Slip(
        "stray-two",
        _StrayTwo,
        "Your λ is twice what it should be. Both exponents have a factor ½, so the 2s cancel.",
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
        "That is xᵀΣx, the posterior variance of the curve alone. A new y has noise too: add σ².",
    ),
    Slip(
        "covariance-without-noise",
        _UnscaledCovariance,
        "You took Σ as (XᵀX + λI)⁻¹. The posterior covariance is σ² times that.",
    ),
)
