"""The perceptron's result: a plain run and a kernel run, each with its mistake bound."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.hard_margin.solver import HardMargin, hard_margin
from mlchalk.engine.numerics.kernels import Kernel

from . import algorithm
from .exact import mistake_steps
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
    X: Array  # (n, 2)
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

    def w(self, step: int) -> Array:
        """The weights (d,), for a finite-dimensional φ."""
        counts, phi = self.counts(step), self.kernel.features(self.X)
        return zero_roundoff((counts * self.y) @ phi, counts @ np.abs(phi))

    def norms(self, step: int) -> Array:
        """‖w‖ at the start and after each mistake so far, for a finite-dimensional φ."""
        indices = self.steps[: self.mistakes_by(step)] % len(self.X)
        path = (self.y[indices, None] * self.kernel.features(self.X[indices])).cumsum(axis=0)
        return np.append(0, np.linalg.norm(path, axis=1))

    def score_at(self, step: int) -> float:
        """The score of the point taken at `step`, before any update."""
        x = self.X[(step - 1) % len(self.X)]
        terms = self.counts(step - 1) * self.y * self.kernel.gram(x, self.X)[0]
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


class Result(Results[State]):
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
        return Run(kernel, X, y, passes, mistake_steps(kernel, X, y, passes, self.is_mistake))

    def guarantee_with(self, kernel: Kernel) -> MistakeBound:
        best = hard_margin(kernel, self.points.X, self.points.y)
        radius2, margin2 = self.radius2(kernel), self.margin2(best)
        bound = margin2 and self.bound_from(radius2, margin2)
        return MistakeBound(math.sqrt(radius2), margin2 and math.sqrt(margin2), best, bound)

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
        return self.run.w(self.passes() * self.rows_used) if self.kernel().is_finite else None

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
