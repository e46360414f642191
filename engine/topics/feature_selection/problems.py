"""Practice problems on mutual information, and on forward and backward search."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table

from . import algorithm
from .entropy import posteriors
from .slips import SLIPS
from .state import State

_ENTROPY = (
    r"A bit that is 1 with probability $p$ has the entropy $-p \log_2 p - (1 - p) \log_2 (1 - p)$."
)
_IN_INFORMATION = ("nats-for-bits", "base-ten", "entropy-for-information")
_NAMED = {slip.name: slip for slip in SLIPS}


def _listed(features: Array) -> str:
    return ", ".join(f"x_{{{i}}}" for i in sorted(features))


def _entropy(chance: float) -> float:
    return float(algorithm.entropy(np.array([chance, 1 - chance])))


def _information(rng: np.random.Generator) -> Problem:
    """A vote that can tie, recorded with errors. Of the subset's three features, two vote."""
    k, (missed, added) = int(rng.choice([4, 6])), rng.integers(1, 11, 2) / 50
    n = k + int(rng.integers(2, 5))
    order = 1 + rng.permutation(n)
    relevant, subset = order[:k], order[k - 2 : k + 1]
    settings = {"target": "majority", "features": n, "relevant": relevant, "subset": subset}
    truth = State().changed(settings).distribution
    (vote,) = posteriors(truth, algorithm.Features())
    cases = posteriors(truth, algorithm.Features(subset - 1))

    def recorded(p: float) -> float:
        return float((1 - missed) * p + added * (1 - p))

    chances = [recorded(p) for p in cases]
    overall = _entropy(recorded(vote))
    given = float(np.dot([*cases.values()], [*map(_entropy, chances)]))
    bits = overall - given
    unrecorded = "That is for y. Allow for the errors in recording it, to get z."
    mistakes = (
        Mistake("label-taken-as-fair", "You took z for a fair bit. A tied vote gives y = 0.", 1.0),
        Mistake("errors-left-out", unrecorded, _entropy(vote)),
    )
    label = Part(
        "What is $H(z)$?",
        Numbers(lambda _: overall, mistakes=mistakes),
        (
            f"Count the settings of the {k} relevant bits that make $y$ equal 1.",
            f"There are two ways for $z$ to be 1. {_ENTROPY}",
        ),
        (
            rf"$P(y = 1) = {tex(Fraction(vote))}$, so $P(z = 1) = {tex(1 - missed)} \times "
            rf"{tex(Fraction(vote))} + {tex(added)} \times {tex(Fraction(1 - vote))} = "
            f"{tex(recorded(vote))}$.",
            f"So $H(z) = {overall:.4f}$.",
        ),
    )
    conditional = "That is the conditional entropy H(z | S). Subtract it from H(z)."
    slips = (
        _NAMED["nats-for-bits"].giving(bits * math.log(2)),
        _NAMED["base-ten"].giving(bits * math.log10(2)),
        Mistake("entropy-for-information", conditional, given),
        Mistake("fair-label", "You took H(z) to be 1 bit, but z is not a fair bit.", 1 - given),
    )
    information = Part(
        rf"What is $I(S; z)$ for $S = \{{{_listed(subset)}\}}$?",
        Numbers(lambda _: bits, mistakes=slips, follows=lambda entropy: entropy - given),
        (
            "Only the relevant features in $S$ matter, and only how many of them are 1.",
            "Find $P(z = 1)$ in each such case, "
            "and average the entropies with the cases' probabilities.",
        ),
        (
            "Only two features in $S$ are relevant. Zero, one or two of them are 1, with the "
            f"probabilities ${tex(map(Fraction, cases.values()))}$.",
            f"In those cases $P(y = 1)$ is ${tex(map(Fraction, cases))}$, and $P(z = 1)$ is "
            f"${tex(chances)}$.",
            f"The entropies average to $H(z | S) = {given:.4f}$, so $I(S; z) = {bits:.4f}$.",
        ),
        marks=3,
    )
    text = (
        rf"The features $x_1, \dots, x_{{{n}}}$ are independent fair bits. The label $y$ is 1 when "
        f"more than half of ${_listed(relevant)}$ are 1, and is otherwise 0. It is recorded as "
        f"$z$, with errors that depend on $y$ alone: $P(z = 0 | y = 1) = {tex(missed)}$ and "
        f"$P(z = 1 | y = 0) = {tex(added)}$. A set $S$ of features has the mutual information "
        "$I(S; z) = H(z) - H(z | S)$, where $H$ is entropy in bits."
    )
    return Problem(settings, text, (label, information))


def _chances(rng: np.random.Generator) -> Problem:
    n, k = int(rng.integers(8, 17)), int(rng.integers(3, 5))
    relevant, sets = 1 + rng.permutation(n)[:k], math.comb(n, k)
    factors = r" \times ".join(rf"\frac{{{k - i}}}{{{n - i}}}" for i in range(k - 1))
    by_filter = Part(
        f"A filter keeps the {k} features that score highest alone. What is the probability that "
        "they are the relevant ones?",
        Numbers("filter_chance", None, ("drawn-with-replacement", "one-order-only")),
        (
            "What does one feature alone tell you about the label?",
            f"Every set of {k} features is equally likely to be kept.",
        ),
        (
            "Each feature alone scores 0, so the filter keeps a random set.",
            rf"The probability is $1 / \binom{{{n}}}{{{k}}} = {tex(Fraction(1, sets))}$.",
        ),
    )
    forward = Part(
        f"Forward search starts with no features. It adds {k}, each time the one that gives the "
        "set the highest score. What is the probability that it ends with the relevant ones?",
        Numbers(
            "forward_chance",
            None,
            ("last-pick-blind", "drawn-with-replacement", "one-order-only"),
            follows=lambda chance: chance * (n - k + 1),
        ),
        (
            "What does a set score if it lacks even one relevant feature?",
            "The scores can first differ at the last step.",
        ),
        (
            f"A set that lacks a relevant feature scores 0, so the first {k - 1} picks are random.",
            "If those are all relevant, the last relevant feature scores 1 bit, and is picked.",
            f"So the probability is ${factors} = {tex(Fraction(n - k + 1, sets))}$.",
        ),
        marks=2,
    )
    text = (
        rf"The features $x_1, \dots, x_{{{n}}}$ are independent fair bits. The label $y$ is 1 when "
        f"an odd number of the relevant features ${_listed(relevant)}$ are 1, and is otherwise 0. "
        "A set's score is its exact mutual information with $y$, and ties are broken at random."
    )
    return Problem({"features": n, "relevant": relevant}, text, (by_filter, forward))


def _filter(rng: np.random.Generator) -> Problem | None:
    """Of five features, two are independent of y, two are weak, and one is much the best."""
    same, other = rng.choice([1, 2, 3, 4, 6, 7, 8, 9], 2, replace=False)
    low, weak = rng.integers(1, 4), rng.integers(1, 9)
    best, balanced = (low, rng.integers(low + 6, 10)), (4, 6)
    tenths = np.array([(same, same), (other, other), best, balanced, (weak, weak + 1)])
    chances = rng.permutation(rng.permuted(tenths, axis=1)) / 10
    gaps, numbers = np.abs(chances[:, 0] - chances[:, 1]), np.arange(1, 6)
    useless, (p, q) = tuple(numbers[gaps == 0]), chances[gaps.argmax()]
    overall, given_y = _entropy((p + q) / 2), (_entropy(p) + _entropy(q)) / 2
    fair_bits = Mistake(
        "fair-for-independent",
        "Those features are 1 half of the time. What matters is whether that chance depends on y.",
        tuple(numbers[np.isclose(chances.sum(axis=1), 1)]),
    )
    pick = Part(
        "Which features have no mutual information with $y$?",
        Picked(useless, (fair_bits,)),
        (
            "Mutual information is zero only for independent variables.",
            "Look for the features whose two probabilities are equal.",
        ),
        (f"A feature on the diagonal is independent of $y$. Those are {show(useless)}.",),
    )
    information = Part(
        "A filter keeps the one feature with the most information. How much has it?",
        Numbers(
            lambda result: float(result.information_of(1.0, np.array(1 - overall + given_y))),
            traps=_IN_INFORMATION,
        ),
        (
            "Look for the feature that differs most between the classes.",
            f"Information is symmetric, so it is also $H(x) - H(x | y)$. {_ENTROPY}",
        ),
        (
            f"Feature {1 + gaps.argmax()} is much the furthest from the diagonal. It is 1 with "
            f"probability {show((p + q) / 2)}, so $H(x) = {overall:.4f}$.",
            f"The entropies for {p} and {q} average to $H(x | y) = {given_y:.4f}$.",
            f"The information is $H(x) - H(x | y) = {overall - given_y:.3f}$.",
        ),
        marks=2,
    )
    axes, marks = ("P(x = 1 | y = 0)", "P(x = 1 | y = 1)"), [Marks("features", chances)]
    return Problem(
        {"target": "majority", "features": 5, "relevant": numbers[gaps > 0]},
        "The label $y$ is a fair bit. Each of five features $x$ is a bit, and the table and the "
        "figure give its probability of being 1 in each class. A feature's mutual information "
        "with $y$ is $H(y) - H(y | x)$, where $H$ is entropy in bits.",
        (pick, information),
        Table.of_columns(
            "Features",
            {"Feature": numbers} | {f"${axis}$": chances[:, i] for i, axis in enumerate(axes)},
        ),
        Figure(*axes, (0, 1), (0, 1), marks, is_numbered=True),
    )


def _cost(rng: np.random.Generator) -> Problem:
    k, folds = int(rng.integers(3, 14)), int(rng.integers(3, 11))
    symbols: dict[str, tuple[Shape, str]] = {"m": ("count", "how many features are left out")}

    def fits(sets: str, steps: str) -> Expression:
        once = f"You counted the sets. Each is fitted once for each of the {folds} folds."
        every = "You tried every feature at every step. There is one candidate fewer each time."
        mistakes = (
            Mistake("folds-left-out", once, sets),
            Mistake("candidates-not-reduced", every, f"{folds} * {steps} * (m + {k})"),
        )
        return Expression(f"{folds} * ({sets})", symbols, mistakes)

    triangle, hint = (
        k * (k + 1) // 2,
        "Count the candidates at the first step, the second, and the last.",
    )
    forward = Part(
        "Forward search starts with no features, and adds one at each step. Write the number of "
        "fits, in terms of $m$.",
        fits(f"{k} m + {triangle}", str(k)),
        (hint, f"Add the whole numbers from $m + 1$ to $m + {k}$."),
        (
            rf"It scores $(m + {k}) + \dots + (m + 1) = {k} m + {triangle}$ sets.",
            f"That takes ${folds} ({k} m + {triangle})$ fits.",
        ),
        marks=2,
    )
    backward = Part(
        "Backward search starts with all the features, and removes one at each step. Write the "
        "number of fits, in terms of $m$.",
        fits(f"{k} m + m (m + 1) / 2", "m"),
        (hint, f"Add the whole numbers from {k + 1} to $m + {k}$."),
        (
            rf"It scores $(m + {k}) + \dots + {k + 1} = {k} m + m (m + 1) / 2$ sets.",
            f"That takes ${folds} ({k} m + m (m + 1) / 2)$ fits.",
        ),
        marks=2,
    )
    text = (
        f"A greedy search keeps {k} of $m + {k}$ features. At each step it scores every set that "
        f"the step could lead to, by {folds}-fold cross-validation, and takes the best. The set "
        "that it starts with is not scored, and there is no final fit."
    )
    return Problem({"features": k + 3, "relevant": np.arange(1, k + 1)}, text, (forward, backward))


PROBLEMS = (
    ProblemKind("mutual-information", "Mutual information of a set", _information),
    ProblemKind("forward-success", "Forward search on parity", _chances),
    ProblemKind("filter", "Pick the useless features", _filter),
    ProblemKind("cost", "Formulas for a search's cost", _cost),
)
