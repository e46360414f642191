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
_SHORT_BITS = 256
_SMALL = 10**4  # a denominator that is still easy to read
Powers = Sequence[tuple[Fraction, int]]


def is_short_decimal(value: Fraction) -> bool:
    return Fraction(f"{float(value):.6g}") == value


def decimal(value: Fraction) -> str:
    """All of a short decimal, or four digits of a long one."""
    return show(float(value), 6) if is_short_decimal(value) else _rounded([(value, 1)])


def neat(value: Fraction) -> str:
    """A short decimal or a small fraction where that is exact, and otherwise four digits."""
    is_fraction = value.denominator < _SMALL and not is_short_decimal(value)
    return show(value) if is_fraction else decimal(value)


def cell(value: Fraction) -> float | Fraction:
    """What a table holds, so that it shows the value as `neat` would."""
    return float(value) if is_short_decimal(value) or value.denominator >= _SMALL else value


def rate(value: Fraction) -> str:
    """`47/200 = 0.235`, or the decimal alone where the fraction is too long to read."""
    if value.denominator == 1 or value.denominator > 10**5:
        return decimal(value)
    relation = "=" if is_short_decimal(value) else "≈"
    return "\N{NO-BREAK SPACE}".join((show(value), relation, decimal(value)))


def _rounded(powers: Powers) -> str:
    """By logarithms, since a product of hundreds of factors can be too small for a float."""
    log = sum(n * (math.log10(f.numerator) - math.log10(f.denominator)) for f, n in powers)
    if log > -300:
        return show(10**log)
    return f"{10 ** (log % 1):.4g}×10{raised(math.floor(log))}"


def product(powers: Powers) -> tuple[str, str]:
    """As (= or ≈, the value)."""
    if not all(factor for factor, _ in powers):
        return "=", "0"
    if sum(n * factor.denominator.bit_length() for factor, n in powers) > _SHORT_BITS:
        return "≈", _rounded(powers)
    value = Fraction(math.prod(factor**n for factor, n in powers))
    return "=" if is_short_decimal(value) or value.denominator < _SMALL else "≈", neat(value)


def powers_of(result: Result, y: int, row: int) -> Powers:
    """Each factor of a row's product for class y, with how many times it is multiplied in."""
    times = (1, *(1 + count for count in result.state.copies))
    return list(zip(result.table.factors(y, result.rows[row]), times, strict=True))


def written(powers: Powers) -> str:
    """`0.5 × 0.8 × 0.5² = 0.1`"""

    def power(text: str, times: int) -> str:
        base = f"({text})" if "/" in text or "×" in text else text
        return text if times == 1 else base + raised(times)

    factors = " × ".join(power(neat(factor), times) for factor, times in powers)
    return " ".join((factors, *product(powers)))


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
    """P(x, Y ≠ f(x))"""
    return result.joint.at(1 - int(result.predictions[row]), row)


def oddities(result: Result) -> str:
    """How many rows are ties, and how many impossible, if any are."""
    ties, impossible = (result.log_odds == 0).sum(), np.isnan(result.log_odds).sum()
    found = [(int(ties), "tie"), (int(impossible), "impossible row")]
    return " and ".join(counted(count, noun) for count, noun in found if count)


def prediction_table(result: Result) -> Table:
    def row(index: int) -> Row:
        posterior = float(result.posteriors[index])
        return (
            row_name(result.rows[index]),
            *(written(powers_of(result, y, index)) for y in (1, 0)),
            None if math.isnan(posterior) else posterior,
            int(result.predictions[index]),
            cell(error_share(result, index)),
            row_note(result, index),
        )

    return Table("Predictions", HEADER, Rows(len(result.rows), row), linked=True)
