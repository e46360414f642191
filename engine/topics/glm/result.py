"""A generalised linear model: y | x is in the exponential family with η = θ₀ + θ₁x₁ + …"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.comparison import ANY_ORDER, ByPredicate, YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.newton_fit import Terms
from mlchalk.engine.numerics.solution_set import AnySolution
from mlchalk.engine.numerics.validation import Regressor, Score

from .existence import NoMaximum, why_no_maximum
from .families import CustomFamily, Family, family_of
from .likelihood import Ascent, Iterate, Likelihood, ascend, refined
from .many_features import ManyFeatures, Maximum, highest_value
from .one_feature import OneFeature
from .state import State
from .surface import Held, Surface

MAX_STEPS = 60  # of the path from the user's θ
MAX_DIVERGING_STEPS = 8  # of a path when ℓ has no maximum
_MAX_FIT_STEPS = 400
_SEARCHED = np.linspace(-30, 30, 2401)  # for a negative a″


class Distribution(NamedTuple):
    y: Array
    p: Array  # probabilities or densities


def _along_ridge(result: "Result") -> Array:
    """The directions (r, d + 1) in which θ can move without changing any η."""
    return np.array([result.ordered(direction) for direction in result.likelihood.ridge])


def _has_negative_curvature(family: Family, eta: Array) -> Array:
    """Whether a″ is below 0 by more than rounding error, at each η."""
    with np.errstate(all="ignore"):
        terms = family.terms(np.zeros(len(eta)), eta)
        return np.asarray(terms.weight < -1e-9 * (1 + terms.size))


def _factor_pattern(result: "Result", wrong: tuple[int, ...]) -> str:
    return "" if 1 in wrong else "The first entry has no factor of x, so check those factors."


_ANY_MAXIMISER = AnySolution(_along_ridge)
_ANY_COUNTEREXAMPLE = ByPredicate(
    lambda result, eta: len(eta) == 1 and _has_negative_curvature(result.family, eta)[0]
)


class Result(Regressor[State]):
    """The first two methods are the steps that slips override."""

    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return family.terms(y, eta)

    def ordered(self, values: Array) -> Array:
        """A vector or a matrix as it is reported, with the intercept's entries first."""
        return values

    @part
    def family(self) -> Family:
        return family_of(self.state.family, self.state.a)

    @part
    def is_typed(self) -> bool:
        return isinstance(self.family, CustomFamily)

    @part
    def likelihood(self) -> Likelihood:
        points, family = self.state.points, self.family
        if not len(points):
            raise InputError("There are no points: click on the plot to add some.")
        if len(outside := family.outside(points.y)):
            x, y = points.features[outside[0]], points.y[outside[0]]
            place = f" at x = {show(x[0], 6)}" if points.d == 1 else ""
            others = f" The same goes for {counted(len(outside) - 1, 'other point')}."
            raise InputError(
                f"Point {outside[0] + 1:,} has y = {show(y, 15)}{place}, outside the "
                f"{family.title} distribution's support: y must be {family.support}."
                f"{others if len(outside) > 1 else ''} Change the data or the family."
            )
        kind = OneFeature if points.d == 1 else ManyFeatures
        return kind(points.X, lambda eta: self.terms(family, points.y, eta))

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.likelihood.features)

    # The maximum.

    @part
    def maximum(self) -> Maximum | None:
        """The fit of a known family, or why there is none. None for a typed a(η)."""
        likelihood, name, y = self.likelihood, self.state.family, self.state.points.y
        if self.is_typed:
            return None
        if isinstance(likelihood, ManyFeatures):
            return likelihood.maximum(name, y)
        assert isinstance(likelihood, OneFeature)
        if why := why_no_maximum(name, self.state.points.x, y):
            return Maximum(None, why)
        start = likelihood.flat(self.family.eta_for(y.mean()))
        ascent = start and ascend(start, _MAX_FIT_STEPS)
        has_arrived = ascent and ascent.ending == "stationary"
        return Maximum(refined(ascent.iterates[-1]) if ascent and has_arrived else None, None)

    @property
    def no_maximum(self) -> NoMaximum | None:
        return self.maximum and self.maximum.why_not

    @output("ℓ has a maximum")
    def has_maximum(self) -> bool | None:
        """Whether ℓ has a maximum. None for a typed a(η), since a search cannot prove it."""
        return None if self.is_typed else self.no_maximum is None

    @output("The maximum is unique", compare=YesOrNo(("unique",)))
    def unique_maximum(self) -> bool | None:
        return self.has_maximum and not self.likelihood.is_ridge

    @part
    def fit(self) -> Iterate | None:
        """The maximum, whatever the user's θ. For a typed a(η), the local one reached from it."""
        if self.maximum is None:
            end = (
                self.ascent.iterates[-1]
                if self.ascent and self.ascent.ending == "stationary"
                else None
            )
            return refined(end) if end and end.is_negative_definite and end.is_well_curved else None
        if self.maximum == (None, None):
            raise InputError(
                "A maximum exists, but x or y spans too many orders of magnitude for it to be "
                "computed. Rescale the data."
            )
        return self.maximum.fit

    @output("Fitted θ, intercept first", compare=_ANY_MAXIMISER)
    def theta(self) -> Array | None:
        return self.ordered(self.fit.theta) if self.fit else None

    @output("ℓ at the fit")
    def log_likelihood(self) -> float | None:
        return self.fit.value if self.fit else None

    @output("Supremum of ℓ, if no maximum")
    def supremum(self) -> float | None:
        """The limit of ℓ, to which only the points on the dividing line contribute."""
        if self.no_maximum is None:
            return None
        if self.state.family == "exponential":
            return np.inf
        if (staying := self.no_maximum.staying) is None:
            return 0.0
        return highest_value(
            self.family, self.state.points.X[staying], self.state.points.y[staying]
        )

    # On the training and the test points.

    def predict(self, data: Dataset) -> Array | None:
        """The fitted mean. It is infinite where the exponential distribution's η is not below 0."""
        if self.fit is None:
            return None
        means = self.means(self.fit, data.X)
        return np.where(np.isnan(means), np.inf, means)

    def _misclassified(self, score: Score | None) -> int | None:
        if score is None or self.state.family != "bernoulli":
            return None
        return int(((score.predicted > 0.5) != score.truth).sum())

    @output("Training labels misclassified")
    def training_errors(self) -> int | None:
        return self._misclassified(self.training_score)

    @output("Test labels misclassified")
    def test_errors(self) -> int | None:
        return None if self.test_log_likelihood is None else self._misclassified(self.test_score)

    @output("ℓ of the test set at the fit")
    def test_log_likelihood(self) -> float | None:
        """None if a test response is outside the support, and −∞ if an η is outside the domain."""
        test = self.state.points.test
        if self.fit is None or not test or len(self.family.outside(test.y)):
            return None
        with np.errstate(all="ignore"):
            total = float(self.terms(self.family, test.y, self.fit.eta_at(test.X)).log_p.sum())
        return -np.inf if np.isnan(total) else total

    # Concavity.

    @output("An η at which a″ < 0", compare=_ANY_COUNTEREXAMPLE)
    def negative_at(self) -> float | None:
        """The η nearest to 0 with a″ < 0, from a search of a grid and of Newton's path."""
        if not self.is_typed:
            return None
        visited = [iterate.eta[:: 1 + len(iterate.eta) // 50] for iterate in self.iterates]
        eta = np.concatenate([_SEARCHED, *visited])
        eta = eta[np.abs(eta).argsort()]
        found = eta[_has_negative_curvature(self.family, eta)]
        return float(found[0]) if len(found) else None

    @output("ℓ is concave", compare=YesOrNo(("concave",)))
    def concave(self) -> bool | None:
        """Whether ℓ is concave. None for a typed a(η) that the search could not refute."""
        if not self.is_typed:
            return True
        return None if self.negative_at is None else False

    # At the user's θ.

    @part
    def start(self) -> Iterate | None:
        return self.likelihood.at(self.state.start)

    @output("ℓ at your θ")
    def start_log_likelihood(self) -> float | None:
        return self.start.value if self.start else None

    @output("Gradient at your θ", pattern=_factor_pattern)
    def gradient(self) -> Array | None:
        return self.ordered(self.start.gradient) if self.start else None

    @output("Hessian at your θ", pattern=_factor_pattern)
    def hessian(self) -> Array | None:
        return self.ordered(self.start.hessian) if self.start else None

    @output("Eigenvalues of the Hessian", compare=ANY_ORDER)
    def eigenvalues(self) -> tuple[float, ...] | None:
        return self.start.eigenvalues if self.start else None

    @output("θ after one full Newton step", compare=_ANY_MAXIMISER)
    def first_iterate(self) -> Array | None:
        start = self.start
        if not start or (step := start.newton_step(start.terms.weight)) is None:
            return None
        return self.ordered(self.likelihood.theta_of(start.line + step))

    @part
    def ascent(self) -> Ascent | None:
        max_steps = MAX_DIVERGING_STEPS if self.no_maximum else MAX_STEPS
        return ascend(self.start, max_steps) if self.start else None

    @part
    def iterates(self) -> list[Iterate]:
        return self.ascent.iterates if self.ascent else []

    @output("Newton steps from your θ")
    def newton_steps(self) -> int | None:
        has_arrived = self.fit and self.ascent and self.ascent.ending == "stationary"
        return len(self.iterates) - 1 if has_arrived else None

    @part
    def timeline(self) -> Timeline:
        last = max(len(self.iterates) - 1, 0)
        return Timeline(last, "Newton step", max(1.5, last / 8))

    def hessian_step(self, step: int) -> int:
        """The step whose Hessian to show: the player's, or the user's θ while it is at the end."""
        return 0 if step == self.timeline.last else step

    def compute_step(self, step: int) -> None:
        for iterate in self._on_show(step):
            _ = iterate.eigenvalues

    def is_step_ready(self, step: int) -> bool:
        is_quick = self.state.points.d == 1
        return is_quick or all(iterate.has_eigenvalues for iterate in self._on_show(step))

    def _on_show(self, step: int) -> list[Iterate]:
        return self.iterates[self.hessian_step(step) :][:1]

    def model_at(self, step: int) -> Iterate | None:
        """The model at a step. At the end it is the fit, or on a ridge the one Newton found."""
        has_own = self.likelihood.is_ridge and self.newton_steps is not None
        if step == self.timeline.last and self.fit and not has_own:
            return self.fit
        return self.iterates[step] if self.iterates else None

    # At the probe.

    @property
    def probe(self) -> Array:
        """The probe as a table (1, d) of one point."""
        return np.array([self.state.probe])

    def _at_probe(self) -> Terms | None:
        """The fit's terms for y = 0 at the probe, unless a ridge's maxima disagree there."""
        if self.fit is None or not self.likelihood.determines(self.probe[0]):
            return None
        with np.errstate(all="ignore"):
            terms = self.terms(self.family, np.zeros(1), self.fit.eta_at(self.probe))
        return terms if np.isfinite([terms.residual, terms.weight]).all() else None

    @output("Mean a′(η) at the probe")
    def probe_mean(self) -> float | None:
        terms = self._at_probe()
        return terms and float(0 - terms.residual[0])

    @output("Variance a″(η) at the probe")
    def probe_variance(self) -> float | None:
        terms = self._at_probe()
        return terms and float(terms.weight[0])

    def means(self, iterate: Iterate, X: Array) -> Array:
        """The mean of y (k,) at each of the points X (k, d)."""
        with np.errstate(all="ignore"):
            return self.family.mean(iterate.eta_at(X))

    def mean_on_slice(self, iterate: Iterate, x: Array) -> Array:
        """The mean at each x (k,) of the feature on show, with the others as at the probe."""
        return self.means(iterate, self.state.plane.lift(np.column_stack([x, x])))

    def distribution(self, iterate: Iterate) -> Distribution | None:
        mean = float(self.means(iterate, self.probe)[0])
        if not abs(mean) < 1e15 or not len(y := self.family.typical_values(mean)):
            return None
        with np.errstate(all="ignore"):
            p = np.exp(self.family.log_p(y, iterate.eta_at(self.probe)))
        return Distribution(y, p) if 0 < p.max() < np.inf else None

    # For the picture.

    @part
    def drawn(self) -> list[int]:
        """The two entries of θ that are drawn: the intercept, and the shown feature's slope."""
        return [0, self.state.shown[0]]

    @part
    def x(self) -> Array:
        """The feature on show (m,)."""
        return self.likelihood.features[:, self.drawn[1] - 1]

    @part
    def way_out(self) -> Array | None:
        """With no maximum, the slopes (d,) at the end of the path, as multiples of the one drawn.

        It is None if that one plays almost no part in η.
        """
        if not (self.no_maximum and self.iterates):
            return None
        last = self.iterates[-1]
        slope = last.theta[self.drawn[1]]
        return last.theta[1:] / slope if 20 * abs(slope) * self.x.std() > last.eta.std() else None

    @part
    def surface(self) -> Surface:
        """With several features, a slice through the fit, the way out, or else the user's θ."""
        points = self.state.points
        if points.d == 1:
            return Surface(self.family, self.x, points.y)
        if self.way_out is not None:
            return Surface(self.family, points.X @ self.way_out, points.y)
        theta = self.fit.theta if self.fit else np.array(self.state.start)
        others = np.where(np.arange(1, len(theta)) == self.drawn[1], 0, theta[1:])
        held = Held(theta[0], theta[self.drawn[1]], points.X @ others)
        return Surface(self.family, self.x, points.y, held)

    @part
    def is_off_centre(self) -> bool:
        """Whether x is so far from 0 that the intercept and the slope are hard to tell apart."""
        return bool(0 < 5 * self.x.std() < abs(self.x.mean()))

    @part
    def path(self) -> Array:
        """Newton's path (k, 2) as it is drawn."""
        return np.reshape([iterate.theta[self.drawn] for iterate in self.iterates], (-1, 2))

    @part
    def thetas_in_view(self) -> Array:
        """The θ (k, 2) that the plot should hold: the user's, the path, and around the fit."""
        start, fit = np.array(self.state.start)[self.drawn], self.fit
        path = self.path if self.iterates else start[None]
        room = np.array([1, 1 / (np.ptp(self.x) / 2 or 1)]).clip(max=1e12)
        if fit is None:
            return np.vstack([path[: MAX_DIVERGING_STEPS + 1], start - room, start + room])
        top, weights = fit.theta[self.drawn], fit.terms.weight
        if self.is_typed:
            room *= (1.8, 2.6)
            return np.vstack([start, top, room, -room])
        u = self.x - self.x[weights.argmax()]  # measured from here, the determinant does not cancel
        if (determinant := weights.sum() * (weights @ u**2) - (weights @ u) ** 2) > 0:
            room = 3 * np.sqrt(np.array([weights @ self.x**2, weights.sum()]) / determinant)
        apart = np.abs(start - top)
        room = np.maximum(room, apart / 2)
        near = path[(np.abs(path - top) <= 2 * np.maximum(room, apart)).all(axis=1)]
        return np.vstack([near, top - room, top + room])

    @part
    def eta_range(self) -> Pair:
        """The values of η worth drawing a(η) over."""
        iterate = self.fit or self.start
        if self.state.family == "exponential":
            lowest = min((each.eta.min() for each in (self.fit, self.start) if each), default=-3)
            return float(lowest), float(iterate.eta.max()) if iterate else -0.3
        eta = [-2.5, 2.5, self.negative_at or 0]
        if iterate:
            eta += [iterate.eta.min(), iterate.eta.max()]
        return float(min(eta)), float(max(eta))
