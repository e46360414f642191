"""Fresh problems from a seed, with the unfair draws thrown out."""

import zlib
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .checking import Trials, differ, slipped
from .errors import InputError
from .exercises import Problem, Slip
from .kinds import SEED, Integer
from .progress import checkpoint
from .settings import Settings, setting
from .topic import Topic

MOST_DRAWS = 2000
# Answers closer than this share could be confused when they are given to three digits.
_APART = 0.02


@dataclass(frozen=True)
class Batch(Settings):
    seed: int = setting(1, SEED, "Seed", "The same seed gives the same problems")
    variants: int = setting(1, Integer(1, 300), "Variants", "How many numbered sheets to make")


@dataclass(frozen=True)
class Drawn:
    topic: str
    problem: Problem
    state: Settings
    answer: Any


def draw(topic: Topic[Any, Any], seed: int, variant: int = 0) -> Drawn:
    """The same seed and variant always give the same problem."""
    rng = np.random.default_rng([seed, variant, zlib.crc32(topic.name.encode())])
    for _ in range(MOST_DRAWS):
        checkpoint()
        problem = topic.practice(rng)
        if problem is not None and (drawn := _if_fair(topic, problem)):
            return drawn
    raise InputError(f"Seed {seed} gave no fair problem for {topic.name}: try another.")


def _if_fair(topic: Topic[Any, Any], problem: Problem) -> Drawn | None:
    """Fair means that the right answer and each trap's answer can all be told apart."""
    state = topic.state().changed(problem.settings)
    slips = {slip.name: slip for slip in topic.slips}
    results = [topic.result(state), *(slipped((slips[name],), state) for name in problem.traps)]
    try:
        answers = [getattr(result, problem.output) for result in results]
    except InputError:
        return None
    if any(answer is None for answer in answers):
        return None
    is_fair = all(differ(first, second, _APART) for first, second in combinations(answers, 2))
    if not is_fair or any(
        _is_near_miss(slip, state, problem.output, answers[0]) for slip in topic.slips
    ):
        return None
    return Drawn(topic.name, problem, state, answers[0])


def _is_near_miss(slip: Slip, state: Settings, output: str, right: Any) -> bool:
    """A slip that moves the answer only slightly would leave a rounded right answer undecided."""
    value = Trials(state, output).value((slip,))
    return value is not None and differ(value, right) and not differ(value, right, _APART)
