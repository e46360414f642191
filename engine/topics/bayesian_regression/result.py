"""Bayesian linear regression on the features (1, x, …, xⁿ), for a degree n of up to 20.

The prior is θ ~ N(0, τ²I), and y | x, θ ~ N(θᵀx, σ²). The closed form is in `posterior`.
"""

from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Number
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind

from .path import Path, Span, path_over, span_of
from .plane import Plane, plane_of
from .posterior import LeastSquares, Posterior
from .precise import decimals
from .sums import Sums, sums_of

MAX_DEGREE = 20
VARIANCE_LIMITS = (1e-30, 1e30)
_VIEWS = {
    "all": "All three plots",
    "parameters": "Fit and parameter space",
    "path": "Fit and coefficients' path",
    "fit": "Fit alone",
}


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of_values([], []), DatasetKind("values"), "Points", "The training set", place="view"
    )
    degree: int = setting(
        1, Integer(0, MAX_DEGREE, (0, 12)), "Degree n", "The features are 1, x, x², … up to xⁿ"
    )
    sigma2: float = setting(
        1.0,
        Number(*VARIANCE_LIMITS, (0.001, 1000), log=True),
        "Noise σ²",
        "The variance of y about the curve",
    )
    tau2: float = setting(
        1.0,
        Number(*VARIANCE_LIMITS, (0.001, 1e6), log=True),
        "Prior τ²",
        "The prior variance of each coefficient",
    )
    show: str = setting("all", Choice(_VIEWS), "Show", "Which plots to show")
    probe: float = setting(0.0, Number(), "Probe", "The x at which y is predicted", place="more")
    pair: tuple[int, ...] = setting(
        (0, 1),
        ListOf(Integer(0, MAX_DEGREE), 2, 2),
        "Plane of θ",
        "The two coefficients that parameter space shows, numbered from 0",
        place="more",
        when=lambda state: state.degree > 1 and state.show in ("all", "parameters"),
    )
    samples: int = setting(
        6, Integer(0, 30, (0, 12)), "Samples", "How many θ to draw from the posterior", place="more"
    )
    seed: int = setting(0, SEED, "Seed", "Chooses the posterior samples", place="more")

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre[0])

    @property
    def shown_pair(self) -> tuple[int, int]:
        """The two coefficients asked for, or the nearest two that this degree has."""
        first, second = (min(k, self.degree) for k in self.pair)
        if first != second or not self.degree:
            return first, second
        return (first - 1, first) if first else (0, 1)


class PlotArea(NamedTuple):
    """All that is shown of the first so many points."""

    posterior: Posterior
    least_squares: LeastSquares | None
    plane: Plane
    path: Path | None
    probe_mean: float
    probe_doubt: float


class Result(Results[State]):
    _latest: PlotArea | None = None

    def ratio(self, sigma2: Decimal, tau2: Decimal) -> Decimal:
        """λ"""
        return sigma2 / tau2

    def penalty(self, lam: Decimal) -> Array:
        """λI, with a row for the constant term too."""
        return np.diag([lam] * (self.state.degree + 1))

    def listed(self, theta: Array) -> Array:
        """θ as it is reported: the constant term first."""
        return theta

    def with_noise(self, doubt: float) -> float:
        return doubt + self.state.sigma2

    def doubt_at(self, posterior: Posterior, x: float) -> float:
        return posterior.variance_at(x)

    def posterior_of(self, x: Array, sums: Sums) -> Posterior:
        sigma2, tau2 = decimals([self.state.sigma2, self.state.tau2])
        with localcontext(prec=60):
            lam = self.ratio(sigma2, tau2)
        return Posterior(x, sums, self.penalty(lam), sigma2)

    @part
    def sums(self) -> Sums:
        return sums_of(self.state.points.xy, self.state.degree)

    @part
    def posterior(self) -> Posterior:
        return self.posterior_of(self.state.points.x, self.sums)

    @part
    def least_squares(self) -> LeastSquares | None:
        return LeastSquares(self.state.points.xy, self.sums) if self.rows_used else None

    @output("MAP θ, constant term first")
    def theta_map(self) -> Array:
        return self.listed(self.posterior.theta)

    @output("Posterior s.d. of each θ")
    def theta_deviations(self) -> Array:
        return self.listed(self.posterior.deviations)

    @output("θ by least squares")
    def theta_least_squares(self) -> Array | None:
        return self.listed(self.least_squares.theta) if self.least_squares else None

    @output("Least squares is unique")
    def least_squares_unique(self) -> bool:
        return bool(self.least_squares and self.least_squares.is_unique)

    @output("Ridge penalty λ = σ²/τ²")
    def lam(self) -> float:
        return float(self.ratio(*decimals([self.state.sigma2, self.state.tau2])))

    @output("Predictive mean at the probe")
    def predictive_mean(self) -> float:
        return self.posterior.mean_at(self.state.probe)

    @output("Predictive variance, with noise")
    def predictive_variance(self) -> float:
        return self.with_noise(self.doubt_at(self.posterior, self.state.probe))

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def normals(self) -> Array:
        """The same numbers whatever the data, so that a sample moves smoothly as the data does."""
        rng = np.random.default_rng(self.state.seed)
        return rng.standard_normal((self.state.samples, MAX_DEGREE + 1))[:, : self.state.degree + 1]

    @part
    def timeline(self) -> Timeline | None:
        count = self.rows_used
        return Timeline(count, "Points", max(1.5, count / 12)) if count else None

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        noise = self.least_squares and self.least_squares.noise
        return {"sigma2": {"residuals": noise}} if noise else {}

    @part
    def span(self) -> Span | None:
        """Of the path, if that is shown. It holds still while points are added."""
        if self.state.show not in ("all", "path"):
            return None
        least = self.least_squares.least_eigenvalue if self.least_squares else 1.0
        return span_of(self.sums, least, self.lam)

    @part
    def whole(self) -> PlotArea:
        return self._stage(self.posterior, self.least_squares)

    def after(self, count: int) -> PlotArea:
        """With only the first `count` points. That is one small solve, so it is made on demand."""
        if count >= self.rows_used:
            return self.whole
        if self._latest is None or len(self._latest.posterior.x) != count:
            xy = self.state.points.xy[:count]
            sums = sums_of(xy, self.state.degree)
            least_squares = LeastSquares(xy, sums) if count else None
            self._latest = self._stage(self.posterior_of(xy[:, 0], sums), least_squares)
        return self._latest

    def _stage(self, posterior: Posterior, least_squares: LeastSquares | None) -> PlotArea:
        state = self.state
        return PlotArea(
            posterior,
            least_squares,
            plane_of(posterior, state.shown_pair, decimals(state.tau2).item()),
            self.span and path_over(posterior.sums, self.span),
            posterior.mean_at(state.probe),
            posterior.variance_at(state.probe),
        )
