"""The formulas of `algorithm` in exact arithmetic, and what the plots need.

Floats can put a point on the wrong side of m = 0 or m = 1, which would change the counts. In a
large table, only the scores that are within rounding error of those places are computed exactly.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import ByPredicate
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment, checkpoint
from mlchalk.engine.core.results import output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.as_typed import as_typed, as_typed_integers, over_one_denominator
from mlchalk.engine.numerics.validation import Classifier, Folds, cross_validate, has_folds

from . import many_features
from .landscape import AngleSweep, Landscape, WeightSweep, sweep_angles, sweep_weight
from .optimum import minimiser
from .state import State, shows_best

SAFE, MARGIN_MISTAKE, MISTAKE = range(3)
KINDS = ("safe", "margin mistake", "mistake")
_MAX_EXACT_CELLS = 40_000


class Scores(NamedTuple):
    """The scores wᵀxᵢ as exact fractions, in Python integers.

    In a large table the denominator is 1, and each numerator is a float or a fraction.
    """

    numerators: Array  # (N,)
    denominator: int


def _exact_scores(integer_points: tuple[Array, int], w: Array) -> Scores:
    (X, scale), (numerators, denominator) = integer_points, over_one_denominator(w)
    return Scores(X @ numerators, scale * denominator)


def _settled_scores(X: Array, w: Array) -> Scores:
    """The scores of X (N, d) in floats, but exact wherever rounding could put one past 0 or ±1."""
    floats, used = w.astype(float), np.flatnonzero(w)
    scores = X @ floats
    error = 4e-16 * (len(w) + 4) * np.sqrt(np.einsum("ij,ij->i", X, X) * (floats @ floats))
    is_close = np.minimum(np.abs(scores), np.abs(np.abs(scores) - 1)) <= error + 1e-140
    numerators, close = scores.astype(object), np.flatnonzero(is_close)
    for rows in np.array_split(close, 1 + len(close) * len(used) // 100_000) if len(used) else ():
        checkpoint()
        tops, bottom = _exact_scores(as_typed_integers(X[np.ix_(rows, used)]), w[used])
        numerators[rows] = [Fraction(top, bottom) for top in tops]
    return Scores(numerators, 1)


def _is_minimiser(result: "Result", w: Array) -> bool:
    """Whether J(w) is least. At λ = 0 many w can be, and each is a right answer."""
    exact = np.array([as_typed(entry) for entry in w])
    if len(w) != len(result.optimum):
        return False
    return result.objective_at(exact) <= result.objective_at(result.optimum)


def _pattern_by_label(result: "Result", wrong: tuple[int, ...]) -> str:
    if all(result.y[number - 1] < 0 for number in wrong):
        return "Only points with y = −1 are wrong, so check that you multiply each score by y."
    return ""


class Result(Classifier[State]):
    def scores_at(self, w: Array) -> Scores:
        """The scores of the training points, for fractions w (d,). In a large table, floats."""
        if self.integer_points is None:
            return Scores((self.state.points.X @ w.astype(float)).astype(object), 1)
        return _exact_scores(self.integer_points, w)

    def weights_used(self) -> Array:
        """The fractions w (d,) that predict."""
        return np.array(self.state.w)

    def decision_scores(self, data: Dataset) -> Array:
        return np.asarray(data.X @ self.weights_used().astype(float))

    def predict(self, data: Dataset) -> Array:
        return self.predictions(_settled_scores(data.X, self.weights_used())) > 0

    def error_summary(self) -> str:
        note = " Each fold uses its own best w." if has_folds(self.state) else ""
        return super().error_summary() + note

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
        loss = Fraction(self.hinge(scores).sum()) / scores.denominator
        return loss / self.divisor() + self.lam() * self.squared_norm(w)

    @part
    def integer_points(self) -> tuple[Array, int] | None:
        """The points as numerators (N, d) over one denominator, unless the table is large."""
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        X = self.state.points.X
        return as_typed_integers(X) if X.size <= _MAX_EXACT_CELLS else None

    @part
    def y(self) -> Array:
        return self.state.points.y.astype(int).astype(object)

    @part
    def w(self) -> tuple[float, ...]:
        return tuple(map(float, self.state.w))

    @part
    def scores(self) -> Scores:
        w = np.array(self.state.w)
        return self.scores_at(w) if self.integer_points else _settled_scores(self.state.points.X, w)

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
    def search(self) -> tuple[Array, bool]:
        """The best w (d,) that was found, as fractions, and whether it is known to be the best."""
        points, C = self.state.points, self.divisor() * self.lam()
        if self.integer_points and points.d <= 2:
            X, scale = self.integer_points
            Z = self.y[:, None] * np.column_stack([X, 0 * X])[:, :2]
            return scale * minimiser(Z, C * scale**2)[: points.d], True
        fit, is_best = many_features.fitted(points.X, points.y, float(C))
        w = many_features.in_decimals(fit)
        if self.integer_points and points.d <= many_features.MAX_EXACT_FEATURES:
            w = min(many_features.in_fractions(fit, C), w, key=self.objective_at)
        return w, is_best

    @part.when(shows_best)
    def optimum(self) -> Array:
        """The best w, as fractions."""
        if np.abs(w := self.search[0]).max() > 10**100:
            raise InputError("The best w is too long to work with: scale the points up.")
        return w

    @output("Best w", when=shows_best, needed=shows_best, compare=ByPredicate(_is_minimiser))
    def best_w(self) -> tuple[float, ...]:
        return tuple(map(float, self.optimum))

    @output("The optimum is exact", when=shows_best, needed=shows_best)
    def best_is_exact(self) -> bool:
        return self.search[1]

    @output("Test points that the best w misclassifies", when=shows_best, needed=shows_best)
    def best_test_errors(self) -> int | None:
        test = self.state.points.test
        if not test:
            return None
        return int((self.predictions(_settled_scores(test.X, self.optimum)) != test.y).sum())

    @part.when(has_folds)
    def cross_validation(self) -> Experiment[Folds] | None:
        """A w that is set by hand is not fitted, so each fold is scored by its own best w."""
        if super().cross_validation is None:
            return None
        return Experiment("Cross-validating", cross_validate(_AtOptimum, self.fitting_state()))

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

    def on_axes(self, w: Sequence[float]) -> Array:
        """The weights (2,) of the features that are drawn. With one feature, the second is 0."""
        return self.state.plane.restrict(w)[0]

    @part
    def drawn(self) -> Array:
        """The features that are drawn (N, 2), or (N, 1) if there is only one."""
        return self.state.points.X[:, self.state.plane.columns]

    @part
    def fixed_w(self) -> Array:
        """The weights (d,) with 0 for those that are drawn. In the plane, w is not read."""
        plane = self.state.plane
        w = np.array(self.w) if plane.is_slice else np.zeros(plane.data.d)
        w[list(plane.columns)] = 0
        return w

    @part
    def landscape(self) -> Landscape | None:
        points, fixed = self.state.points, self.fixed_w
        if points.d == 1:
            return None
        Z, margins = points.y[:, None] * self.drawn, points.y * (points.X @ fixed)
        return Landscape(Z, self.state.lam, margins, float(fixed @ fixed))

    @part
    def w_bounds(self) -> Array:
        """Two corners of the region of the drawn weights. They depend only on the points."""
        Z = self.state.points.y[:, None] * self.drawn
        typical = float(np.median(np.linalg.norm(Z, axis=1)))
        reach, downhill = 2 / typical if typical > 1e-100 else 1.0, Z.mean(axis=0)
        centre = reach * downhill / (np.linalg.norm(downhill) or 1)
        return np.array([centre - reach, centre + reach])

    @part
    def length(self) -> float:
        return math.hypot(*self.w)

    @part
    def degrees(self) -> float:
        across, up = self.on_axes(self.w)
        return math.degrees(math.atan2(up, across))

    @part.when(lambda state: state.show == "bound" and state.points.d > 1)
    def sweep(self) -> AngleSweep:
        points, length = self.state.points, math.hypot(*self.on_axes(self.w))
        return sweep_angles(self.drawn, points.y, length, points.X @ self.fixed_w)

    @part.when(lambda state: state.points.d == 1)
    def weight_sweep(self) -> WeightSweep:
        low, high = self.w_bounds[:, 0]
        shown = [
            low - (high - low) / 2,
            high,
            self.w[0],
            *(self.best_w if self.state.show_best else ()),
        ]
        return sweep_weight(self.state.points.x, self.state.points.y, min(shown), max(shown))

    @part.when(lambda state: state.show == "scores")
    def test_scores(self) -> Array:
        test = self.state.points.test
        return self.decision_scores(test) if test else np.empty(0)

    def turned_to(self, degrees: float) -> tuple[float, float]:
        """The two weights that are drawn, at their length and another angle, to four figures."""
        length, angle = math.hypot(*self.on_axes(self.w)), math.radians(degrees)
        places = 3 - math.floor(math.log10(length or 1))
        w1, w2 = (round(length * f(angle), places) for f in (math.cos, math.sin))
        return w1, w2


class _AtOptimum(Result):
    def weights_used(self) -> Array:
        return self.optimum
