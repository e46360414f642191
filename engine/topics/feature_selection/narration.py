"""The result in words, tables, and values for the lesson."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .distribution import Distribution
from .entropy import posteriors
from .result import Result
from .trials import METHODS

CONVENTIONS = (
    "Features are independent fair bits, apart from the copies. Information is in bits.",
    "Each method stops at as many features as are relevant. Ties are broken by the seed.",
    "A method succeeds if the features that it keeps truly determine y. A copy counts as its "
    "original.",
    "From a sample, mutual information is the plug-in estimate, with no correction for its bias.",
    "Majority is 1 when more than half of the relevant features are 1.",
)
_NAMES = ("forward search", "backward search", "the filter")
_VERBS = ("adds", "drops", "takes")


def symbol(feature: int) -> str:
    return f"x{lowered(feature + 1)}"


def listed(features: Iterable[int]) -> str:
    return ", ".join(map(symbol, features))


def bits(value: float) -> str:
    """Format an amount of information, with more digits if it is just below 1."""
    text = show(value, 6 if value > 0.999 else 3)
    return f"{text} {'bit' if text == '1' else 'bits'}"


def rule(truth: Distribution) -> str:
    """Say in words how y depends on the features."""
    lead, *others = truth.relevant
    if not others:
        return f"y is {symbol(lead)} itself"
    if truth.target == "parity":
        return f"y is the parity of {listed(truth.relevant)}"
    if truth.target == "majority":
        return f"y is 1 when more than half of {listed(truth.relevant)} are 1"
    rest = f"at least half of {listed(others)}" if others[1:] else symbol(others[0])
    return f"y is 1 when {symbol(lead)} and {rest} are 1"


def sentence(result: Result, focus: Focus) -> str:
    if focus.step == 0:
        return (
            f"Here {rule(result.distribution)}. Forward search and the filter start with no "
            f"features, and backward search with all {result.state.features}."
        )
    if focus.step < result.timeline.last:
        moves = [_move(result, method, focus.step) for method in range(len(METHODS))]
        return f"Step {focus.step}: {'; '.join(moves)}."
    return f"{_alone(result)} {_outcome(result)}"


def _move(result: Result, method: int, step: int) -> str:
    steps = result.runs[method].steps
    if step > len(steps):
        return f"{_NAMES[method]} has finished"
    move = steps[step - 1]
    tie = f" from {move.tied} tied" if move.tied > 1 else ""
    score = bits(result.scores[method][step - 1, move.pick])
    return f"{_NAMES[method]} {_VERBS[method]} {symbol(move.pick)}{tie} at {score}"


def _alone(result: Result) -> str:
    best, k = result.single_information.max(), len(result.state.relevant)
    opening = f"On {result.state.rows:,} rows, the" if result.state.sampled else "The"
    alone = f"{opening} best single feature has {bits(best)}"
    if not (best or result.state.sampled):
        alone = "Every single feature has 0 bits of mutual information with y"
    relevant = f"the {k} relevant ones have" if k > 1 else "the relevant one has"
    return f"{alone}, and {relevant} {bits(result.relevant_information)}."


def _outcome(result: Result) -> str:
    winners = [name for name, won in zip(_NAMES, result.succeeded, strict=True) if won]
    who = {
        0: "no method finds",
        1: "only {} finds",
        2: "{} and {} find",
        3: "all three methods find",
    }
    return f"With this seed, {who[len(winners)].format(*winners)} a set that determines y."


def tables(result: Result, focus: Focus) -> list[Table]:
    features = range(result.state.features)
    alone = {"Feature": [*map(symbol, features)], "Information, bits": result.single_information}
    steps = [
        (name, number, symbol(step.pick), step.tied, *(None if np.isnan(s) else s for s in scores))
        for name, run, grid in zip(METHODS, result.runs, result.scores, strict=True)
        for number, (step, scores) in enumerate(zip(run.steps[: focus.step], grid, strict=False), 1)
    ]
    header = ("Method", "Step", "Picks", "Tied", *map(symbol, features))
    made = [
        Table.of_columns("Each feature alone", alone),
        Table("Every candidate's score, in bits", header, steps, digits=4),
    ]
    if tally := result.trials.so_far:
        low, high = tally.interval()
        rates = {"Method": METHODS, "Successes": tally.successes, "Rate": tally.rates}
        rates |= {"95% from": low, "to": high}
        made.append(
            Table.of_columns(f"Success over {counted(tally.seeds, 'seed')}", rates, digits=3)
        )
    return made


def _step_values(result: Result, method: int, number: int) -> dict[str, Any]:
    step = result.runs[method].steps[number - 1]
    score = result.scores[method][number - 1, step.pick]
    return {"step": number, "pick": step.pick + 1, "tied": step.tied, "score": score}


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, truth = result.state, result.distribution
    weights = posteriors(truth, result.subset)
    methods = []
    for method, run in enumerate(result.runs):
        number = min(focus.step, len(run.steps))
        move = _step_values(result, method, number) if number else None
        methods.append({"move": move, "held": [i + 1 for i in sorted(run.held(number))]})
    return {
        "target": state.target,
        "n": state.features,
        "relevant": state.relevant,
        "copies": [i + 1 for i in truth.copies],
        "subset": state.subset,
        "rows": result.sample_size,
        "posteriors": [(Fraction(p), Fraction(weight)) for p, weight in weights.items()],
        "entropy": result.label_entropy,
        "conditional_entropy": result.subset_entropy,
        "information": result.subset_information,
        "methods": methods,
        "forward_chance": result.forward_chance,
        "filter_chance": result.filter_chance,
        "bias": 1 / (2 * state.rows * np.log(2)),
    }
