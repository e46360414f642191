"""Judging an answer, and finding the smallest set of known slips that reproduces a wrong one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic

from .answers import CURVE, Entry, agree, aligned, read_answer

# With fewer digits than this, one of the many pairs of slips is likely to fit by chance.
_DIGITS_FOR_PAIRS = 3
Slips = tuple[Slip, ...]


@dataclass(frozen=True)
class Diagnosis:
    verdict: Literal["correct", "explained", "unexplained", "undecided"]
    message: str
    candidates: tuple[tuple[str, ...], ...] = ()  # every smallest set of slips that fits
    untried: tuple[str, ...] = ()
    typed: tuple[float, ...] = ()
    ours: tuple[float, ...] = ()  # lined up with `typed`, where the answer is a curve
    first_step: int = 0  # the step of the first entry of both
    parts_at: int | None = None

    @property
    def causes(self) -> list[str]:
        return list(self.candidates[0]) if self.candidates else []


def slipped(slips: Slips, state: Settings) -> Results[Any]:
    """The result of making all of `slips`."""
    bases = tuple(slip.result for slip in slips)
    made: Results[Any] = (bases[0] if len(bases) == 1 else type("Slipped", bases, {}))(state)
    return made


def differ(first: Any, second: Any, share: float = 1e-6) -> bool:
    def same(a: Any, b: Any) -> bool:
        if not (isinstance(a, float | Fraction) and isinstance(b, float | Fraction)):
            return bool(a == b)
        return math.isclose(a, b, rel_tol=share, abs_tol=1e-13) or (math.isnan(a) and math.isnan(b))

    ours, theirs = flatten(first), flatten(second)
    return len(ours) != len(theirs) or not all(map(same, ours, theirs))


def output_name(topic: Topic[Any, Any], name: str) -> str:
    outputs = topic.result.outputs()
    if name not in outputs:
        raise InputError(
            f"{topic.name} has no result called {quoted(name)}: try {', '.join(outputs)}."
        )
    return name


class Trials:
    """One output, under whichever slips are asked for."""

    def __init__(self, state: Settings, output: str) -> None:
        self.state, self.output = state, output
        self.untried: dict[str, str] = {}

    def value(self, slips: Slips, output: str | None = None) -> Any:
        checkpoint()
        try:
            with np.errstate(all="ignore"):
                return getattr(slipped(slips, self.state), output or self.output)
        except (InputError, ArithmeticError, np.linalg.LinAlgError) as error:
            if len(slips) == 1 and output is None:
                self.untried[slips[0].name] = str(error).rstrip(".")
            return None

    def fitting(self, sets: Sequence[Slips], entries: Sequence[Entry], right: Any) -> list[Slips]:
        values = ((slips, self.value(slips)) for slips in sets)
        return [
            s
            for s, value in values
            if value is not None and differ(value, right) and agree(entries, value)
        ]


def check(topic: Topic[Any, Any], state: Settings, output: str, text: str) -> Diagnosis:
    right = getattr(topic.result(state), output_name(topic, output))
    if right is None:
        raise InputError(
            f"“{topic.result.outputs()[output].label}” has no value at these settings."
        )
    entries, trials = read_answer(text, right), Trials(state, output)
    values = aligned(flatten(right), len(entries))
    singles = [(slip,) for slip in topic.slips]
    if values is not None and all(map(Entry.equals, entries, values)):
        found = Diagnosis("correct", "Correct.")
    elif agree(entries, right):
        found = _right_so_far(entries, trials.fitting(singles, entries, right))
    else:
        fits = trials.fitting(singles, entries, right)
        if sum(entry.digits for entry in entries) < 2:  # so rough that only an exact fit counts
            fits = [s for s in fits if all(map(Entry.equals, entries, flatten(trials.value(s))))]
        if not fits and sum(entry.digits for entry in entries) >= _DIGITS_FOR_PAIRS:
            possible = [slip for slip in topic.slips if slip.name not in trials.untried]
            fits = trials.fitting(list(combinations(possible, 2)), entries, right)
        if not fits and values is None and not _is_curve(entries, right):
            wanted = counted(len(flatten(right)), "value")
            raise InputError(f"The answer should have {wanted}, and this has {len(entries):,}.")
        found = _explained(topic, trials, fits) if fits else _unexplained(trials)
    if found.verdict == "unexplained" and state.caveat():
        found = replace(found, message=f"{state.caveat()}\n{found.message}")
    found = replace(found, untried=tuple(trials.untried))
    return _with_curves(found, entries, right) if _is_curve(entries, right) else found


def _right_so_far(entries: Sequence[Entry], rivals: list[Slips]) -> Diagnosis:
    if rivals or max(entry.digits for entry in entries) < 2:
        also = ", but so does a known slip" if rivals else ""
        return Diagnosis(
            "undecided", f"Too few digits to decide: this fits the right answer{also}. Give more."
        )
    return Diagnosis("correct", "Correct, to the digits you gave.")


def _unexplained(trials: Trials) -> Diagnosis:
    lines = ["Not right, and no known slip gives this, alone or with one other."]
    lines += [f"The slip {name} could not be tried: {why}." for name, why in trials.untried.items()]
    return Diagnosis("unexplained", "\n".join(lines))


def _explained(topic: Topic[Any, Any], trials: Trials, fits: list[Slips]) -> Diagnosis:
    names = tuple(tuple(sorted(slip.name for slip in slips)) for slips in fits)
    advice = [" Also: ".join(slip.advice for slip in slips) for slips in fits]
    if len(fits) == 1:
        opening = (
            "Two things together give your answer."
            if len(fits[0]) == 2
            else "Here is what gives your answer."
        )
        return Diagnosis("explained", f"{opening}\n{advice[0]}", names)
    further = _telling_apart(topic, trials, fits)
    closing = (
        f"To tell them apart, check “{further}”."
        if further
        else "No other number here tells them apart."
    )
    lines = ["Each of these gives your answer:", *(f"• {line}" for line in advice), closing]
    return Diagnosis("explained", "\n".join(lines), names)


def _telling_apart(topic: Topic[Any, Any], trials: Trials, fits: list[Slips]) -> str | None:
    """The output that separates the most candidates, by a margin that four digits will show."""
    best, most = None, 0
    pairs = list(combinations(range(len(fits)), 2))
    for name, output in topic.result.outputs().items():
        if not output.slow and most < len(pairs):
            values = [trials.value(slips, name) for slips in fits]
            separated = sum(differ(values[i], values[j], 1e-3) for i, j in pairs)
            if separated > most:
                best, most = output.label + " with more digits" * (name == trials.output), separated
    return best


def _is_curve(entries: Sequence[Entry], right: Any) -> bool:
    ours = flatten(right)
    return min(len(ours), 2 * len(entries)) >= CURVE and all(isinstance(v, float) for v in ours)


def _with_curves(found: Diagnosis, entries: Sequence[Entry], right: Any) -> Diagnosis:
    ours = flatten(right)
    is_shifted = len(entries) == len(ours) - 1 or entries[0].agrees(ours[1])
    first = int(is_shifted and not entries[0].agrees(ours[0]))
    pairs = enumerate(zip(entries, ours[first:], strict=False), first)
    step = next((step for step, (entry, value) in pairs if not entry.agrees(value)), None)
    if step is not None:
        remark = f"\nYour values first part from ours at step {step}, counting from 0."
    else:
        last = min(first + len(entries), len(ours)) - 1
        remark = f"\nEvery value from step {first} to step {last} is right." * (
            found.verdict != "correct"
        )
    return replace(
        found,
        message=found.message + remark,
        typed=tuple(np.nan if entry.value is None else float(entry.value) for entry in entries),
        ours=tuple(ours[first:]),
        first_step=first,
        parts_at=step,
    )
