"""A generalised linear model: y | x is in an exponential family with η = θ₀ + θ₁x."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.results import Results, Timeline, output, part

from .existence import Escape, escape
from .families import Family, Terms, Typed, family_of
from .likelihood import Ascent, Likelihood, Place, ascend, polished
from .state import State
from .terrain import Terrain

MAX_STEPS = 60  # of the path from the user's θ
ENDLESS_STEPS = 8  # of a path that is known to have no end
_FIT_STEPS = 400
_SEARCHED = np.linspace(-30, 30, 2401)  # for a negative a″


class Distribution(NamedTuple):
    y: Array
    p: Array  # probabilities or densities


class Result(Results[State]):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return family.terms(y, eta)

    def ordered(self, theta: Array) -> Array:
        """The intercept, then the slope."""
        return theta

    @part
    def family(self) -> Family:
        return family_of(self.state.family, self.state.a)

    @part
    def is_typed(self) -> bool:
        return isinstance(self.family, Typed)

    @part
    def likelihood(self) -> Likelihood:
        points, family = self.state.points, self.family
        if not len(points):
            raise InputError("There are no points: click on the plot to add some.")
        if len(outside := family.outside(points.y)):
            x, y = points.with_scaling(None).xy[outside[0]]
            others = counted(len(outside) - 1, "other point")
            raise InputError(
                f"Point {outside[0] + 1:,} has y = {show(y, 15)} at x = {show(x, 6)}, outside the "
                f"{family.title} family's support: y must be {family.support}."
                + f" The same goes for {others}." * (len(outside) > 1)
                + " Change the data or the family."
            )
        return Likelihood(points.x, lambda eta: self.terms(family, points.y, eta))

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.likelihood.x)

    # The maximum.

    @part
    def escape(self) -> Escape | None:
        x = self.likelihood.x
        return None if self.is_typed else escape(self.state.family, x, self.state.points.y)

    @output("ℓ has a maximum")
    def has_maximum(self) -> bool | None:
        """None for a typed a(η), of which a search can prove neither."""
        return None if self.is_typed else self.escape is None

    @output("It has exactly one")
    def unique_maximum(self) -> bool | None:
        return self.has_maximum and not self.likelihood.is_ridge

    @part
    def fit(self) -> Place | None:
        """The maximum, whatever the user's θ. For a typed a(η), the local one reached from it."""
        if self.is_typed:
            end = self.ascent.places[-1] if self.ascent and self.ascent.ending == "level" else None
            return polished(end) if end and end.curves_down and end.is_sharp else None
        if self.escape:
            return None
        likelihood, eta = self.likelihood, self.family.eta_for(self.state.points.y.mean())
        # Newton's steps on a ridge keep to this direction, and so end at its shortest θ.
        slope = eta * likelihood.centre / (1 + likelihood.centre**2) * likelihood.is_ridge
        start = likelihood.on_line(np.array([eta, slope]))
        ascent = start and ascend(start, _FIT_STEPS)
        if not ascent or ascent.ending != "level":
            raise InputError(
                "A maximum exists, but x or y spans too many orders of magnitude for it to be "
                "computed. Rescale the data."
            )
        return polished(ascent.places[-1])

    @output("Fitted θ₀, θ₁")
    def theta(self) -> Array | None:
        return self.ordered(self.fit.theta) if self.fit else None

    @output("ℓ at the fit")
    def log_likelihood(self) -> float | None:
        return self.fit.value if self.fit else None

    @output("What ℓ tends to, with no maximum")
    def supremum(self) -> float | None:
        """In the limit only the points at the dividing x are left, and they share one mean."""
        if self.escape is None:
            return None
        if self.state.family == "exponential":
            return np.inf
        if self.escape.reason in ("constant", "separated"):
            return 0.0
        y = self.state.points.y[self.likelihood.x == self.escape.x]
        return float(self.family.log_p(y, np.full(len(y), self.family.eta_for(y.mean()))).sum())

    # Concavity.

    @output("An η at which a″ < 0")
    def negative_at(self) -> float | None:
        """The nearest to 0 of the clearly negative ones, in a search that includes the path's."""
        if not self.is_typed:
            return None
        visited = [place.eta[:: 1 + len(place.eta) // 50] for place in self.places]
        eta = np.concatenate([_SEARCHED, *visited])
        eta = eta[np.abs(eta).argsort()]
        with np.errstate(all="ignore"):
            terms = self.family.terms(np.zeros(len(eta)), eta)
            found = np.flatnonzero(terms.weight < -1e-9 * (1 + terms.size))
        return float(eta[found[0]]) if len(found) else None

    @output("ℓ is concave")
    def concave(self) -> bool | None:
        """None for a typed a(η) that the search could not refute."""
        if not self.is_typed:
            return True
        return None if self.negative_at is None else False

    # At the user's θ.

    @part
    def start(self) -> Place | None:
        return self.likelihood.at(self.state.start)

    @output("ℓ at your θ")
    def start_log_likelihood(self) -> float | None:
        return self.start.value if self.start else None

    @output("Gradient at your θ")
    def gradient(self) -> Array | None:
        return self.ordered(self.start.gradient) if self.start else None

    @output("Hessian at your θ")
    def hessian(self) -> Array | None:
        return self.start.hessian if self.start else None

    @output("Its eigenvalues")
    def eigenvalues(self) -> Pair | None:
        return self.start.eigenvalues if self.start else None

    @output("θ after one full Newton step")
    def first_iterate(self) -> Array | None:
        start = self.start
        if not start or (step := start.newton_step(start.terms.weight)) is None:
            return None
        return self.ordered(self.likelihood.theta_of(start.line + step))

    @part
    def ascent(self) -> Ascent | None:
        return (
            ascend(self.start, ENDLESS_STEPS if self.escape else MAX_STEPS) if self.start else None
        )

    @part
    def places(self) -> list[Place]:
        return self.ascent.places if self.ascent else []

    @output("Newton steps from your θ")
    def newton_steps(self) -> int | None:
        has_arrived = self.fit and self.ascent and self.ascent.ending == "level"
        return len(self.places) - 1 if has_arrived else None

    @part
    def timeline(self) -> Timeline:
        last = max(len(self.places) - 1, 0)
        return Timeline(last, "Newton step", max(1.5, last / 8))

    def examined(self, step: int) -> int:
        """The step whose Hessian to show: the player's, or the user's θ while it is at the end."""
        return 0 if step == self.timeline.last else step

    def reached(self, step: int) -> Place | None:
        """The model at a step. At the end it is the fit, or on a ridge the one Newton found."""
        has_own = self.likelihood.is_ridge and self.newton_steps is not None
        if step == self.timeline.last and self.fit and not has_own:
            return self.fit
        return self.places[step] if self.places else None

    # At the probe.

    def _at_probe(self) -> Terms | None:
        """A ridge's maxima agree only at the data's own x."""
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

    def mean(self, place: Place, x: Array | float) -> Array:
        with np.errstate(all="ignore"):
            return self.family.mean(place.eta_at(x))

    def distribution(self, place: Place) -> Distribution | None:
        mean = float(self.mean(place, self.state.probe))
        if not abs(mean) < 1e15 or not len(y := self.family.likely(mean)):
            return None
        with np.errstate(all="ignore"):
            p = np.exp(self.family.log_p(y, place.eta_at(self.state.probe)))
        return Distribution(y, p) if 0 < p.max() < np.inf else None

    # For the picture.

    @part
    def terrain(self) -> Terrain:
        return Terrain(self.family, self.likelihood.x, self.state.points.y)

    @part
    def is_thin(self) -> bool:
        """Whether x is so far from 0 that the intercept and the slope all but trade off."""
        return bool(0 < 5 * self.likelihood.x.std() < abs(self.likelihood.x.mean()))

    @part
    def landmarks(self) -> Array:
        """Values of θ that a picture should hold: the user's, the path, and the fit's surrounds."""
        start, fit = np.array(self.state.start), self.fit
        path = np.array([place.theta for place in self.places] or [start])
        room = np.array([1, 1 / (np.ptp(self.likelihood.x) / 2 or 1)]).clip(max=1e12)
        if fit is None:
            return np.vstack([path[: ENDLESS_STEPS + 1], start - room, start + room])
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
        place = self.fit or self.start
        if self.state.family == "exponential":
            lowest = min((each.eta.min() for each in (self.fit, self.start) if each), default=-3)
            return float(lowest), float(place.eta.max()) if place else -0.3
        eta = [-2.5, 2.5, self.negative_at or 0]
        if place:
            eta += [place.eta.min(), place.eta.max()]
        return float(min(eta)), float(max(eta))
