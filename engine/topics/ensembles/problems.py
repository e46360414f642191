"""Practice problems on boosting and bagging."""

from dataclasses import replace
from typing import Any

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
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.problem_points import numbers_of

from . import algorithm
from .result import Result
from .state import State

_BOOSTING = (
    r"The examples have one feature $x$ and a label $y$ of $\pm 1$. A stump $h$ predicts one label "
    r"for $x \le t$ and the other for $x > t$, where $t$ is midway between two neighbours. "
    "AdaBoost starts from equal weights that add up to 1. Each round takes the stump with the "
    r"least weighted error $\varepsilon$, and gives it the vote "
    r"$\alpha = \frac{1}{2} \ln((1 - \varepsilon)/\varepsilon)$. It then multiplies each weight by "
    r"$\exp(-\alpha y h(x))$, and scales the weights to add up to 1."
)
_RULED_OUT = "other-convention", "gini-stumps"
_FEWEST = "With equal weights, the best stump is the one with the fewest mistakes."


class _Line:
    """Examples at even x, so that the thresholds are whole, and where each stump is wrong."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.n = n = int(rng.integers(7, 10))
        self.x, self.y = 2 * np.sort(rng.permutation(12)[:n] + 1), rng.choice([-1, 1], n)
        is_wrong = (self.x > self.x[:-1, None]) != (self.y > 0)
        self.mistakes = np.vstack([is_wrong, ~is_wrong])  # (stumps, n)
        self.equal = np.full(n, 1 / n)
        self.first = self.best(self.equal)
        self.alpha = algorithm.alpha(2 / n)

    def is_plain(self) -> bool:
        """Whether one stump makes two mistakes, and every other stump or constant makes more."""
        counts = np.sort(self.mistakes.sum(axis=1))
        return bool(counts[0] == 2 < counts[1] and abs(self.y.sum()) < self.n - 4)

    def best(self, weights: Array) -> Array:
        """The mistakes (n,) of the stump with the least weighted error."""
        return np.asarray(self.mistakes[np.argmin(self.mistakes @ weights)])

    def threshold(self, is_wrong: Array) -> float:
        """That of the stump with these mistakes (n,), midway between two examples."""
        is_positive = is_wrong != (self.y > 0)
        return float(self.x[np.diff(is_positive).argmax() :][:2].mean())

    def described(self, is_wrong: Array) -> str:
        label = -self.y[0] if is_wrong[0] else self.y[0]
        return rf"predicts ${label:+}$ for $x \le {tex(self.threshold(is_wrong))}$"

    def settings(self, rounds: int) -> dict[str, Any]:
        points = replace(Dataset.of(self.x[:, None], self.y), feature_names=("x",))
        return {"points": points, "method": "adaboost", "rounds": rounds}

    def reweighing(self) -> str:
        weights = algorithm.reweigh(self.equal, self.first, self.alpha)
        return (
            r"Multiply each mistake's weight by $e^\alpha$ and each other by $e^{-\alpha}$, and "
            f"divide by the new sum. A mistake then weighs ${tex(weights.max())}$, and any other "
            f"example ${tex(weights.min())}$."
        )

    def first_vote(self, *steps: str, follows: Any = None) -> Part:
        return Part(
            r"Find the first stump's vote $\alpha$.",
            Numbers(
                lambda result: result.alphas[0],
                traps=("half-left-out", "log-base-two", "log-base-ten"),
                follows=follows,
            ),
            (_FEWEST, "Its weighted error is the total weight of its mistakes."),
            (*steps, rf"$\varepsilon = 2/{self.n}$, so $\alpha = {tex(self.alpha)}$."),
        )


def _new_weights(rng: np.random.Generator) -> Problem | None:
    if not (line := _Line(rng)).is_plain():
        return None
    wrong, both = numbers_of(line.first), [line.first.argmax(), line.first.argmin()]
    swapped = Mistake(
        "sides-swapped",
        "Those are the mistakes of the opposite stump. Swap its two labels, and it makes fewer.",
        numbers_of(~line.first),
    )
    picked = Part(
        "Which examples does the first stump get wrong?",
        Picked(wrong, (swapped,)),
        (_FEWEST, "Try each place where the label changes, with both choices of sides."),
        (f"The best stump {line.described(line.first)}. It is wrong on {show(wrong)}.",),
    )

    def own_weights(picked: frozenset[int], alpha: float) -> Array:
        is_wrong = np.arange(line.n) < len(picked)
        return np.asarray(algorithm.reweigh(line.equal, is_wrong, alpha)[[0, -1]])

    weights = Part(
        "Find the new weight of an example that it gets wrong, and then of one that it gets right.",
        Numbers(
            lambda result: result.weights[both],
            traps=("weights-not-normalised", "only-mistakes-reweighed", "update-sign-flipped"),
            follows=own_weights,
        ),
        (
            "Which examples should count for more next?",
            "The product $y h(x)$ is $-1$ on a mistake.",
        ),
        (line.reweighing(),),
        marks=2,
    )
    vote = line.first_vote(follows=lambda picked: algorithm.alpha(len(picked) / line.n))
    marks = [Marks("examples", np.column_stack([line.x, line.y]))]
    return Problem(
        line.settings(1),
        _BOOSTING,
        (picked, vote, weights),
        figure=Figure("x", "label y", (0, 26), (-2, 2), marks, is_numbered=True, is_square=False),
        ruled_out=_RULED_OUT,
    )


def _two_rounds(rng: np.random.Generator) -> Problem | None:
    if not (line := _Line(rng)).is_plain():
        return None

    weights = algorithm.reweigh(line.equal, line.first, line.alpha)
    second, (epsilon, next_best) = line.best(weights), np.sort(line.mistakes @ weights)[:2]
    if next_best < epsilon + 0.01 or np.isclose(epsilon, line.first.mean()):
        return None  # the second stump is unclear, or its vote repeats the first

    def own_error(alpha: float, t: float) -> float:
        error = algorithm.reweigh(line.equal, line.first, alpha) @ ((line.x > t) != (line.y > 0))
        return float(min(error, 1 - error))

    stale = "weights-not-updated", "You kept the equal weights. Update them before round 2."
    threshold = Part(
        "Find the second stump's threshold $t$.",
        Numbers(
            lambda _: line.threshold(second),
            decimals=None,
            mistakes=(Mistake(*stale, line.threshold(line.first)),),
            follows=lambda alpha: line.threshold(
                line.best(algorithm.reweigh(line.equal, line.first, alpha))
            ),
        ),
        (
            "Update the weights before you choose the second stump.",
            "For each stump, add the new weights of its mistakes. Take the least sum.",
        ),
        (line.reweighing(), f"Now the best stump {line.described(second)}."),
        marks=2,
    )
    error = Part(
        r"Find its weighted error $\varepsilon$.",
        Numbers(
            lambda result: result.epsilons[1],
            traps=("weights-not-normalised",),
            mistakes=(Mistake(*stale, second.mean()),),
            follows=own_error,
        ),
        ("The examples no longer count equally.", "Add the new weights of its mistakes."),
        (
            f"It is wrong at $x = {', '.join(map(str, line.x[second]))}$, and these weigh "
            rf"$\varepsilon = {tex(epsilon)}$ together.",
        ),
    )
    vote = Part(
        r"Find its vote $\alpha$.",
        Numbers(
            lambda result: result.alpha(epsilon, 2),
            traps=("half-left-out", "log-base-ten"),
            follows=lambda *earlier: algorithm.alpha(earlier[-1]),
        ),
        ("A vote depends only on the stump's weighted error.", "Use your answer to part (c)."),
        (rf"With $\varepsilon = {tex(epsilon)}$, $\alpha = {tex(algorithm.alpha(epsilon))}$.",),
    )
    first = f"The best first stump {line.described(line.first)}, and makes two mistakes."
    return Problem(
        line.settings(2),
        _BOOSTING,
        (line.first_vote(first), threshold, error, vote),
        given=Table.of_columns("The examples", {"$x$": line.x.tolist(), "$y$": line.y.tolist()}),
        ruled_out=_RULED_OUT,
    )


def _out_of_bag(rng: np.random.Generator) -> Problem | None:
    """Four stumps bagged on seven points. One point is in every sample, and no vote is a tie."""
    y = rng.permutation([-1, -1, -1, 1, 1, 1, rng.choice([-1, 1])])
    points = Dataset.of(np.arange(1, 8)[:, None], y)
    settings = {"points": points, "rounds": 4, "max_depth": 1, "seed": int(rng.integers(10**6))}
    result = Result(State().changed(settings))
    predictions, draws = 2 * result.finished()[0].predictions(4).astype(int) - 1, result.draws()
    sums = (predictions * (draws == 0)).sum(axis=0)
    if draws.all(axis=0).sum() != 1 or np.count_nonzero(sums) != 6:
        return None
    mistakes = (
        Mistake(
            "all-trees-added",
            "You added every tree's prediction. Use only the trees that left the example out.",
            predictions.sum(axis=0),
        ),
        Mistake(
            "in-bag-trees-added",
            "You used the trees whose samples hold the example. Use those that left it out.",
            predictions.sum(axis=0) - sums,
        ),
    )
    left_out = "; ".join(
        f"tree {t}: {', '.join(map(str, 1 + np.flatnonzero(row == 0))) or 'none'}"
        for t, row in enumerate(draws, 1)
    )
    votes = Part(
        "For each example in order, add up its out-of-bag predictions. Give 0 if it has none.",
        Numbers(lambda _: sums, decimals=None, mistakes=mistakes),
        (
            "Take one example at a time. Which trees have never seen it?",
            "Keep a tree's prediction only where the example is missing from its sample.",
        ),
        (f"The examples left out are, for {left_out}.", f"So the sums are ${tex(sums)}$."),
        marks=2,
    )
    wrong = (sums * y < 0).sum()
    error = Part(
        "Find the out-of-bag error.",
        Numbers(
            "oob_error",
            traps=("divided-by-all-examples", "accuracy-for-error"),
            follows=lambda sums: (sums * y < 0).sum() / np.count_nonzero(sums),
        ),
        ("Which examples can be judged at all?", "Compare the sign of each sum with the label."),
        (f"The vote is wrong for {wrong} of six examples: ${wrong}/6 = {tex(wrong / 6)}$.",),
    )
    rows = [
        (t + 1, f"${tex(np.arange(1, 8).repeat(draws[t]))}$", f"${tex(predictions[t])}$")
        for t in range(4)
    ]
    return Problem(
        settings,
        f"Examples 1 to 7 have the labels ${tex(y)}$. Four trees are bagged. The table gives the "
        "examples in each tree's bootstrap sample, and its predictions for examples 1 to 7. A "
        "prediction is out-of-bag if the tree was not trained on that example. The out-of-bag "
        "error is the share of wrong majority votes of those predictions, among the examples that "
        "have any.",
        (votes, error),
        given=Table("The trees", ("Tree", "Sample", "Predictions"), rows),
    )


def _bootstrap(rng: np.random.Generator) -> Problem:
    n, trees = rng.integers((5, 3), (31, 10)).tolist()
    right = f"({n - 1}/{n})^m"
    mistakes = (
        Mistake(
            "without-replacement",
            "That holds without replacement. A bootstrap can draw the same example again.",
            f"1 - m/{n}",
        ),
        Mistake("chance-of-being-in", "That is the chance that it is drawn.", f"1 - {right}"),
    )
    missed = Part(
        "Write the probability that example 1 is missing from one sample, in terms of $m$.",
        Expression(right, {"m": ("count", "the number of draws in a sample")}, mistakes),
        ("What must happen at every draw?", f"One draw misses it with probability ${n - 1}/{n}$."),
        (f"The $m$ draws are independent, and each must miss it: ${right}$.",),
    )
    symbols: dict[str, tuple[Shape, str]] = {
        "q": ("probability", "the probability that one sample misses the example")
    }
    mistakes = (
        Mistake(
            "chances-added",
            "You added the trees' chances, but several trees can miss the same example.",
            f"{trees} q",
        ),
        Mistake("missed-by-all", "That is the chance that every sample misses it.", f"q^{trees}"),
    )
    judged = Part(
        "Call that probability $q$. Write the probability that at least one tree's sample misses "
        "example 1, in terms of $q$.",
        Expression(f"1 - (1 - q)^{trees}", symbols, mistakes),
        ("The opposite event is easier.", "One sample holds it with probability $1 - q$."),
        (
            f"All {trees} samples hold it with probability $(1 - q)^{trees}$.",
            f"So at least one misses it with probability $1 - (1 - q)^{trees}$.",
        ),
    )
    points = Dataset.of(rng.normal(size=(n, 2)).round(1), np.resize([-1, 1], n))
    return Problem(
        {"points": points, "rounds": trees},
        f"Bagging grows {trees} trees on a training set of {n} examples. Each tree has its own "
        "bootstrap sample of $m$ examples, drawn uniformly, independently and with replacement.",
        (missed, judged),
    )


PROBLEMS = (
    ProblemKind("new-weights", "AdaBoost's new weights", _new_weights),
    ProblemKind("two-rounds", "Two rounds of AdaBoost", _two_rounds),
    ProblemKind("out-of-bag", "Out-of-bag error", _out_of_bag),
    ProblemKind("bootstrap", "Formulas for the bootstrap", _bootstrap),
)
