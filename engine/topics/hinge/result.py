"""The hinge loss of sgn(wᵀx), and the objective J(w) = (1/N) Σ max(0, 1 − yᵢwᵀxᵢ) + λ‖w‖².

There is no bias, and sgn(0) = −1. Scores are worked out exactly from the numbers as typed.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Exact, ListOf, Number, Switch
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.as_typed import as_typed, over_one_denominator, whole_numbers

from .landscape import Landscape, Turn, turned
from .optimum import minimiser

SAFE, MARGIN_MISTAKE, MISTAKE = range(3)
STANDINGS = ("safe", "margin mistake", "mistake")
_VIEWS = {"objective": "The objective over w", "bound": "The loss as a bound on mistakes"}


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The training set", place="view"
    )
    w: tuple[Fraction, Fraction] = setting(
        (Fraction(1), Fraction(0)), ListOf(Exact(), 2, 2), "w", "The weights: predict sgn(wᵀx)"
    )
    lam: float = setting(
        0.05, Number(0, 1e12, slider=(0, 0.5)), "Penalty λ", "The weight of ‖w‖² in the objective"
    )
    show: str = setting("objective", Choice(_VIEWS), "Show", "What the lower plot shows")
    show_best: bool = setting(
        False, Switch(), "Reveal the optimum", "Try by hand first, then see the best w"
    )


def hinge_loss(margins: Array) -> Array:
    return np.asarray(np.maximum(0, 1 - margins))


def logistic_loss(margins: Array) -> Array:
    """In bits, so that it passes through (0, 1) as the hinge does."""
    return np.asarray(np.logaddexp(0, -margins) / np.log(2))


class Scores(NamedTuple):
    """Each wᵀxᵢ as a whole number of parts, of which `one` make 1."""

    parts: Array
    one: int


class Result(Results[State]):
    def scores_at(self, w: Array) -> Scores:
        (X, scale), (top, bottom) = self.typed_points, over_one_denominator(w)
        return Scores(X @ top, scale * bottom)

    def hinge(self, scores: Scores) -> Array:
        """max(0, 1 − y·wᵀx), in the parts of the scores."""
        return np.asarray(np.maximum(0, scores.one - self.y * scores.parts))

    def predictions(self, scores: Scores) -> Array:
        return np.where(scores.parts > 0, 1, -1)

    def divisor(self) -> int:
        return len(self.state.points)

    def weight(self) -> Fraction:
        return as_typed(self.state.lam)

    def size(self, w: Array) -> Fraction:
        return Fraction(w.dot(w))

    def objective_at(self, w: Array) -> Fraction:
        scores = self.scores_at(w)
        loss = Fraction(self.hinge(scores).sum(), scores.one)
        return loss / self.divisor() + self.weight() * self.size(w)

    @part
    def typed_points(self) -> tuple[Array, int]:
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        return whole_numbers(self.state.points.X)

    @part
    def y(self) -> Array:
        return self.state.points.y.astype(int).astype(object)

    @part
    def w(self) -> Pair:
        return float(self.state.w[0]), float(self.state.w[1])

    @part
    def scores(self) -> Scores:
        return self.scores_at(np.array(self.state.w))

    @output("Margins y·wᵀx")
    def margins(self) -> Array:
        return np.asarray(self.y * self.scores.parts / self.scores.one, dtype=float)

    @output("Hinge losses")
    def losses(self) -> Array:
        return np.asarray(self.hinge(self.scores) / self.scores.one, dtype=float)

    @part
    def standings(self) -> Array:
        is_correct = self.predictions(self.scores) == self.state.points.y
        has_loss = self.hinge(self.scores) > 0
        return np.where(is_correct, np.where(has_loss, MARGIN_MISTAKE, SAFE), MISTAKE)

    @output("Mistakes")
    def mistakes(self) -> int:
        return int((self.standings == MISTAKE).sum())

    @output("Margin mistakes")
    def margin_mistakes(self) -> int:
        return int((self.standings == MARGIN_MISTAKE).sum())

    @output("Largest loss on a correct point")
    def largest_correct_loss(self) -> float | None:
        correct = self.losses[self.standings != MISTAKE]
        return float(correct.max()) if len(correct) else None

    @output("Summed hinge loss")
    def summed_loss(self) -> float:
        return float(self.hinge(self.scores).sum() / self.scores.one)

    @output("Penalty λ‖w‖²")
    def penalty(self) -> float:
        return float(self.weight() * self.size(np.array(self.state.w)))

    @output("Objective J(w)")
    def objective(self) -> float:
        return float(self.objective_at(np.array(self.state.w)))

    @part
    def optimum(self) -> Array:
        """The best w, as fractions."""
        X, scale = self.typed_points
        w = scale * minimiser(self.y[:, None] * X, self.divisor() * self.weight() * scale**2)
        if np.abs(w).max() > 10**100:
            raise InputError("The best w is too long to work with: scale the points up.")
        return w

    @output("Best w", when=lambda state: state.show_best)
    def best_w(self) -> Pair:
        return float(self.optimum[0]), float(self.optimum[1])

    @output("Least objective", when=lambda state: state.show_best)
    def best_objective(self) -> float:
        return float(self.objective_at(self.optimum))

    @part
    def excess(self) -> float:
        """How far J(w) is above its least value: exactly 0 at an optimum."""
        return self.objective - self.best_objective

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def landscape(self) -> Landscape:
        points = self.state.points
        return Landscape(points.y[:, None] * points.X, self.state.lam)

    @part
    def likely_w(self) -> Array:
        """Two corners of a box of w that suits the points, and holds still while w and λ move."""
        Z = self.state.points.y[:, None] * self.state.points.X
        typical = float(np.median(np.hypot(*Z.T)))
        reach, downhill = 2 / typical if typical > 1e-100 else 1.0, Z.mean(axis=0)
        centre = reach * downhill / (np.hypot(*downhill) or 1)
        return np.array([centre - reach, centre + reach])

    @part
    def length(self) -> float:
        return math.hypot(*self.w)

    @part
    def degrees(self) -> float:
        return math.degrees(math.atan2(self.w[1], self.w[0]))

    @part
    def turn(self) -> Turn | None:
        points = self.state.points
        return turned(points.X, points.y, self.length) if self.state.show == "bound" else None

    def turned_to(self, degrees: float) -> Pair:
        """The w of this length at another angle, to four figures."""
        places = 3 - math.floor(math.log10(self.length or 1))
        angle = math.radians(degrees)
        w1, w2 = (round(self.length * f(angle), places) for f in (math.cos, math.sin))
        return w1, w2

    def score_grid(self, xs: Array, ys: Array) -> Array:
        return np.asarray(self.w[0] * xs + self.w[1] * ys[:, None])
