"""What the tab says about an ensemble: its sentence, its tables and the lesson's values."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.trees.words import question, short

from . import algorithm
from .ensemble import Ensemble, winners
from .result import Result
from .state import is_boosted

CONVENTIONS = (
    "Each tree has one vote in bagging, and α votes in AdaBoost. A tie goes to the first class.",
    "A bagged tree is grown as on the Decision trees tab, on n rows drawn with replacement.",
    "In a forest, a node tries all the features if none of those that it drew varies there.",
    "The out-of-bag error leaves out any example that is in every tree's sample.",
    "AdaBoost's labels are ±1. Each stump has the least weighted error ε, and α = ½ ln((1 − ε)/ε).",
    "A stump's threshold is a midpoint, and a category splits into all its values. Ties go to the "
    "first feature, then the lowest threshold.",
    "With k > 2 classes, each branch of a stump takes its heaviest class, and α gains ½ ln(k − 1).",
    "AdaBoost stops after a stump with ε = 0, and before one that is no better than chance.",
)
_MAX_CLASSES = 5  # whose votes the lesson lists


def percent(share: float) -> str:
    return f"{show(100 * share, 3)}%"


def stump_text(ensemble: Ensemble, number: int) -> str:
    """The question that the stump of this round asks."""
    scored, index = ensemble.locate(number)
    return question(ensemble.data, scored.batch.trees, index)


def mean_so_far(values: Array) -> Array:
    """The running mean (T,) of the entries that are not NaN."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nancumsum(values) / np.isfinite(values).cumsum())


def sentence(result: Result, focus: Focus) -> str:
    ensemble, count = result.so_far(focus.step)
    if is_boosted(result.state):
        return _boosting(result, ensemble, count)
    if not count:
        return f"No tree is grown yet. Each will draw {result.rows_used:,} rows, with replacement."
    history, trees = ensemble.history, counted(count, "tree")
    if count < focus.step:
        trees = f"the first {count:,} of {focus.step:,} trees"
    alone, out_of_bag = mean_so_far(history.alone)[count - 1], history.out_of_bag[count - 1]
    estimate = f"The out-of-bag error is {percent(out_of_bag)}."
    if math.isnan(out_of_bag):
        estimate = "No example has been left out of a sample, so there is no out-of-bag error."
    if ensemble.data.test:
        return (
            f"A single tree gets {percent(alone)} of the test set wrong on average, and the vote "
            f"of {trees} gets {percent(history.test[count - 1])}. {estimate}"
        )
    if math.isnan(out_of_bag):
        return estimate
    return (
        f"A single tree gets {percent(alone)} of the examples that it left out wrong, on average. "
        f"For the vote of {trees}, the out-of-bag error is {percent(out_of_bag)}."
    )


def _boosting(result: Result, ensemble: Ensemble, count: int) -> str:
    history, k = ensemble.history, ensemble.data.k
    if not len(ensemble):
        if not result.features.ranks.any():
            return "No feature varies, so there is no stump, and AdaBoost cannot start."
        return "No stump does better than chance on these points, so AdaBoost cannot start."
    if not count:
        return f"Before the first round, every example has the weight 1/{result.rows_used:,}."
    stump, epsilon = stump_text(ensemble, count), history.epsilon[count - 1]
    if not epsilon:
        return f"The stump on {stump} makes no mistake: ε = 0, so α is infinite and AdaBoost stops."
    bound = algorithm.error_bound(history.epsilon[:count], k)[-1]
    limit = (
        f"and the bound is {percent(bound)}"
        if bound < 1
        else "and the bound, over 100%, says nothing"
    )
    has_stopped = ensemble.has_stopped and count == len(ensemble) < result.state.rounds
    return (
        f"Round {count:,} splits on {stump}, with ε = {show(epsilon, 3)} and "
        f"α = {show(history.say[count - 1], 3)}. The training error is "
        f"{percent(history.training[count - 1])}, {limit}."
    ) + (" No further stump beats chance." if has_stopped else "")


def _present(values: Array) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]


def tables(result: Result, focus: Focus) -> list[Table]:
    if result.is_growing():
        return []
    (ensemble, total), count = result.so_far(), result.so_far(focus.step)[1]
    history, data = ensemble.history, ensemble.data
    columns: dict[str, Any]
    if is_boosted(result.state):
        columns = {
            "Round": range(1, total + 1),
            "Stump": [stump_text(ensemble, t + 1) for t in range(total)],
            "ε": history.epsilon,
            "α": history.say,
            "Bound": algorithm.error_bound(history.epsilon, data.k),
        }
    else:
        columns = {
            "Tree": range(1, total + 1),
            "Error alone": _present(history.alone),
            "Out-of-bag error": _present(history.out_of_bag),
        }
    columns["Training error"] = history.training
    if data.test:
        columns["Test error"] = history.test
    made = [Table.of_columns("After each round", columns)]
    if count:
        heading = "Weight" if is_boosted(result.state) else "Times drawn"
        names = np.array(data.classes)
        examples = {
            "Example": range(1, len(data) + 1),
            "Class": names[result.features.y],
            heading: ensemble.weights(count),
            "Vote": names[ensemble.voted(count)],
        }
        made.append(Table.of_columns(f"Examples after round {count}", examples, linked=True))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    (ensemble, count), state, n = result.so_far(focus.step), result.state, result.rows_used
    history, data = ensemble.history, ensemble.data
    values: dict[str, Any] = {"n": n, "d": data.d, "k": data.k, "count": count}
    values["boosted"] = is_boosted(state)
    if not count:
        return values
    votes = result.probe_votes_at(count)
    leading = np.sort(np.argsort(-votes, kind="stable")[:_MAX_CLASSES])
    values |= {
        "votes": [(short(data.classes[c]), votes[c]) for c in leading],
        "winner": short(data.classes[winners(votes[:, None])[0]]),
    }
    if is_boosted(state):
        epsilon, alpha = history.epsilon[count - 1], history.say[count - 1]
        scored, index = ensemble.locate(count)
        Z = algorithm.error_bound(np.array([epsilon]), data.k)[0]
        return values | {
            "stump": stump_text(ensemble, count),
            "mistakes": (scored.predictions[index, :n] != result.features.y).sum(),
            "epsilon": epsilon,
            "alpha": alpha,
            "Z": Z,
            "factors": np.exp([alpha, -alpha]) / Z if epsilon else None,
            "bound": algorithm.error_bound(history.epsilon[:count], data.k)[-1],
            "training": history.training[count - 1],
        }
    left_out = (ensemble.weights(count) == 0).sum()
    return values | {
        "left_out": left_out,
        "share": left_out / n,
        "chance": (1 - 1 / n) ** n,
        "out_of_bag": history.out_of_bag[count - 1],
        "tried": state.features_tried,
    }
