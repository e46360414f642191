"""How y depends on the features. Features are numbered from 0, and a set of them is a bit mask.

The relevant features are independent fair bits. Every target is a function of the first of them,
the *lead*, and of how many of the others are 1.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

TARGETS = {"parity": "Parity", "majority": "Majority", "copies": "Redundant copies"}


def mask_of(features: tuple[int, ...] | list[int]) -> int:
    return sum(1 << feature for feature in features)


def members(mask: int) -> list[int]:
    return [feature for feature in range(mask.bit_length()) if mask >> feature & 1]


def label(target: str, relevant_count: int, lead: Array, others: Array) -> Array:
    """y, from the lead's value and the number of ones among the other relevant features."""
    if target == "parity":
        return np.asarray((lead + others) % 2 == 1)
    if target == "majority":
        return np.asarray(2 * (lead + others) > relevant_count)
    return np.asarray((lead == 1) & (2 * others >= relevant_count - 1))


class World(NamedTuple):
    target: str
    features: int
    relevant: tuple[int, ...]  # ascending

    @property
    def copies(self) -> list[int]:
        """The features that repeat the lead: every second irrelevant one, for that target."""
        spare = [feature for feature in range(self.features) if feature not in self.relevant]
        return spare[::2] if self.target == "copies" else []

    @property
    def lead_mask(self) -> int:
        return mask_of([self.relevant[0], *self.copies])

    @property
    def others_mask(self) -> int:
        return mask_of(self.relevant[1:])

    def useful(self, chosen: int) -> int:
        """The relevant features among these. One copy stands in for the lead, if that is absent."""
        leads = chosen & 1 << self.relevant[0] or chosen & self.lead_mask
        return chosen & self.others_mask | mask_of(members(leads)[:1])

    def is_enough(self, chosen: int) -> bool:
        """Whether these features determine y. Under every target, each relevant one is needed."""
        return self.useful(chosen).bit_count() == len(self.relevant)

    def sample(self, rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Each row's features as the bits of one number, and its y."""
        x = rng.integers(2**self.features, size=rows, dtype=np.int32)
        lead = x >> self.relevant[0] & 1
        x = x & ~self.lead_mask | lead * self.lead_mask
        others = np.bitwise_count(x & self.others_mask)
        return x, label(self.target, len(self.relevant), lead, others)
