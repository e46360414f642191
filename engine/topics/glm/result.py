"""A generalised linear model: y | x is in the exponential family with η = θ₀ + θ₁x."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.comparison import ANY_ORDER, ByPredicate, YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.numerics.solution_set import AnySolution

from .existence import NoMaximum, why_no_maximum
from .families import CustomFamily, Family, Terms, family_of
from .likelihood import Ascent, Iterate, Likelihood, ascend, refined
from .state import State
from .surface import Surface

MAX_STEPS = 60  # of the path from the user's θ
MAX_DIVERGING_STEPS = 8  # of a path when ℓ has no maximum
_MAX_FIT_STEPS = 400
_SEARCHED = np.linspace(-30, 30, 2401)  # for a negative a″


class Distribution(NamedTuple):
    y: Array
    p: Array  # probabilities or densities


def _along_ridge(result: "Result") -> Array:
    """The directions (r, 2) in which θ can move without changing any η."""
    direction = result.ordered(np.array([-result.likelihood.centre, 1]))
    return direction[None] if result.likelihood.is_ridge else np.empty((0, 2))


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


class Result(Results[State]):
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
            x, y = points.with_scaling(None).xy[outside[0]]
            others = f" The same goes for {counted(len(outside) - 1, 'other point')}."
            raise InputError(
                f"Point {outside[0] + 1:,} has y = {show(y, 15)} at x = {show(x, 6)}, outside the "
                f"{family.title} distribution's support: y must be {family.support}."
                f"{others if len(outside) > 1 else ''} Change the data or the family."
            )
        return Likelihood(points.x, lambda eta: self.terms(family, points.y, eta))

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.likelihood.x)

    # The maximum.

    @part
    def no_maximum(self) -> NoMaximum | None:
        x = self.likelihood.x
        return None if self.is_typed else why_no_maximum(self.state.family, x, self.state.points.y)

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
        if self.is_typed:
            end = (
                self.ascent.iterates[-1]
                if self.ascent and self.ascent.ending == "stationary"
                else None
            )
            return refined(end) if end and end.is_negative_definite and end.is_well_curved else None
        if self.no_maximum:
            return None
        likelihood, eta = self.likelihood, self.family.eta_for(self.state.points.y.mean())
        # Newton's steps on a ridge keep to this direction, and so end at its shortest θ.
        slope = eta * likelihood.centre / (1 + likelihood.centre**2) if likelihood.is_ridge else 0
        start = likelihood.on_line(np.array([eta, slope]))
        ascent = start and ascend(start, _MAX_FIT_STEPS)
        if not ascent or ascent.ending != "stationary":
            raise InputError(
                "A maximum exists, but x or y spans too many orders of magnitude for it to be "
                "computed. Rescale the data."
            )
        return refined(ascent.iterates[-1])

    @output("Fitted θ₀, θ₁", compare=_ANY_MAXIMISER)
    def theta(self) -> Array | None:
        return self.ordered(self.fit.theta) if self.fit else None

    @output("ℓ at the fit")
    def log_likelihood(self) -> float | None:
        return self.fit.value if self.fit else None

    @output("Supremum of ℓ, if no maximum")
    def supremum(self) -> float | None:
        """The limit of ℓ, to which only the points at the dividing x contribute."""
        if self.no_maximum is None:
            return None
        if self.state.family == "exponential":
            return np.inf
        if self.no_maximum.reason in ("constant", "separated"):
            return 0.0
        y = self.state.points.y[self.likelihood.x == self.no_maximum.x]
        return float(self.family.log_p(y, np.full(len(y), self.family.eta_for(y.mean()))).sum())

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
    def eigenvalues(self) -> Pair | None:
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

    def model_at(self, step: int) -> Iterate | None:
        """The model at a step. At the end it is the fit, or on a ridge the one Newton found."""
        has_own = self.likelihood.is_ridge and self.newton_steps is not None
        if step == self.timeline.last and self.fit and not has_own:
            return self.fit
        return self.iterates[step] if self.iterates else None

    # At the probe.

    def _at_probe(self) -> Terms | None:
        """The fit's terms for y = 0 at the probe. A ridge's maxima agree only at the data's x."""
        likelihood = self.likelihood
        if self.fit is None or (likelihood.is_ridge and self.state.probe != likelihood.centre):
            return None
        with np.errstate(all="ignore"):
            terms = self.terms(self.family, np.zeros(1), self.fit.eta_at(self.state.probe)[None])
        return terms if np.isfinite([terms.residual, terms.weight]).all() else None

    @output("Mean a′(η) at the probe")
    def probe_mean(self) -> float | None:
        terms = self._at_probe()
        return terms and float(0 - terms.residual[0])

    @output("Variance a″(η) at the probe")
    def probe_variance(self) -> float | None:
        terms = self._at_probe()
        return terms and float(terms.weight[0])

    def mean(self, iterate: Iterate, x: Array | float) -> Array:
        with np.errstate(all="ignore"):
            return self.family.mean(iterate.eta_at(x))

    def distribution(self, iterate: Iterate) -> Distribution | None:
        mean = float(self.mean(iterate, self.state.probe))
        if not abs(mean) < 1e15 or not len(y := self.family.typical_values(mean)):
            return None
        with np.errstate(all="ignore"):
            p = np.exp(self.family.log_p(y, iterate.eta_at(self.state.probe)))
        return Distribution(y, p) if 0 < p.max() < np.inf else None

    # For the picture.

    @part
    def surface(self) -> Surface:
        return Surface(self.family, self.likelihood.x, self.state.points.y)

    @part
    def is_off_centre(self) -> bool:
        """Whether x is so far from 0 that the intercept and the slope are hard to tell apart."""
        return bool(0 < 5 * self.likelihood.x.std() < abs(self.likelihood.x.mean()))

    @part
    def thetas_in_view(self) -> Array:
        """The θ (k, 2) that the plot should hold: the user's, the path, and around the fit."""
        start, fit = np.array(self.state.start), self.fit
        path = np.array([iterate.theta for iterate in self.iterates] or [start])
        room = np.array([1, 1 / (np.ptp(self.likelihood.x) / 2 or 1)]).clip(max=1e12)
        if fit is None:
            return np.vstack([path[: MAX_DIVERGING_STEPS + 1], start - room, start + room])
        if self.is_typed:
            room *= (1.8, 2.6)
            return np.vstack([start, fit.theta, room, -room])
        if fit.determinant > 0:
            room = 3 * np.sqrt(-fit.hessian.diagonal()[::-1] / fit.determinant)
        apart = np.abs(start - fit.theta)
        room = np.maximum(room, apart / 2)
        near = path[(np.abs(path - fit.theta) <= 2 * np.maximum(room, apart)).all(axis=1)]
        return np.vstack([near, fit.theta - room, fit.theta + room])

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
