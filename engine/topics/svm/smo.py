"""The steps of `algorithm.smo`, recorded for the player, without storing the whole Gram matrix."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.svm_dual.solver import Solution

from . import algorithm

TOLERANCE = 1e-6  # on the KKT conditions
_MAX_STEPS = 1000
_MAX_ENTRIES = 2_000_000  # steps × points


class Step(NamedTuple):
    """One step, which raises αᵢyᵢ and lowers αⱼyⱼ by `delta`."""

    i: int
    j: int
    slope: float  # rᵢ − rⱼ
    curvature: float  # Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ
    delta: float
    clipped: bool  # by a bound


@dataclass(frozen=True, eq=False)
class Trace:
    """A run of T steps on n points. Row t of each array is the state after t steps."""

    optimum: Solution
    steps: list[Step]
    alpha: Array  # (T + 1, n)
    scores: Array  # (T + 1, n)
    b: Array  # (T + 1,), as are the next three
    norm2: Array
    primal: Array
    dual: Array
    converged: bool

    @property
    def last(self) -> int:
        return len(self.steps)

    def at(self, t: int) -> Solution:
        """The classifier after t steps."""
        fit, w = self.optimum, None
        if fit.w is not None:
            w = fit.kernel.feature_sum(self.alpha[t] * fit.y, fit.X)
        names = "alpha", "scores", "b", "norm2", "primal", "dual"
        return replace(fit, w=w, **{name: getattr(self, name)[t] for name in names})


def record(optimum: Solution) -> Trace:
    """Run SMO from α = 0, on the problem that `optimum` solves."""
    kernel, X, y, C = optimum.kernel, optimum.X, optimum.y, optimum.C
    (low, high), diagonal = algorithm.bounds(y, C), kernel.diagonal(X)
    beta, r = np.zeros(len(y)), y.astype(float)
    steps, states, rows = list[Step](), [], kernel.against(X)
    while True:
        checkpoint()
        states.append((beta, r, algorithm.bias(beta, r, low, high)))
        i, slope = algorithm.choose_i(beta, r, low, high)
        converged = bool(slope.max() <= TOLERANCE)
        if converged or len(steps) >= min(_MAX_STEPS, _MAX_ENTRIES // len(y)):
            break
        K_i = rows(X[i, None])[0]
        curvature = np.maximum(diagonal[i] + diagonal - 2 * K_i, 1e-200)
        beta, j, delta = algorithm.smo_step(beta, low, high, i, slope, curvature)
        r = r - delta * (K_i - rows(X[j, None])[0])
        clipped = bool(delta < slope[j] / curvature[j])
        steps.append(Step(i, j, slope[j], curvature[j], delta, clipped))
    betas, residuals, b = map(np.array, zip(*states, strict=True))
    alpha, scores = np.abs(betas), y - residuals + b[:, None]
    norm2 = np.maximum((betas * (y - residuals)).sum(axis=1), 0)
    primal = norm2 / 2 + C * np.maximum(0, 1 - y * scores).sum(axis=1)
    dual = alpha.sum(axis=1) - norm2 / 2
    return Trace(optimum, steps, alpha, scores, b, norm2, primal, dual, converged)
