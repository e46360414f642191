"""H(y | S) in bits, for sets S of features: exactly, or from the frequencies in a sample.

    MI(S, y) = Σ P(S, y) log₂ [ P(S, y) / (P(S) P(y)) ] = H(y) − H(y | S)

H(y) is H(y | S) for the empty set.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mlchalk.engine.core.arrays import Array

from .targets import World, label

Entropy = Callable[[Sequence[int]], Array]  # masks -> H(y | S) for each


def coin_entropy(p: float) -> float:
    return -sum(share * math.log2(share) for share in (p, 1 - p) if share) + 0.0


def _heads(tosses: int) -> Array:
    """The chance of each number of heads. These are binary fractions, so floats hold them."""
    return np.array([math.comb(tosses, heads) / 2**tosses for heads in range(tosses + 1)])


@cache
def outlooks(target: str, relevant: int, sees_lead: bool, seen: int) -> dict[float, float]:
    """Each value that P(y = 1 | S) takes, and how likely S is to give it.

    S shows the lead or not, and `seen` of the other relevant features.
    """
    unseen = relevant - 1 - seen
    lead, ones, hidden = np.ogrid[:2, : seen + 1, : unseen + 1]
    chances = label(target, relevant, lead, ones + hidden) @ _heads(unseen)
    if not sees_lead:
        chances = chances.mean(axis=0, keepdims=True)
    weights = np.broadcast_to(_heads(seen) / len(chances), chances.shape)
    return {float(p): float(weights[chances == p].sum()) for p in np.unique(chances)}


def outlooks_of(world: World, mask: int) -> dict[float, float]:
    seen = (mask & world.others_mask).bit_count()
    return outlooks(world.target, len(world.relevant), bool(mask & world.lead_mask), seen)


def exact(world: World) -> Entropy:
    lead, others = world.lead_mask, world.others_mask

    @cache
    def left(sees_lead: bool, seen: int) -> float:
        found = outlooks(world.target, len(world.relevant), sees_lead, seen)
        return sum(weight * coin_entropy(p) for p, weight in found.items())

    return lambda masks: np.array([left(bool(S & lead), (S & others).bit_count()) for S in masks])


def plug_in(x: Array, y: Array) -> Entropy:
    """With every probability replaced by its share of the rows."""
    rows, coded = len(x), (x << 1 | y).astype(np.int32)
    counts = np.arange(rows + 1)
    c_log_c = counts * np.log2(counts.clip(1))

    def spread(codes: Array) -> Array:
        """Σ c log₂ c over the runs of equal values in each sorted line."""
        is_first = np.ones(codes.shape, dtype=bool)
        np.not_equal(codes[:, 1:], codes[:, :-1], out=is_first[:, 1:])
        starts = np.flatnonzero(is_first)
        lengths = np.diff(starts, append=codes.size)
        return np.add.reduceat(c_log_c[lengths], starts.searchsorted(rows * np.arange(len(codes))))

    def entropy(masks: Sequence[int]) -> Array:
        with_y = np.sort(coded & (np.array(masks, dtype=np.int32)[:, None] << 1 | 1))
        return np.asarray((spread(with_y >> 1) - spread(with_y)) / rows)

    return entropy
