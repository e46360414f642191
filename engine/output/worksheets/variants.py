"""A worksheet's numbered variants, each with the check code that ties it to its key."""

import hashlib
import hmac
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.grading.practice import (
    MAX_VARIANTS,
    PracticeProblem,
    draw,
    drawn_kind,
    letter,
)

from .content import given_rows

MAX_PROBLEMS = 3000
ALL = "all"
# A code is a letter, a digit, a letter and a digit, which no spreadsheet takes for a date.
_LETTERS, _DIGITS = "ABCDEFGHJKLMNPQRSTUVWXYZ", "23456789"

Source = Callable[[int], PracticeProblem]  # one place on the sheet, by variant from 0


@dataclass(frozen=True)
class Variant:
    number: int  # from 1
    code: str
    problems: Sequence[PracticeProblem]

    @property
    def name(self) -> str:
        return f"{self.number}-{self.code}"

    @property
    def marks(self) -> int:
        return sum(part.marks for drawn in self.problems for part in drawn.problem.parts)

    @property
    def columns(self) -> dict[str, tuple[PracticeProblem, int]]:
        """Each blank's name in a grid, such as Q2b, with its problem and the index of its part."""
        return {
            f"Q{number}{letter(index) if drawn.blanks[1:] else ''}": (drawn, index)
            for number, drawn in enumerate(self.problems, 1)
            for index in range(len(drawn.blanks))
        }


class Worksheet:
    """The problems that a seed gives for some words, each TOPIC, TOPIC:KIND or TOPIC:all."""

    def __init__(self, words: Sequence[str], seed: int) -> None:
        self.seed, self.sources = seed, list(_sources(words, seed))
        self.variant = cache(self._variant)
        if not self.sources:
            raise InputError("Choose at least one topic.")

    def variants(self, numbers: Sequence[int]) -> list[Variant]:
        if (count := len(numbers) * len(self.sources)) > MAX_PROBLEMS:
            raise InputError(f"That is {count:,} problems: the limit is {MAX_PROBLEMS:,}.")
        made = []
        for done, number in enumerate(numbers):
            checkpoint(done / len(numbers))
            made.append(self.variant(number))
        return made

    def _variant(self, number: int) -> Variant:
        problems = [source(number - 1) for source in self.sources]
        printed = json.dumps([number, *map(_printed, problems)]).encode()
        digest = hmac.digest(self._secret, printed, "sha256")
        alphabets = zip((_LETTERS, _DIGITS) * 2, digest, strict=False)
        return Variant(number, "".join(each[b % len(each)] for each, b in alphabets), problems)

    @cached_property
    def _secret(self) -> bytes:
        """Slow to compute on purpose, so that codes are no quick way to try seeds."""
        return hashlib.scrypt(
            str(self.seed).encode(), salt=b"mlchalk worksheet", n=2**15, r=8, p=1, maxmem=2**26
        )


def _sources(words: Sequence[str], seed: int) -> Iterator[Source]:
    """Kinds depend on the seed alone. A topic that is named again takes its next kind."""
    used: Counter[tuple[str, str]] = Counter()
    for word in words:
        name, _, wanted = word.strip().lower().partition(":")
        for topic in map(topics.load, topics.CATALOGUE if name == ALL else [name]):
            kinds = [kind.name for kind in topic.problems]
            if not wanted:
                first = kinds.index(drawn_kind(topic, seed).name)
                turn = kinds[first:] + kinds[:first]
                kinds = [min(turn, key=lambda kind: used[topic.name, kind])]
            elif wanted != ALL:
                kinds = [topic.problem_kind(wanted).name]
            for kind in kinds:
                yield partial(_draw, topic.name, kind, seed, used[topic.name, kind])
                used[topic.name, kind] += 1


def _draw(name: str, kind: str, seed: int, repeat: int, variant: int) -> PracticeProblem:
    return draw(topics.load(name), seed, variant + MAX_VARIANTS * repeat, kind)


def _printed(drawn: PracticeProblem) -> list[object]:
    """What a student sees of a problem, without digits that could differ between computers."""
    problem = drawn.problem
    points = problem.figure and (np.round(problem.figure.points, 5) + 0.0).tolist()
    parts = [
        (part.asks, part.marks, blank.instruction)
        for part, blank in zip(problem.parts, drawn.blanks, strict=True)
    ]
    return [drawn.topic, drawn.kind, problem.text, given_rows(problem), points, parts]
