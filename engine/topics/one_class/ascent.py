"""Coordinate ascent on the dual W(α) = Σαᵢ − ½ΣΣ αᵢαⱼKᵢⱼ over α ≥ 0, recorded for the player."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.kernels import Kernel

MET = 1e-6  # the dual has met the primal when it is within this share of it
Rule = Callable[[Array, Array, Array], Array]  # Σⱼ αⱼKᵢⱼ, αᵢ, Kᵢᵢ -> the new αᵢ


class Update(NamedTuple):
    i: int
    old: float
    new: float
    others: float  # Σ αⱼKᵢⱼ over j ≠ i
    K_ii: float
    dual: float
    lowest: float  # minᵢ w·φ(xᵢ)
    primal: float  # at w / lowest, and NaN until that is positive

    @property
    def peak(self) -> float:
        return (1 - self.others) / self.K_ii

    def dual_at(self, alpha_i: Array | float) -> Array:
        """W as a function of this αᵢ alone."""
        slope = 1 - self.others - self.K_ii * (alpha_i + self.new) / 2
        return np.asarray(self.dual + (alpha_i - self.new) * slope)


@dataclass(frozen=True, eq=False)
class Ascent:
    count: int
    updates: list[Update]
    stuck: int | None = None  # the point whose Kᵢᵢ = 0 ended it

    @cached_property
    def duals(self) -> Array:
        return np.array([0, *(update.dual for update in self.updates)])

    @cached_property
    def primals(self) -> Array:
        return np.array([np.nan, *(update.primal for update in self.updates)])

    def alpha(self, step: int) -> Array:
        alpha = np.zeros(self.count)
        for update in self.updates[:step]:
            alpha[update.i] = update.new
        return alpha


def _most_gain(scores: Array, alpha: Array, diagonal: Array) -> int:
    change = np.maximum(-alpha, (1 - scores) / diagonal)
    return int((change * (1 - scores - diagonal * change / 2)).argmax())


def ascend(kernel: Kernel, X: Array, rule: Rule, most: int, *, in_turn: bool) -> Ascent:
    """Up to `most` updates from α = 0, taking the points in turn or where the dual gains most."""
    diagonal = kernel.diagonal(X)
    is_zero = diagonal < 1e-280
    if is_zero.any() and not in_turn:
        return Ascent(len(X), [], int(is_zero.argmax()))
    alpha, scores = np.zeros(len(X)), np.zeros(len(X))
    updates: list[Update] = []
    gram = kernel.gram(X) if len(X) <= 200 else None
    for step in range(most):
        checkpoint(step / most)
        i = step % len(X) if in_turn else _most_gain(scores, alpha, diagonal)
        if is_zero[i]:
            return Ascent(len(X), updates, i)
        old, others = float(alpha[i]), float(scores[i] - alpha[i] * diagonal[i])
        others *= abs(others) > 1e-14 * abs(scores[i])  # less is only rounding
        new = alpha[i] = float(rule(scores[i], alpha[i], diagonal[i]))
        if new != old:
            scores += (new - old) * (kernel.gram(X[i], X)[0] if gram is None else gram[i])
        norm2, lowest = float(alpha @ scores), float(scores.min())
        dual = float(alpha.sum()) - norm2 / 2
        primal = norm2 / 2 / lowest / lowest if lowest > 1e-12 else math.nan
        updates.append(Update(i, old, new, others, float(diagonal[i]), dual, lowest, primal))
        if primal - dual <= MET * dual:
            break
    return Ascent(len(X), updates)
