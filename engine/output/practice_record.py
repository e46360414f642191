"""What a student has missed in practice, and what to practise next. It stays on this computer."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.practice import PracticeProblem, draw
from mlchalk.engine.grading.verdict import Diagnosis

from .private_store import erase, write_private

MAX_OUTCOMES = 5000  # the oldest are dropped
TIMES_RIGHT = 2  # how often a missed part must then be got right


class Outcome(NamedTuple):
    """How one part of one problem went at the first try, with the slips of every try."""

    topic: str
    kind: str
    problem: str  # tells this draw from the others of its kind
    part: int
    is_right: bool
    slips: dict[str, str]  # each one's advice, by name
    day: str


def outcome(drawn: PracticeProblem, problem: str, part: int, found: Diagnosis | None) -> Outcome:
    """With no verdict, the student gave up and asked for the solution."""
    advice = {slip.name: slip.advice for slip in topics.load(drawn.topic).slips}
    advice |= {mistake.name: mistake.advice for mistake in drawn.blanks[part].wrong}
    slips = {name: advice.get(name, "") for name in (found.causes if found else ())}
    is_right = found is not None and found.verdict == "correct"
    return Outcome(drawn.topic, drawn.kind, problem, part, is_right, slips, str(date.today()))


@dataclass
class Standing:
    """How one kind of problem has gone."""

    topic: str
    kind: str
    tried: int = 0  # parts
    missed: int = 0
    slips: Counter[str] = field(default_factory=Counter)
    advice: dict[str, str] = field(default_factory=dict)
    owed: dict[int, int] = field(default_factory=dict)  # right answers still wanted, by part
    last: int = 0  # the place in the record of its latest outcome
    day: str = ""

    @property
    def due(self) -> int:
        """How many more problems must be got right."""
        return max(self.owed.values(), default=0)

    def add(self, place: int, new: Outcome) -> None:
        self.tried, self.last, self.day = self.tried + 1, place, new.day
        self.missed += not new.is_right
        self.slips.update(list(new.slips))
        self.advice |= new.slips
        self.owed[new.part] = (
            max(0, self.owed.get(new.part, 0) - 1) if new.is_right else TIMES_RIGHT
        )


class Record:
    """The file is read afresh each time, since another window may have added to it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "practice-record.json"

    def outcomes(self) -> list[Outcome]:
        """Oldest first. A damaged file is an empty record."""
        try:
            saved = json.loads(self.path.read_bytes())
            read = [Outcome(**each) for each in saved]
        except (OSError, ValueError, TypeError):
            return []
        return [o for o in read if tuple(map(type, o)) == (str, str, str, int, bool, dict, str)]

    def add(self, new: Iterable[Outcome]) -> None:
        """A later try at the same part only adds its slips. Raises InputError if it is not kept."""
        kept = {each[:4]: each for each in self.outcomes()}
        for each in new:
            first = kept.setdefault(each[:4], each)
            if not first.is_right:
                first.slips.update(each.slips)
        write_private(self.path, [each._asdict() for each in kept.values()][-MAX_OUTCOMES:])

    def erase(self) -> None:
        erase(self.path)

    def standings(self) -> list[Standing]:
        """Most in need first: by what is due, then by a repeated slip, then by the longest wait."""
        found: dict[tuple[str, str], Standing] = {}
        for place, each in enumerate(self.outcomes(), 1):
            found.setdefault(each[:2], Standing(*each[:2])).add(place, each)
        known = (
            each
            for each in found.values()
            if each.topic in topics.CATALOGUE
            and each.kind in [kind.name for kind in topics.load(each.topic).problems]
        )
        return sorted(known, key=lambda s: (-s.due, -max(s.slips.values(), default=0), s.last))

    def next_problem(self, seed: int) -> PracticeProblem:
        """A fresh problem of the kind most in need, but not twice running if another is due.

        It is of another kind instead, if that exposes the commonest slip and has waited longer.
        """
        standings = self.standings()
        due = [each for each in standings if each.due]
        if not due:
            raise InputError(
                "Nothing that you missed is left to practise."
                if standings
                else "Your record is empty. Try some problems, or a mock exam, first."
            )
        latest = max(each.last for each in standings)
        weakest = next((each for each in due if each.last != latest), due[0])
        topic = topics.load(weakest.topic)
        last = {each.kind: each.last for each in standings if each.topic == topic.name}
        if weakest.slips and weakest.due < TIMES_RIGHT:
            slip = weakest.slips.most_common(1)[0][0]
            for kind in topic.problems:
                if last.get(kind.name, 0) < weakest.last:
                    drawn = draw(topic, seed, kind=kind.name)
                    if any(slip == each.name for blank in drawn.blanks for each in blank.wrong):
                        return drawn
        return draw(topic, seed, kind=weakest.kind)
