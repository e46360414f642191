"""Judging a proof that is put together from shuffled steps, and a choice with its reason.

Steps and options are shown in a fixed shuffled order and are named by letter, so that an answer is
the same short text in the window and on the command line. Their words are Typst markup.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from mlchalk.engine.core.errors import InputError, quoted

from .verdict import Diagnosis

T = TypeVar("T")


class Step(NamedTuple):
    """A true step, which follows once the steps whose keys it `needs` have been made."""

    key: str
    text: str
    needs: tuple[str, ...] = ()


class FalseStep(NamedTuple):
    text: str
    why: str  # plain text


def shuffled(items: Sequence[T]) -> list[T]:
    """In an order that depends only on the items, and so is the same on every computer."""
    return sorted(items, key=lambda item: hashlib.sha256(repr(item).encode()).digest())


@dataclass(frozen=True)
class Proof:
    """The last of `steps` is the conclusion. A step that it does not depend on is needless."""

    steps: tuple[Step, ...]
    false_steps: tuple[FalseStep, ...]

    @property
    def lettered(self) -> dict[str, Step | FalseStep]:
        every: list[Step | FalseStep] = [*self.steps, *self.false_steps]
        return dict(zip(ascii_uppercase, shuffled(every), strict=False))

    @property
    def needed(self) -> list[Step]:
        keys = {self.steps[-1].key}
        for step in reversed(self.steps):
            if step.key in keys:
                keys.update(step.needs)
        return [step for step in self.steps if step.key in keys]

    @property
    def right(self) -> str:
        letters = {step: letter for letter, step in self.lettered.items()}
        return " ".join(letters[step] for step in self.needed)


def read_letters(text: str, known: Sequence[str]) -> list[str]:
    letters = list(re.sub(r"->|[\s,;.→]", "", text).upper())
    if not letters:
        raise InputError("Choose the steps of the proof first.")
    for letter in letters:
        if letter not in known:
            raise InputError(
                f"{quoted(letter)} is not a step. "
                f"Give letters from {known[0]} to {known[-1]}, in order."
            )
        if letters.count(letter) > 1:
            raise InputError(f"Step {letter} is given twice.")
    return letters


def judge_proof(proof: Proof, text: str) -> Diagnosis:
    """Any order that respects what each step needs is right."""
    steps, made = proof.lettered, set[str]()
    letters = read_letters(text, list(steps))
    for number, letter in enumerate(letters, 1):
        step = steps[letter]
        if isinstance(step, FalseStep):
            problem = f"Step {number} ({letter}) is false. {step.why}"
        elif not made.issuperset(step.needs):
            later = {
                each.key for each in map(steps.get, letters[number:]) if isinstance(each, Step)
            }
            is_later = (made | later).issuperset(step.needs)
            where = "comes later in your proof" if is_later else "is not in your proof"
            problem = f"Step {number} ({letter}) does not yet follow. It needs a step that {where}."
        else:
            made.add(step.key)
            continue
        return Diagnosis("unexplained", f"Not right.\n{problem}", first_wrong_line=number)
    if proof.steps[-1].key not in made:
        return Diagnosis(
            "unexplained",
            "Not finished.\nEvery step so far follows, but the conclusion is missing.",
        )
    needless = [letter for letter in letters if steps[letter] not in proof.needed]
    remark = f"\nThe proof stands without {' and '.join(needless)}." if needless else ""
    return Diagnosis("correct", f"Correct.{remark}")


@dataclass(frozen=True)
class Choice:
    """The first option and the first reason are right. Options get letters, and reasons numbers."""

    options: tuple[str, ...]
    reasons: tuple[str, ...]

    @property
    def lettered(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, shuffled(self.options), strict=False))

    @property
    def numbered(self) -> dict[str, str]:
        return {str(number): text for number, text in enumerate(shuffled(self.reasons), 1)}

    @property
    def right(self) -> str:
        marks = {text: mark for mark, text in (self.lettered | self.numbered).items()}
        return f"{marks[self.options[0]]} {marks[self.reasons[0]]}"


def judge_choice(choice: Choice, text: str) -> Diagnosis:
    match = re.fullmatch(r"\W*([A-Za-z])\W*(\d)\W*", text)
    if not (match and match[1].upper() in choice.lettered and match[2] in choice.numbered):
        raise InputError("Choose an answer and a reason: a letter and a number, such as B 2.")
    if choice.lettered[match[1].upper()] != choice.options[0]:
        return Diagnosis(
            "unexplained", "Not right.\nThe answer itself is wrong.", wrong_entries=(1,)
        )
    if choice.numbered[match[2]] != choice.reasons[0]:
        return Diagnosis(
            "unexplained",
            "Not right.\nThe answer is right, but not for that reason.",
            wrong_entries=(2,),
        )
    return Diagnosis("correct", "Correct, and for the right reason.")
