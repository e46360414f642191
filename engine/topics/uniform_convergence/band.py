"""The band φ ± γ as whole numbers of heads, so that its edges are decided exactly."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array


def _floor_of_product(n: Array, ratio: Fraction) -> Array:
    """Return ⌊n · ratio⌋, computed in integers because 0.4 − 0.3 > 0.1 in floating point."""
    is_small = max(abs(ratio.numerator), ratio.denominator) < 2**40
    whole = n.astype(np.int64 if is_small else object)
    return np.asarray(whole * ratio.numerator // ratio.denominator, dtype=np.int64)


class Band(NamedTuple):
    phi: Fraction
    gamma: Fraction

    def edges(self, n: Array) -> tuple[Array, Array]:
        """Return the fewest and the most heads in n tosses with |heads/n − φ| ≤ γ."""
        fewest = -_floor_of_product(n, self.gamma - self.phi)
        most = _floor_of_product(n, self.phi + self.gamma)
        return np.maximum(fewest, 0), np.minimum(most, n)

    def binomial_pmf(self, heads: Array, n: Array) -> Array:
        """Return the probability of exactly `heads` heads in `n` tosses, entry by entry."""
        from scipy.special import gammaln, xlogy

        k = heads.clip(0, n)
        log_ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
        log_each = xlogy(k, float(self.phi)) + xlogy(n - k, float(1 - self.phi))
        return np.where(k == heads, np.exp(log_ways + log_each), 0.0)

    def probability_outside(self, tosses: ArrayLike) -> Array:
        """Return P(Aₙ), the sum of two binomial tails, for each sample size n in `tosses`."""
        from scipy.special import betainc

        n = np.atleast_1d(tosses)
        fewest, most = self.edges(n)
        below = betainc(n - fewest + 1, np.maximum(fewest, 1), float(1 - self.phi))
        above = betainc(most + 1, np.maximum(n - most, 1), float(self.phi))
        return np.asarray(np.minimum(below * (fewest > 0) + above * (most < n), 1))
