"""The one-class SVM's result: the course's coordinate ascent, and the optimum that it nears.

`algorithm` states the problem. The optimum, or the proof of none, comes from `hard_margin`.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.numerics.convex_hull import convex_hull
from mlchalk.engine.numerics.hard_margin.solver import HardMargin, hard_margin
from mlchalk.engine.numerics.kernel_slice import Grid
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual.optimal_set import (
    AnyOptimalAlpha,
    AnyOptimalSupport,
    OptimalSet,
)

from . import algorithm
from .ascent import Ascent, Update, ascend
from .state import State


def _optima(result: "Result") -> OptimalSet:
    best = result.optimum
    return OptimalSet(best.kernel, best.X, best.y, best.alpha, best.scores(best.X), None)


def _wrong_updates(result: "Result", wrong: tuple[int, ...]) -> str:
    counts = np.bincount([u.i for u in result.ascent.updates], minlength=len(result.X))
    if result.state.order != "cyclic" or 1 not in counts or min(counts[np.array(wrong) - 1]) < 2:
        return ""
    return "Every α that is updated only once is right, so check how you update one again."


class Result(Results[State]):
    """The methods that come before the parts are the steps that a slip can override."""

    def new_alpha(self, score: float, own_term: float, K_ii: float) -> float:
        """Update αᵢ. `score` is Σ αⱼKᵢⱼ over every j, and `own_term` is αᵢKᵢᵢ."""
        return algorithm.update(score - own_term, K_ii)

    def objective_from(self, norm2: float) -> float:
        return norm2 / 2

    def kernel(self) -> Kernel:
        return self.state.chosen_kernel()

    @part
    def X(self) -> Array:
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        return self.state.points.X

    @part
    def optimum(self) -> HardMargin:
        return hard_margin(self.kernel(), self.X, np.ones(len(self.X)))

    @output("Feasible", compare=YesOrNo(("feasible",), ("infeasible",)))
    def feasible(self) -> bool | None:
        return self.optimum.feasible

    @output("Objective ½‖w‖²")
    def objective(self) -> float | None:
        return self.optimum.margin2 and self.objective_from(1 / self.optimum.margin2)

    @output("Margin 1/‖w‖")
    def margin(self) -> float | None:
        return self.optimum.margin

    @output("w")
    def w(self) -> Array | None:
        return self.optimum.w if self.margin else None

    @output("Optimal α", compare=AnyOptimalAlpha(_optima))
    def alpha(self) -> Array | None:
        return self.optimum.alpha if self.margin else None

    @part
    def support(self) -> Array:
        """The indices of the support vectors or, with no w, of points whose hull holds 0."""
        return np.flatnonzero(self.optimum.weights)

    @output("Support vectors, by number", compare=AnyOptimalSupport(_optima))
    def support_vectors(self) -> Array | None:
        return self.support + 1 if self.margin else None

    @output("Support vectors")
    def support_count(self) -> int | None:
        return len(self.support) if self.margin else None

    @part
    def scores(self) -> Array | None:
        return self.optimum.scores(self.X) if self.margin else None

    @part
    def test_scores(self) -> Array:
        test = self.state.points.test
        return self.optimum.scores(test.X) if test and self.margin else np.empty(0)

    @output("Test points called anomalous")
    def test_anomalies(self) -> int | None:
        test = self.state.points.test
        if not (test and self.margin):
            return None
        is_close = np.abs(self.test_scores - 1) < 1e-6
        settled = sum(self.optimum.score(z) < 1 for z in test.X[is_close])
        return int((self.test_scores[~is_close] < 1).sum() + settled)

    @part
    def score_grid(self) -> Grid | None:
        return self.optimum.on(self.state.plane) if self.margin else None

    @output("Score w·φ(probe)")
    def probe_score(self) -> float | None:
        return float(self.optimum.score(self.state.probe)) if self.margin else None

    @output("Probe's label (1 is normal)")
    def probe_label(self) -> int | None:
        return int(self.optimum.score(self.state.probe) >= 1) if self.margin else None

    @part
    def ascent(self) -> Ascent:
        cyclic = self.state.order == "cyclic"
        return ascend(self.kernel(), self.X, self.new_alpha, self.state.updates, cyclic=cyclic)

    @output("α after the updates", pattern=_wrong_updates)
    def ascent_alpha(self) -> Array:
        return self.ascent.alpha(len(self.ascent.updates))

    @output("Dual after the updates")
    def ascent_dual(self) -> float:
        return float(self.ascent.duals[-1])

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.X)

    @part
    def timeline(self) -> Timeline | None:
        last = len(self.ascent.updates)
        return Timeline(last, "Update", max(3, last / 20)) if last else None

    @part
    def hull(self) -> Array | None:
        """The corners (h, 2) of the points' convex hull in the plane, if it explains the result."""
        is_wanted = self.feasible is False or self.state.kernel == "linear"
        return self.X[convex_hull(self.X)] if is_wanted and self.X.shape[1] == 2 else None

    @part
    def nearest(self) -> Array | None:
        """The hull's nearest point (2,) to the origin, for the linear kernel in the plane."""
        is_wanted = self.margin and self.state.kernel == "linear"
        return self.optimum.weights @ self.X if is_wanted and self.X.shape[1] == 2 else None

    @part
    def suggested_sigma(self) -> float:
        """A width for the Gaussian kernel that suits the points' spread."""
        spread = float(np.sqrt(self.X.var(axis=0).sum()))
        return float(f"{0.7 * spread:.2g}") if spread > 1e-8 else 1.0

    def update(self, step: int) -> Update | None:
        return self.ascent.updates[step - 1] if step else None
