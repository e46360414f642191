"""What the tab shows of a GDA fit. The maths is in `algorithm`.

Every list is indexed by the class y. Of two classes, 0 is the negative and 1 the positive.
Densities come from `gaussians`, which factorises each covariance once for all points.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.gaussians import Gaussian, factorised, is_constant
from mlchalk.engine.numerics.validation import Classifier

from . import algorithm
from .conic import SYNONYMS, BoundaryNames, Conic
from .drawing import Marginals, Section, Slice
from .state import State

MAX_ENTRIES = 100_000  # of all the covariances, for them to be an output


def is_conic(state: State) -> bool:
    """Whether there are two classes in the plane, so that the boundary is a conic section."""
    return state.points.d == state.points.k == 2


def _has_many_classes(state: State) -> bool:
    return state.points.k > 2


def _covariance_pattern(result: "Result", wrong: tuple[int, ...]) -> str:
    """Say what the wrong entries of the covariances, numbered from 1, have in common."""
    points = result.state.points
    shape = points.k, points.d, points.d
    classes, rows, columns = np.unravel_index(np.subtract(wrong, 1), shape)
    if (rows != columns).all():
        return "The variances are right, so look at the products of the two centred features."
    if result.state.shared_covariance or len(set(classes)) > 1:
        return ""
    if points.k == 2:
        return "One class is right, so look at the points and the mean of the other."
    return "Only one class is wrong, so look at its points and its mean."


class Result(Classifier[State]):
    # The steps of the computation. Each slip in `slips` overrides one or two of them.

    def class_covariance(self, y: int) -> Array:
        checkpoint()
        return algorithm.fit_covariance(self.classes[y], self.means[y])

    def class_weights(self) -> list[int]:
        return [len(X) for X in self.classes]

    def pool(self, Sigmas: Iterable[Array]) -> Array:
        return algorithm.pool_covariances(Sigmas, self.class_weights())

    def log_priors(self) -> Array:
        return np.asarray(np.log(self.priors))

    def log_density(self, gaussian: Gaussian, x: ArrayLike) -> Array:
        checkpoint()
        return gaussian.log_density(x)

    def log_joints(self, x: ArrayLike) -> Array:
        """Return ℓ_y(x) (..., k) for points x (..., d)."""
        densities = [self.log_density(each, x) for each in self.gaussians]
        return np.asarray(np.stack(densities, axis=-1) + self.log_priors())

    def discriminants(self, x: ArrayLike) -> Array:
        """Return `log_joints`, less any term that is the same for every class."""
        if not self.state.shared_covariance or is_conic(self.state):
            return self.log_joints(x)
        centre, weights, offsets = self.linear_form
        return np.asarray((x - centre) @ weights + offsets + self.log_priors())

    def log_odds(self, x: ArrayLike) -> Array:
        ell = self.discriminants(x)
        return np.asarray(ell[..., 1] - ell[..., 0])

    # The fit.

    @part
    def classes(self) -> list[Array]:
        """The training points (m_y, d) of each class."""
        points = self.state.points
        points.require_every_class()
        return [points.X[points.target == y] for y in range(points.k)]

    @output("Prior φ of the positive class")
    def phi(self) -> float | None:
        return float(self.priors[1]) if len(self.priors) == 2 else None

    @output("Priors", when=_has_many_classes)
    def priors(self) -> Array:
        points = self.state.points
        points.require_every_class()
        return algorithm.fit_priors(np.asarray(points.target))

    @output("Means μ₀, μ₁, …", when=is_conic)
    def means(self) -> list[Array]:
        return [algorithm.fit_mean(X) for X in self.classes]

    @part.when(is_conic)
    def Sigmas(self) -> list[Array]:
        """The covariance (d, d) that each class uses."""
        k = len(self.classes)
        separate = map(self.class_covariance, range(k))
        return [self.pool(separate)] * k if self.state.shared_covariance else list(separate)

    @output("Covariances Σ₀, Σ₁, …", when=is_conic, pattern=_covariance_pattern)
    def covariances(self) -> list[Array] | None:
        points = self.state.points
        return self.Sigmas if points.k * points.d**2 <= MAX_ENTRIES else None

    @part
    def small_classes(self) -> list[int]:
        """The classes whose covariance is singular because it comes from too few points."""
        points = self.state.points
        if self.state.shared_covariance:
            return list(range(points.k)) if len(points) - points.k < points.d else []
        return [y for y, X in enumerate(self.classes) if len(X) <= points.d]

    @part
    def factors(self) -> list[Gaussian | None]:
        """Each class's Gaussian, or None if it is singular. Too few points give an empty list."""
        if self.small_classes:
            return []
        if not self.state.shared_covariance:
            return list(map(factorised, self.means, self.Sigmas))
        shared = factorised(np.abs(self.means).max(axis=0), self.Sigmas[0])
        return [shared and shared._replace(mean=mu) for mu in self.means]

    @property
    def gaussians(self) -> list[Gaussian]:
        return [each for each in self.factors if each]

    @part
    def singular_classes(self) -> list[int]:
        return self.small_classes or [y for y, each in enumerate(self.factors) if each is None]

    @part
    def constant_features(self) -> Array:
        """Which features (d,) do not vary under the first singular covariance that was fitted."""
        if self.small_classes or not self.singular_classes:
            return np.zeros(self.state.points.d, bool)
        y = self.singular_classes[0]
        return is_constant(self.means[y], self.Sigmas[y])

    @output("A covariance is singular", compare=YesOrNo(("singular",), ("invertible",)))
    def singular(self) -> bool:
        return bool(self.singular_classes)

    # The classifier. A singular covariance has no density, and then each of these is None.

    @part.when(lambda state: False)
    def linear_form(self) -> tuple[Array, Array, Array]:
        """With one Σ: a centre (d,), and weights (d, k) and offsets (k,) for x less the centre."""
        centre, whitener = np.mean(self.means, axis=0), self.gaussians[0].whitener
        whitened = whitener @ (self.means - centre).T
        return centre, whitener.T @ whitened, -(whitened**2).sum(axis=0) / 2

    def _conic_about(self, origin: Array) -> Conic:
        """Return the log-odds as a quadratic in x − `origin`."""
        A, b = algorithm.boundary([mu - origin for mu in self.means], self.Sigmas)
        return Conic(A, b, float(self.log_odds(origin)))

    @part
    def conic(self) -> Conic | None:
        """The boundary's equation as it is shown, with 0 for what is only rounding error."""
        if self.singular or not is_conic(self.state):
            return None
        A, b, c = self._conic_about(np.zeros(2))
        size = np.sqrt(np.diag(np.linalg.inv(self.Sigmas).sum(axis=0)))
        return Conic(zero_roundoff(A, np.outer(size, size)), zero_roundoff(b, size), c)

    @output("Boundary", compare=BoundaryNames(SYNONYMS))
    def boundary(self) -> str | None:
        if self.singular:
            return None
        if is_conic(self.state):
            A, b, c = self._conic_about(np.mean(self.means, axis=0))
            L = np.linalg.cholesky(np.mean(self.Sigmas, axis=0))  # scales the spread to 1
            return Conic(L.T @ A @ L, L.T @ b, c).name()
        first, spread = self.Sigmas[0], np.sqrt(np.diag(self.Sigmas[0]))
        is_linear = self.state.shared_covariance or all(
            (np.abs(Sigma - first) <= 1e-9 * np.outer(spread, spread)).all()
            for Sigma in self.Sigmas[1:]
        )
        return "linear" if is_linear else "quadratic"

    @part
    def probe_log_joints(self) -> Array | None:
        return None if self.singular else self.log_joints(self.state.probe)

    @output("Log-odds at the probe")
    def probe_log_odds(self) -> float | None:
        if self.singular or _has_many_classes(self.state):
            return None
        return float(self.log_odds(self.state.probe))

    @output("Posteriors at the probe", when=_has_many_classes)
    def probe_posteriors(self) -> Array | None:
        return None if self.singular else self.posteriors(self.state.probe)

    @output("P(positive | probe)")
    def probe_probability(self) -> float | None:
        posteriors = self.probe_posteriors
        return None if posteriors is None or len(posteriors) > 2 else float(posteriors[1])

    def posteriors(self, x: ArrayLike) -> Array:
        return algorithm.posteriors(self.discriminants(x))

    @part
    def training_discriminants(self) -> Array | None:
        return None if self.singular else self.discriminants(self.state.points.X)

    def predict(self, data: Dataset) -> Array | None:
        if self.singular:
            return None
        known = self.training_discriminants if data is self.state.points else None
        return algorithm.predict(self.discriminants(data.X) if known is None else known)

    def decision_scores(self, data: Dataset) -> Array | None:
        return None if self.singular or data.k > 2 else self.log_odds(data.X)

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    # What the plots draw.

    def marginals_of(self, columns: list[int]) -> Marginals:
        means = np.array(self.means)[:, columns]
        Sigmas = list(map(algorithm.fit_covariance, (X[:, columns] for X in self.classes), means))
        if self.state.shared_covariance:
            Sigmas = [self.pool(Sigmas)] * len(means)
        return Marginals(means, np.array(Sigmas))

    @part
    def marginals(self) -> Marginals:
        return self.marginals_of([number - 1 for number in self.state.shown[: self.state.points.d]])

    @part
    def slice(self) -> Slice | None:
        if self.singular:
            return None
        return Slice.of(self.state.plane, self.gaussians, self.log_priors())

    @part
    def section(self) -> Section | None:
        probe = self.state.plane.project(self.state.probe)[0]
        return self.slice.section(probe, self.marginals) if self.slice else None
