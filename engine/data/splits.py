"""Seeded splits of a training set: a hold-out, or the folds of cross-validation.

Both are stratified: each class is shared among the parts in the same proportion, as nearly as whole
examples allow.
"""

from typing import Protocol

import numpy as np

from mlchalk.engine.core.arrays import Array


class Labelled(Protocol):
    """Examples with their class indices or responses, as `Dataset` holds them."""

    @property
    def target(self) -> Array | None: ...
    @property
    def classes(self) -> tuple[str, ...]: ...
    def __len__(self) -> int: ...


def _shuffled(data: Labelled, seed: int) -> Array:
    """The row indices (n,) in a seeded order, with each class's rows together."""
    order = np.random.default_rng(seed).permutation(len(data))
    if data.target is None or not data.classes:
        return order
    return np.asarray(order[np.argsort(data.target[order], kind="stable")])


def fold_numbers(data: Labelled, folds: int, seed: int) -> Array:
    """The fold (n,) of each example, from 0. The sizes of the folds differ by at most one."""
    numbers = np.empty(len(data), dtype=int)
    numbers[_shuffled(data, seed)] = np.arange(len(data)) % folds
    return numbers


def held_out_rows(data: Labelled, share: float, seed: int) -> Array:
    """The rows to hold out, in rising order: `share` of them, to the nearest whole number."""
    count = int(share * len(data) + 0.5)
    evenly_spaced = (2 * np.arange(count) + 1) * len(data) // max(1, 2 * count)
    return np.sort(_shuffled(data, seed)[evenly_spaced])
