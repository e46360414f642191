"""The formulas of `algorithm` in exact arithmetic, and what the plots need.

Floats can put a point on the wrong side of m = 0 or m = 1, which would change the counts.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.comparison import ByPredicate
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.numerics.as_typed import as_typed, as_typed_integers, over_one_denominator

from .landscape import AngleSweep, Landscape, sweep_angles
from .optimum import minimiser
from .state import State, shows_best

SAFE, MARGIN_MISTAKE, MISTAKE = range(3)
KINDS = ("safe", "margin mistake", "mistake")


class Scores(NamedTuple):
    """The scores wᵀxᵢ as exact fractions, in Python integers."""

    numerators: Array  # (N,)
    denominator: int


def _is_minimiser(result: "Result", w: Array) -> bool:
    """Whether J(w) is least. At λ = 0 many w can be, and each is a right answer."""
    exact = np.array([as_typed(entry) for entry in w])
    return len(w) == 2 and result.objective_at(exact) == result.objective_at(result.optimum)


def _pattern_by_label(result: "Result", wrong: tuple[int, ...]) -> str:
    if all(result.y[number - 1] < 0 for number in wrong):
        return "Only points with y = −1 are wrong, so check that you multiply each score by y."
    return ""


class Result(Results[State]):
    def scores_at(self, w: Array) -> Scores:
        (X, scale), (numerators, denominator) = self.integer_points, over_one_denominator(w)
        return Scores(X @ numerators, scale * denominator)

    def hinge(self, scores: Scores) -> Array:
        """Each loss max(0, 1 − y·wᵀx), multiplied by the scores' denominator."""
        return np.asarray(np.maximum(0, scores.denominator - self.y * scores.numerators))

    def predictions(self, scores: Scores) -> Array:
        return np.where(scores.numerators > 0, 1, -1)

    def divisor(self) -> int:
        return len(self.state.points)

    def lam(self) -> Fraction:
        return as_typed(self.state.lam)

    def squared_norm(self, w: Array) -> Fraction:
        return Fraction(w.dot(w))

    def objective_at(self, w: Array) -> Fraction:
        scores = self.scores_at(w)
        loss = Fraction(self.hinge(scores).sum(), scores.denominator)
        return loss / self.divisor() + self.lam() * self.squared_norm(w)

    @part
    def integer_points(self) -> tuple[Array, int]:
        """The points as exact fractions: numerators (N, 2), and one denominator."""
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        return as_typed_integers(self.state.points.X)

    @part
    def y(self) -> Array:
        return self.state.points.y.astype(int).astype(object)

    @part
    def w(self) -> Pair:
        return float(self.state.w[0]), float(self.state.w[1])

    @part
    def scores(self) -> Scores:
        return self.scores_at(np.array(self.state.w))

    @output("Margins y·wᵀx", pattern=_pattern_by_label)
    def margins(self) -> Array:
        return np.asarray(self.y * self.scores.numerators / self.scores.denominator, dtype=float)

    @output("Hinge losses", pattern=_pattern_by_label)
    def losses(self) -> Array:
        return np.asarray(self.hinge(self.scores) / self.scores.denominator, dtype=float)

    @part
    def kinds(self) -> Array:
        """Each point's index in KINDS. A margin mistake is correct, with a loss above 0."""
        is_correct = self.predictions(self.scores) == self.state.points.y
        has_loss = self.hinge(self.scores) > 0
        return np.where(is_correct, np.where(has_loss, MARGIN_MISTAKE, SAFE), MISTAKE)

    @output("Mistakes")
    def mistakes(self) -> int:
        return int((self.kinds == MISTAKE).sum())

    @output("Margin mistakes")
    def margin_mistakes(self) -> int:
        return int((self.kinds == MARGIN_MISTAKE).sum())

    @output("Largest loss on a correct point")
    def largest_correct_loss(self) -> float | None:
        correct = self.losses[self.kinds != MISTAKE]
        return float(correct.max()) if len(correct) else None

    @output("Summed hinge loss")
    def summed_loss(self) -> float:
        return float(self.hinge(self.scores).sum() / self.scores.denominator)

    @output("Penalty λ‖w‖²")
    def penalty(self) -> float:
        return float(self.lam() * self.squared_norm(np.array(self.state.w)))

    @output("Objective J(w)")
    def objective(self) -> float:
        return float(self.objective_at(np.array(self.state.w)))

    @part.when(shows_best)
    def optimum(self) -> Array:
        """The best w, as fractions."""
        X, scale = self.integer_points
        w = scale * minimiser(self.y[:, None] * X, self.divisor() * self.lam() * scale**2)
        if np.abs(w).max() > 10**100:
            raise InputError("The best w is too long to work with: scale the points up.")
        return w

    @output("Best w", when=shows_best, needed=shows_best, compare=ByPredicate(_is_minimiser))
    def best_w(self) -> Pair:
        return float(self.optimum[0]), float(self.optimum[1])

    @output("Least objective", when=shows_best, needed=shows_best)
    def best_objective(self) -> float:
        return float(self.objective_at(self.optimum))

    @part.when(shows_best)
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
    def w_bounds(self) -> Array:
        """Two corners (2, 2) of the region of w to draw. They depend only on the points."""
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

    @part.when(lambda state: state.show == "bound")
    def sweep(self) -> AngleSweep:
        return sweep_angles(self.state.points.X, self.state.points.y, self.length)

    def turned_to(self, degrees: float) -> Pair:
        """The w of this length at another angle, to four figures."""
        places = 3 - math.floor(math.log10(self.length or 1))
        angle = math.radians(degrees)
        w1, w2 = (round(self.length * f(angle), places) for f in (math.cos, math.sin))
        return w1, w2

    def score_grid(self, xs: Array, ys: Array) -> Array:
        return np.asarray(self.w[0] * xs + self.w[1] * ys[:, None])
