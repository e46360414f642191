"""The one-class SVM with a hard margin: minimise ½‖w‖² subject to w·φ(xᵢ) ≥ 1, with no bias.

The optimum comes from `hard_margin`. The coordinate ascent beside it is the course's algorithm.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import PAIR, Choice, Integer
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.convex_hull import convex_hull
from mlchalk.engine.numerics.hard_margin.solver import HardMargin, hard_margin
from mlchalk.engine.numerics.kernels import Kernel, KernelSettings

from .ascent import Ascent, Update, ascend

_ORDERS = Choice({"greedy": "Where the dual gains most", "cyclic": "Each point in turn"})


@dataclass(frozen=True)
class State(KernelSettings):
    points: Dataset = setting(
        Dataset.of([]), DatasetKind("plain"), "Points", "The normal examples", place="view"
    )
    probe: Pair = setting((0.0, 0.0), PAIR, "Probe", "A new point, to label normal or anomalous")
    order: str = setting("greedy", _ORDERS, "Update", "Which αᵢ is updated next", place="more")
    updates: int = setting(
        60,
        Integer(1, 5000, slider=(1, 200)),
        "Most updates",
        "The ascent stops after this many, or when the dual meets the primal",
        place="more",
    )

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre)


class Result(Results[State]):
    def updated(self, score: Array, alpha_i: Array, K_ii: Array) -> Array:
        """αᵢ = max(0, (1 − Σ αⱼKᵢⱼ) / Kᵢᵢ) over j ≠ i. `score` is that sum over every j."""
        return self.clipped((1 - self.others(score, alpha_i * K_ii)) / self.divisor(K_ii))

    def others(self, score: Array, own: Array) -> Array:
        return np.asarray(score - own)

    def divisor(self, K_ii: Array) -> Array:
        return K_ii

    def clipped(self, alpha_i: Array) -> Array:
        return np.asarray(max(0.0, float(alpha_i)))

    def cost(self, norm2: float) -> float:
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

    @output("Feasible")
    def feasible(self) -> bool | None:
        return self.optimum.feasible

    @output("Objective ½‖w‖²")
    def objective(self) -> float | None:
        return self.optimum.margin2 and self.cost(1 / self.optimum.margin2)

    @output("Margin 1/‖w‖")
    def margin(self) -> float | None:
        return self.optimum.margin

    @output("w")
    def w(self) -> Array | None:
        return self.optimum.w if self.margin and self.kernel().is_finite else None

    @output("Best α")
    def alpha(self) -> Array | None:
        return self.optimum.alpha if self.margin else None

    @part
    def support(self) -> Array:
        """The support vectors or, if there is no w, points whose hull holds the origin."""
        return np.flatnonzero(self.optimum.weights)

    @output("Support vectors")
    def support_count(self) -> int | None:
        return len(self.support) if self.margin else None

    @part
    def scores(self) -> Array | None:
        return self.optimum.scores(self.X) if self.margin else None

    @output("Score w·φ(probe)")
    def probe_score(self) -> float | None:
        return float(self.optimum.score(self.state.probe)) if self.margin else None

    @output("Probe's label (1 is normal)")
    def probe_label(self) -> int | None:
        return int(self.optimum.score(self.state.probe) >= 1) if self.margin else None

    @part
    def ascent(self) -> Ascent:
        in_turn = self.state.order == "cyclic"
        return ascend(self.kernel(), self.X, self.updated, self.state.updates, in_turn=in_turn)

    @output("α after the updates")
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
        """Its corners, where it explains the result."""
        is_wanted = self.feasible is False or self.state.kernel == "linear"
        return self.X[convex_hull(self.X)] if is_wanted else None

    @part
    def nearest(self) -> Array | None:
        """The hull's nearest point to the origin, where φ is the plane itself."""
        is_wanted = self.margin and self.state.kernel == "linear"
        return self.optimum.weights @ self.X if is_wanted else None

    @part
    def suggested_sigma(self) -> float:
        """A Gaussian kernel of any width is feasible, and this one follows the points' shape."""
        spread = float(np.sqrt(self.X.var(axis=0).sum()))
        return float(f"{0.7 * spread:.2g}") if spread > 1e-8 else 1.0

    def update(self, step: int) -> Update | None:
        return self.ascent.updates[step - 1] if step else None
