"""Judging an answer that is a range of numbers, such as [0, 1) or 0 ≤ ℓ < 1."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.formula.arithmetic import ARITHMETIC, quantities
from mlchalk.engine.formula.parser import parse
from mlchalk.engine.formula.spelling import BOUNDARY, Source, normalise

from .verdict import Diagnosis

MAX_LENGTH = 300
_GAP = rf"[\s{BOUNDARY}]*"
_ARGUMENTS = r"(?:\((?:[^()]|\([^()]*\))*\))?"
_NAME = rf"{_GAP}(?:ℓ|l|L|loss|ell)(?:_\w|_\{{\w+\}})?{_GAP}{_ARGUMENTS}{_GAP}"
_BRACKETED = re.compile(
    rf"(?:{_NAME}(?:∈|in|=))?[\s{BOUNDARY}]*([\[(\]])([^,;]+)[,;]([^,;]+)([\])\[])"
)
_CHAIN = re.compile(rf"(?:([^<>≤≥]+)([<>≤≥]))?{_NAME}(?:([<>≤≥])([^<>≤≥]+))?")


class Interval(NamedTuple):
    low: float
    high: float
    has_low: bool
    has_high: bool

    def __str__(self) -> str:
        opening, closing = "[" if self.has_low else "(", "]" if self.has_high else ")"
        return f"{opening}{show(self.low)}, {show(self.high)}{closing}"


@dataclass(frozen=True)
class Range:
    """`right` maps each right interval to a remark. `wrong` says why a tempting one is wrong."""

    right: Mapping[Interval, str]
    wrong: Mapping[Interval, str]


def read_interval(text: str) -> Interval:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The answer is too long: the limit is {MAX_LENGTH} characters.")
    source = normalise(text).replaced(rf"[\s.{BOUNDARY}]+$", "")
    if not source.text.strip():
        raise InputError("Type an answer first.")
    if match := re.fullmatch(
        rf"{_NAME}([>≥])([^<>≤≥,]+?)(?:,|,?\s*and)({_NAME}[<≤].*)", source.text
    ):
        low_end, high_end = (source[slice(*match.span(group))] for group in (2, 3))
        source = low_end.joined("<" if match[1] == ">" else "≤", high_end)
    if match := _BRACKETED.fullmatch(source.text):
        low, high = (_number(source[slice(*match.span(group))]) for group in (2, 3))
        return Interval(
            low, high, match[1] == "[" and low > -math.inf, match[4] == "]" and high < math.inf
        )
    match = _CHAIN.fullmatch(source.text)
    if (
        match is None
        or not (match[2] or match[3])
        or (match[2] and match[3] and (match[2] in "<≤") != (match[3] in "<≤"))
    ):
        raise InputError("Write a range like [2, 5), or like 2 ≤ ℓ < 5.")
    ends = {"low": (-math.inf, False), "high": (math.inf, False)}
    for number, sign, below in ((1, match[2], "<≤"), (4, match[3], ">≥")):
        if sign:
            value = _number(source[slice(*match.span(number))])
            ends["low" if sign in below else "high"] = (
                value,
                sign in "≤≥" and math.isfinite(value),
            )
    return Interval(ends["low"][0], ends["high"][0], ends["low"][1], ends["high"][1])


def _number(source: Source) -> float:
    found = quantities(parse(source, ARITHMETIC), source)
    if len(found) != 1 or (math.isfinite(found[0].value) and not -1e300 < found[0].value < 1e300):
        raise source.error("Each end of a range is one number.", 0, len(source.text))
    return float(found[0].value)


def judge_range(answer: Range, text: str) -> Diagnosis:
    typed = read_interval(text)
    if typed in answer.right:
        return Diagnosis("correct", f"Correct.\n{answer.right[typed]}", read_as=(str(typed),))
    right = next(iter(answer.right))
    ends = [name for name in ("low", "high") if getattr(typed, name) != getattr(right, name)]
    which = {
        (): "Both ends are the right numbers. Is each one included?",
        ("low",): "The lower end is wrong.",
        ("high",): "The upper end is wrong.",
    }
    remark = answer.wrong.get(typed) or which.get(tuple(ends), "Both ends are wrong.")
    return Diagnosis("unexplained", f"Not right.\n{remark}", read_as=(str(typed),))
