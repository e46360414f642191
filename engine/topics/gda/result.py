"""Gaussian discriminant analysis: x | y ~ N(μ_y, Σ_y), fitted by maximum likelihood.

Lists of two are ordered (negative class, positive class). The log-odds is that of the positive.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair, zero_roundoff
from mlchalk.engine.core.kinds import PAIR, Switch
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.sigmoid import sigmoid

from .conic import Conic


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The training set", place="view"
    )
    shared_covariance: bool = setting(
        False,
        Switch(),
        "One covariance Σ for both classes",
        "Off, each class has its own: Σ₀ and Σ₁",
    )
    probe: Pair = setting((0.0, 0.0), PAIR, "Probe", "The point x whose posterior is worked out")

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre)


class Gaussian(NamedTuple):
    mean: Array
    covariance: Array

    @property
    def is_singular(self) -> bool:
        """Judged by the correlation, so that the features' units do not matter."""
        variances = np.diag(self.covariance)
        is_flat = variances <= np.maximum((1e-14 * self.mean) ** 2, 1e-100)
        return bool(is_flat.any() or np.linalg.det(self.covariance) <= 1e-12 * variances.prod())

    def distance2(self, x1: Array | float, x2: Array | float) -> Array:
        """(x − μ)ᵀ Σ⁻¹ (x − μ)"""
        P, d1, d2 = np.linalg.inv(self.covariance), x1 - self.mean[0], x2 - self.mean[1]
        return np.asarray(P[0, 0] * d1**2 + 2 * P[0, 1] * d1 * d2 + P[1, 1] * d2**2)

    def ellipse(self, deviations: float) -> Array:
        variances, directions = np.linalg.eigh(self.covariance)
        angles = np.linspace(0, 2 * np.pi, 73)
        circle = deviations * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self.mean + circle * np.sqrt(variances.clip(0)) @ directions.T)


class Section(NamedTuple):
    """The model along the line through the probe, parallel to μ₁ − μ₀."""

    ends: Array
    distance: Array  # from the probe
    log_joint: list[Array]


class Result(Results[State]):
    def divisor(self, count: int, means: int) -> int:
        """What the scatter of `count` points about `means` fitted means is divided by."""
        return count

    def pooled(self, scatters: list[Array]) -> Array:
        return np.asarray((scatters[0] + scatters[1]) / self.divisor(len(self.state.points), 2))

    def log_prior(self, y: int) -> float:
        return float(np.log(self.phi if y else 1 - self.phi))

    def log_normaliser(self, y: int) -> float:
        return float(np.log(2 * np.pi) + np.linalg.slogdet(self.gaussians[y].covariance)[1] / 2)

    def log_joint(self, y: int, x1: Array | float, x2: Array | float) -> Array:
        """log p(x | y) + log p(y)"""
        return self.log_prior(y) - self.log_normaliser(y) - self.gaussians[y].distance2(x1, x2) / 2

    def log_odds(self, x1: Array | float, x2: Array | float) -> Array:
        return np.asarray(self.log_joint(1, x1, x2) - self.log_joint(0, x1, x2))

    def posterior(self, x1: Array | float, x2: Array | float) -> Array:
        return sigmoid(self.log_odds(x1, x2))

    def log_odds_grid(self, xs: Array, ys: Array) -> Array:
        return self.log_odds(xs[None, :], ys[:, None])

    def posterior_grid(self, xs: Array, ys: Array) -> Array:
        return self.posterior(xs[None, :], ys[:, None])

    @part
    def classes(self) -> list[Array]:
        points = self.state.points
        points.require_every_class()
        return [points.X[points.y == label] for label in (-1, 1)]

    @output("Prior φ of the positive class")
    def phi(self) -> float:
        return len(self.classes[1]) / len(self.state.points)

    @output("Means μ₀, μ₁")
    def means(self) -> list[Array]:
        return [X.mean(axis=0) for X in self.classes]

    @output("Covariances Σ₀, Σ₁")
    def covariances(self) -> list[Array]:
        scatters = [(X - mu).T @ (X - mu) for X, mu in zip(self.classes, self.means, strict=True)]
        if self.state.shared_covariance:
            return [self.pooled(scatters)] * 2
        return [S / self.divisor(len(X), 1) for S, X in zip(scatters, self.classes, strict=True)]

    @part
    def gaussians(self) -> list[Gaussian]:
        return list(map(Gaussian, self.means, self.covariances))

    @output("A covariance is singular")
    def singular(self) -> bool:
        return any(gaussian.is_singular for gaussian in self.gaussians)

    @part
    def conic(self) -> Conic | None:
        if self.singular:
            return None
        (mu0, mu1), (P0, P1) = self.means, np.linalg.inv(self.covariances)
        size = np.sqrt(np.diag(P0 + P1))
        A = zero_roundoff((P0 - P1) / 2, np.outer(size, size))
        return Conic(A, zero_roundoff(P1 @ mu1 - P0 @ mu0, size), float(self.log_odds(0.0, 0.0)))

    @output("Boundary")
    def boundary(self) -> str | None:
        if self.singular:
            return None
        # Named in coordinates where the data has unit size, so that "zero" has a meaning.
        centre, P = np.mean(self.means, axis=0), np.linalg.inv(self.covariances)
        L = np.linalg.cholesky(np.mean(self.covariances, axis=0))
        slope = P[1] @ (self.means[1] - centre) - P[0] @ (self.means[0] - centre)
        return Conic(L.T @ (P[0] - P[1]) @ L / 2, L.T @ slope, float(self.log_odds(*centre))).name()

    @output("Log-odds at the probe")
    def probe_log_odds(self) -> float | None:
        return None if self.singular else float(self.log_odds(*self.state.probe))

    @output("P(positive | probe)")
    def probe_probability(self) -> float | None:
        return None if self.singular else float(self.posterior(*self.state.probe))

    @output("Training points misclassified")
    def training_errors(self) -> int | None:
        if self.singular:
            return None
        points = self.state.points
        return int(((self.log_odds(*points.X.T) > 0) != (points.y > 0)).sum())

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def section(self) -> Section | None:
        if self.singular:
            return None
        apart = self.means[1] - self.means[0]
        spread = np.sqrt(np.trace(self.covariances[0] + self.covariances[1]) / 2)
        length = np.linalg.norm(apart)
        direction = apart / length if length > 1e-9 * spread else np.array([1.0, 0.0])
        middle = (np.mean(self.means, axis=0) - self.state.probe) @ direction
        reach = length / 2 + 1.6 * spread
        distance = np.linspace(min(middle - reach, 0), max(middle + reach, 0), 121)
        line = self.state.probe + distance[:, None] * direction
        return Section(line[[0, -1]], distance, [self.log_joint(y, *line.T) for y in (0, 1)])
