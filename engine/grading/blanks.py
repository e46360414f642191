"""The blanks of a practice problem: each one's right answer, and how a typed answer is judged."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.comparison import Comparison, UpToShift
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.problems import Mistake, Numbers, Problem
from mlchalk.engine.core.results import output
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic

from .answers import is_finite
from .checking import Precision, check
from .reading import read_answer
from .slips import Trials, differ
from .verdict import Diagnosis

# Answers closer than this share could be confused when they are given to three digits.
_APART = 0.02
_FROM_ODD_ANSWERS = (ArithmeticError, ValueError, TypeError, IndexError)
_ASKED = "asked"  # the name of the output that a function of the result is given


class Blank(ABC):
    """One part's answer. `judge` and `read` raise InputError for text that cannot be read."""

    form: str  # "numbers", "formula" or "picture"
    instruction: str  # how to give the answer

    @property
    @abstractmethod
    def right(self) -> Any:
        """The right answer's value."""

    def right_as_read(self) -> Any:
        """The right answer in the form that `read` gives."""
        return self.right

    @property
    @abstractmethod
    def wrong(self) -> Sequence[Mistake]:
        """The known wrong answers that this part is meant to expose."""

    @abstractmethod
    def typed(self, value: Any) -> str:
        """A value as a student would type it, to the precision that is asked for."""

    @abstractmethod
    def read(self, text: str) -> Any:
        """The value of a typed answer, for the later parts to follow from."""

    @abstractmethod
    def judge(self, text: str) -> Diagnosis: ...

    def judge_following(self, text: str, earlier: Sequence[Any]) -> Diagnosis | None:
        """The verdict against what follows from these earlier answers, if anything does."""
        return None

    def is_fair(self) -> bool:
        """Whether the right answer and each known wrong one are told apart when they are typed."""
        found = [self.judge(self.typed(mistake.value)) for mistake in self.wrong]
        return all(
            each.verdict != "correct" and each.candidates == ((mistake.name,),)
            for each, mistake in zip(found, self.wrong, strict=True)
        )


def followed(follows: Callable[..., Any] | None, earlier: Sequence[Any]) -> Any:
    """What follows from a student's earlier answers, or None if they lead nowhere."""
    if follows is None or any(isinstance(e, float) and math.isinf(e) for e in flatten(earlier)):
        return None
    try:
        with np.errstate(all="ignore"):
            value = follows(*earlier)
    except _FROM_ODD_ANSWERS:
        return None
    return None if any(each != each for each in flatten(value)) else value


def _is_tie(value: Any, decimals: int) -> bool:
    """Whether it lies halfway between two roundings, so that either could be printed."""
    return is_finite(value) and abs(float(value) * 10**decimals % 1 - 0.5) < 1e-6


def _with_output(topic: Topic[Any, Any], compute: Any, compare: Comparison) -> Topic[Any, Any]:
    """The topic with one more output, on which all its slips can be tried."""
    asked = output("this answer", compare=compare)(lambda result: compute(result))
    result = type("Asked", (topic.result,), {_ASKED: asked})
    slips = (replace(s, result=type("Slipped", (s.result, result), {})) for s in topic.slips)
    return replace(topic, result=result, slips=tuple(slips), search=None)


class NumberBlank(Blank):
    form = "numbers"

    def __init__(
        self, topic: Topic[Any, Any], state: Settings, problem: Problem, answer: Numbers
    ) -> None:
        self.answer, self._state, self._ruled_out = answer, state, problem.ruled_out
        self._name = answer.quantity if isinstance(answer.quantity, str) else _ASKED
        if not isinstance(answer.quantity, str):
            topic = _with_output(topic, answer.quantity, answer.compare)
        self.compare: Comparison = topic.result.outputs()[self._name].compare
        own = (
            Slip(name, type("Mistaken", (topic.result,), {self._name: value}), advice)
            for name, advice, value in answer.mistakes
        )
        self._topic = replace(topic, slips=(*topic.slips, *own))
        self._precision = None if self.compare.has_free_length else Precision(answer.decimals)
        self._trials = Trials(self._topic.result, state, self._name)
        self.instruction = self._instruction()

    @cached_property
    def right(self) -> Any:
        return self._trials.unslipped()[1]

    @property
    def is_unique(self) -> bool:
        """Whether only one list of values, in one order, is right."""
        if isinstance(self.compare, UpToShift):
            return not len(self.compare.directions(self._topic.result(self._state)))
        return type(self.compare) is Comparison

    def _instruction(self) -> str:
        values, precision = flatten(self.right), self._precision
        if self.right is None or not all(map(is_finite, values)):
            return "Answer yes or no." if isinstance(self.right, bool | np.bool_) else ""
        if precision is None:
            return "List them, separated by commas."
        if len(values) == 1:
            return f"Give it {precision}."
        by_rows = ", row by row" if any(len(flatten(row)) > 1 for row in self.right) else ""
        return f"Give {len(values)} numbers {precision}{by_rows}."

    @cached_property
    def wrong(self) -> list[Mistake]:
        trials, slips = self._trials, {s.name: s for s in self._topic.slips}
        traps = (Mistake(n, slips[n].advice, trials.value((slips[n],))) for n in self.answer.traps)
        return [*traps, *self.answer.mistakes]

    def typed(self, value: Any) -> str:
        def entry(each: Any) -> str:
            if isinstance(each, bool):
                return "yes" if each else "no"
            if self.answer.decimals is None or not is_finite(each):
                shown = show(round(each, 10) + 0 if isinstance(each, float) else each, 12)
                return (shown.replace(",", "") if is_finite(each) else shown).replace("−", "-")
            return f"{round(float(each), self.answer.decimals) + 0.0:.{self.answer.decimals}f}"

        return ", ".join(map(entry, flatten(value)))

    def read(self, text: str) -> Any:
        return self._shaped([entry.plain for entry in read_answer(text, self.right)])

    def right_as_read(self) -> Any:
        values = flatten(self.right)
        return self._shaped([float(each) if is_finite(each) else each for each in values])

    def _shaped(self, values: list[Any]) -> Any:
        if self.compare.has_free_length:
            return np.array(values)
        if len(values) != len(flatten(self.right)):
            raise InputError(
                f"The answer should have {counted(len(flatten(self.right)), 'value')}."
            )
        try:
            return np.reshape(values, np.shape(self.right))[()]
        except ValueError:  # its rows differ in length
            return np.array(values)

    def judge(self, text: str) -> Diagnosis:
        return check(self._topic, self._state, self._name, text, self._ruled_out, self._precision)

    def judge_following(self, text: str, earlier: Sequence[Any]) -> Diagnosis | None:
        if (value := followed(self.answer.follows, earlier)) is None:
            return None
        topic = _with_output(replace(self._topic, slips=()), lambda _: value, self.compare)
        return check(topic, self._state, _ASKED, text, precision=self._precision)

    def is_fair(self) -> bool:
        """No slip may move the answer only slightly, or a rounded answer would be undecided.

        Nor may the answer lie on a rounding tie, where the key and the solution could differ.
        """
        decimals = self.answer.decimals
        if decimals is not None and any(_is_tie(each, decimals) for each in flatten(self.right)):
            return False
        values = [self.right, *(mistake.value for mistake in self.wrong)]
        if any(value is None for value in values):
            return False
        if not all(differ(first, second, _APART) for first, second in combinations(values, 2)):
            return False
        possible = (slip for slip in self._topic.slips if slip.name not in self._ruled_out)
        others = (self._trials.value((slip,)) for slip in possible)
        if any(
            v is not None and differ(v, self.right) and not differ(v, self.right, _APART)
            for v in others
        ):
            return False
        if self.judge(self.typed(self.right)).verdict != "correct":
            return False
        is_plain = type(self.compare) is Comparison and len(set(map(self.typed, values))) == len(
            values
        )
        two_digits = 0 if self.answer.decimals is None else 10.0 ** (1 - self.answer.decimals)
        is_rough = any(is_finite(each) and 0 < abs(each) < two_digits for each in flatten(values))
        return (is_plain and not is_rough) or all(
            (m.name,) in self.judge(self.typed(m.value)).candidates for m in self.wrong
        )
