"""Predictions and practice problems on ensembles."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm
from .narration import stump_text
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Bagging",
        "Each deep tree overfits its own bootstrap sample. What happens to the test error of their "
        "vote as more and more trees are added?",
        "bagging",
        options=("It levels off", "It keeps rising", "It falls to 0"),
        reasons=(
            "The vote is an average, which settles as it takes in more terms",
            "More trees mean more parameters, and so more overfitting",
            "The trees' errors are independent, so they all cancel",
        ),
        explanation="More trees only estimate the same average more precisely. That removes the "
        "variance that the trees do not share, but not their bias, nor the noise in the labels.",
    ),
    Prediction(
        "AdaBoost",
        "With two classes, a stump has the weighted error ε = 0.2. AdaBoost then updates the "
        "weights. What is that same stump's weighted error under the new weights?",
        "adaboost",
        options=("Exactly ½", "Still 0.2", "0.8", "It depends on the data"),
        reasons=(
            "α is just what makes the mistakes weigh as much as all the rest",
            "Dividing by Z undoes the change",
            "The mistakes and the rest swap their weights",
            "Each example is multiplied by a factor of its own",
        ),
        explanation="The mistakes weigh ε exp(α) = √(ε(1 − ε)), and the rest weigh "
        "(1 − ε) exp(−α), which is the same. So the next stump must find something new.",
    ),
)

_BOOSTING = (
    "These examples have one feature x and a label y. A stump predicts one label for x ≤ t and the "
    "other for x > t, where t lies between two examples. AdaBoost starts from equal weights, and "
    "takes the stump with the least weighted error."
)


def _boosted(rng: np.random.Generator, n: int, rounds: int) -> tuple[Problem, Result] | None:
    """Draw n points on a line that give every round a mistake, and the first round no tie."""
    x, y = np.sort(rng.permutation(12)[:n] + 1), rng.choice([-1, 1], n)
    points = replace(Dataset.of(x[:, None], y), feature_names=("x",))
    settings = {"points": points, "method": "adaboost", "rounds": rounds}
    result = Result(State().changed(settings))
    ensemble, count = result.finished()
    if count < rounds or abs(y.sum()) > n - 4 or not ensemble.history.epsilon.all():
        return None
    if ensemble.scored[0].batch.trees.is_tied[0]:
        return None
    epsilon, alpha = ensemble.history.epsilon[0], ensemble.history.say[0]
    is_wrong, D = ensemble.predictions(1)[0] != result.features.y, ensemble.weights(1)
    steps = (
        f"The best first stump splits at {stump_text(ensemble, 1)}. It is wrong "
        f"at x = {', '.join(map(str, x[is_wrong]))}, so ε = {is_wrong.sum()}/{n}.",
        f"α = ½ ln((1 − ε)/ε) = {show(alpha)}.",
        f"Multiply each mistake's weight by exp(α), and each other by exp(−α). Divide by their "
        f"sum, Z = {show(algorithm.error_bound(np.array([epsilon]))[0])}.",
        f"Each mistake now weighs {show(D.max())}, and each other example {show(D.min())}.",
    )
    given = Table.of_columns("The examples", {"x": x.tolist(), "y": y.tolist()})
    return Problem(settings, "", _BOOSTING, "", steps, (), given), result


def new_weights(rng: np.random.Generator) -> Problem | None:
    if not (drawn := _boosted(rng, int(rng.integers(5, 8)), 1)):
        return None
    return replace(
        drawn[0],
        output="weights",
        text=f"{_BOOSTING} Give the weights after one round, in the order of the table, to three "
        "significant digits.",
        hint="Find the stump with the fewest mistakes. Which examples should count for more next?",
        traps=(
            "weights-not-normalised",
            "only-mistakes-reweighed",
            "update-sign-flipped",
            "half-left-out",
        ),
    )


def two_rounds(rng: np.random.Generator) -> Problem | None:
    if not (drawn := _boosted(rng, int(rng.integers(6, 9)), 2)):
        return None
    problem, (ensemble, _) = drawn[0], drawn[1].finished()
    last = (
        f"Under those weights the best stump splits at {stump_text(ensemble, 2)}, "
        f"with ε = {show(ensemble.history.epsilon[1])}, so α = {show(ensemble.history.say[1])}."
    )
    return replace(
        problem,
        output="alphas",
        text=f"{_BOOSTING} Each round multiplies the weight of example i by exp(−α yᵢ h(xᵢ)), "
        "where h is its stump and α is that stump's weight in the vote. Give α for the first two "
        "rounds, to three decimals.",
        hint="α depends only on the stump's weighted error. Update the weights before round 2.",
        solution=(*problem.solution, last),
        traps=(
            "other-convention",
            "log-base-two",
            "log-base-ten",
            "weights-not-normalised",
            "gini-stumps",
        ),
    )


def out_of_bag(rng: np.random.Generator) -> Problem | None:
    """Draw four stumps bagged on seven points, with no tie in any out-of-bag vote."""
    y = rng.choice([-1, 1], 7)
    points = Dataset.of(np.arange(1, 8)[:, None], y)
    settings = {"points": points, "rounds": 4, "max_depth": 1, "seed": int(rng.integers(10**6))}
    result = Result(State().changed(settings))
    predictions, draws = result.finished()[0].predictions(4), result.draws()
    against, for_ = algorithm.votes(predictions, draws == 0, 2)
    is_judged, is_wrong = against + for_ > 0, (for_ > against) != (y > 0)
    if is_judged.all() or is_judged.sum() < 5 or (against == for_)[is_judged].any():
        return None
    signs = np.array(["−", "+"])
    rows = [
        (
            t + 1,
            " ".join(map(str, np.arange(1, 8).repeat(draws[t]))),
            " ".join(signs[predictions[t]]),
        )
        for t in range(4)
    ]
    steps = [
        f"Example {i + 1} is left out by {'tree' if against[i] + for_[i] == 1 else 'trees'} "
        f"{', '.join(map(str, np.flatnonzero(draws[:, i] == 0) + 1))}. The vote is "
        f"{signs[int(for_[i] > against[i])]}, which is {'wrong' if is_wrong[i] else 'right'}."
        if is_judged[i]
        else f"Example {i + 1} is in every sample, so it cannot be judged."
        for i in range(7)
    ]
    return Problem(
        settings,
        "oob_error",
        text=f"Examples 1 to 7 have the labels {' '.join(signs[result.features.y])}. Four trees "
        "are bagged. The table gives each tree's bootstrap sample, and its predictions for "
        "examples 1 to 7. Find the out-of-bag error, as a share of the examples that have an "
        "out-of-bag prediction. Give three decimals.",
        given=Table("The trees", ("Tree", "Sample", "Predictions"), rows),
        hint="Take one example at a time. Which trees have never seen it?",
        solution=(*steps, f"The error is {is_wrong[is_judged].sum()}/{is_judged.sum()}."),
        traps=(
            "every-tree-votes",
            "divided-by-all-examples",
            "mean-over-trees",
            "accuracy-for-error",
        ),
    )


PROBLEMS = (
    ProblemKind("new-weights", "AdaBoost's new weights", new_weights),
    ProblemKind("two-rounds", "Two rounds of AdaBoost", two_rounds),
    ProblemKind("out-of-bag", "Out-of-bag error", out_of_bag),
)
