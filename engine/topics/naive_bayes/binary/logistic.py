"""Logistic regression on the table's distribution, with copies and with probabilities of 0 or 1.

Equal columns enter the loss only through the sum of their weights, so Newton's method fits that
sum. The copies share it evenly, as they do under gradient descent from zero.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.naive_bayes.inputs.distribution import Distribution, Joint, all_rows

from .evidence import log_ratio

_ACCURACY = 1e-9


class Fit(NamedTuple):
    """Holds the fitted weights. One that grows without bound is ±∞, and one left free is NaN."""

    w: Array  # (n,): for each feature, the sum over it and its copies
    b: float
    always_one: Array  # (n,): whether a feature equals the bias's column, and so shares b
    steps: int | None  # None where rounding stopped the fit, and the exact optimum stands for it

    @property
    def has_minimum(self) -> bool:
        return bool(np.isfinite([*self.w, self.b]).all())

    def shared(self, copies: Sequence[int]) -> tuple[Array, float]:
        """Return the weight (n,) that a feature and each of its copies get, and the bias."""
        columns = 1 + np.array(copies)
        b = self.b / (1 + columns[self.always_one].sum())
        return np.where(self.always_one, b, self.w / columns), float(b)


def logistic_regression(X: Array, joint: Array) -> tuple[Array, int]:
    """Return θ = (b, w), found by Newton's method from 0, and the number of steps.

    θ minimises −Σₓ [P(x, 1) log σ(z) + P(x, 0) log σ(−z)], where z = b + wᵀx.
    X (m, n) holds the rows x, and joint (2, m) holds P(x, y).
    """
    X = np.column_stack([np.ones(len(X)), X])
    theta, steps, change = np.zeros(X.shape[1]), 0, np.inf
    while change >= 1e-7 and steps < 60:
        z = X @ theta
        p_0, p_1 = np.exp(-np.logaddexp(0, [z, -z]))  # σ(−z) and σ(z)
        gradient = X.T @ (joint[0] * p_1 - joint[1] * p_0)
        H = X.T * (joint.sum(axis=0) * p_0 * p_1) @ X
        scale = np.sqrt(np.diag(H)) + 1e-150  # balances H, to keep the solve accurate
        step = np.linalg.lstsq(H / np.outer(scale, scale), gradient / scale)[0] / scale
        change = np.abs(X @ step).max()
        theta, steps = theta - step * 4 / max(change, 4), steps + 1  # z moves ≤ 4
    return theta, steps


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
    theta, steps = logistic_regression(rows[mixed][:, free], joint.as_floats()[:, mixed])
    # The true log-odds is linear in x, so the optimum is known, and the fit is checked against it.
    first = int(mixed.argmax())
    optimum = np.array([log_ratio(joint.at(1, first), joint.at(0, first)), *w[free]])
    is_accurate = np.allclose(theta, optimum, rtol=_ACCURACY, atol=_ACCURACY)
    theta = np.where(optimum == 0, 0, theta) if is_accurate else optimum
    w[free] = theta[1:]
    # The bias must cancel each infinite weight whose feature is 1 on the mixed rows.
    b = float(theta[0]) - sum(w[rows[first] == 1].tolist())
    return Fit(w, b, always_one, steps if is_accurate else None)


def true_weights(table: Distribution) -> Array:
    """Return how much the true log-odds rises (n,) when each feature goes from 0 to 1."""
    pairs = zip(table.given_one, table.given_zero, strict=True)
    return np.array([0.0 if p == q else log_ratio(p * (1 - q), q * (1 - p)) for p, q in pairs])
