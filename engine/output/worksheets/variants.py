"""A worksheet's numbered variants, each with the check code that ties it to its key."""

import hashlib
import hmac
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.grading.practice import (
    MAX_VARIANTS,
    PracticeProblem,
    draw,
    drawn_kind,
    letter,
)
from mlchalk.engine.output.own_questions import OWN, as_problems
from mlchalk.engine.output.private_store import app_folder, write_private
from mlchalk.engine.output.session import OwnQuestion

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


@dataclass(frozen=True)
class _Drawn:
    """The source of problems of one kind. `repeat` counts the earlier ones on the sheet."""

    topic: str
    kind: str
    seed: int
    repeat: int

    def __call__(self, variant: int, rejected: int | None = None) -> PracticeProblem:
        index = variant + MAX_VARIANTS * self.repeat
        return draw(topics.load(self.topic), self.seed, index, self.kind, rejected=rejected)


class Worksheet:
    """The problems that a seed gives for some words, each TOPIC, TOPIC:KIND or TOPIC:all.

    The word `own` is all of the `own` questions, and `own:2` is the second. They never vary.

    Most of a draw's time goes on rejecting unfair ones. So this computer can remember how many
    were rejected, and marking then skips to the problems that give the sheet's check code.
    """

    def __init__(self, words: Sequence[str], seed: int, own: Sequence[OwnQuestion] = ()) -> None:
        self.seed, self.sources = seed, list(_sources(words, seed, own))
        self._made: dict[int, Variant] = {}
        if not self.sources:
            raise InputError("Choose at least one topic.")

    def variants(
        self, numbers: Sequence[int], codes: Mapping[int, str] | None = None
    ) -> list[Variant]:
        if (count := len(numbers) * len(self.sources)) > MAX_PROBLEMS:
            raise InputError(f"That is {count:,} problems: the limit is {MAX_PROBLEMS:,}.")
        made = []
        for done, number in enumerate(numbers):
            checkpoint(done / len(numbers))
            made.append(self.variant(number, (codes or {}).get(number)))
        return made

    def variant(self, number: int, code: str | None = None) -> Variant:
        """The `code` that it is expected to have only makes it quicker to find."""
        if number not in self._made:
            known = self._remembered.get(str(number)) if code else None
            quick = None
            with suppress(InputError):  # the record is from another release
                quick = self._draw(number, known) if known else None
            self._made[number] = quick if quick and quick.code == code else self._draw(number)
        return self._made[number]

    def remember(self) -> None:
        counts = {str(n): [each.rejected for each in v.problems] for n, v in self._made.items()}
        with suppress(InputError):  # without it, marking is only slower
            write_private(self._record, self._remembered | counts)

    def _draw(self, number: int, rejected: Sequence[int] = ()) -> Variant:
        problems = [
            source(number - 1, count) if isinstance(source, _Drawn) else source(number - 1)
            for source, count in zip(self.sources, chain(rejected, repeat(None)), strict=False)
        ]
        digest = self._signed([number, *map(_printed, problems)])
        alphabets = zip((_LETTERS, _DIGITS) * 2, digest, strict=False)
        return Variant(number, "".join(each[b % len(each)] for each, b in alphabets), problems)

    def _signed(self, value: object) -> bytes:
        return hmac.digest(self._secret, json.dumps(value).encode(), "sha256")

    @property
    def _record(self) -> Path:
        drawn = [vars(source) if isinstance(source, _Drawn) else None for source in self.sources]
        return app_folder() / "worksheets" / f"{self._signed(drawn).hex()[:32]}.json"

    @cached_property
    def _remembered(self) -> dict[str, list[int]]:
        try:
            saved = dict(json.loads(self._record.read_bytes()))
            return {number: list(map(int, counts)) for number, counts in saved.items()}
        except (OSError, ValueError, TypeError):
            return {}

    @cached_property
    def _secret(self) -> bytes:
        """Slow to compute on purpose, so that codes are no quick way to try seeds."""
        return hashlib.scrypt(
            str(self.seed).encode(), salt=b"mlchalk worksheet", n=2**15, r=8, p=1, maxmem=2**26
        )


def _sources(words: Sequence[str], seed: int, own: Sequence[OwnQuestion]) -> Iterator[Source]:
    """Kinds depend on the seed alone. A topic that is named again takes its next kind."""
    used: Counter[tuple[str, str]] = Counter()
    for word in words:
        name, _, wanted = word.strip().lower().partition(":")
        if name == OWN:
            yield from _own_sources(wanted, own)
            continue
        for topic in map(topics.load, topics.CATALOGUE if name == ALL else [name]):
            kinds = [kind.name for kind in topic.problems]
            if not wanted:
                first = kinds.index(drawn_kind(topic, seed).name)
                turn = kinds[first:] + kinds[:first]
                kinds = [min(turn, key=lambda kind: used[topic.name, kind])]
            elif wanted != ALL:
                kinds = [topic.problem_kind(wanted).name]
            for kind in kinds:
                yield _Drawn(topic.name, kind, seed, used[topic.name, kind])
                used[topic.name, kind] += 1


def _own_sources(wanted: str, own: Sequence[OwnQuestion]) -> Iterator[Source]:
    def pick(index: int, variant: int) -> PracticeProblem:
        return problems()[index]

    if not own:
        raise InputError(
            "Own questions need the .chalk file that has them: open it, or give it as --questions."
        )
    problems = cache(partial(as_problems, own, on_paper=True))
    indices = [i for i in range(len(own)) if wanted in ("", ALL, str(i + 1))]
    if not indices:
        raise InputError(f"There is no own question {quoted(wanted)}: the last is {len(own)}.")
    return (partial(pick, index) for index in indices)


def _printed(drawn: PracticeProblem) -> list[object]:
    """What a student sees of a problem, without digits that could differ between computers."""
    problem = drawn.problem
    points = problem.figure and (np.round(problem.figure.points, 5) + 0.0).tolist()
    parts = [
        (part.asks, part.marks, blank.instruction)
        for part, blank in zip(problem.parts, drawn.blanks, strict=True)
    ]
    return [drawn.topic, drawn.kind, problem.text, given_rows(problem), points, parts]
