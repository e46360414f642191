"""Numbers as people type and read them, the same under every locale."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from .errors import InputError, quoted

MAX_LENGTH = 400
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("-0123456789", "₋₀₁₂₃₄₅₆₇₈₉")
_PLAIN = str.maketrans("\N{MINUS SIGN}\N{EN DASH}⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "---0123456789")


def tidy(text: str) -> str:
    """`text` with typeset minus signs and powers of ten as a keyboard would give them."""
    return re.sub(r"\s*×\s*10(?:\^|(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]))", "e", text.strip()).translate(_PLAIN)


def parse(text: str) -> Fraction:
    """The exact value of `0.05`, `0,05`, `5e-2`, `1/20` or `5%`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quoted(text)} is too long for a number.")
    plain = tidy(text)
    top, slash, bottom = plain.removesuffix("%").partition("/")
    value = _decimal(top.strip(), text)
    if slash:
        divisor = _decimal(bottom.strip(), text)
        if not divisor:
            raise InputError(f"{quoted(text)} divides by zero.")
        value /= divisor
    if abs(value) > 10**300:
        raise InputError(f"{quoted(text)} is too large.")
    return value / 100 if plain.endswith("%") else value


def _decimal(part: str, text: str) -> Fraction:
    if _THOUSANDS.fullmatch(part):
        whole, decimal = part.replace(",", ""), part.replace(",", ".")
        raise InputError(f"{quoted(text)} is ambiguous: write {whole} or {decimal}.")
    if not _DECIMAL.fullmatch(part):
        raise InputError(f"{quoted(text)} is not a number: write it like 0.05, 5e-2 or 1/20.")
    return Fraction(part.replace(",", "."))


def split(text: str, *, one: bool = False) -> list[str]:
    """The entries of a typed list, such as `1 2`, `[1, 2]`, `1,2` or `0,5; 1,5`.

    A comma with no space after it separates entries only if nothing else does, or if
    full stops are the decimal marks. Where `one` entry is expected it is a decimal comma.
    """
    bare = re.sub(r"[\[\](){}|]", " ", tidy(text)).strip()
    bare = re.sub(r"\s+(?=[/%])|(?<=/)\s+", "", bare)
    entries = [entry for entry in re.split(r",(?=\s|$)|[;\s]+", bare) if entry]
    if "." in bare or (len(entries) == 1 and not one):
        return [piece for entry in entries for piece in entry.split(",") if piece]
    return entries


def exact(value: float | Fraction) -> str:
    """The shortest text that `parse` reads back as `value`."""
    if isinstance(value, Fraction):
        is_short_decimal = abs(value) < 10**15 and Fraction(repr(float(value))) == value
        if not is_short_decimal:
            return str(value)
    return repr(float(value) + 0.0).removesuffix(".0")


def plain(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant figures, keeping a whole part of up to seven, in ASCII."""
    if 10**digits <= abs(value) + 0.5 < 1e7:
        return f"{value:.0f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value + 0.0:.{digits}g}")


def show(value: object, digits: int = 4) -> str:
    """Any number, or nest of numbers, as it should appear in a sentence or a table."""
    match value:
        case None:
            return "—"
        case str():
            return value
        case bool() | np.bool_():
            return "yes" if value else "no"
        case int() if value > 10**24 and value.bit_count() == 1:
            return "2" + raised(value.bit_length() - 1)
        case Integral():
            return f"{int(value):,}".replace("-", "−")
        case Fraction() if value.denominator < 10**7 and abs(value.numerator) < 10**12:
            return str(value).replace("-", "−")
        case float() | np.floating() | Fraction():
            return _show_real(float(value), digits)
        case np.ndarray():
            return show(value.tolist(), digits)
        case Iterable():
            return "(" + ", ".join(show(entry, digits) for entry in value) + ")"
    raise TypeError(f"cannot show a {type(value).__name__}")


def _show_real(value: float, digits: int) -> str:
    if math.isnan(value):
        return "undefined"
    mantissa, _, power = plain(value, digits).replace("inf", "∞").partition("e")
    return mantissa.replace("-", "−") + (f"×10{raised(int(power))}" if power else "")


def raised(number: int) -> str:
    """`number` as a superscript."""
    return str(number).translate(_RAISED)


def lowered(number: int) -> str:
    """`number` as a subscript."""
    return str(number).translate(_LOWERED)


def abridged(values: Any, digits: int = 4, most: int = 4) -> str:
    """A vector as `show` gives it. A long one has only its first entries, and then "…"."""
    if values is None or len(values) <= most:
        return show(values, digits)
    return f"{show(values[: most - 1], digits)[:-1]}, …)"


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 point`, `2 points`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
