"""Logistic regression, fitted to a whole distribution: every row, weighted by its probability.

    L(w, b) = −Σₓ [ P(x, Y=1) log σ(z) + P(x, Y=0) log σ(−z) ],   z = b + w·x

There is no penalty. Equal columns enter L only through the sum of their weights, so Newton's
method fits that sum, and the copies share it evenly, as they do under descent from zero.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.sigmoid import sigmoid

from .distribution import Distribution, Joint, all_rows
from .evidence import log_ratio

_MAX_STEPS = 60
_LONGEST_STEP = 4.0  # in any row's z
_ACCURACY = 1e-9


class Fit(NamedTuple):
    """An infinite weight is one that grows without bound, and NaN one that nothing settles."""

    w: Array  # for each feature, the sum over it and its copies
    b: float
    always_one: Array  # features that repeat the bias's column, and so share b
    steps: int | None  # None where rounding stopped the fit, and the exact optimum stands for it

    @property
    def has_minimum(self) -> bool:
        return bool(np.isfinite([*self.w, self.b]).all())

    def shared(self, copies: Sequence[int]) -> tuple[Array, float]:
        """The weight of each feature and of every one of its copies, and the bias."""
        columns = 1 + np.array(copies)
        b = self.b / (1 + columns[self.always_one].sum())
        return np.where(self.always_one, b, self.w / columns), float(b)


def newton(X: Array, ones: Array, zeros: Array) -> tuple[Array, int]:
    """Minimise L from zero. `ones` and `zeros` are each row's probability with either label."""
    theta = np.zeros(X.shape[1])
    for steps in range(1, _MAX_STEPS + 1):
        z = X @ theta
        up, down = sigmoid(z), sigmoid(-z)
        gradient = X.T @ (zeros * up - ones * down)
        hessian = X.T * ((ones + zeros) * up * down) @ X
        unit = np.sqrt(np.diag(hessian)) + 1e-150
        step = np.linalg.lstsq(hessian / np.outer(unit, unit), gradient / unit)[0] / unit
        reach = np.abs(X @ step).max()
        theta -= step * _LONGEST_STEP / max(reach, _LONGEST_STEP)
        if reach < 1e-7:
            return theta, steps
    return theta, _MAX_STEPS


def fit(table: Distribution, joint: Joint) -> Fit:
    pairs = list(zip(table.given_one, table.given_zero, strict=True))
    always_one = np.array([p == q == 1 for p, q in pairs])
    rows = all_rows(len(pairs))
    # A row with only one possible label sends its z to infinity. The others decide the rest.
    mixed = (joint.counts[0] > 0) & (joint.counts[1] > 0)
    w = true_weights(table)
    if not mixed.any():
        return Fit(np.where(np.isinf(w), w, np.nan), math.nan, always_one, 0)
    free = np.ptp(rows[mixed], axis=0) > 0
    X = np.column_stack([np.ones(mixed.sum()), rows[mixed][:, free]])
    theta, steps = newton(X, joint.shares(1)[mixed], joint.shares(0)[mixed])
    # The true log-odds is linear in x, so the optimum is known, and the fit is checked against it.
    first = int(mixed.argmax())
    optimum = np.array([log_ratio(joint.at(1, first), joint.at(0, first)), *w[free]])
    is_accurate = np.allclose(theta, optimum, rtol=_ACCURACY, atol=_ACCURACY)
    theta = np.where(optimum == 0, 0, theta) if is_accurate else optimum
    w[free] = theta[1:]
    # The bias must cancel each endless weight whose feature is 1 on the mixed rows.
    b = float(theta[0]) - sum(w[rows[first] == 1].tolist())
    return Fit(w, b, always_one, steps if is_accurate else None)


def true_weights(table: Distribution) -> Array:
    """How much each Xᵢ = 1 adds to the true log-odds, over Xᵢ = 0."""
    pairs = zip(table.given_one, table.given_zero, strict=True)
    return np.array([0.0 if p == q else log_ratio(p * (1 - q), q * (1 - p)) for p, q in pairs])
