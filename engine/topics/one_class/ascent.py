"""The updates of `algorithm.coordinate_ascent`, recorded for the player."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import Kernel

from . import algorithm

_MAX_GAP = 1e-6  # the ascent stops when primal − dual is this fraction of the dual
Rule = Callable[[float, float, float], float]  # Σⱼ αⱼKᵢⱼ, αᵢKᵢᵢ, Kᵢᵢ -> the new αᵢ


class Update(NamedTuple):
    """One update of αᵢ from `old` to `new`, with the objectives after it."""

    i: int
    old: float
    new: float
    others: float  # Σ αⱼKᵢⱼ over j ≠ i
    K_ii: float
    dual: float
    min_score: float  # minᵢ w·φ(xᵢ)
    primal: float  # at w / min_score, and NaN until that is positive

    @property
    def peak(self) -> float:
        return algorithm.peak(self.others, self.K_ii)

    def dual_at(self, alpha_i: Array | float) -> Array:
        """W as a function of this αᵢ alone."""
        slope = 1 - self.others - self.K_ii * (alpha_i + self.new) / 2
        return np.asarray(self.dual + (alpha_i - self.new) * slope)


@dataclass(frozen=True, eq=False)
class Ascent:
    """A run of T updates. `duals` and `primals` are (T + 1,), and start at α = 0."""

    point_count: int
    updates: list[Update]
    stuck: int | None = None  # the point whose Kᵢᵢ = 0 ended it

    @cached_property
    def duals(self) -> Array:
        return np.array([0, *(update.dual for update in self.updates)])

    @cached_property
    def primals(self) -> Array:
        return np.array([np.nan, *(update.primal for update in self.updates)])

    def alpha(self, step: int) -> Array:
        """The multipliers (n,) after this many updates."""
        alpha = np.zeros(self.point_count)
        for update in self.updates[:step]:
            alpha[update.i] = update.new
        return alpha


def ascend(kernel: Kernel, X: Array, rule: Rule, max_updates: int, *, cyclic: bool) -> Ascent:
    """Run from α = 0 on the points X (n, d), taking them in turn or else greedily."""
    diagonal = kernel.diagonal(X)
    is_zero = diagonal < 1e-280
    if is_zero.any() and not cyclic:
        return Ascent(len(X), [], int(is_zero.argmax()))
    alpha, scores = np.zeros(len(X)), np.zeros(len(X))
    updates: list[Update] = []
    gram = kernel.gram(X) if len(X) <= 200 else None
    rows = kernel.against(X)
    for step in range(max_updates):
        checkpoint(step / max_updates)
        i = step % len(X) if cyclic else algorithm.greedy_choice(alpha, scores, diagonal)
        if is_zero[i]:
            return Ascent(len(X), updates, i)
        old, score, K_ii = float(alpha[i]), float(scores[i]), float(diagonal[i])
        others = score - old * K_ii
        if abs(others) <= 1e-14 * abs(score):  # only rounding error
            others = 0.0
        new = alpha[i] = rule(score, old * K_ii, K_ii)
        if new != old:
            scores += (new - old) * (rows(X[i, None])[0] if gram is None else gram[i])
        dual, min_score = algorithm.dual(alpha, scores), float(scores.min())
        primal = (
            float(alpha @ scores) / 2 / min_score / min_score if min_score > 1e-12 else math.nan
        )
        updates.append(Update(i, old, new, others, K_ii, dual, min_score, primal))
        if abs(primal - dual) <= _MAX_GAP * dual:  # a slip can put the dual above the primal
            break
    return Ascent(len(X), updates)
