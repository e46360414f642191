"""The conditional entropy H(y | S) in bits, exact or from a sample. For S = ∅ it is H(y)."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from mlchalk.engine.core.arrays import Array

from .algorithm import Features, entropy
from .distribution import Distribution, bit_mask, label

ConditionalEntropy = Callable[[list[Features]], Array]  # H(y | S) for each set S in a list


def _binomial_pmf(bits: int) -> Array:
    """Return the probability of each number of ones among fair bits. Floats hold these exactly."""
    return np.array([math.comb(bits, ones) / 2**bits for ones in range(bits + 1)])


@cache
def _posteriors(target: str, relevant: int, has_lead: bool, others: int) -> dict[float, float]:
    unseen = relevant - 1 - others
    lead, ones, hidden = np.ogrid[:2, : others + 1, : unseen + 1]
    values = label(target, relevant, lead, ones + hidden) @ _binomial_pmf(unseen)
    if not has_lead:
        values = values.mean(axis=0, keepdims=True)
    weights = np.broadcast_to(_binomial_pmf(others) / len(values), values.shape)
    return {float(p): float(weights[values == p].sum()) for p in np.unique(values)}


def posteriors(truth: Distribution, S: Features) -> dict[float, float]:
    """Map each value that P(y = 1 | S) takes to the probability that it takes it."""
    has_lead, others = bool(S & truth.leads), len(S & truth.others)
    return _posteriors(truth.target, len(truth.relevant), has_lead, others)


@cache
def _exact_entropy(target: str, relevant: int, has_lead: bool, others: int) -> float:
    found = _posteriors(target, relevant, has_lead, others)
    return sum(weight * entropy(np.array([p, 1 - p])) for p, weight in found.items())


def conditional_entropy(truth: Distribution, rows: int | None, seed: int = 0) -> ConditionalEntropy:
    """Return H(y | S) as estimated from a seeded sample, or exactly if `rows` is None."""
    if rows is not None:
        return _plug_in(*truth.sample(rows, np.random.default_rng([seed, 0])))
    target, k, leads, others = truth.target, len(truth.relevant), truth.leads, truth.others
    return lambda sets: np.array(
        [_exact_entropy(target, k, not S.isdisjoint(leads), len(S & others)) for S in sets]
    )


def _plug_in(x: Array, y: Array) -> ConditionalEntropy:
    """Count as `algorithm.mutual_information` does, but for many sets at once, on packed bits."""
    rows, coded = len(x), (x << 1 | y).astype(np.int32)
    counts = np.arange(rows + 1)
    c_log_c = counts * np.log2(counts.clip(1))

    def sum_c_log_c(codes: Array) -> Array:
        """Sum c log₂ c over the counts c of equal values, in each sorted line of (sets, rows)."""
        is_first = np.ones(codes.shape, dtype=bool)
        np.not_equal(codes[:, 1:], codes[:, :-1], out=is_first[:, 1:])
        starts = np.flatnonzero(is_first)
        lengths = np.diff(starts, append=codes.size)
        return np.add.reduceat(c_log_c[lengths], starts.searchsorted(rows * np.arange(len(codes))))

    def H(sets: list[Features]) -> Array:
        masks = np.array([bit_mask(S) for S in sets], dtype=np.int32)
        with_y = np.sort(coded & (masks[:, None] << 1 | 1))
        return np.asarray((sum_c_log_c(with_y >> 1) - sum_c_log_c(with_y)) / rows)

    return H
