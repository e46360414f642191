"""The soft-margin kernel SVM: minimise ½‖w‖² + C·Σξᵢ with yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0.

The solver is in `numerics.dual`. A point's score is w·φ(x) + b = Σ αᵢyᵢK(xᵢ, x) + b.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair, zero_roundoff
from mlchalk.engine.core.kinds import PAIR, Choice, Integer, Number
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.kernels import Kernel, KernelSettings
from mlchalk.engine.numerics.svm_dual.solver import MAX_GAP, Solution, solve

from . import cost, lifting, smo, sweep
from .slack import slack_lines

LIFT_STEPS = 100
VIEWS = {
    "lift": "Feature space",
    "sweep": "The effect of C",
    "cost": "Cost: φ against K",
    "smo": "SMO, step by step",
}


def _counts_costs(state: "State") -> bool:
    return state.show == "cost"


@dataclass(frozen=True)
class State(KernelSettings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The training set", place="view"
    )
    C: float = setting(
        1.0,
        Number(1e-9, 1e12, slider=sweep.RANGE, log=True),
        "Slack cost C",
        "The price of each unit of slack",
    )
    show: str = setting("lift", Choice(VIEWS), "Show", "What is drawn beside the plane")
    dimensions: int = setting(
        2,
        Integer(1, 1_000_000, slider=(1, cost.MAX_DRAWN), log=True),
        "Dimensions p",
        "The length of x for which operations are counted",
        when=_counts_costs,
    )
    probe: Pair = setting((0.0, 0.0), PAIR, "Probe z", "The point whose label is worked out")

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre)


def slacks(solution: Solution) -> Array:
    """ξᵢ = max(0, 1 − yᵢ·scoreᵢ), without the rounding in a margin of exactly 1."""
    xi = 1 - solution.y * solution.scores
    return np.where(xi > np.where(solution.bound, 1e-11, MAX_GAP), xi, 0.0)


class Result(Results[State]):
    def kernel(self) -> Kernel:
        return self.state.chosen_kernel()

    def slack_cost(self) -> float:
        return self.state.C

    def fit(self) -> Solution:
        points, warm = self.state.points, self.previous(Result.solution)
        points.require_every_class()
        return solve(self.kernel(), points.X, points.y, self.slack_cost(), warm=warm)

    def decision(self, terms: Array) -> float:
        """The score, from the terms of w·φ(z)."""
        b = self.solution.b
        return float(zero_roundoff(terms.sum() + b, np.abs(terms).sum() + abs(b)))

    def term_count(self, p: int) -> int | None:
        return cost.term_count(self.kernel(), p)

    @part
    def solution(self) -> Solution:
        return self.fit()

    @part
    def support(self) -> Array:
        """The indices of the support vectors, the free ones first."""
        solution = self.solution
        return np.concatenate([np.flatnonzero(solution.free), np.flatnonzero(solution.bound)])

    @part
    def probe_kernels(self) -> Array:
        """K(xᵢ, z) for each support vector."""
        return self.solution.kernel.gram(self.state.probe, self.solution.X[self.support]).ravel()

    @output("Objective ½‖w‖² + C·Σξ")
    def objective(self) -> float:
        return self.solution.primal

    @output("Dual objective")
    def dual_objective(self) -> float:
        return self.solution.dual

    @output("Duality gap, as a share")
    def duality_gap(self) -> float:
        return self.solution.gap

    @output("Exact: gap within 10⁻⁶")
    def exact(self) -> bool:
        return self.solution.exact

    @output("Weights w")
    def w(self) -> Array | None:
        return self.solution.w

    @output("Bias b")
    def b(self) -> float:
        return self.solution.b

    @output("Multipliers α")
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

    @output("Free support vectors")
    def free_count(self) -> int:
        return int(self.solution.free.sum())

    @output("Bound support vectors")
    def bound_count(self) -> int:
        return int(self.solution.bound.sum())

    @output("Training points misclassified")
    def training_errors(self) -> int:
        return int(((self.solution.scores > 0) != (self.solution.y > 0)).sum())

    @output("Score at the probe")
    def probe_score(self) -> float:
        if self.w is None:
            return self.probe_score_by_kernel
        return self.decision(self.w * self.solution.kernel.features(self.state.probe)[0])

    @output("The same, through K")
    def probe_score_by_kernel(self) -> float:
        return self.decision((self.alpha * self.solution.y)[self.support] * self.probe_kernels)

    @output("Label of the probe")
    def probe_label(self) -> int:
        return 1 if self.probe_score > 0 else -1

    @output("Terms of φ in p dimensions", when=_counts_costs)
    def feature_count(self) -> int | None:
        return self.term_count(self.state.dimensions)

    @output("Multiplications through φ", when=_counts_costs)
    def phi_operations(self) -> int | None:
        return cost.through_phi(self.kernel(), self.feature_count)

    @output("Multiplications through K", when=_counts_costs)
    def kernel_operations(self) -> int:
        return cost.through_kernel(self.kernel(), self.state.dimensions, len(self.support))

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def slack_lines(self) -> Array:
        return slack_lines(self.solution, self.slack)

    @part
    def lift(self) -> lifting.Lift | None:
        return lifting.lift(self.solution) if self.state.show == "lift" else None

    @part
    def lifted_probe(self) -> Array | None:
        return self.lift.image(np.array([self.state.probe])) if self.lift else None

    @part
    def costs(self) -> cost.Costs | None:
        return cost.costs(self.kernel(), len(self.support)) if _counts_costs(self.state) else None

    @part
    def trace(self) -> smo.Trace | None:
        return smo.record(self.solution) if self.state.show == "smo" else None

    @part
    def path(self) -> Experiment[sweep.Path] | None:
        """The fit at every C on the slider."""
        if self.state.show != "sweep" or not sweep.is_quick(self.kernel(), self.state.points):
            return None
        self.state.points.require_every_class()
        return Experiment("Fitting at every C", sweep.stages(self.kernel(), self.state.points))

    @part
    def hard_margin(self) -> Solution | None:
        """The fit with no slack, if there is one. Every C from its largest α up gives it."""
        points = self.state.points
        if self.path is None:
            return None
        limit = solve(self.kernel(), points.X, points.y, 1e9)
        return limit if limit.exact and not limit.bound.any() else None

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        hard = self.hard_margin
        return {"C": {"no slack": float(hard.alpha.max())}} if hard else {}

    @part
    def timeline(self) -> Timeline | None:
        if self.trace:
            return Timeline(self.trace.last, "SMO step", max(2, self.trace.last / 15))
        is_lifted = self.lift and self.kernel().name != "linear"
        return Timeline(LIFT_STEPS, "Lift", 40) if is_lifted else None
