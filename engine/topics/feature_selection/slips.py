"""Known mistakes in computing mutual information, and the probability that a method succeeds."""

import math
from fractions import Fraction

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip

from .result import Result


class _Nats(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(H_y, H_y_given_S) * math.log(2)


class _BaseTen(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(H_y, H_y_given_S) * math.log10(2)


class _ConditionalEntropy(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(H_y, H_y - H_y_given_S)


class _FairLabel(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(1.0, H_y_given_S)


class _PriorOnTop(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return -super().information_of(H_y, -H_y_given_S)


class _LastPickRandom(Result):
    def random_picks(self) -> int:
        return super().random_picks() + 1


class _WithReplacement(Result):
    def chance_all_relevant(self, picks: int) -> Fraction:
        return Fraction(len(self.state.relevant), self.state.features) ** picks


class _OneOrder(Result):
    def chance_all_relevant(self, picks: int) -> Fraction:
        return super().chance_all_relevant(picks) / math.factorial(picks)


SLIPS = (
    Slip("nats-for-bits", _Nats, "You used natural logarithms. Bits need base 2: divide by ln 2."),
    Slip("base-ten", _BaseTen, "You used logarithms to base 10. Bits need base 2."),
    Slip(
        "entropy-for-information",
        _ConditionalEntropy,
        "That is the conditional entropy H(y | S). The mutual information is H(y) − H(y | S).",
    ),
    Slip(
        "fair-label",
        _FairLabel,
        "You took H(y) to be 1 bit. That holds only if P(y = 1) = 1/2: work it out first.",
    ),
    Slip(
        "prior-on-top",
        _PriorOnTop,
        "You multiplied by P(y) inside the logarithm. The denominator is the whole of P(S) P(y).",
    ),
    Slip(
        "last-pick-blind",
        _LastPickRandom,
        "You treated every pick as random. Once forward search has all the other relevant "
        "features, the last one scores 1 bit, so it is always picked.",
    ),
    Slip(
        "drawn-with-replacement",
        _WithReplacement,
        "You used k/n for every pick. No feature is picked twice, so k and n each fall by one.",
    ),
    Slip(
        "one-order-only",
        _OneOrder,
        "You counted one order of picking. The relevant features may come in any order.",
    ),
)
