"""The log-odds of many rows at once, with a sign that is always exact.

    log-odds = log P(Y=1)/P(Y=0) + Σᵢ (1 + cᵢ) · log P(xᵢ | Y=1)/P(xᵢ | Y=0)

The products in `algorithm.scores` can underflow, and rounding can break a tie. So logarithms are
added here, and the few rows whose sum is near zero are computed again in integers.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.topics.naive_bayes.inputs.distribution import Distribution

# Rounding moves a sum by less than this share of the sizes of its terms.
_MAX_ROUNDING = 1e-11
_UNDERFLOW = 1e-300


def log_quotient(top: int, bottom: int) -> float:
    """Return log(top / bottom) for positive integers of any size: 0 only if they are equal."""
    if top > 2 * bottom or bottom > 2 * top:
        return math.log(top) - math.log(bottom)
    underflowed = math.ulp(0) * ((top > bottom) - (top < bottom))
    return math.log1p((top - bottom) / bottom) or underflowed


def log_ratio(one: Fraction, zero: Fraction) -> float:
    """Return log(one / zero), which is infinite if either is 0, and NaN if both are."""
    if one and zero:
        return log_quotient(one.numerator * zero.denominator, zero.numerator * one.denominator)
    return math.inf if one else -math.inf if zero else math.nan


class Evidence:
    """Holds the `terms` (m, 1 + n) of the log-odds of m rows. The prior's term is first."""

    def __init__(self, table: Distribution, rows: Array) -> None:
        self._pairs = [
            list(zip(ones, zeros, strict=True))
            for ones, zeros in zip(table.probabilities(1), table.probabilities(0), strict=True)
        ]
        self._values = np.column_stack([np.zeros(len(rows), dtype=int), rows])
        logs = np.array([[log_ratio(*pair) for pair in term] for term in self._pairs])
        self.terms: Array = logs[np.arange(len(logs)), self._values]
        is_finite = np.isfinite(self.terms)
        self._finite = np.where(is_finite, self.terms, 0)
        self._sizes = np.abs(self._finite)
        with np.errstate(invalid="ignore"):
            self._infinite = np.where(is_finite, 0, self.terms).sum(axis=1)

    def log_odds(self, copies: Sequence[int]) -> Array:
        """Return the log-odds (m,): ±∞ where a row rules out one class, and NaN where both."""
        times = np.array([1, *(1 + count for count in copies)])
        sums = self._finite @ times + self._infinite
        is_near_zero = np.abs(sums) <= _MAX_ROUNDING * (self._sizes @ times) + _UNDERFLOW
        if is_near_zero.any():
            sums[is_near_zero] = self._exact_log_odds(self._values[is_near_zero], times)
        return np.asarray(sums)

    def _exact_log_odds(self, values: Array, times: Array) -> Array:
        """Cancel equal ratios first, which decides most ties, and multiply out what remains."""
        ratios, signs = self._distinct_ratios()
        powers = np.zeros((len(values), len(ratios)), dtype=np.int16)
        for i, count in enumerate(times.tolist()):
            powers += (count * signs[i])[values[:, i]]
        sums, known = np.zeros(len(values)), dict[bytes, float]()
        for row in np.flatnonzero(np.any(powers, axis=1)):
            key = powers[row].tobytes()
            if key not in known:
                checkpoint(row / len(values))
                known[key] = _log_product(ratios, powers[row].tolist())
            sums[row] = known[key]
        return sums

    def _distinct_ratios(self) -> tuple[list[Fraction], Array]:
        """Return the r distinct ratios above 1, and their powers (1 + n, 3, r) in each term."""
        places: dict[Fraction, int] = {}
        signs = np.zeros((len(self._pairs), 3, 2 * len(self._pairs)), dtype=np.int16)
        for i, term in enumerate(self._pairs):
            for value, (one, zero) in enumerate(term):
                if one and zero and one != zero:
                    place = places.setdefault(max(one, zero) / min(one, zero), len(places))
                    signs[i, value, place] = 1 if one > zero else -1
        return list(places), signs[:, :, : len(places)]


def _log_product(ratios: list[Fraction], powers: list[int]) -> float:
    common, top, bottom = math.gcd(*powers), 1, 1
    for ratio, power in zip(ratios, powers, strict=True):
        raised = ratio ** (power // common)
        top, bottom = top * raised.numerator, bottom * raised.denominator
    return common * log_quotient(top, bottom)
