"""The steps of `algorithm`, taken so that rounding never decides the sign of a score.

One wrong sign changes all that follows. So a finite-dimensional φ is computed in integers, and a
Gaussian score that is too near 0 to trust is recomputed more precisely.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from operator import mul

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.as_typed import as_typed_integers
from mlchalk.engine.numerics.exact_features import exact_features
from mlchalk.engine.numerics.kernels import Kernel

MAX_STEPS = 2_000_000
MAX_KERNEL_VALUES = 8_000_000_000
MistakeRule = Callable[[int, float], bool]  # y, score -> is it a mistake?


def mistake_steps(
    kernel: Kernel, X: Array, y: Array, passes: int, is_mistake: MistakeRule
) -> Array:
    """List the steps that are mistakes. Step t takes point t mod n of X (n, 2) and y (n,)."""
    max_passes = MAX_STEPS // len(X)
    if not kernel.is_finite:
        max_passes = min(max_passes, MAX_KERNEL_VALUES // len(X) ** 2)
    if passes > max_passes:
        raise InputError(
            f"With {len(X):,} points and a {kernel.name} kernel the limit is {max_passes:,} "
            "passes: lower Passes (passes)."
        )
    learner = _PrimalForm(kernel, X) if kernel.is_finite else _DualForm(kernel, X)
    labels: list[int] = y.astype(int).tolist()
    steps: list[int] = []
    for step in range(passes * len(X)):
        i = step % len(X)
        if i % 32 == 0:
            checkpoint(step / (passes * len(X)))
        if is_mistake(labels[i], learner.score(i)):
            learner.add(i, labels[i])
            steps.append(step)
        elif step >= len(X) + (steps[-1] if steps else -1):
            break  # a whole pass had no mistake, so every later one is the same
    return np.array(steps, dtype=int)


class _PrimalForm:
    """Keeps w itself, in integers. Its scores are the true ones times a positive constant."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        features = exact_features(kernel, X)
        self.phi, self.metric = features.rows.tolist(), features.metric.tolist()
        self.w = [0] * len(self.metric)

    def score(self, i: int) -> float:
        return sum(map(mul, self.w, self.phi[i]))  # type: ignore[no-any-return]

    def add(self, i: int, y: int) -> None:
        self.w = [w + y * c * f for w, c, f in zip(self.w, self.metric, self.phi[i], strict=True)]


class _DualForm:
    """Keeps Σ βⱼK(xⱼ, xᵢ) for each distinct xᵢ, where βⱼ sums y over the mistakes at xⱼ."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.kernel = kernel
        self.X, self.group = np.unique(X, axis=0, return_inverse=True)
        self.beta, self.scores = np.zeros(len(self.X), dtype=int), np.zeros(len(self.X))
        self.sizes = np.full(len(self.X), 1e-70)  # the sum of |terms| in each score
        self.relative_error = 1e-12 * (1 + float(np.abs(X).max()) / kernel.sigma)  # of `sizes`

    def add(self, i: int, y: int) -> None:
        K = self.kernel.gram(self.X[self.group[i]], self.X)[0]
        self.beta[self.group[i]] += y
        self.scores += y * K
        self.sizes += K
        self.relative_error += 2e-16

    def score(self, i: int) -> float:
        """The true score, or a positive multiple of it."""
        i = self.group[i]
        if abs(self.scores[i]) > self.relative_error * self.sizes[i]:
            return float(self.scores[i])
        used = np.flatnonzero(self.beta)
        if not len(used):
            return 0.0
        # Dividing by the largest term keeps a far point's score from underflowing to 0.
        exponents = (np.hypot(*(self.X[used] - self.X[i]).T) / self.kernel.sigma) ** 2
        least = exponents.min()
        terms = self.beta[used] * np.exp(np.maximum(least - exponents, -200))
        if abs(terms.sum()) > self.relative_error * (1 + least) * np.abs(terms).sum():
            return float(terms.sum())
        cutoff = least * (1 + self.relative_error) + 100
        while True:
            score, nearest = self._score_after_cancelling(i, used[exponents <= cutoff])
            if nearest < cutoff - 50 or cutoff > exponents.max():
                return score
            cutoff *= 2

    @cached_property
    def _typed(self) -> tuple[Array, int]:
        return as_typed_integers(self.X)

    def _score_after_cancelling(self, i: int, used: Array) -> tuple[float, float]:
        """Cancel the terms at exactly equal distances, as no others can cancel exactly.

        Gives a positive multiple of the sum that remains, and the least ‖xⱼ − xᵢ‖²/σ² in it.
        """
        X, scale = self._typed
        totals: Counter[int] = Counter()
        for square, beta in zip(((X[used] - X[i]) ** 2).sum(axis=1), self.beta[used], strict=True):
            totals[square] += int(beta)
        remaining = {square: total for square, total in totals.items() if total}
        if not remaining:
            return 0.0, math.inf
        least, sigma2 = min(remaining), self.kernel.sigma**2
        # Written with exp(t) − 1, since under a very wide kernel every term is nearly ±1.
        corrections = [
            total * math.expm1((least - s) / scale**2 / sigma2) for s, total in remaining.items()
        ]
        return math.fsum([*remaining.values(), *corrections]), least / scale**2 / sigma2
