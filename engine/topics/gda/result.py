"""What the tab shows of a GDA fit. The maths is in `algorithm`.

Every list of two is indexed by y: 0 for the negative class, and 1 for the positive class.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.results import Results, output, part

from . import algorithm
from .conic import SYNONYMS, BoundaryNames, Conic
from .state import State


class Section(NamedTuple):
    """The model at k places on the line through the probe that is parallel to μ₁ − μ₀."""

    ends: Array  # (2, 2), the first and the last place
    distance: Array  # (k,), signed, from the probe
    log_joint: list[Array]  # (k,) for each class


def _is_singular(mu: Array, Sigma: Array) -> bool:
    """Judge Σ by its correlation, so that the units of the features do not matter."""
    variances = np.diag(Sigma)
    is_constant = variances <= np.maximum((1e-14 * mu) ** 2, 1e-100)
    return bool(is_constant.any() or np.linalg.det(Sigma) <= 1e-12 * variances.prod())


def _covariance_pattern(result: "Result", wrong: tuple[int, ...]) -> str:
    """Say what the wrong entries of Σ₀ (1 to 4) and Σ₁ (5 to 8) have in common."""
    if set(wrong) <= {2, 3, 6, 7}:
        return "The variances are right, so look at the products of the two centred features."
    if not result.state.shared_covariance and (max(wrong) <= 4 or min(wrong) > 4):
        return "One class is right, so look at the points and the mean of the other."
    return ""


class Result(Results[State]):
    # The steps of the computation. Each slip in `exercises` overrides one or two of them.

    def class_covariance(self, y: int) -> Array:
        return algorithm.fit_covariance(self.classes[y], self.means[y])

    def class_weight(self, y: int) -> int:
        return len(self.classes[y])

    def pool(self, Sigma0: Array, Sigma1: Array) -> Array:
        return algorithm.pool_covariances(Sigma0, Sigma1, *map(self.class_weight, (0, 1)))

    def log_joint(self, y: int, x: ArrayLike) -> Array:
        prior = self.phi if y else 1 - self.phi
        return algorithm.log_joint(np.asarray(x), prior, self.means[y], self.covariances[y])

    def log_odds(self, x: ArrayLike) -> Array:
        return np.asarray(self.log_joint(1, x) - self.log_joint(0, x))

    # The fit.

    @part
    def classes(self) -> list[Array]:
        """The training points (m_y, 2) of each class."""
        points = self.state.points
        points.require_every_class()
        return [points.X[points.y == label] for label in (-1, 1)]

    @output("Prior φ of the positive class")
    def phi(self) -> float:
        self.state.points.require_every_class()
        return algorithm.fit_prior(np.where(self.state.points.y > 0, 1.0, 0.0))

    @output("Means μ₀, μ₁")
    def means(self) -> list[Array]:
        return [algorithm.fit_mean(X) for X in self.classes]

    @output("Covariances Σ₀, Σ₁", pattern=_covariance_pattern)
    def covariances(self) -> list[Array]:
        separate = [self.class_covariance(y) for y in (0, 1)]
        return [self.pool(*separate)] * 2 if self.state.shared_covariance else separate

    @part
    def singular_classes(self) -> list[int]:
        return [y for y in (0, 1) if _is_singular(self.means[y], self.covariances[y])]

    @output("A covariance is singular", compare=YesOrNo(("singular",), ("invertible",)))
    def singular(self) -> bool:
        return bool(self.singular_classes)

    # The classifier. A singular covariance has no density, and then each of these is None.

    def _conic_about(self, origin: Array) -> Conic:
        """Return the log-odds as a quadratic in x − `origin`."""
        A, b = algorithm.boundary([mu - origin for mu in self.means], self.covariances)
        return Conic(A, b, float(self.log_odds(origin)))

    @part
    def conic(self) -> Conic | None:
        """The boundary's equation as it is shown, with 0 for what is only rounding error."""
        if self.singular:
            return None
        A, b, c = self._conic_about(np.zeros(2))
        size = np.sqrt(np.diag(np.linalg.inv(self.covariances).sum(axis=0)))
        return Conic(zero_roundoff(A, np.outer(size, size)), zero_roundoff(b, size), c)

    @part
    def midpoint(self) -> Array:
        return np.asarray((self.means[0] + self.means[1]) / 2)

    @part
    def centred_conic(self) -> Conic | None:
        """The equation in x − `midpoint`, which stays accurate for data far from the origin."""
        return None if self.singular else self._conic_about(self.midpoint)

    @output("Boundary", compare=BoundaryNames(SYNONYMS))
    def boundary(self) -> str | None:
        if self.centred_conic is None:
            return None
        A, b, c = self.centred_conic
        L = np.linalg.cholesky(np.mean(self.covariances, axis=0))  # scales the spread to 1
        return Conic(L.T @ A @ L, L.T @ b, c).name()

    @output("Log-odds at the probe")
    def probe_log_odds(self) -> float | None:
        return None if self.singular else float(self.log_odds(self.state.probe))

    @output("P(positive | probe)")
    def probe_probability(self) -> float | None:
        g = self.probe_log_odds
        return None if g is None else float(algorithm.posterior(np.array(g)))

    @output("Training points misclassified")
    def training_errors(self) -> int | None:
        if self.singular:
            return None
        points = self.state.points
        return int((algorithm.predict(self.log_odds(points.X)) != (points.y > 0)).sum())

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    # What the plots draw.

    def log_odds_grid(self, x1: Array, x2: Array) -> Array:
        assert self.centred_conic is not None
        return self.centred_conic.on_grid(x1 - self.midpoint[0], x2 - self.midpoint[1])

    def posterior_grid(self, x1: Array, x2: Array) -> Array:
        return algorithm.posterior(self.log_odds_grid(x1, x2))

    def density_contours(self, y: int) -> Array:
        """Return the ellipses (2, k, 2) at one and two standard deviations from μ_y."""
        variances, directions = np.linalg.eigh(self.covariances[y])
        angles = np.linspace(0, 2 * np.pi, 73)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        ellipse = circle * np.sqrt(variances.clip(0)) @ directions.T
        return np.asarray(self.means[y] + [ellipse, 2 * ellipse])

    @part
    def section(self) -> Section | None:
        if self.singular:
            return None
        apart = self.means[1] - self.means[0]
        spread = np.sqrt(np.trace(self.covariances[0] + self.covariances[1]) / 2)
        length = np.linalg.norm(apart)
        direction = apart / length if length > 1e-9 * spread else np.array([1.0, 0.0])
        middle = (self.midpoint - self.state.probe) @ direction
        reach = length / 2 + 1.6 * spread
        distance = np.linspace(min(middle - reach, 0), max(middle + reach, 0), 121)
        line = self.state.probe + distance[:, None] * direction
        return Section(line[[0, -1]], distance, [self.log_joint(y, line) for y in (0, 1)])
