"""The steps that every form of Naive Bayes takes. Each slip in `slips` overrides one or two."""

from fractions import Fraction

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.validation import Classifier

from .estimates import Estimates, normalised
from .state import State


class Steps(Classifier[State]):
    def estimate(self, counts: Array, totals: Array, choices: Array) -> Estimates:
        return Estimates(counts, totals, choices, self.state.smoothing)

    def estimate_priors(self, sizes: list[int]) -> tuple[Fraction, ...]:
        return tuple(Fraction(size, sum(sizes)) for size in sizes)

    def used_priors(self, priors: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        """Return the priors that the classifier multiplies by."""
        return priors

    def normalise(self, log_q: Array) -> Array:
        return normalised(log_q)

    def error_share(self, wrong: Fraction) -> Fraction:
        """Return the error rate, from the share of the examples that are misclassified."""
        return wrong
