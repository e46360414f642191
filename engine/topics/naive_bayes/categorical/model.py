"""Naive Bayes on features with any number of values: `algorithm.categorical`, made quick.

Examples are `codes` (d, m): the index of each feature's value, or −1 where it is missing.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.naive_bayes.estimates import Estimates, logarithm
from mlchalk.engine.topics.naive_bayes.inputs.probabilities import UNKNOWN, Feature, Probabilities

MAX_LISTED_ROWS = 4096  # with more values of x than this, they are not all listed
_BLOCK_ENTRIES = 50_000  # few enough to stay in the processor's cache


def codes_of(data: Dataset) -> Array:
    codes = np.empty((data.d, len(data)), dtype=np.int8)
    for rows in _blocks(len(data), data.d):
        codes[:, rows] = np.fmax(data.X[rows], -1).astype(np.int8).T
    return codes


def _blocks(length: int, width: int) -> Iterator[slice]:
    step = max(1, _BLOCK_ENTRIES // width)
    for start in range(0, length, step):
        checkpoint(start / length)
        yield slice(start, start + step)


def count_values(codes: Array, data: Dataset) -> tuple[Array, Array, Array]:
    """Return the counts, the totals and the choices of `Estimates`."""
    sizes, k = np.array([len(values) for values in data.categories]), data.k
    width, parts = sizes.max() + 1, []  # the first of each feature's places counts missing cells
    for features in _blocks(data.d, len(data)):
        block = codes[features]
        places = (block + np.arange(1, width * len(block), width)[:, None]) * k + data.target
        parts.append(np.bincount(places.ravel(), minlength=len(block) * width * k))
    counts = np.concatenate(parts).reshape(data.d, width, k)[:, 1:]
    totals = np.repeat(counts.sum(axis=1), sizes, axis=0)
    return counts[np.arange(width - 1) < sizes[:, None]], totals, np.repeat(sizes, sizes)


@dataclass(frozen=True, eq=False)
class Model:
    classes: tuple[str, ...]
    names: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]
    priors: tuple[Fraction, ...]
    estimates: Estimates  # a row for each value of each feature, in order

    @classmethod
    def of(cls, table: Probabilities) -> Self:
        names, values, given = zip(*table.features, strict=True)
        p = np.hstack([np.array(each, dtype=object) for each in given]).T
        estimates = Estimates(p, np.ones(p.shape, int), np.zeros(len(p), int), Fraction(0))
        return cls(table.classes, names, values, table.priors, estimates)

    def typed(self) -> Probabilities:
        features = [
            Feature(name, values, tuple(self.given(j, y) for y in range(len(self.classes))))
            for j, (name, values) in enumerate(zip(self.names, self.values, strict=True))
        ]
        return Probabilities(self.classes, self.priors, tuple(features))

    @cached_property
    def starts(self) -> Array:
        """The first row (d + 1,) of each feature in the estimates, and then their number."""
        return np.cumsum([0, *map(len, self.values)])

    def given(self, j: int, y: int) -> tuple[Fraction, ...]:
        """Return the probability of each value of feature j in class y."""
        return tuple(self.estimates.at(row, y) for row in range(*self.starts[j : j + 2]))

    def words(self, x: Array) -> list[str]:
        """Name the values of one example (d,), or of its first features."""
        pairs = zip(self.values, x.tolist(), strict=False)
        return [values[v] if v >= 0 else UNKNOWN for values, v in pairs]

    @cached_property
    def _logs(self) -> tuple[Array, Array]:
        """The log-probabilities with a 0 before each feature's, and each one's first row (d, 1)."""
        logs = np.insert(logarithm(self.estimates.as_floats()), self.starts[:-1], 0, axis=0)
        return logs, (self.starts[:-1] + np.arange(1, len(self.names) + 1))[:, None]

    def log_factors(self, codes: Array, features: slice = slice(None)) -> Array:
        """Return each log P(xᵢ | y) (d, m, k), which is 0 for a missing value."""
        logs, firsts = self._logs
        return np.asarray(logs.take(codes[features] + firsts[features], axis=0))

    def log_likelihoods(self, codes: Array) -> Array:
        """Return log P(x | y) (m, k)."""
        total = np.zeros((codes.shape[1], len(self.classes)))
        for features in _blocks(len(codes), total.size):
            total += self.log_factors(codes, features).sum(axis=0)
        return total

    @cached_property
    def row_count(self) -> int:
        """The number of possible values of x."""
        return math.prod(map(len, self.values))

    def all_rows(self) -> Array | None:
        """Return the codes of every x, the first feature changing slowest, if they are few."""
        if self.row_count > MAX_LISTED_ROWS:
            return None
        sizes = np.diff(self.starts)[:, None]
        periods = self.row_count // np.cumprod(sizes, axis=0)
        return np.asarray(np.arange(self.row_count) // periods % sizes, dtype=np.int8)

    def accuracy(self, predictions: Array) -> Fraction:
        """Return the exact probability that predictions for `all_rows` are right."""
        total = Fraction(0)
        for y, prior in enumerate(self.priors):
            checkpoint(y / len(self.priors))
            tops, bottom = np.ones(1, dtype=object), 1
            for j in range(len(self.names)):
                given = self.given(j, y)
                common = math.lcm(*(p.denominator for p in given))
                whole = np.array([int(p * common) for p in given], dtype=object)
                tops, bottom = np.outer(tops, whole).ravel(), bottom * common
            total += prior * Fraction(tops[predictions == y].sum(), bottom)
        return total
