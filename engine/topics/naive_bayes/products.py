"""Exact probabilities and their products, as short text."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from mlchalk.engine.core.numerals import raised, show, tidy

# A product with more bits than this has no short exact form worth looking for.
_MAX_EXACT_BITS = 256
MAX_DENOMINATOR = 10**4  # of a fraction that is still easy to read
Powers = Sequence[tuple[Fraction, int]]


def is_short_decimal(value: Fraction) -> bool:
    return Fraction(f"{float(value):.6g}") == value


def decimal_text(value: Fraction) -> str:
    """Format a short decimal in full, and a long one to four digits."""
    return show(float(value), 6) if is_short_decimal(value) else _rounded([(value, 1)])


def short_text(value: Fraction) -> str:
    """Format as a short decimal or a small fraction if that is exact, or else to four digits."""
    is_fraction = value.denominator < MAX_DENOMINATOR and not is_short_decimal(value)
    return show(value) if is_fraction else decimal_text(value)


def table_cell(value: Fraction) -> float | Fraction:
    """Convert a value so that a table shows it as `short_text` does."""
    return (
        float(value) if is_short_decimal(value) or value.denominator >= MAX_DENOMINATOR else value
    )


def rate_text(value: Fraction) -> str:
    """Format as `47/200 = 0.235`, or as the decimal alone if the fraction is too long."""
    if value.denominator == 1 or value.denominator > 10**5:
        return decimal_text(value)
    relation = "=" if is_short_decimal(value) else "≈"
    return "\N{NO-BREAK SPACE}".join((show(value), relation, decimal_text(value)))


def _rounded(powers: Powers) -> str:
    """Format a product to four digits. It is found by logarithms, since it can underflow."""
    log = sum(n * (math.log10(f.numerator) - math.log10(f.denominator)) for f, n in powers)
    if log > -300:
        return show(10**log)
    return f"{10 ** (log % 1):.4g}×10{raised(math.floor(log))}"


def product_value(powers: Powers) -> tuple[str, str]:
    """Return “=” or “≈”, and the product as text."""
    if not all(factor for factor, _ in powers):
        return "=", "0"
    if sum(n * factor.denominator.bit_length() for factor, n in powers) > _MAX_EXACT_BITS:
        return "≈", _rounded(powers)
    value = Fraction(math.prod(factor**n for factor, n in powers))
    return "=" if is_short_decimal(
        value
    ) or value.denominator < MAX_DENOMINATOR else "≈", short_text(value)


def product_text(powers: Powers) -> str:
    """Write a product out, as in `0.5 × 0.8 × 0.5² = 0.1`."""

    def power(text: str, times: int) -> str:
        base = f"({text})" if "/" in text or "×" in text else text
        return text if times == 1 else base + raised(times)

    factors = " × ".join(power(short_text(factor), times) for factor, times in powers)
    return " ".join((factors, *product_value(powers)))


def lesson_number(value: Fraction) -> str:
    return tidy(short_text(value))


def product_values(powers: Powers) -> dict[str, Any]:
    """Return what the lesson needs to write a product out."""
    relation, value = product_value(powers)
    factors = [(lesson_number(factor), times) for factor, times in powers]
    return {"factors": factors, "exact": relation == "=", "value": tidy(value)}


def clipped(name: str, longest: int = 24) -> str:
    """Shorten a user's name for something, so that a sentence or a label has room for it."""
    return name if len(name) <= longest else f"{name[: longest - 1]}…"
