"""Fresh problems from a seed, with the unfair draws thrown out."""

import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, Switch, Text
from mlchalk.engine.core.problems import (
    Answer,
    Expression,
    Numbers,
    Picked,
    Placed,
    Problem,
    ProblemKind,
)
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.core.topic import Topic

from .blanks import Blank, NumberBlank
from .formula_blank import FormulaBlank
from .picture_blanks import LineBlank, PickBlank, PlaceBlank
from .verdict import Diagnosis

MAX_DRAWS = 2000
MAX_SEED = 10**15 - 1
MAX_VARIANTS = 300


@dataclass(frozen=True)
class WorksheetOptions(Settings):
    seed: int = setting(1, Integer(0, MAX_SEED), "Seed", "The same seed gives the same problems")
    variants: int = setting(
        1, Integer(1, MAX_VARIANTS), "Variants", "How many numbered sheets to make"
    )
    title: str = setting("", Text(100), "Course title", "It heads every page")
    date: str = setting("", Text(40), "Date", "It is printed as you type it")
    paper: str = setting("a4", Choice({"a4": "A4", "letter": "Letter"}), "Paper", "Its size")
    two_sided: bool = setting(
        False, Switch(), "Printed on both sides", "Start each variant on a new sheet of paper"
    )
    solutions: bool = setting(
        True, Switch(), "Worked solutions in the key", "Without them, the key has only the answers"
    )

    @property
    def heading(self) -> str:
        printable = "".join(each if each.isprintable() else " " for each in self.title)
        return " ".join(printable.split()) or "Problem sheet"


@dataclass(frozen=True)
class PracticeProblem:
    topic: str
    kind: str
    problem: Problem
    state: Settings
    blanks: tuple[Blank, ...]  # one for each part
    rejected: int = 0  # how many draws were thrown out before it

    def judge(self, index: int, answers: Sequence[str]) -> Diagnosis:
        """Judge the answer to one part, given the typed answers to that part and those before it.

        An answer that is wrong, but follows from the student's own earlier answers, is correct.
        Raises InputError if it cannot be read.
        """
        blank, text = self.blanks[index], answers[index]
        found = blank.judge(text)
        if found.verdict == "correct" or not any(each.strip() for each in answers[:index]):
            return found
        earlier = [each.right_as_read() for each in self.blanks[:index]]
        for before, each in enumerate(self.blanks[:index]):
            with suppress(InputError):  # one that is blank or unreadable is taken as right
                earlier[before] = each.read(answers[before])
        with suppress(InputError):
            carried = blank.judge_following(text, earlier)
            if carried and carried.verdict == "correct":
                return replace(
                    carried, message="Correct, given your earlier answer.", is_carried=True
                )
        return found


def letter(index: int) -> str:
    """The letter of a part: a, b, c, …"""
    return chr(ord("a") + index)


def unguessable_seed() -> int:
    """Anyone who has a worksheet's seed can print its key, so there must be too many to try."""
    return 10**14 + secrets.randbelow(MAX_SEED - 10**14)


def drawn_kind(topic: Topic[Any, Any], seed: int) -> ProblemKind:
    """The kind of problem that a seed gives when none is chosen."""
    rng = np.random.default_rng([seed, zlib.crc32(topic.name.encode())])
    return topic.problems[rng.integers(len(topic.problems))]


def draw(
    topic: Topic[Any, Any],
    seed: int,
    variant: int = 0,
    kind: str | None = None,
    *,
    rejected: int | None = None,
) -> PracticeProblem:
    """A problem of the named kind, or of any. The same arguments always give the same problem.

    The kind that is drawn depends on the seed alone, so that a seed's variants are equally hard.
    If the number of draws that are `rejected` is known, the slow test of fairness is skipped.
    """
    code = zlib.crc32(topic.name.encode())
    chosen = topic.problem_kind(kind) if kind else drawn_kind(topic, seed)
    rng = np.random.default_rng([seed, variant, code, zlib.crc32(chosen.name.encode())])
    for count in range(MAX_DRAWS):
        checkpoint()
        if (problem := chosen.generate(rng)) is None or count < (rejected or 0):
            continue
        with suppress(InputError):
            drawn = set_problem(topic, chosen.name, problem)
            if count == rejected or all(blank.is_fair() for blank in drawn.blanks):
                return replace(drawn, rejected=count)
    raise InputError(f"Seed {seed} gave no fair problem for {topic.name}: try another.")


def set_problem(topic: Topic[Any, Any], kind: str, problem: Problem) -> PracticeProblem:
    state = topic.state().changed(problem.settings)
    blanks = tuple(_blank(topic, state, problem, part.answer) for part in problem.parts)
    return PracticeProblem(topic.name, kind, problem, state, blanks)


def _blank(topic: Topic[Any, Any], state: Settings, problem: Problem, answer: Answer) -> Blank:
    if isinstance(answer, Numbers):
        return NumberBlank(topic, state, problem, answer)
    if isinstance(answer, Expression):
        return FormulaBlank(answer)
    assert problem.figure is not None, "an answer on the picture needs a figure"
    if isinstance(answer, Picked):
        return PickBlank(problem.figure, answer)
    return (PlaceBlank if isinstance(answer, Placed) else LineBlank)(problem.figure, answer)
