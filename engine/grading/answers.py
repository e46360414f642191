"""A typed answer, and whether it agrees with a computed value to the digits typed."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any

from mlchalk.engine.core import numerals
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError, quoted

MAX_LENGTH = 200_000
# Two programs that are both right can differ by this share, through the order of their sums.
NOISE = 1e-9
_SINGLE_PRECISION = 5e-7  # and by this, if one works in 32-bit floats and prints all it has
CURVE = 20  # a list this long is a curve over steps
_TRUTH = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


@dataclass(frozen=True)
class Entry:
    """One typed number or word."""

    text: str
    value: Fraction | None = None
    unit: Fraction = Fraction(0)  # the place of its last digit; 0 for a fraction, which is exact
    digits: int = 99  # significant ones

    @classmethod
    def of(cls, text: str) -> "Entry":
        if not re.match(r"[+-]?[.,]?\d", text):
            return cls(text)
        value = numerals.parse(text)
        if "/" in text:
            return cls(text, value)
        mantissa, _, power = text.lower().rstrip("%").replace(",", ".").partition("e")
        places = len(mantissa.partition(".")[2]) - int(power or 0) + 2 * text.endswith("%")
        return cls(
            text, value, Fraction(10) ** -places, len(re.sub(r"\D", "", mantissa).lstrip("0"))
        )

    def equals(self, true: Any) -> bool:
        """Whether it is `true` itself, and not a rounding of it."""
        word = self.text.casefold()
        if isinstance(true, str | None):
            return word == str(true).casefold()
        if isinstance(true, bool):
            return _TRUTH.get(word) is true
        if isinstance(true, Integral):
            return self.value == true
        if not math.isfinite(true):
            return word.replace("∞", "inf").removesuffix("inity") == str(float(true))
        if not self.value:
            return self.value is not None and abs(float(true)) < 1e-13
        share = _SINGLE_PRECISION if self.unit and self.digits >= 7 else NOISE
        return abs(self.value - Fraction(true)) <= share * abs(float(true))

    def agrees(self, true: Any) -> bool:
        """Whether it is `true`, rounded or cut off."""
        if self.equals(true):
            return True
        if self.value is None or not isinstance(true, float | Fraction) or not math.isfinite(true):
            return False
        exact = Fraction(true)
        noise = NOISE * abs(exact)
        beyond = abs(exact) - abs(self.value)
        is_cut_off = exact * self.value >= 0 and 0 <= beyond < self.unit - noise
        return is_cut_off or abs(exact - self.value) <= self.unit / 2 + noise


def aligned(values: Sequence[Any], count: int) -> Sequence[Any] | None:
    """`values` as they line up with `count` typed ones. A curve may be given without its start."""
    if len(values) == count + 1 and count >= CURVE:
        return values[1:]
    return values if len(values) == count else None


def agree(entries: Sequence[Entry], value: Any) -> bool:
    values = aligned(flatten(value), len(entries))
    return values is not None and all(map(Entry.agrees, entries, values))


def read_answer(text: str, like: Any) -> list[Entry]:
    """The entries of a typed or pasted answer to a question whose value is shaped `like` this."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The answer is too long: the limit is {MAX_LENGTH:,} characters.")
    if isinstance(like, str):
        return [Entry(" ".join(text.split()))]
    wanted = flatten(like)
    has_words = any(isinstance(leaf, str | bool | None) for leaf in wanted)
    rows = [_entries(line, len(wanted) == 1, has_words) for line in _bare(text).splitlines()]
    rows = [row for row in rows if row]
    if not rows:
        raise InputError(
            f"{quoted(text)} holds no number." if text.strip() else "Type an answer first."
        )
    whole = [entry for row in rows for entry in row]
    if len(wanted) == 1 and "=" in text:  # as in 47/200 = 0.235
        return whole[-1:]
    # A table may bring its headings: above the answer, beside it, or in pairs with it.
    full = [row for row in rows if len(row) == len(rows[-1])]
    candidates = [(whole, whole[:0]), (whole[len(rows[0]) :] * has_words, whole[:0])]
    if len(wanted) > 1:
        candidates += [(rows[-1], rows[0] * (len(rows) > 1))]
        candidates += [([row[-1] for row in full], [row[0] for row in full] * (len(full[0]) > 1))]
        candidates += [(whole[1::2], whole[::2])] * (":" in text)
    for entries, headings in candidates:
        if aligned(wanted, len(entries)) is not None:
            return _in_order(entries, headings)
    return [row[-1] for row in full] if len(full) >= CURVE else whole


def _bare(text: str) -> str:
    """Without what a notebook, LaTeX or a sentence wraps numbers in."""
    text = re.sub(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", text)
    text = re.sub(r"\s*\*\s*10(\^|\*\*)", "e", text)
    text = re.sub(r"(\d\.\d+)\.\s*$", r"\1", text)
    return re.sub(r"np\.\w+|array|tensor|dtype=[\w.]+|\\\\|\\hline|[&$:'\"*]", " ", text)


def _in_order(entries: list[Entry], headings: list[Entry]) -> list[Entry]:
    """Rising by heading, as every table of results is, where the headings are numbers."""
    keys = [heading.value for heading in headings if heading.value is not None]
    if len(keys) != len(entries):
        return entries
    return [entries[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]


def _entries(line: str, one: bool, has_words: bool) -> list[Entry]:
    line = re.sub(r"(?<!\S)[^\W\d][^\s=]*\s*[=≈]", " ", line)
    line = re.sub("[=≈~]", " ", line)
    entries = [Entry.of(piece) for piece in numerals.split(line, one=one)]
    is_number = re.compile(r"[+-]?(inf(inity)?|∞|nan)", re.IGNORECASE).fullmatch
    return [
        entry for entry in entries if has_words or entry.value is not None or is_number(entry.text)
    ]
