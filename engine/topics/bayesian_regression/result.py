"""The posterior, least squares and the prediction, for all the points or the first few."""

from dataclasses import replace
from decimal import Decimal, localcontext

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.numerics.decimal_algebra import decimals
from mlchalk.engine.numerics.polynomial_sums import Sums, sums_of
from mlchalk.engine.numerics.solution_set import AnySolution

from .parameter_plane import Plane, plane_of
from .posterior import LeastSquares, Posterior
from .ridge_path import Path, Span, path_over, span_of
from .state import MAX_DEGREE, State


def _null_space(result: "Result") -> Array:
    """A basis (r, n + 1) of the θ with Xθ = 0: the polynomials that are 0 at every x."""
    roots = np.unique(result.state.points.x)
    r = result.state.degree + 1 - len(roots)
    return np.array([np.pad(np.poly(roots)[::-1], (k, r - 1 - k)) for k in range(r)])


class Result(Results[State]):
    """The first five methods are the steps that slips override."""

    def ratio(self, sigma2: Decimal, tau2: Decimal) -> Decimal:
        return sigma2 / tau2

    def penalty(self, lam: Decimal) -> Array:
        """The matrix λI (n + 1, n + 1), which covers the constant term too."""
        return np.diag([lam] * (self.state.degree + 1))

    def ordered(self, theta: Array) -> Array:
        return theta

    def with_noise(self, variance: float) -> float:
        return variance + self.state.sigma2

    def variance_at(self, x: float) -> float:
        return self.posterior.variance_at(x)

    @part
    def sums(self) -> Sums:
        return sums_of(self.state.points.xy, self.state.degree)

    @part
    def posterior(self) -> Posterior:
        sigma2, tau2 = decimals([self.state.sigma2, self.state.tau2])
        with localcontext(prec=60):
            lam = self.ratio(sigma2, tau2)
        return Posterior(self.state.points.x, self.sums, self.penalty(lam), sigma2)

    @part
    def least_squares(self) -> LeastSquares | None:
        return LeastSquares(self.state.points.xy, self.sums) if self.rows_used else None

    @output("MAP θ, constant term first")
    def theta_map(self) -> Array:
        return self.ordered(self.posterior.theta)

    @output("Posterior s.d. of each θ")
    def theta_deviations(self) -> Array:
        return self.ordered(self.posterior.deviations)

    @output("θ by least squares", compare=AnySolution(_null_space))
    def theta_least_squares(self) -> Array | None:
        return self.ordered(self.least_squares.theta) if self.least_squares else None

    @output("Least squares is unique", compare=YesOrNo(("unique",), ("singular",)))
    def least_squares_unique(self) -> bool:
        return bool(self.least_squares and self.least_squares.is_unique)

    @output("Ridge penalty λ = σ²/τ²")
    def lam(self) -> float:
        return float(self.ratio(*decimals([self.state.sigma2, self.state.tau2])))

    @output("Predictive mean at the probe")
    def predictive_mean(self) -> float:
        return self.posterior.mean_at(self.state.probe)

    @part
    def curve_variance(self) -> float:
        """The posterior variance xᵀΣx of the curve at the probe, without the noise."""
        return self.variance_at(self.state.probe)

    @output("Predictive variance, with noise")
    def predictive_variance(self) -> float:
        return self.with_noise(self.curve_variance)

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def normals(self) -> Array:
        """Standard normals (samples, n + 1), fixed so that samples follow the data smoothly."""
        rng = np.random.default_rng(self.state.seed)
        return rng.standard_normal((self.state.samples, MAX_DEGREE + 1))[:, : self.state.degree + 1]

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        noise = self.least_squares and self.least_squares.noise_variance
        return {"sigma2": {"residuals": noise}} if noise else {}

    @part.when(lambda state: state.shows_parameters)
    def plane(self) -> Plane:
        return plane_of(self.posterior, self.state.shown_pair, decimals(self.state.tau2).item())

    @part
    def span(self) -> Span:
        least = self.least_squares.least_eigenvalue if self.least_squares else 1.0
        return span_of(self.sums, least, self.lam)

    @part.when(lambda state: state.shows_path)
    def path(self) -> Path:
        return path_over(self.sums, self.span)

    @part
    def timeline(self) -> Timeline | None:
        count = self.rows_used
        return Timeline(count, "Points", max(1.5, count / 12)) if count else None

    def compute_step(self, step: int) -> None:
        self.at_step(step)

    def is_step_ready(self, step: int) -> bool:
        return step >= self.rows_used or self.is_cached(("first", step))

    def at_step(self, step: int) -> "Result":
        """The result on the first `step` points only."""

        def on_first_points(whole: Result) -> Result:
            result = Result(replace(whole.state, points=whole.state.points.taken(slice(step))))
            span = whole.span
            result.cached(Result.span, lambda _: span)  # so that the path's axis holds still
            return result.compute_fast()

        return self if step >= self.rows_used else self.cached(("first", step), on_first_points)
