"""The fit, the user's own line, both descents, and the paths of ridge and the lasso."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, flatten, zero_roundoff
from mlchalk.engine.core.comparison import Typed
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment, checkpoint, experiment
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.solution_set import AnySolution
from mlchalk.engine.numerics.validation import Regressor

from . import algorithm, descent, fitting, lasso
from .bowl import Bowl
from .descent import Rule, Trace
from .fitting import Path
from .least_squares import Reduced
from .state import State, is_descending

_MAX_QUICK_FEATURES = 20  # with more, a path fills in after the fit is drawn


class _AnyMinimiser(AnySolution):
    """Any θ or w with the same fit is right, unless it has a larger lasso penalty."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        shifted, d = super().nearest(result, right, typed), result.state.points.d
        if result.state.penalty != "lasso" or not result.lam:
            return shifted
        is_as_good = np.abs(shifted[-d:]).sum() <= np.abs(right[-d:]).sum() * (1 + 1e-9)
        return shifted if is_as_good else flatten(right)


_ANY_THETA = _AnyMinimiser(lambda result: result.free_directions())
_ANY_W = _AnyMinimiser(lambda result: result.free_directions()[:, 1:])


class Result(Regressor[State]):
    """The methods before the first part are the steps that slips override."""

    def loss_weight(self) -> float:
        """What the sum of squares is multiplied by in J."""
        return 1.0

    def penalty_weight(self) -> float:
        return 0.0 if self.state.penalty == "none" else self.state.lam

    def minimise(self, lam: float) -> Array:
        return fitting.minimum(self.reduced, self.state.penalty, lam)

    def rule(self) -> Rule:
        eta = np.full(self.state.points.d + 1, self.state.eta * self.loss_weight())
        return Rule(eta, self.lams, self.state.penalty == "lasso")

    def batch_step(self, X: Array, y: Array, theta: Array, rule: Rule) -> Array:
        return algorithm.batch_step(X, y, theta, *rule)

    def ordered(self, theta: Array) -> Array:
        return theta

    def predict(self, data: Dataset) -> Array:
        b, w = self.solution[0], self.solution[1:]
        size = 10 * (abs(b) + np.abs(data.X) @ np.abs(w))
        predicted = b + data.X @ w
        return np.where(zero_roundoff(data.y - predicted, size) == 0, data.y, predicted)

    def free_directions(self) -> Array:
        """A basis (r, d + 1) of the directions in which θ may have other minimisers."""
        if not self.lam:
            free = self.reduced.null_space()
        elif self.state.penalty == "lasso":
            free = lasso.free_directions(self.reduced, self.solution[1:], self.lam)
        else:
            free = np.empty((0, self.state.points.d))
        return np.column_stack([-free @ self.reduced.x_mean, free])

    def objectives(self, thetas: Array) -> Array:
        """J (k,) at each row of `thetas` (k, d + 1)."""
        penalties = algorithm.penalty(thetas, self.lams, self.state.penalty == "lasso")
        return np.asarray(self.reduced.squares(thetas) + penalties)

    @part
    def reduced(self) -> Reduced:
        points = self.state.points
        if not len(points):
            raise InputError("There are no points yet: click on the plot to add some.")
        return Reduced(points.X, points.y, np.divide(*points.scaling) if points.scaling else 0)

    @part
    def lam(self) -> float:
        """The weight of the penalty beside a plain sum of squares."""
        return self.penalty_weight() / self.loss_weight()

    @part
    def lams(self) -> Array:
        """The λ of each entry of θ (d + 1,)."""
        return np.append(0, np.full(self.state.points.d, self.lam))

    @part
    def solution(self) -> Array:
        """The θ (d + 1,) that minimises J."""
        return self.minimise(self.lam)

    @part
    def residuals(self) -> Array:
        return np.asarray(self.state.points.y - self.predict(self.state.points))

    @output("Weights w", compare=_ANY_W)
    def w(self) -> Array:
        return self.solution[1:]

    @output("Intercept b")
    def b(self) -> float:
        return float(self.solution[0])

    @output("θ = (b, w)", compare=_ANY_THETA)
    def theta(self) -> Array:
        return self.ordered(self.solution)

    @output("Sum of squared residuals")
    def rss(self) -> float:
        return float(self.residuals @ self.residuals)

    @output("Objective J")
    def objective(self) -> float:
        penalty = algorithm.penalty(self.solution, self.lams, self.state.penalty == "lasso")
        return float(self.loss_weight() * (self.rss + penalty))

    @output("R²")
    def r_squared(self) -> float | None:
        if not np.ptp(self.reduced.y):
            return None
        return float(zero_roundoff(1 - self.rss / self.reduced.total, 1))

    @output("Weights that are exactly 0", when=lambda state: state.penalty == "lasso")
    def zero_weights(self) -> int:
        return int((self.w == 0).sum())

    @output("Least λ that makes the lasso's w = 0", when=lambda state: state.penalty == "lasso")
    def lam_max(self) -> float:
        return lasso.least_lam_for_zero(self.reduced)

    @output("Rank of X, with its column of ones")
    def rank(self) -> int:
        return self.reduced.rank + 1

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part.when(lambda state: state.show == "squares")
    def line_residuals(self) -> Array:
        points, line = self.state.points, np.array(self.state.line)
        return zero_roundoff(points.y - line[0] - points.X @ line[1:], np.abs(points.y))

    @output("Sum of squares of your line", needed=lambda state: state.show == "squares")
    def line_rss(self) -> float:
        return float(self.line_residuals @ self.line_residuals)

    @part.when(lambda state: not state.shows_paths)
    def bowl(self) -> Bowl:
        """J over b and the weight of the feature shown. The others are the user's, or the best."""
        points, j = self.state.points, self.state.shown[0]
        theta = self.solution.copy()
        if points.d > 1 and self.state.show == "squares":
            theta = np.array(self.state.line)
        residuals = points.y - theta[0] - points.X @ theta[1:]
        columns = algorithm.with_ones(points.X[:, j - 1])
        return Bowl.of(theta[[0, j]], columns, residuals, self.lam, self.state.penalty == "lasso")

    @part.when(is_descending)
    def design(self) -> Array:
        """The features with a column of ones in front (n, d + 1)."""
        return algorithm.with_ones(self.reduced.X)

    @part.when(is_descending)
    def batch(self) -> Trace:
        X, y, rule = self.design, self.state.points.y, self.rule()
        descent.require_affordable(X, self.state.epochs)
        thetas = [np.array(self.state.start)]
        with np.errstate(all="ignore"):
            for epoch in range(epochs := self.state.epochs):
                checkpoint(epoch / epochs)
                thetas.append(self.batch_step(X, y, thetas[-1], rule))
        return Trace.of(thetas)

    @part.when(is_descending)
    def stochastic(self) -> Experiment[Trace]:
        state, X, rule = self.state, self.design, self.rule()
        descent.require_affordable(X, state.epochs)
        seed = state.seed if state.shuffle else None
        run = X, state.points.y, np.array(state.start), rule, state.epochs, seed
        if descent.is_quick(X, rule, state.epochs, seed):
            return experiment("Descending", iter([(1.0, descent.by_products(*run))]), at_once=True)
        return Experiment("Descending", descent.by_updates(*run))

    def _last(self, trace: Trace) -> Array | None:
        theta = trace.after(self.state.epochs)
        return (
            None if theta is None else self.ordered(zero_roundoff(theta, np.abs(theta).max() / 10))
        )

    @output("(b, w) after batch descent", needed=is_descending)
    def batch_theta(self) -> Array | None:
        return self._last(self.batch)

    @output("(b, w) after stochastic descent", slow=True, needed=is_descending)
    def stochastic_theta(self) -> Array | None:
        return self._last(self.stochastic.finish())

    @output("Batch descent diverges above η =", needed=is_descending)
    def eta_limit(self) -> float:
        """2/L, where L is the largest eigenvalue of the Hessian of the smooth part of J."""
        problem = self.reduced
        level, R = np.append(1, problem.x_mean), np.pad(problem.R, ((0, 0), (1, 0)))
        half_hessian = len(problem.y) * np.outer(level, level) + R.T @ R
        if self.state.penalty == "ridge":
            half_hessian += np.diag(self.lams)
        return float(1 / np.linalg.eigvalsh(half_hessian)[-1])

    def weights_under(self, penalty: str) -> Array:
        """The weights (d,) that `penalty` gives at this λ, whichever penalty is chosen."""
        if penalty == self.state.penalty:
            return self.w

        def solve(result: Result) -> Array:
            return fitting.minimum(result.reduced, penalty, result.state.lam)[1:]

        return self.cached(("weights", penalty), solve)

    @part.when(lambda state: state.shows_paths)
    def weight_planes(self) -> dict[str, tuple[Array, Bowl | None]]:
        """For each penalty in sight: w, and the squares over the pair of weights through it."""
        planes, problem = {}, self.reduced
        pair = [number - 1 for number in self.state.pair]
        for penalty in self.state.drawn_penalties:
            w, bowl = self.weights_under(penalty), None
            if len(w) > 1:
                bowl = Bowl.of(w[pair], problem.R[:, pair], problem.z - problem.R @ w)
            planes[penalty] = w, bowl
        return planes

    @part.when(lambda state: "lasso" in (state.penalty, *state.drawn_penalties))
    def lasso_has_ties(self) -> bool:
        """Whether collinear features are tied, so that the lasso's minimum may not be unique."""
        w, lam = self.weights_under("lasso"), self.state.lam
        return bool(lam and w.any() and len(lasso.free_directions(self.reduced, w, lam)))

    @part.when(lambda state: "ridge" in state.drawn_penalties)
    def ridge_path(self) -> Experiment[Path]:
        return experiment("Following the path", fitting.ridge_path(self.reduced), at_once=True)

    @part.when(lambda state: "lasso" in state.drawn_penalties)
    def lasso_path(self) -> Experiment[Path]:
        is_quick = self.state.points.d <= _MAX_QUICK_FEATURES
        return experiment("Following the path", fitting.lasso_path(self.reduced), at_once=is_quick)

    @part
    def timeline(self) -> Timeline | None:
        if not is_descending(self.state):
            return None
        return Timeline(self.state.epochs, "Epoch", max(4, self.state.epochs / 10))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        marks = {}
        if is_descending(self.state):
            marks["eta"] = {"2/L": self.eta_limit}
        if self.state.penalty == "lasso" and self.lam_max:
            marks["lam"] = {"w = 0": self.lam_max}
        return marks
