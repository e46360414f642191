"""The SVM dual in the form that its solvers use.

With βᵢ = αᵢyᵢ the dual is: maximise targetᵀβ − ½βᵀKβ, with low ≤ β ≤ high and Σβ = total.
The whole problem has target = y and total = 0; a piece of it has others.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .spaces import EPSILON, Space


class DualProblem(NamedTuple):
    space: Space
    target: Array
    low: Array
    high: Array
    total: float = 0.0

    def free(self, beta: Array) -> Array:
        return np.asarray((beta > self.low) & (beta < self.high))

    def intercept(self, beta: Array, residual: Array) -> float:
        """b from the free points, or else the middle of the interval that the others allow."""
        free = self.free(beta)
        if free.any():
            return float(residual[free].mean())
        floors, ceilings = residual[beta < self.high], residual[beta > self.low]
        if not (len(floors) and len(ceilings)):
            return float(floors.max() if len(floors) else ceilings.min())
        return float(floors.max() + ceilings.min()) / 2

    def violations(self, beta: Array, slope: Array) -> Array:
        """How steeply the objective rises as each β moves in a way that its bounds allow."""
        return np.asarray(np.maximum(slope * (beta < self.high), -slope * (beta > self.low)))

    def balanced(self, beta: Array) -> Array:
        """With Σβ = total, by moving the free β, and then others only if those have no room."""
        beta = beta.clip(self.low, self.high)
        free = self.free(beta)
        lack = self.total - beta.sum()
        if abs(lack) <= 8 * EPSILON * np.abs(beta).sum():
            return beta
        room = np.abs((self.high if lack > 0 else self.low) - beta)
        share = np.minimum(beta - self.low, self.high - beta)
        if share.sum() > abs(lack):
            return np.asarray(beta + lack * share / share.sum())
        order = np.lexsort((beta == 0, ~free))
        wanted = abs(lack) - np.concatenate([[0], room[order].cumsum()[:-1]])
        beta[order] += np.sign(lack) * wanted.clip(0, room[order])
        return beta.clip(self.low, self.high)
