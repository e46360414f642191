"""Predictions and practice problems."""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show

from .algorithm import Features
from .entropy import posteriors
from .narration import bits, listed, rule
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Midterm 6h",
        "Half of the features together determine y, but every smaller set has zero mutual "
        "information with y. Which method is most likely to find that half?",
        "parity",
        options=(
            "Backward search",
            "Forward search",
            "Filtering by each feature's information",
            "All three do about as well",
        ),
        reasons=(
            "It starts with a set that determines y, and a wrong removal lowers the score",
            "It builds on the most informative feature first",
            "The relevant features must each score higher than the others",
            "The same score guides every method to the same set",
        ),
        explanation="Forward search and the filter begin with small sets, which all score zero, "
        "so they must guess. Backward search only has to choose between scores of 1 and 0.",
    ),
)


def _random_features(rng: np.random.Generator, features: int, count: int) -> list[int]:
    return sorted((1 + rng.choice(features, count, replace=False)).tolist())


def _chance_problem(rng: np.random.Generator) -> Problem:
    n = int(rng.integers(6, 11))
    k = int(rng.integers(3, n // 2 + 1))
    settings = {"features": n, "relevant": _random_features(rng, n, k)}
    result = Result(State().changed(settings))
    factors = " × ".join(f"{k - i}/{n - i}" for i in range(k - 1))
    return Problem(
        settings,
        "forward_chance",
        text=f"There are {n} independent fair bits, and {rule(result.distribution)}. Forward "
        f"search picks {k} features by their exact mutual information with y, and breaks ties at "
        "random. What is the chance that it picks the relevant ones? Give a fraction.",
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
        "relevant": _random_features(rng, n, int(rng.integers(2, 5))),
        "subset": _random_features(rng, n, int(rng.integers(1, 4))),
    }
    result = Result(State().changed(settings))
    if not 0 < result.subset_information < result.label_entropy:
        return None
    (chance,) = posteriors(result.distribution, Features())
    cases = [
        f"{show(Fraction(p))} with probability {show(Fraction(weight))}"
        for p, weight in posteriors(result.distribution, result.subset).items()
    ]
    return Problem(
        settings,
        "subset_information",
        text=f"There are {n} independent fair bits, and {rule(result.distribution)}. Find "
        f"MI(S, y) in bits for S = {{{listed(sorted(result.subset))}}}, to three decimals.",
        hint="MI(S, y) = H(y) − H(y | S). Find P(y = 1) for each setting of the relevant features "
        "in S, and average the entropies of y in those cases.",
        solution=(
            f"P(y = 1) = {show(Fraction(chance))}, so H(y) = {show(result.label_entropy)}.",
            f"Only the relevant features in S matter. P(y = 1 | S) is {'; '.join(cases)}.",
            f"Their entropies average to H(y | S) = {show(result.subset_entropy)}.",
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


PROBLEMS = (
    ProblemKind("mutual-information", "Mutual information of a set", _information_problem),
    ProblemKind("forward-success", "Forward search on parity", _chance_problem),
)
