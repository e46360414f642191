"""The prediction table, with each row's products written out. Rows are made only when read."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Row, Rows, Table
from mlchalk.engine.topics.naive_bayes.products import Powers, product_text, table_cell

from .result import BinaryResult

HEADER = (
    "Row x",
    "Product for Y = 1",
    "Product for Y = 0",
    "P(Y = 1 | x)",
    "f(x)",
    "Error share",
    "Note",
)


def powers_of(result: BinaryResult, y: int, row: int) -> Powers:
    """Return each factor of a row's product for class y, with its exponent."""
    times = (1, *(1 + count for count in result.state.copies))
    return list(zip(result.table.factors(y, result.rows[row]), times, strict=True))


def row_name(row: Array) -> str:
    values = row.tolist()
    if len(values) <= 4:
        return f"({', '.join(map(str, values))})"
    return " ".join("".join(map(str, values[i : i + 4])) for i in range(0, len(values), 4))


def row_note(result: BinaryResult, row: int) -> str:
    log_odds = result.log_odds[row]
    if math.isnan(log_odds):
        return "impossible"
    if result.flipped[row]:
        return "flipped, tie" if log_odds == 0 else "flipped"
    return "tie" if log_odds == 0 else "certain" if math.isinf(log_odds) else ""


def error_share(result: BinaryResult, row: int) -> Fraction:
    """Return P(x, Y ≠ f(x)), which is what this row adds to the error rate."""
    return result.joint.at(1 - int(result.decisions[row]), row)


def ties_and_impossible_rows(result: BinaryResult) -> str:
    """Say how many rows are ties and how many are impossible, or nothing if none is."""
    ties, impossible = (result.log_odds == 0).sum(), np.isnan(result.log_odds).sum()
    found = [(int(ties), "tie"), (int(impossible), "impossible row")]
    return " and ".join(counted(count, noun) for count, noun in found if count)


def prediction_table(result: BinaryResult) -> Table:
    def row(index: int) -> Row:
        posterior = float(result.row_posteriors[index])
        return (
            row_name(result.rows[index]),
            *(product_text(powers_of(result, y, index)) for y in (1, 0)),
            None if math.isnan(posterior) else posterior,
            int(result.decisions[index]),
            table_cell(error_share(result, index)),
            row_note(result, index),
        )

    return Table("Predictions", HEADER, Rows(len(result.rows), row), linked=True)
