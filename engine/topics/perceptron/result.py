"""The perceptron's result: a plain run and a kernel run, each with its mistake bound."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.hard_margin.solver import HardMargin, hard_margin
from mlchalk.engine.numerics.kernels import Kernel, blocks
from mlchalk.engine.numerics.validation import Classifier

from . import algorithm
from .exact import is_positive, mistake_steps
from .state import State

PLAIN = Kernel()
_SEPARABLE = YesOrNo(("separable", "linearly separable"), ("inseparable",))
MAPS = {
    "plain": PLAIN,
    "(uᵀv + 1)³": Kernel("polynomial", 3),
    "Gaussian, σ = 1": Kernel("gaussian"),
    "(uᵀv + 1)²": Kernel("polynomial", 2),
}


@dataclass(frozen=True, eq=False)
class Run:
    """One perceptron's record. A `step` is the number of points that it has taken so far."""

    kernel: Kernel
    X: Array  # (n, d)
    y: Array  # (n,)
    passes: int
    steps: Array  # the steps that were mistakes, counted from 0

    @property
    def passes_with_mistakes(self) -> int:
        return int(self.steps[-1]) // len(self.X) + 1 if len(self.steps) else 0

    @property
    def has_converged(self) -> bool:
        """Whether it has made a whole pass with no mistake."""
        return self.passes_with_mistakes < self.passes

    def mistakes_by(self, step: int) -> int:
        return int(np.searchsorted(self.steps, step))

    def erred_at(self, step: int) -> bool:
        return self.mistakes_by(step) > self.mistakes_by(step - 1)

    def counts(self, step: int) -> Array:
        """The number of mistakes cᵢ (n,) on each point, so that w = Σ cᵢyᵢφ(xᵢ)."""
        return np.bincount(
            self.steps[: self.mistakes_by(step)] % len(self.X), minlength=len(self.X)
        )

    def coefficients(self, step: int) -> Array:
        """The whole numbers cᵢyᵢ (n,)."""
        return np.asarray(self.counts(step) * self.y.astype(int))

    def w(self, step: int) -> Array:
        """The weights (t,), for a φ that is short enough to list."""
        used = np.flatnonzero(beta := self.coefficients(step))
        beta, X = beta[used], self.X[used]
        size = self.kernel.feature_sum(np.abs(beta), np.abs(X))
        return zero_roundoff(self.kernel.feature_sum(beta, X), size)

    def norms(self) -> Array:
        """‖w‖ at the start and after each mistake, for the plain perceptron."""
        indices, w, norms = self.steps % len(self.X), np.zeros(self.X.shape[1]), [np.zeros(1)]
        for block in blocks(len(indices), len(w)):
            path = w + (self.y[indices[block], None] * self.X[indices[block]]).cumsum(axis=0)
            w = path[-1]
            norms.append(np.linalg.norm(path, axis=1))
        return np.concatenate(norms)

    def scores(self, step: int, Z: Array) -> Array:
        """The score (m,) of each row of Z (m, d) after `step`, in floats."""
        return self.kernel.weighted_sum(self.coefficients(step), self.X, Z)

    def score_at(self, step: int) -> float:
        """The score of the point taken at `step`, before any update."""
        used = np.flatnonzero(beta := self.coefficients(step - 1))
        x = self.X[(step - 1) % len(self.X)]
        terms = beta[used] * self.kernel.gram(self.X[used], x)[:, 0]
        return float(zero_roundoff(terms.sum(), np.abs(terms).sum()))


class MistakeBound(NamedTuple):
    """The radius D, the best margin γ through the origin, and (D/γ)² if γ was found."""

    radius: float
    margin: float | None
    best: HardMargin
    bound: float | None

    def min_norm(self, k: Array | float) -> Array:
        """After k mistakes ‖w‖ is at least kγ."""
        return np.asarray(k * self.best.bounds[0])

    def max_norm(self, k: Array | float) -> Array:
        """After k mistakes ‖w‖ is at most √k·D."""
        return np.asarray(np.sqrt(k) * self.radius)


class Result(Classifier[State]):
    """The methods that come before the parts are the steps that a slip can override."""

    def is_mistake(self, y: int, score: float) -> bool:
        return algorithm.is_mistake(y, score)

    def passes(self) -> int:
        return self.state.passes

    def kernel(self) -> Kernel:
        return self.state.chosen_kernel()

    def radius2(self, kernel: Kernel) -> float:
        return float(kernel.diagonal(self.points.X).max())

    def margin2(self, best: HardMargin) -> float | None:
        return best.margin2

    def bound_from(self, radius2: float, margin2: float) -> float:
        return algorithm.mistake_bound(radius2, margin2)

    def run_with(self, kernel: Kernel) -> Run:
        X, y, passes = self.points.X, self.points.y, self.passes()
        key = (kernel, passes, self.is_mistake(1, 0), self.is_mistake(-1, 0))
        steps = self.shared(key, lambda: mistake_steps(kernel, X, y, passes, self.is_mistake))
        return Run(kernel, X, y, passes, steps)

    def guarantee_with(self, kernel: Kernel) -> MistakeBound:
        best = hard_margin(kernel, self.points.X, self.points.y)
        radius2, margin2 = self.radius2(kernel), self.margin2(best)
        bound = margin2 and self.bound_from(radius2, margin2)
        return MistakeBound(math.sqrt(radius2), margin2 and math.sqrt(margin2), best, bound)

    def decision_scores(self, data: Dataset) -> Array:
        return self.run.scores(self.passes() * self.rows_used, data.X)

    def predict(self, data: Dataset) -> Array:
        run, scores = self.run, self.decision_scores(data)
        beta = run.coefficients(self.passes() * self.rows_used)
        return is_positive(run.kernel, run.X, beta, data.X, scores)

    def scores_after(self, step: int) -> tuple[Array, Array]:
        """The scores of the training points (n,) and of the test points (m,) after `step`."""

        def scores(result: Result) -> tuple[Array, Array]:
            run, test = result.run, result.points.test
            return run.scores(step, run.X), run.scores(step, test.X) if test else np.empty(0)

        return self.cached(("scores", step), scores)

    def compute_step(self, step: int) -> None:
        if self.state.show == "scores":
            self.scores_after(step)

    def is_step_ready(self, step: int) -> bool:
        return self.state.show != "scores" or self.is_cached(("scores", step))

    @part
    def points(self) -> Dataset:
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        return self.state.points

    @part
    def run(self) -> Run:
        return self.plain_run if self.state.kernel == "linear" else self.run_with(self.kernel())

    @part
    def plain_run(self) -> Run:
        return self.run_with(PLAIN)

    @part
    def guarantee(self) -> MistakeBound:
        is_plain = self.state.kernel == "linear"
        return self.plain_guarantee if is_plain else self.guarantee_with(self.kernel())

    @part
    def plain_guarantee(self) -> MistakeBound:
        return self.guarantee_with(PLAIN)

    @output("Mistakes")
    def mistakes(self) -> int:
        return len(self.run.steps)

    @output("Separable", compare=_SEPARABLE)
    def separable(self) -> bool | None:
        return self.guarantee.best.feasible

    @output("Radius D")
    def radius(self) -> float:
        return self.guarantee.radius

    @output("Margin γ")
    def margin(self) -> float | None:
        return self.guarantee.margin

    @output("Bound (D/γ)²")
    def bound(self) -> float | None:
        return self.guarantee.bound

    @output("Final w")
    def w(self) -> Array | None:
        is_listed = self.kernel().is_listed(self.points.d)
        return self.run.w(self.passes() * self.rows_used) if is_listed else None

    @output("Plain: mistakes")
    def plain_mistakes(self) -> int:
        return len(self.plain_run.steps)

    @output("Plain: separable", compare=_SEPARABLE)
    def plain_separable(self) -> bool | None:
        return self.plain_guarantee.best.feasible

    @output("Plain: radius D")
    def plain_radius(self) -> float:
        return self.plain_guarantee.radius

    @output("Plain: margin γ")
    def plain_margin(self) -> float | None:
        return self.plain_guarantee.margin

    @output("Plain: bound (D/γ)²")
    def plain_bound(self) -> float | None:
        return self.plain_guarantee.bound

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.points)

    @part.when(lambda state: state.kernel == "linear")
    def plain_norms(self) -> Array:
        return self.plain_run.norms()

    @part.when(lambda state: state.show == "maps")
    def by_map(self) -> dict[str, Run]:
        return {name: self.run_with(kernel) for name, kernel in MAPS.items()}

    @part
    def timeline(self) -> Timeline:
        """The steps up to the end of the first pass in which neither makes a mistake."""
        passes = min(
            self.passes(),
            1 + max(self.run.passes_with_mistakes, self.plain_run.passes_with_mistakes),
        )
        last = passes * self.rows_used
        return Timeline(last, "Step", max(2.5, last / 30))

    @property
    def sides(self) -> list[tuple[Run, MistakeBound]]:
        return [(self.plain_run, self.plain_guarantee), (self.run, self.guarantee)]
