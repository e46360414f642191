"""The perceptron: from w = 0, meet the points in order and add yφ(x) whenever y·w·φ(x) ≤ 0.

It errs at most (D/γ)² times, where D = max ‖φ(xᵢ)‖ and γ is the best margin through the origin.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.hard_margin.solver import HardMargin, hard_margin
from mlchalk.engine.numerics.kernels import Kernel, KernelSettings

from .learning import mistakes_made

PLAIN = Kernel()
MAPS = {
    "plain": PLAIN,
    "(uᵀv + 1)³": Kernel("polynomial", 3),
    "Gaussian, σ = 1": Kernel("gaussian"),
    "(uᵀv + 1)²": Kernel("polynomial", 2),
}
_VIEWS = Choice(
    {"mistakes": "Mistakes so far", "order": "The order", "maps": "Feature maps compared"}
)


@dataclass(frozen=True)
class State(KernelSettings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The sequence, in order", place="view"
    )
    passes: int = setting(
        5, Integer(1, 10_000, slider=(1, 20)), "Passes", "How many times the sequence is met"
    )
    show: str = setting("mistakes", _VIEWS, "Show", "What the third plot shows")


@dataclass(frozen=True, eq=False)
class Run:
    """One perceptron's record. After `step` steps it has met that many points."""

    kernel: Kernel
    X: Array
    y: Array
    passes: int
    steps: Array  # those of its mistakes, from 0

    @property
    def clean_after(self) -> int:
        """The number of passes in which it errs."""
        return int(self.steps[-1]) // len(self.X) + 1 if len(self.steps) else 0

    @property
    def has_settled(self) -> bool:
        """Whether it has made a whole pass with no mistake."""
        return self.clean_after < self.passes

    def so_far(self, step: int) -> int:
        return int(np.searchsorted(self.steps, step))

    def erred_at(self, step: int) -> bool:
        return self.so_far(step) > self.so_far(step - 1)

    def counts(self, step: int) -> Array:
        """The mistakes on each point: w = Σ countsᵢ·yᵢφ(xᵢ)."""
        return np.bincount(self.steps[: self.so_far(step)] % len(self.X), minlength=len(self.X))

    def w(self, step: int) -> Array:
        """For a finite φ."""
        counts, phi = self.counts(step), self.kernel.features(self.X)
        return zero_roundoff((counts * self.y) @ phi, counts @ np.abs(phi))

    def lengths(self, step: int) -> Array:
        """‖w‖ after each mistake so far, and before the first, for a finite φ."""
        met = self.steps[: self.so_far(step)] % len(self.X)
        path = (self.y[met, None] * self.kernel.features(self.X[met])).cumsum(axis=0)
        return np.append(0, np.linalg.norm(path, axis=1))

    def score_met(self, step: int) -> float:
        """The score of the point met at `step`, before any update."""
        x = self.X[(step - 1) % len(self.X)]
        terms = self.counts(step - 1) * self.y * self.kernel.gram(x, self.X)[0]
        return float(zero_roundoff(terms.sum(), np.abs(terms).sum()))


class Guarantee(NamedTuple):
    radius: float
    best: HardMargin
    bound: float | None

    def shortest(self, k: Array | float) -> Array:
        """kγ: the least that ‖w‖ can be after k mistakes."""
        return np.asarray(k * self.best.bounds[0])

    def longest(self, k: Array | float) -> Array:
        """√k·D: the most that it can be."""
        return np.asarray(np.sqrt(k) * self.radius)


class Result(Results[State]):
    def is_mistake(self, y: int, score: float) -> bool:
        return y * score <= 0

    def passes(self) -> int:
        return self.state.passes

    def kernel(self) -> Kernel:
        return self.state.chosen_kernel()

    def radius2(self, kernel: Kernel) -> float:
        return float(kernel.diagonal(self.points.X).max())

    def bound_from(self, radius2: float, margin2: float) -> float:
        return radius2 / margin2

    def run_with(self, kernel: Kernel) -> Run:
        X, y, passes = self.points.X, self.points.y, self.passes()
        return Run(kernel, X, y, passes, mistakes_made(kernel, X, y, passes, self.is_mistake))

    def guarantee_with(self, kernel: Kernel) -> Guarantee:
        radius2, best = (
            self.radius2(kernel),
            hard_margin(kernel, self.points.X, self.points.y),
        )
        bound = best.margin2 and self.bound_from(radius2, best.margin2)
        return Guarantee(math.sqrt(radius2), best, bound)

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
    def guarantee(self) -> Guarantee:
        is_plain = self.state.kernel == "linear"
        return self.plain_guarantee if is_plain else self.guarantee_with(self.kernel())

    @part
    def plain_guarantee(self) -> Guarantee:
        return self.guarantee_with(PLAIN)

    @output("Mistakes")
    def mistakes(self) -> int:
        return len(self.run.steps)

    @output("Separable")
    def separable(self) -> bool | None:
        return self.guarantee.best.feasible

    @output("Radius D")
    def radius(self) -> float:
        return self.guarantee.radius

    @output("Margin γ")
    def margin(self) -> float | None:
        return self.guarantee.best.margin

    @output("Bound (D/γ)²")
    def bound(self) -> float | None:
        return self.guarantee.bound

    @output("Final w")
    def w(self) -> Array | None:
        return self.run.w(self.passes() * self.rows_used) if self.kernel().is_finite else None

    @output("Plain: mistakes")
    def plain_mistakes(self) -> int:
        return len(self.plain_run.steps)

    @output("Plain: separable")
    def plain_separable(self) -> bool | None:
        return self.plain_guarantee.best.feasible

    @output("Plain: radius D")
    def plain_radius(self) -> float:
        return self.plain_guarantee.radius

    @output("Plain: margin γ")
    def plain_margin(self) -> float | None:
        return self.plain_guarantee.best.margin

    @output("Plain: bound (D/γ)²")
    def plain_bound(self) -> float | None:
        return self.plain_guarantee.bound

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.points)

    @part
    def by_map(self) -> dict[str, Run]:
        is_wanted = self.state.show == "maps"
        return {name: self.run_with(kernel) for name, kernel in MAPS.items() if is_wanted}

    @part
    def timeline(self) -> Timeline:
        """Up to the end of the first pass in which neither errs."""
        passes = min(self.passes(), 1 + max(self.run.clean_after, self.plain_run.clean_after))
        last = passes * self.rows_used
        return Timeline(last, "Step", max(2.5, last / 30))

    @property
    def sides(self) -> list[tuple[Run, Guarantee]]:
        return [(self.plain_run, self.plain_guarantee), (self.run, self.guarantee)]
