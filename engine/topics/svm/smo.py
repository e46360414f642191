"""Sequential minimal optimisation, recorded so that it can be stepped through.

With βᵢ = αᵢyᵢ, the dual's slope in βᵢ is rᵢ = yᵢ − Σⱼ βⱼK(xⱼ, xᵢ). A step raises one β and
lowers another by the same δ, which keeps Σαᵢyᵢ = 0.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.svm_dual.solver import Solution

TOLERANCE = 1e-6  # on the difference of slopes
_MAX_STEPS = 1000
_MAX_SCORES = 2_000_000  # kept for all steps together


class Step(NamedTuple):
    i: int
    j: int
    rise: float  # rᵢ − rⱼ
    curvature: float  # Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ
    delta: float
    clipped: bool
    alphas: tuple[float, float]  # αᵢ and αⱼ afterwards


@dataclass(frozen=True, eq=False)
class Trace:
    """Entry t of each array is the state after t steps."""

    optimum: Solution
    steps: list[Step]
    slopes: Array
    b: Array
    norm2: Array
    primal: Array
    dual: Array
    converged: bool

    @property
    def last(self) -> int:
        return len(self.steps)

    def at(self, t: int) -> Solution:
        optimum = self.optimum
        alpha = np.zeros(len(optimum.y))
        for step in self.steps[:t]:
            alpha[step.i], alpha[step.j] = step.alphas
        w = None if optimum.w is None else alpha * optimum.y @ optimum.kernel.features(optimum.X)
        return replace(
            optimum,
            alpha=alpha,
            w=w,
            b=self.b[t],
            scores=optimum.y - self.slopes[t] + self.b[t],
            norm2=self.norm2[t],
            primal=self.primal[t],
            dual=self.dual[t],
        )


def record(optimum: Solution) -> Trace:
    """SMO from α = 0, on the problem that `optimum` solves."""
    kernel, X, y, C = optimum.kernel, optimum.X, optimum.y, optimum.C
    low, high, diagonal = np.minimum(0, C * y), np.maximum(0, C * y), kernel.diagonal(X)
    beta, r = np.zeros(len(y)), y.astype(float)
    steps, states = list[Step](), []
    while True:
        checkpoint()
        can_rise, can_fall = beta < high, beta > low
        i = int(np.where(can_rise, r, -np.inf).argmax())
        rise = np.where(can_fall, r[i] - r, -np.inf)
        free = can_rise & can_fall
        b = r[free].mean() if free.any() else r[i] - rise.max() / 2
        states.append((r, b, max(beta @ (y - r), 0), beta @ y))
        converged = bool(rise.max() <= TOLERANCE)
        if converged or len(steps) >= min(_MAX_STEPS, _MAX_SCORES // len(y)):
            break
        K_i = kernel.gram(X[i], X)[0]
        curvature = np.maximum(diagonal[i] + diagonal - 2 * K_i, 1e-200)
        j = int((rise / np.sqrt(curvature)).argmax())  # the partner that promises most
        best = rise[j] / curvature[j]
        delta = min(best, high[i] - beta[i], beta[j] - low[j])
        beta[i] = high[i] if delta == high[i] - beta[i] else beta[i] + delta
        beta[j] = low[j] if delta == beta[j] - low[j] else beta[j] - delta
        r = r - delta * (K_i - kernel.gram(X[j], X)[0])
        alphas = abs(beta[i]), abs(beta[j])
        steps.append(Step(i, j, rise[j], curvature[j], delta, bool(delta < best), alphas))
    slopes, bs, norm2, total = map(np.array, zip(*states, strict=True))
    slack = np.maximum(0, y * (slopes - bs[:, None])).sum(axis=1)
    primal, dual = norm2 / 2 + C * slack, total - norm2 / 2
    return Trace(optimum, steps, slopes, bs, norm2, primal, dual, converged)
