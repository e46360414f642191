"""Known slips, and problems to practise on."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show

from .entropy import outlooks_of
from .narration import bits, listed, rule
from .result import Result, State
from .targets import members


class _Nats(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(H_y, H_y_given_S) * math.log(2)


class _BaseTen(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(H_y, H_y_given_S) * math.log10(2)


class _EntropyLeft(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(H_y, H_y - H_y_given_S)


class _FairLabel(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return super().information_of(1.0, H_y_given_S)


class _PriorOnTop(Result):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        return -super().information_of(H_y, -H_y_given_S)


class _LastPickBlind(Result):
    def blind_picks(self) -> int:
        return super().blind_picks() + 1


class _Replaced(Result):
    def lucky(self, picks: int) -> Fraction:
        return Fraction(len(self.state.relevant), self.state.features) ** picks


class _OneOrder(Result):
    def lucky(self, picks: int) -> Fraction:
        return super().lucky(picks) / math.factorial(picks)


SLIPS = (
    Slip("nats-for-bits", _Nats, "You used natural logarithms. Bits need base 2: divide by ln 2."),
    Slip("base-ten", _BaseTen, "You used logarithms to base 10. Bits need base 2."),
    Slip(
        "entropy-for-information",
        _EntropyLeft,
        "That is H(y | S), the uncertainty that is left. The information is H(y) minus that.",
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
        _LastPickBlind,
        "You left every pick to luck. With all but one of the relevant features in hand, forward "
        "search sees the last: it scores 1 bit.",
    ),
    Slip(
        "drawn-with-replacement",
        _Replaced,
        "You used k/n for every pick. A feature once taken is gone, so both numbers fall by one.",
    ),
    Slip(
        "one-order-only",
        _OneOrder,
        "You counted one order of picking. The same features in any order will do.",
    ),
)

QUESTIONS = (
    Question("Midterm 6h", "The features that backward search keeps", "parity", "backward_choice"),
    Question("Midterm 6h", "MI(S*, y), in bits", "parity", "relevant_information"),
    Question("Midterm 6h", "The chance that forward search succeeds", "parity", "forward_chance"),
    Question("Midterm 6h", "The chance that the filter succeeds", "parity", "filter_chance"),
)

PREDICTIONS = (
    Prediction(
        "Midterm 6h",
        "One half of the features together determine y, but every smaller set has no information "
        "about y at all. Which method is most likely to find that half?",
        "parity",
        options=(
            "Backward search",
            "Forward search",
            "Filtering by each feature's information",
            "All three do about as well",
        ),
        reasons=(
            "It starts with a set that determines y, and sees at once when a removal spoils that",
            "It builds on the most informative feature first",
            "The relevant features must each score higher than the others",
            "The same score guides every method to the same set",
        ),
        explanation="Forward search and the filter begin with small sets, which all score zero, "
        "so they must guess. Backward search only ever has to tell 1 bit from 0.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    return (_chance_problem if rng.integers(3) == 0 else _information_problem)(rng)


def _some(rng: np.random.Generator, features: int, count: int) -> list[int]:
    return sorted((1 + rng.choice(features, count, replace=False)).tolist())


def _chance_problem(rng: np.random.Generator) -> Problem:
    n = int(rng.integers(6, 11))
    k = int(rng.integers(3, n // 2 + 1))
    settings = {"features": n, "relevant": _some(rng, n, k)}
    result = Result(State().changed(settings))
    factors = " × ".join(f"{k - i}/{n - i}" for i in range(k - 1))
    return Problem(
        settings,
        "forward_chance",
        text=f"There are {n} independent fair bits, and {rule(result.world)}. Forward search picks "
        f"{k} features by their exact mutual information with y, and breaks ties at random. What "
        "is the chance that it picks the relevant ones? Give a fraction.",
        hint="What does a set score if it lacks even one relevant feature? At which step can the "
        "candidates' scores first differ?",
        solution=(
            f"A set that lacks a relevant feature scores 0, so the first {k - 1} picks are random.",
            "If those are all relevant, the last relevant feature scores 1 bit, and is picked.",
            f"So the chance is {factors} = {show(result.forward_chance)}.",
        ),
        traps=("last-pick-blind", "drawn-with-replacement", "one-order-only"),
    )


def _information_problem(rng: np.random.Generator) -> Problem | None:
    n = int(rng.integers(4, 7))
    settings = {
        "target": "majority",
        "features": n,
        "relevant": _some(rng, n, int(rng.integers(2, 5))),
        "subset": _some(rng, n, int(rng.integers(1, 4))),
    }
    result = Result(State().changed(settings))
    if not 0 < result.subset_information < result.label_entropy:
        return None
    (chance,) = outlooks_of(result.world, 0)
    cases = [
        f"{show(Fraction(p))} with probability {show(Fraction(weight))}"
        for p, weight in outlooks_of(result.world, result.subset_mask).items()
    ]
    return Problem(
        settings,
        "subset_information",
        text=f"There are {n} independent fair bits, and {rule(result.world)}. Find MI(S, y) in "
        f"bits for S = {{{listed(members(result.subset_mask))}}}, to three decimals.",
        hint="MI(S, y) = H(y) − H(y | S). Find P(y = 1) for each setting of the relevant features "
        "in S, and average the entropies of those coins.",
        solution=(
            f"P(y = 1) = {show(Fraction(chance))}, so H(y) = {show(result.label_entropy)}.",
            f"Only the relevant features in S matter. P(y = 1 | S) is {'; '.join(cases)}.",
            f"The average of those coins' entropies is H(y | S) = {show(result.subset_entropy)}.",
            f"The difference is {bits(result.subset_information)}.",
        ),
        traps=(
            "nats-for-bits",
            "base-ten",
            "entropy-for-information",
            "prior-on-top",
            *(("fair-label",) if chance != 0.5 else ()),
        ),
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
