"""A mock exam: problems from several topics, which are marked together at the end."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Integer
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.settings import Settings, setting

from .practice import MAX_SEED, PracticeProblem, draw
from .verdict import Diagnosis

NO_ANSWER = Diagnosis("unexplained", "No answer.")


@dataclass(frozen=True)
class ExamOptions(Settings):
    count: int = setting(6, Integer(1, 40), "Questions", "The topics take turns")
    minutes: int = setting(45, Integer(1, 300), "Minutes", "It is handed in when they run out")
    seed: int = setting(1, Integer(0, MAX_SEED), "Seed", "The same seed gives the same exam")


def set_exam(names: Sequence[str], options: ExamOptions) -> list[PracticeProblem]:
    """The topics take turns, and a topic repeats a kind only when it has used them all."""
    if not names:
        raise InputError("Tick at least one topic.")
    rng = np.random.default_rng(options.seed)
    chosen = [topics.load(names[i]) for i in rng.permutation(len(names))[: options.count]]
    kinds = {topic.name: cycle(rng.permutation(len(topic.problems))) for topic in chosen}
    problems = []
    for number, topic in zip(range(1, options.count + 1), cycle(chosen)):
        checkpoint(number / options.count)
        kind = topic.problems[next(kinds[topic.name])]
        problems.append(draw(topic, options.seed, number, kind.name))
    return problems


def fingerprint(problems: Sequence[PracticeProblem]) -> int:
    """A number that changes if another version of MLChalk sets other problems from a seed."""
    words = [(p.problem.text, [part.asks for part in p.problem.parts]) for p in problems]
    return zlib.crc32(ascii(words).encode())


def mark(drawn: PracticeProblem, answers: Sequence[str]) -> list[Diagnosis]:
    """The verdict on each part. An answer that cannot be read is undecided, and not wrong."""
    verdicts = []
    for index, text in enumerate(answers):
        try:
            verdicts.append(drawn.judge(index, answers) if text.strip() else NO_ANSWER)
        except InputError as error:
            verdicts.append(Diagnosis("undecided", f"This could not be read.\n{error}"))
    return verdicts


def marks_for(drawn: PracticeProblem, verdicts: Sequence[Diagnosis], kind: str = "correct") -> int:
    """The marks of the parts that got this kind of verdict."""
    pairs = zip(drawn.problem.parts, verdicts, strict=True)
    return sum(part.marks for part, found in pairs if found.verdict == kind)


def worth(drawn: PracticeProblem) -> int:
    return sum(part.marks for part in drawn.problem.parts)
