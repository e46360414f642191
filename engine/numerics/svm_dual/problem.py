"""The SVM dual in the form that its solvers use.

With βᵢ = αᵢyᵢ the dual is: maximise targetᵀβ − ½βᵀKβ, with low ≤ β ≤ high and Σβ = total.
The whole problem has target = y and total = 0. A subproblem on some of the points has others.

Every array has shape (n,), for n points. The residual is target − Kβ. The gradient is
residual − b: that of the Lagrangian, in which the bias b is the multiplier of Σβ = total.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .spaces import EPSILON, KernelSpace, Space


class DualProblem(NamedTuple):
    """A quadratic programme with box constraints and one equality. `space` supplies K."""

    space: Space
    target: Array
    low: Array
    high: Array
    total: float = 0.0

    def free(self, beta: Array) -> Array:
        """Whether each β is strictly between its bounds."""
        return np.asarray((beta > self.low) & (beta < self.high))

    def bias(self, beta: Array, residual: Array) -> float:
        """The bias b: from the free points, or else the middle of the interval allowed."""
        free = self.free(beta)
        if free.any():
            return float(residual[free].mean())
        lower_limits, upper_limits = residual[beta < self.high], residual[beta > self.low]
        if not (len(lower_limits) and len(upper_limits)):
            return float(lower_limits.max() if len(lower_limits) else upper_limits.min())
        return float(lower_limits.max() + upper_limits.min()) / 2

    def violations(self, beta: Array, gradient: Array) -> Array:
        """How far each point breaks the KKT conditions: the steepest rise its bounds allow."""
        return np.asarray(np.maximum(gradient * (beta < self.high), -gradient * (beta > self.low)))

    def gap(self, beta: Array, gradient: Array) -> float:
        """Primal − dual. Each point adds its gradient times its distance to the bound."""
        return float(gradient @ (np.where(gradient > 0, self.high, self.low) - beta))

    def part(self, chosen: Array, beta: Array, residual: Array) -> "DualProblem":
        """The subproblem on the points with indices `chosen`, while the other β are held fixed."""
        assert isinstance(self.space, KernelSpace)
        space = KernelSpace(self.space.kernel, self.space.X[chosen])
        target = residual[chosen] + space.full_gram @ beta[chosen]
        return DualProblem(space, target, self.low[chosen], self.high[chosen], beta[chosen].sum())

    def made_feasible(self, beta: Array) -> Array:
        """A copy of β within its bounds and with Σβ = total. The free entries move first."""
        beta = beta.clip(self.low, self.high)
        free = self.free(beta)
        deficit = self.total - beta.sum()
        if abs(deficit) <= 8 * EPSILON * np.abs(beta).sum():
            return beta
        room = np.abs((self.high if deficit > 0 else self.low) - beta)
        share = np.minimum(beta - self.low, self.high - beta)
        if share.sum() > abs(deficit):
            return np.asarray(beta + deficit * share / share.sum())
        order = np.lexsort((beta == 0, ~free))
        wanted = abs(deficit) - np.concatenate([[0], room[order].cumsum()[:-1]])
        beta[order] += np.sign(deficit) * wanted.clip(0, room[order])
        return beta.clip(self.low, self.high)
