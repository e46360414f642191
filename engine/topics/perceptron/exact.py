"""The steps of `algorithm`, taken so that rounding never decides the sign of a score.

One wrong sign changes all that follows. So a finite φ of the plane is computed in integers. Any
other score is computed in floats, and goes to `ties` if it is within its rounding error of 0.
"""

import math
from collections.abc import Callable
from functools import cache
from operator import mul

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.exact_features import exact_features
from mlchalk.engine.numerics.kernels import SHORT_TERMS, Kernel, blocks
from mlchalk.engine.numerics.point_sets import equal_rows, squared_distances_to

from . import ties

MAX_STEPS = 2_000_000
MAX_KERNEL_VALUES = 8_000_000_000
_BLOCK = 256  # points whose scores the dual form keeps up to date
# From y and the score: is it a mistake? Rules may differ only at a score of 0.
MistakeRule = Callable[[int, float], bool]


def mistake_steps(
    kernel: Kernel, X: Array, y: Array, passes: int, is_mistake: MistakeRule
) -> Array:
    """List the steps that are mistakes. Step t takes point t mod n of X (n, d) and y (n,)."""
    max_passes = MAX_STEPS // len(X)
    is_planar = kernel.is_finite and X.shape[1] <= 2
    if not is_planar and kernel.name != "linear":
        max_passes = min(max_passes, MAX_KERNEL_VALUES // len(X) ** 2)
    if passes > max_passes:
        raise InputError(
            f"With {len(X):,} points and a {kernel.name} kernel the limit is {max_passes:,} "
            "passes: lower Passes (passes)."
        )
    if kernel.name == "linear" and not is_planar:
        return np.array(_plain_steps(X, y, passes, is_mistake), dtype=int)
    learner = _PrimalForm(kernel, X) if is_planar else _DualForm(kernel, X)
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


def _plain_steps(X: Array, y: Array, passes: int, is_mistake: MistakeRule) -> list[int]:
    """The plain perceptron's mistakes. w gives the margins of a block of points at once.

    A mistake then adds its row of the block's Gram matrix to those margins.
    """
    from scipy.linalg.blas import daxpy

    (n, d), labels = X.shape, y.astype(int).tolist()
    radius2, width = 0.0, max(16, min(50, 4000 // d))
    entries, w, margins, steps = X.ravel(), np.zeros(d), np.zeros(width), list[int]()
    parts = []  # for each block: its start, points, labels, margins and flat Gram matrix
    for start in range(0, n, width):
        points, signs = X[start : start + width], y[start : start + width]
        gram = points.dot(points.T) * signs * signs[:, None]
        radius2 = max(radius2, *gram.diagonal().tolist())
        parts.append((start, points, signs, margins[: len(signs)], gram.ravel()))

    @cache
    def has_no_rounding() -> bool:
        return passes * n * radius2 < 2**53 and np.array_equal(X, np.rint(X))

    def exact_score(i: int, score: float) -> float:
        if not steps or has_no_rounding():
            return score
        beta = np.bincount(np.array(steps) % n, minlength=n) * np.array(labels)
        return ties.polynomial_sign(Kernel(), X, beta, X[i])

    for first in range(0, passes * n, n):
        before = len(steps)
        for start, points, signs, own, gram in parts:
            checkpoint((first + start) / (passes * n))
            np.multiply(points.dot(w), signs, own)
            # After k mistakes ‖w‖ ≤ √k·D. Each sum and each product rounds once.
            k, size = len(steps) + width, len(own)
            error = 4e-16 * radius2 * (math.sqrt(k) + width) * (k + d + 4) + 1e-290
            for i, margin in enumerate(own.data, start):  # it sees the changes made below
                if margin <= error and (
                    margin < -error or is_mistake(labels[i], exact_score(i, labels[i] * margin))
                ):
                    daxpy(entries, w, d, labels[i], i * d)
                    daxpy(gram, own, size, 1.0, (i - start) * size)
                    steps.append(first + i)
        if len(steps) == before:
            break
    return steps


def is_positive(kernel: Kernel, X: Array, beta: Array, Z: Array, scores: Array) -> Array:
    """Whether Σ βⱼK(xⱼ, z) is truly above 0 for each row of Z (m, d), given its `scores` (m,)."""
    X, beta, signs = X[beta != 0], beta[beta != 0], scores > 0
    if not len(X):
        return signs
    error = ties.relative_error(kernel, X, Z) + 2e-16 * (len(X) + SHORT_TERMS)
    sizes = np.sqrt(kernel.diagonal(Z)) * (np.abs(beta) @ np.sqrt(kernel.diagonal(X)))
    doubtful = np.flatnonzero(np.abs(scores) <= error * sizes + 1e-290)
    if not len(doubtful):
        return signs
    distinct, group = equal_rows(Z[doubtful])
    Z, settled = Z[doubtful[distinct]], list[float]()
    distances = squared_distances_to(X)
    for block in blocks(len(Z), len(X), X.shape[1]):
        if kernel.is_finite:
            settled += [ties.polynomial_sign(kernel, X, beta, z) for z in Z[block]]
        else:
            pairs = zip(Z[block], distances(Z[block]), strict=True)
            settled += [ties.gaussian_score(kernel.sigma, X, beta, *pair, error) for pair in pairs]
    signs[doubtful] = np.array(settled)[group] > 0
    return signs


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
    """Keeps Σ βⱼK(xⱼ, xᵢ) for each xᵢ, where βⱼ sums y over the mistakes at the distinct point xⱼ.

    A mistake changes the scores of its own block of points at once, and the others' when that block
    is left, which makes one matrix product of many small ones.
    """

    def __init__(self, kernel: Kernel, X: Array) -> None:
        distinct, self.group = equal_rows(X)
        self.kernel, self.X, self.distinct = kernel, X, X[distinct]
        self.rows, self.lengths = kernel.against(X), np.sqrt(kernel.diagonal(X))
        self.distances = None if kernel.is_finite else squared_distances_to(self.distinct)
        self.beta, self.scores = np.zeros(len(distinct), dtype=int), np.zeros(len(X))
        self.sizes = np.full(len(X), 1e-270 if kernel.is_finite else 1e-70)  # what rounding scales
        self.relative_error = ties.relative_error(kernel, X)  # of `sizes`
        self.pending: list[tuple[int, int]] = []  # the point and label of each mistake in the block
        self._enter(0)

    def _enter(self, start: int) -> None:
        self.start, self.block = start, slice(start, start + _BLOCK)
        self.near_scores = self.scores[self.block].copy()
        self.near_sizes = self.sizes[self.block].copy()
        self.near_rows = self.kernel.against(self.X[self.block])
        self.squares: Array | None = None  # from the block to every distinct point, once needed

    def _leave(self) -> None:
        for some in blocks(len(self.pending), len(self.X), self.X.shape[1]):
            points, labels = np.transpose(self.pending[some])
            K = self.rows(self.X[points])
            self.scores += labels.astype(float) @ K
            self.sizes += self._sizes(K, points, self.lengths)
        self.pending = []

    def _sizes(self, K: Array, points: Array | list[int], lengths: Array) -> Array:
        """The sizes (m,) in proportion to which the rows K (k, m) of these points are rounded."""
        return np.asarray(
            self.lengths[points].sum() * lengths if self.kernel.is_finite else K.sum(axis=0)
        )

    def add(self, i: int, y: int) -> None:
        K = self.near_rows(self.X[i, None])
        self.beta[self.group[i]] += y
        self.near_scores += y * K[0]
        self.near_sizes += self._sizes(K, [i], self.lengths[self.block])
        self.relative_error += 2e-16
        self.pending.append((i, y))

    def score(self, i: int) -> float:
        """A number with the sign of the true score."""
        if not self.start <= i < self.start + _BLOCK:
            self._leave()
            self._enter(i)
        place, error = i - self.start, self.relative_error
        if abs(score := self.near_scores.item(place)) > error * self.near_sizes.item(place):
            return float(score)
        if self.distances is None:
            return ties.polynomial_sign(self.kernel, self.distinct, self.beta, self.X[i])
        if self.squares is None:
            self.squares = self.distances(self.X[self.block])
        sigma, squares = self.kernel.sigma, self.squares[place]
        return ties.gaussian_score(sigma, self.distinct, self.beta, self.X[i], squares, error)
