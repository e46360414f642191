"""The kernel SVM's result. `algorithm` states the problem.

SMO is too slow at a large C, so the fit comes from `numerics.svm_dual`, which finds the same one.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import ByPredicate
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.kernel_slice import Grid
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual.optimal_set import (
    AnyOptimalAlpha,
    AnyOptimalSupport,
    OptimalSet,
)
from mlchalk.engine.numerics.svm_dual.solver import MAX_GAP, Solution, solve
from mlchalk.engine.numerics.validation import Classifier

from . import cost, error_sweep, lifting, smo, sweep
from .slack_lines import slack_lines
from .state import State, showing

LIFT_STEPS = 100


def slacks(solution: Solution) -> Array:
    """The slacks ξᵢ = max(0, 1 − yᵢ·scoreᵢ) (n,), without the rounding in a margin of exactly 1."""
    xi = 1 - solution.y * solution.scores
    return np.where(xi > np.where(solution.bound, 1e-11, MAX_GAP), xi, 0.0)


def _optima(result: "Result") -> OptimalSet:
    fit = result.solution
    return OptimalSet(fit.kernel, fit.X, fit.y, fit.alpha, fit.y * fit.scores, fit.C)


def _any_optimal_bias(name: str) -> ByPredicate:
    """With no free support vector, b may be anywhere in an interval, and shifts output `name`."""

    def holds(result: "Result", typed: Array) -> bool:
        fit = result.solution
        if len(typed) != 1 or fit.free.any():
            return False
        margins = fit.y * (fit.scores + typed[0] - getattr(result, name))
        return bool(np.where(fit.bound, margins <= 1 + 1e-12, margins >= 1 - 1e-12).all())

    return ByPredicate(holds)


def _wrong_weights(result: "Result", wrong: tuple[int, ...]) -> str:
    is_cross_term = result.state.kernel == "quadratic" and wrong == (3,)
    is_cross_term &= result.state.points.d == 2
    return "Only the weight of x₂x₁ is wrong, so check its √2." if is_cross_term else ""


def _wrong_multipliers(result: "Result", wrong: tuple[int, ...]) -> str:
    if wrong != tuple(np.flatnonzero(result.alpha * result.solution.y < 0) + 1):
        return ""
    return "Those are the support vectors with y = −1. Did you give αᵢyᵢ, as dual_coef_ does?"


class Result(Classifier[State]):
    """The methods that are not parts are the steps that a slip can override."""

    def kernel(self) -> Kernel:
        return self.state.chosen_kernel()

    def slack_cost(self) -> float:
        return self.state.C

    def fit(self) -> Solution:
        points, warm = self.state.points, self.previous(Result.solution)
        points.require_every_class()
        kernel, C = self.kernel(), self.slack_cost()
        return self.shared((kernel, C), lambda: solve(kernel, points.X, points.y, C, warm=warm))

    def coefficients(self, fit: Solution) -> Array:
        """The coefficient αᵢyᵢ (n,) of each φ(xᵢ) in w."""
        return np.asarray(fit.alpha * fit.y)

    def decision(self, terms: Array) -> float:
        """Add the terms of w·φ(z), and b, to give the score."""
        b = self.solution.b
        return float(zero_roundoff(terms.sum() + b, np.abs(terms).sum() + abs(b)))

    def term_count(self, p: int) -> int | None:
        return self.kernel().term_count(p)

    def decision_scores(self, data: Dataset) -> Array:
        if data is self.state.points:
            return self.solution.scores
        return self.test_scores if data is self.state.points.test else self.solution.score(data.X)

    def predict(self, data: Dataset) -> Array:
        return self.decision_scores(data) > 0

    @part
    def solution(self) -> Solution:
        return self.fit()

    @part
    def test_scores(self) -> Array:
        test = self.state.points.test
        return np.empty(0) if test is None else self.solution.score(test.X)

    @part
    def score_grid(self) -> Grid:
        return self.solution.on(self.state.plane)

    @part
    def support(self) -> Array:
        """The indices of the support vectors, the free ones first."""
        solution = self.solution
        return np.concatenate([np.flatnonzero(solution.free), np.flatnonzero(solution.bound)])

    @part
    def probe_kernels(self) -> Array:
        """The kernel value K(xᵢ, z) of each support vector with the probe."""
        return self.solution.kernel.gram(self.solution.X[self.support], self.state.probe).ravel()

    @output("Objective ½‖w‖² + C·Σξ")
    def objective(self) -> float:
        return self.solution.primal

    @output("Dual objective")
    def dual_objective(self) -> float:
        return self.solution.dual

    @output("Relative duality gap")
    def duality_gap(self) -> float:
        return self.solution.gap

    @output("Exact: gap within 10⁻⁶")
    def exact(self) -> bool:
        return self.solution.exact

    @output("Weights w", pattern=_wrong_weights)
    def w(self) -> Array | None:
        return self.solution.w

    @output("Bias b", compare=_any_optimal_bias("b"))
    def b(self) -> float:
        return self.solution.b

    @output("Multipliers α", compare=AnyOptimalAlpha(_optima), pattern=_wrong_multipliers)
    def alpha(self) -> Array:
        return self.solution.alpha

    @output("Margin 1/‖w‖")
    def margin(self) -> float | None:
        return self.solution.norm2**-0.5 if self.solution.norm2 else None

    @output("Slacks ξ")
    def slack(self) -> Array:
        return slacks(self.solution)

    @output("Total slack Σξ")
    def total_slack(self) -> float:
        return float(self.slack.sum())

    @output("Support vectors, by number", compare=AnyOptimalSupport(_optima))
    def support_vectors(self) -> Array:
        return np.flatnonzero(self.alpha) + 1

    @output("Free support vectors")
    def free_count(self) -> int:
        return int(self.solution.free.sum())

    @output("Bound support vectors")
    def bound_count(self) -> int:
        return int(self.solution.bound.sum())

    @output("Score at the probe", compare=_any_optimal_bias("probe_score"))
    def probe_score(self) -> float:
        if self.w is None:
            return self.probe_score_by_kernel
        return self.decision(self.w * self.solution.kernel.features(self.state.probe)[0])

    @output("The same, through K", compare=_any_optimal_bias("probe_score_by_kernel"))
    def probe_score_by_kernel(self) -> float:
        return self.decision(self.coefficients(self.solution)[self.support] * self.probe_kernels)

    @output("Label of the probe")
    def probe_label(self) -> int:
        return 1 if self.probe_score > 0 else -1

    @output("Terms of φ in p dimensions", when=showing("cost"))
    def feature_count(self) -> int | None:
        return self.term_count(self.state.dimensions)

    @output("Multiplications through φ", when=showing("cost"))
    def phi_operations(self) -> int | None:
        return cost.through_phi(self.kernel(), self.feature_count)

    @output("Multiplications through K", when=showing("cost"))
    def kernel_operations(self) -> int:
        return cost.through_kernel(self.kernel(), self.state.dimensions, len(self.support))

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def slack_lines(self) -> Array:
        return slack_lines(self.solution, self.slack)

    @part.when(showing("lift"))
    def lift(self) -> lifting.Lift:
        return lifting.lift(self.solution, self.state.plane)

    @part.when(showing("lift"))
    def lifted_probe(self) -> Array:
        return self.lift.image(np.array([self.state.probe]))

    @part.when(showing("cost"))
    def costs(self) -> cost.Costs:
        return cost.costs(self.kernel(), len(self.support))

    @part.when(showing("smo"))
    def trace(self) -> smo.Trace:
        return smo.record(self.solution)

    @part.when(showing("sweep"))
    def path(self) -> Experiment[sweep.Path] | None:
        """The fit at every C on the slider, or None if that would be too slow."""
        if not sweep.is_quick(self.kernel(), self.state.points):
            return None
        self.state.points.require_every_class()
        return Experiment("Fitting at every C", sweep.stages(self.kernel(), self.state.points))

    @part.when(showing("errors"))
    def error_curves(self) -> Experiment[error_sweep.ErrorCurves] | None:
        if self.state.show != "errors":
            return None
        # The swept setting is not read, so that moving it keeps the curves.
        name, skipped = self.state.swept_setting, self.state.NOT_FITTED
        names = State.declared().keys() - {name, *skipped}
        state = State(**{each: getattr(self.state, each) for each in names})
        state.points.require_every_class()
        return Experiment("Fitting at every value", error_sweep.stages(type(self), state, name))

    @part.when(showing("sweep"))
    def hard_margin(self) -> Solution | None:
        """The fit with no slack, if there is one. Every C from its largest α up gives it."""
        if self.path is None:
            return None
        limit = solve(self.kernel(), self.state.points.X, self.state.points.y, 1e9)
        return limit if limit.exact and not limit.bound.any() else None

    @part.when(showing("sweep"))
    def hard_margin_grid(self) -> Grid | None:
        return self.hard_margin.on(self.state.plane) if self.hard_margin else None

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        if self.state.show == "sweep" and self.hard_margin:
            return {"C": {"no slack": float(self.hard_margin.alpha.max())}}
        return {}

    @part
    def timeline(self) -> Timeline | None:
        if self.state.show == "smo":
            return Timeline(self.trace.last, "SMO step", max(2, self.trace.last / 15))
        is_lifted = self.state.show == "lift" and self.state.kernel != "linear"
        return Timeline(LIFT_STEPS, "Lift", 40) if is_lifted else None
