"""The two-valued table's result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, lowered, show, tidy
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.validation import Score
from mlchalk.engine.topics.naive_bayes.inputs.binary_rows import count_data
from mlchalk.engine.topics.naive_bayes.inputs.distribution import MAX_COPIES
from mlchalk.engine.topics.naive_bayes.products import (
    decimal_text,
    is_short_decimal,
    lesson_number,
    product_values,
    rate_text,
    short_text,
    table_cell,
)
from mlchalk.engine.topics.naive_bayes.state import State

from .prediction_table import (
    error_share,
    powers_of,
    prediction_table,
    row_name,
    row_note,
    ties_and_impossible_rows,
)
from .result import BinaryResult

_MAX_LISTED_ROWS = 8  # the lesson writes out the error's sum up to this many rows


def symbol(feature: int) -> str:
    return f"X{lowered(feature + 1)}"


def feature_name(state: State, feature: int) -> str:
    """Name a feature as `X₁`, or as `X₁: fever = yes` if there is data."""
    if state.data is None:
        return symbol(feature)
    name, (_, one) = state.data.feature_names[feature], state.data.categories[feature]
    return f"{symbol(feature)}: {name} = {one}"


def sentence(result: BinaryResult, focus: Focus) -> str:
    if result.training_score:
        return _data_sentence(result, result.training_score)
    error, odd = rate_text(result.true_error), ties_and_impossible_rows(result)
    closing = f" With {odd}, the rule says 0." if odd else ""
    if not any(result.state.copies):
        plain = f"Naive Bayes has an error rate of {error}, the least that any rule can have here."
        return plain + (closing or _effect_of_copying(result))
    if not result.flip_count:
        return f"Counting evidence again flips no row, so the error rate is still {error}.{closing}"
    rows = counted(result.flip_count, "row")
    if result.flip_count == 1:
        rows = f"row {row_name(result.rows[result.flipped.argmax()])}"
    if result.true_error == result.least_error:
        return (
            f"Counting evidence again flips {rows}, but only from a tie: the error stays {error}."
        )
    return (
        f"{_copies_phrase(result.state)} flips {rows}, and the error rate rises to {error}. "
        f"Logistic regression stays at {rate_text(result.logistic_error)}."
    )


def _copies_phrase(state: State) -> str:
    copied = [i for i, count in enumerate(state.copies) if count]
    if len(copied) > 1:
        return f"Counting {len(copied)} features more than once"
    times = 1 + state.copies[copied[0]]
    return f"Counting {symbol(copied[0])} {'twice' if times == 2 else f'{times} times'}"


def _effect_of_copying(result: BinaryResult) -> str:
    errors, name = result.sweep.errors, symbol(result.state.copied - 1)
    count = next((count for count, error in enumerate(errors) if error != errors[0]), None)
    if count is None:
        return f" Even {MAX_COPIES} copies of {name} would not change it."
    return (
        f" With {counted(count, 'copy', 'copies')} of {name} "
        f"it would be {rate_text(errors[count])}."
    )


def _data_sentence(result: BinaryResult, score: Score) -> str:
    rows, alpha = len(score.truth), short_text(result.state.smoothing)
    table = f"smoothing α = {alpha}" if result.is_estimated else "your edits to the table"
    return (
        f"With {table}, Naive Bayes gets {score.errors:,} of the {rows:,} rows wrong: an "
        f"error rate of {show(score.error)}. If the features were conditionally independent "
        f"given the class, it would be {show(float(result.true_error))}."
    )


def _probability_table(state: State) -> Table:
    zero = [1 - q for q in state.given_zero] if state.complement else state.given_zero
    columns = {
        "Feature": [feature_name(state, i) for i in range(len(state.copies))],
        "P(Xᵢ = 1 | Y = 1)": [*map(table_cell, state.given_one)],
        f"P(Xᵢ = {int(not state.complement)} | Y = 0)": [*map(table_cell, zero)],
        "Extra copies": state.copies,
    }
    title = f"Probabilities, with P(Y = 1) = {short_text(state.prior)}"
    return Table.of_columns(title, columns, given=True)


def _count_table(state: State, data: Dataset) -> Table:
    header = ("Feature", "Class", "Ones", "Zeros", "Missing")
    (zeros, ones), sizes = count_data(data)
    counts = np.stack([ones, zeros, np.array(sizes)[:, None] - ones - zeros], axis=2).tolist()
    rows = [
        (feature_name(state, i), data.classes[y], *counts[y][i])
        for i in range(data.d)
        for y in (1, 0)
    ]
    return Table("Counts in the data", header, rows, given=True)


def tables(result: BinaryResult, focus: Focus) -> list[Table]:
    state, sweep = result.state, result.sweep
    features = range(len(state.copies))
    weights = {
        "Feature": [*map(symbol, features)],
        "Columns": [1 + count for count in state.copies],
        "Naive Bayes, each": result.naive_w,
        "Logistic, each": result.weights[: len(features)],
    }
    errors: dict[str, Any] = {"Copies": range(MAX_COPIES + 1), "Error rate": sweep.errors}
    if state.data:
        errors["On the rows"] = sweep.data_errors
    return [
        prediction_table(result),
        _probability_table(state),
        *([_count_table(state, state.data)] if state.data else []),
        Table.of_columns("Weights", weights),
        Table.of_columns(f"Error against copies of {symbol(state.copied - 1)}", errors),
    ]


def _estimate_values(result: BinaryResult, data: Dataset) -> dict[str, Any]:
    assert result.training_score
    feature, alpha = result.state.copied - 1, result.state.smoothing
    counts, sizes = count_data(data)
    zeros, ones = counts[:, 1, feature].tolist()
    return {
        "rows": len(data),
        "positives": sizes[1],
        "ones": ones,
        "present": zeros + ones,
        "alpha": lesson_number(alpha),
        "estimate": float((ones + alpha) / (zeros + ones + 2 * alpha)),
        "edited": not result.is_estimated,
        "wrong": result.training_score.errors,
        "error": result.training_score.error,
    }


def working(result: BinaryResult, focus: Focus) -> dict[str, Any]:
    state, row = result.state, result.chosen_row(focus.selected)
    listed = range(len(result.rows) if len(result.rows) <= _MAX_LISTED_ROWS else 0)
    return {
        "row": result.rows[row],
        "products": [product_values(powers_of(result, y, row)) for y in (0, 1)],
        "note": row_note(result, row),
        "posterior": result.row_posteriors[row],
        "prediction": result.decisions[row],
        "shares": [lesson_number(error_share(result, index)) for index in listed],
        "error": result.true_error,
        "error_decimal": tidy(decimal_text(result.true_error)),
        "error_exact": is_short_decimal(result.true_error),
        "copies": state.copies,
        "terms": result.evidence.terms[row],
        "log_odds": result.log_odds[row],
        "true_log_odds": result.true_log_odds[row],
        "feature": state.copied,
        "has_minimum": result.fit.has_minimum,
        "steps": result.fit.steps,
        "alone": result.fit.shared([0] * len(state.copies))[0],
        "each": result.weights[: len(state.copies)],
        "b": result.bias,
        "logistic_error": result.logistic_error,
        "data": state.data and _estimate_values(result, state.data),
    }
