"""A table of probabilities, and the exact joint distribution that it defines.

A row is a setting of the n features. All 2ⁿ rows go in binary order, with X₁ highest.
"""

from fractions import Fraction
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen

MAX_FEATURES = 12
MAX_COPIES = 20
MISSING = 2  # beside 0 and 1, in a row of data


@cache
def all_rows(features: int) -> Array:
    """Return every row, as an array (2ⁿ, n)."""
    return frozen(np.arange(2**features)[:, None] >> np.arange(features)[::-1] & 1, np.int8)


class Distribution(NamedTuple):
    prior: Fraction  # P(Y = 1)
    given_one: tuple[Fraction, ...]  # P(Xᵢ = 1 | Y = 1)
    given_zero: tuple[Fraction, ...]  # P(Xᵢ = 1 | Y = 0)

    def probabilities(self, y: int) -> list[tuple[Fraction, Fraction, Fraction]]:
        """Return P(Y = y), then each P(Xᵢ = v | Y = y) for v = 0, 1 and missing.

        The prior is listed like a feature whose value does not matter. A missing value is summed
        out, which leaves a factor of 1.
        """
        prior = self.prior if y else 1 - self.prior
        given = self.given_one if y else self.given_zero
        return [(prior, prior, prior), *((1 - p, p, Fraction(1)) for p in given)]

    def factors(self, y: int, row: Array) -> list[Fraction]:
        """Return P(Y = y), P(x₁ | y), …, P(xₙ | y) for one row (n,)."""
        return [p[v] for p, v in zip(self.probabilities(y), (0, *row), strict=True)]


class Joint(NamedTuple):
    """Holds P(x, Y = y) as `counts[y][row] / total`. Integers are exact, and quick to add."""

    counts: tuple[Array, Array]
    total: int

    @classmethod
    def of(cls, table: Distribution) -> Self:
        counts = [np.array([p.numerator], dtype=object) for p in (1 - table.prior, table.prior)]
        totals = [table.prior.denominator] * 2
        for y, given in enumerate((table.given_zero, table.given_one)):
            for p in given:
                split = np.array([p.denominator - p.numerator, p.numerator], dtype=object)
                counts[y] = np.outer(counts[y], split).ravel()
                totals[y] *= p.denominator
        return cls((counts[0] * totals[1], counts[1] * totals[0]), totals[0] * totals[1])

    def probability(self, y: int, rows: Array) -> Fraction:
        """Return the probability that Y = y and x is a row marked in `rows` (2ⁿ,)."""
        return Fraction(self.counts[y][rows].sum(), self.total)

    def at(self, y: int, row: int) -> Fraction:
        return Fraction(self.counts[y][row], self.total)

    def as_floats(self) -> Array:
        """Return P(x, y) as an array (2, 2ⁿ)."""
        return np.asarray(np.array(self.counts) / self.total, dtype=float)
