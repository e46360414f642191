"""The kinds of value that a setting can hold: how each is read, checked, saved and described."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, TypeVar

from . import numerals
from .errors import InputError, quoted

T = TypeVar("T")


class Kind(ABC, Generic[T]):
    @abstractmethod
    def parse(self, raw: Any) -> T:
        """A valid value from typed text, from JSON, or from a value of this kind."""

    @abstractmethod
    def describe(self) -> str:
        """The values allowed, as a noun phrase."""

    def dump(self, value: T) -> Any:
        """JSON that `parse` turns back into `value`."""
        return value

    def text(self, value: T) -> str:
        """What a field or a report shows for `value`."""
        return str(value)

    def refuse(self, raw: object) -> InputError:
        return InputError(f"{quoted(raw)} is not allowed: give {self.describe()}.")


@dataclass(frozen=True)
class Ranged(Kind[T]):
    """A number from `low` to `high`. The slider covers only the instructive part of that."""

    low: float = -1e12
    high: float = 1e12
    slider: tuple[float, float] | None = None
    log: bool = False
    above: bool = False  # `low` itself is excluded
    below: bool = False  # `high` itself is excluded

    def checked(self, raw: Any, convert: Callable[[Fraction], Any]) -> Any:
        value = convert(raw if isinstance(raw, Fraction) else numerals.parse(str(raw)))
        too_low = value <= self.low if self.above else value < self.low
        too_high = value >= self.high if self.below else value > self.high
        if too_low or too_high:
            raise self.refuse(raw)
        return value

    def describe(self) -> str:
        low, high = numerals.plain(self.low), numerals.plain(self.high)
        start = f"above {low}," if self.above else f"from {low}"
        return f"a number {start} {'to below' if self.below else 'up to'} {high}"


class Number(Ranged[float]):
    def parse(self, raw: Any) -> float:
        return float(self.checked(raw, float))

    def text(self, value: float) -> str:
        return numerals.exact(value)


class Exact(Ranged[Fraction]):
    """A number kept as typed: 0.8 is 4/5."""

    def parse(self, raw: Any) -> Fraction:
        value = Fraction(self.checked(raw, Fraction))
        if len(numerals.exact(value)) > numerals.MAX_LENGTH:
            raise InputError(f"{quoted(raw)} has too many digits to keep exactly.")
        return value

    def dump(self, value: Fraction) -> str:
        return numerals.exact(value)

    def text(self, value: Fraction) -> str:
        return numerals.exact(value)


class Integer(Ranged[int]):
    def parse(self, raw: Any) -> int:
        value = self.checked(raw, Fraction)
        if value != math.floor(value):
            raise self.refuse(raw)
        return int(value)

    def describe(self) -> str:
        return f"a whole number from {self.low:.0f} to {self.high:.0f}"


SEED = Integer(0, 999_999_999)


class Switch(Kind[bool]):
    def parse(self, raw: Any) -> bool:
        word = str(raw).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refuse(raw)
        return word in ("true", "yes", "on", "1")

    def describe(self) -> str:
        return "true or false"

    def text(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Choice(Kind[str]):
    options: Mapping[str, str]  # name -> label

    def parse(self, raw: Any) -> str:
        for name in self.options:
            if name.lower() == str(raw).strip().lower():
                return name
        raise self.refuse(raw)

    def describe(self) -> str:
        return "one of " + ", ".join(self.options)

    def text(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True)
class Text(Kind[str]):
    longest: int = 500
    check: Callable[[str], object] | None = None  # raises InputError

    def parse(self, raw: Any) -> str:
        if not isinstance(raw, str) or len(raw) > self.longest:
            raise self.refuse(raw)
        if self.check:
            self.check(raw)
        return raw

    def describe(self) -> str:
        return f"text of up to {self.longest:,} characters"


@dataclass(frozen=True)
class ListOf(Kind[tuple[T, ...]]):
    entry: Kind[T]
    fewest: int
    most: int

    def parse(self, raw: Any) -> tuple[T, ...]:
        if isinstance(raw, str) and isinstance(self.entry, ListOf):
            entries = [row for row in re.split(r"[;\n]|[\])]\s*,?", raw) if row.strip()]
        elif isinstance(raw, str):
            entries = numerals.split(raw)
        elif hasattr(raw, "tolist"):
            return self.parse(raw.tolist())
        else:
            entries = list(raw) if isinstance(raw, list | tuple) else [raw]
        if not self.fewest <= len(entries) <= self.most:
            raise self.refuse(raw)
        return tuple(self.entry.parse(entry) for entry in entries)

    def describe(self) -> str:
        count = self.most if self.fewest == self.most else f"{self.fewest} to {self.most}"
        return f"a list of {count}, each {self.entry.describe()}"

    def dump(self, value: tuple[T, ...]) -> list[Any]:
        return [self.entry.dump(entry) for entry in value]

    def text(self, value: tuple[T, ...]) -> str:
        separator = "; " if isinstance(self.entry, ListOf) else ", "
        return separator.join(self.entry.text(entry) for entry in value)


PAIR = ListOf(Number(), 2, 2)
