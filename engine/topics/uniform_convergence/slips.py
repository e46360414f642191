"""Known mistakes in applying Hoeffding's inequality and the union bound."""

import math
from decimal import Decimal
from fractions import Fraction

from mlchalk.engine.core.exercises import Slip

from .band import Band
from .result import Result
from .state import MAX_TOSSES


class _OneSided(Result):
    def sides(self) -> int:
        return 1


class _UnionLeftOut(Result):
    def series(self) -> Decimal:
        return Decimal(1)


class _LateSum(Result):
    def series(self) -> Decimal:
        return super().series() * Decimal(math.exp(-self.rate()))


class _HalfExponent(Result):
    def rate(self) -> Fraction:
        return super().rate() / 2


class _Unsquared(Result):
    def rate(self) -> Fraction:
        return super().rate() / self.state.gamma


class _CommonLog(Result):
    def log(self, value: Decimal) -> Decimal:
        return value.log10()


class _RoundedDown(Result):
    def rounded(self, tosses: Decimal) -> int:
        return math.floor(tosses)


class _EdgeOutside(Result):
    def band(self) -> Band:
        phi, gamma = super().band()
        # Narrower by less than any mean can lie from an edge without being on it.
        return Band(phi, gamma - Fraction(1, 2 * MAX_TOSSES * phi.denominator * gamma.denominator))


SLIPS = (
    Slip(
        "one-sided",
        _OneSided,
        "You bounded one side only. The mean can be too high or too low, so Hoeffding's bound has "
        "a factor 2 in front.",
    ),
    Slip(
        "union-left-out",
        _UnionLeftOut,
        "That is Hoeffding's bound for one fixed sample size. The union bound adds up the bounds "
        "for all later n: divide by 1 − e^(−2γ²).",
    ),
    Slip(
        "sum-starts-late",
        _LateSum,
        "Your sum starts one term late. The range n ≥ N includes N, so its first term is 2r^N.",
    ),
    Slip(
        "exponent-without-2",
        _HalfExponent,
        "You used e^(−γ²n). Hoeffding's exponent is −2γ²n.",
    ),
    Slip("gamma-not-squared", _Unsquared, "You used e^(−2γn). The exponent has γ², not γ."),
    Slip(
        "base-ten-log",
        _CommonLog,
        "You took logarithms to base 10. The inverse of e^x is the natural logarithm, ln.",
    ),
    Slip(
        "rounded-down",
        _RoundedDown,
        "You rounded down, and there the bound is still above δ. Round the sample size up.",
    ),
    Slip(
        "edge-counts-as-leaving",
        _EdgeOutside,
        "You counted a deviation of exactly γ as leaving. The event is |φ̂ − φ| > γ, strictly.",
    ),
)
