"""The prediction table, with each row's products written out. Rows are made only when read."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, raised, show
from mlchalk.engine.core.tables import Row, Rows, Table

from .result import Result

HEADER = (
    "Row x",
    "Product for Y = 1",
    "Product for Y = 0",
    "P(Y = 1 | x)",
    "f(x)",
    "Error share",
    "Note",
)
# A product with more bits than this has no short exact form worth looking for.
_MAX_EXACT_BITS = 256
_MAX_DENOMINATOR = 10**4  # of a fraction that is still easy to read
Powers = Sequence[tuple[Fraction, int]]


def is_short_decimal(value: Fraction) -> bool:
    return Fraction(f"{float(value):.6g}") == value


def decimal_text(value: Fraction) -> str:
    """Format a short decimal in full, and a long one to four digits."""
    return show(float(value), 6) if is_short_decimal(value) else _rounded([(value, 1)])


def short_text(value: Fraction) -> str:
    """Format as a short decimal or a small fraction if that is exact, or else to four digits."""
    is_fraction = value.denominator < _MAX_DENOMINATOR and not is_short_decimal(value)
    return show(value) if is_fraction else decimal_text(value)


def table_cell(value: Fraction) -> float | Fraction:
    """Convert a value so that a table shows it as `short_text` does."""
    return (
        float(value) if is_short_decimal(value) or value.denominator >= _MAX_DENOMINATOR else value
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
    ) or value.denominator < _MAX_DENOMINATOR else "≈", short_text(value)


def powers_of(result: Result, y: int, row: int) -> Powers:
    """Return each factor of a row's product for class y, with its exponent."""
    times = (1, *(1 + count for count in result.state.copies))
    return list(zip(result.table.factors(y, result.rows[row]), times, strict=True))


def product_text(powers: Powers) -> str:
    """Write a product out, as in `0.5 × 0.8 × 0.5² = 0.1`."""

    def power(text: str, times: int) -> str:
        base = f"({text})" if "/" in text or "×" in text else text
        return text if times == 1 else base + raised(times)

    factors = " × ".join(power(short_text(factor), times) for factor, times in powers)
    return " ".join((factors, *product_value(powers)))


def row_name(row: Array) -> str:
    values = row.tolist()
    if len(values) <= 4:
        return f"({', '.join(map(str, values))})"
    return " ".join("".join(map(str, values[i : i + 4])) for i in range(0, len(values), 4))


def row_note(result: Result, row: int) -> str:
    log_odds = result.log_odds[row]
    if math.isnan(log_odds):
        return "impossible"
    if result.flipped[row]:
        return "flipped, tie" if log_odds == 0 else "flipped"
    return "tie" if log_odds == 0 else "certain" if math.isinf(log_odds) else ""


def error_share(result: Result, row: int) -> Fraction:
    """Return P(x, Y ≠ f(x)), which is what this row adds to the error rate."""
    return result.joint.at(1 - int(result.predictions[row]), row)


def ties_and_impossible_rows(result: Result) -> str:
    """Say how many rows are ties and how many are impossible, or nothing if none is."""
    ties, impossible = (result.log_odds == 0).sum(), np.isnan(result.log_odds).sum()
    found = [(int(ties), "tie"), (int(impossible), "impossible row")]
    return " and ".join(counted(count, noun) for count, noun in found if count)


def prediction_table(result: Result) -> Table:
    def row(index: int) -> Row:
        posterior = float(result.posteriors[index])
        return (
            row_name(result.rows[index]),
            *(product_text(powers_of(result, y, index)) for y in (1, 0)),
            None if math.isnan(posterior) else posterior,
            int(result.predictions[index]),
            table_cell(error_share(result, index)),
            row_note(result, index),
        )

    return Table("Predictions", HEADER, Rows(len(result.rows), row), linked=True)
