"""Fresh problems from a seed, with the unfair draws thrown out."""

import secrets
import zlib
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Problem, Slip, slipped
from mlchalk.engine.core.kinds import Integer
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.core.topic import Topic

from .slips import Trials, differ

MAX_DRAWS = 2000
MAX_SEED = 10**15 - 1
# Answers closer than this share could be confused when they are given to three digits.
_APART = 0.02


@dataclass(frozen=True)
class WorksheetOptions(Settings):
    seed: int = setting(1, Integer(0, MAX_SEED), "Seed", "The same seed gives the same problems")
    variants: int = setting(1, Integer(1, 300), "Variants", "How many numbered sheets to make")


@dataclass(frozen=True)
class PracticeProblem:
    topic: str
    problem: Problem
    state: Settings
    answer: Any


def unguessable_seed() -> int:
    """Anyone who has a worksheet's seed can print its key, so there must be too many to try."""
    return 10**14 + secrets.randbelow(MAX_SEED - 10**14)


def draw(
    topic: Topic[Any, Any], seed: int, variant: int = 0, kind: str | None = None
) -> PracticeProblem:
    """A problem of the named kind, or of any. The same arguments always give the same problem."""
    rng = np.random.default_rng([seed, variant, zlib.crc32(topic.name.encode())])
    kinds = (topic.problem_kind(kind),) if kind else topic.problems
    generate = kinds[rng.integers(len(kinds)) if len(kinds) > 1 else 0].generate
    for _ in range(MAX_DRAWS):
        checkpoint()
        problem = generate(rng)
        if problem is not None and (drawn := _if_fair(topic, problem)):
            return drawn
    raise InputError(f"Seed {seed} gave no fair problem for {topic.name}: try another.")


def _if_fair(topic: Topic[Any, Any], problem: Problem) -> PracticeProblem | None:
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
        _is_near_miss(slip, state, problem.output, answers[0])
        for slip in topic.slips
        if slip.name not in problem.ruled_out
    ):
        return None
    return PracticeProblem(topic.name, problem, state, answers[0])


def _is_near_miss(slip: Slip, state: Settings, output: str, right: Any) -> bool:
    """A slip that moves the answer only slightly would leave a rounded right answer undecided."""
    value = Trials(state, output).value((slip,))
    return value is not None and differ(value, right) and not differ(value, right, _APART)
