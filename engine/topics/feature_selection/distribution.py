"""The true distribution of the features and y. Features are numbered from 0.

The relevant features are independent fair bits. Every target is a function of the first of them,
called the lead, and of how many of the others are 1.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .algorithm import Features

TARGETS = {"parity": "Parity", "majority": "Majority", "copies": "Redundant copies"}


def bit_mask(features: Features) -> int:
    return sum(1 << feature for feature in features)


def label(target: str, relevant_count: int, lead: Array, others: Array) -> Array:
    """Return y, from the lead's value and the number of ones among the other relevant features."""
    if target == "parity":
        return np.asarray((lead + others) % 2 == 1)
    if target == "majority":
        return np.asarray(2 * (lead + others) > relevant_count)
    return np.asarray((lead == 1) & (2 * others >= relevant_count - 1))


class Distribution(NamedTuple):
    target: str
    features: int
    relevant: tuple[int, ...]  # ascending

    @property
    def copies(self) -> list[int]:
        """The features that repeat the lead: for the target `copies`, every second other one."""
        spare = [feature for feature in range(self.features) if feature not in self.relevant]
        return spare[::2] if self.target == "copies" else []

    @property
    def leads(self) -> Features:
        return Features([self.relevant[0], *self.copies])

    @property
    def others(self) -> Features:
        return Features(self.relevant[1:])

    def useful(self, S: Features) -> Features:
        """Return the relevant features in S. One copy stands in for the lead, if that is absent."""
        leads = S & {self.relevant[0]} or S & self.leads
        return (S & self.others).union(sorted(leads)[:1])

    def determines_y(self, S: Features) -> bool:
        return len(self.useful(S)) == len(self.relevant)

    def sample(self, rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Draw x (rows,), in which bit i of each number is feature i, and y (rows,)."""
        x = rng.integers(2**self.features, size=rows, dtype=np.int32)
        lead, lead_mask = x >> self.relevant[0] & 1, bit_mask(self.leads)
        x = x & ~lead_mask | lead * lead_mask
        others = np.bitwise_count(x & bit_mask(self.others))
        return x, label(self.target, len(self.relevant), lead, others)
