"""The result in words, tables, and values for the lesson."""

from fractions import Fraction
from typing import Any

from mlchalk.engine.core.numerals import counted, lowered, show, tidy
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from . import worked
from .distribution import MAX_COPIES
from .records import Records
from .result import Result
from .state import State

CONVENTIONS = (
    "Probabilities are exact fractions (0.8 is 4/5). A tie predicts 0, as does an impossible row.",
    "Rows go in binary order, with X₁ highest. Logarithms are natural.",
    "The error rate takes the table, without the copies, as the true distribution.",
    "Logistic regression is fitted to that distribution with a bias and no penalty. A feature and "
    "its copies share their weight evenly, as under gradient descent from zero.",
    "From data, P(Xᵢ = 1 | y) is (ones + α) / (cells present + 2α), and the prior is the share of "
    "all labelled rows. A missing cell is skipped for its feature only, in predicting too.",
)
_LISTED_ROWS = 8  # the lesson writes out the error's sum up to this many rows


def symbol(feature: int) -> str:
    return f"X{lowered(feature + 1)}"


def feature_name(state: State, feature: int) -> str:
    """`X₁`, or `X₁: fever = yes` where there is data."""
    if state.data is None:
        return symbol(feature)
    return f"{symbol(feature)}: {state.data.names[feature]} = {state.data.values[feature][1]}"


def sentence(result: Result, focus: Focus) -> str:
    if result.data_error_rate is not None:
        return _on_data(result, result.data_error_rate)
    error, odd = worked.rate(result.error_rate), worked.oddities(result)
    closing = f" With {odd}, the rule says 0." if odd else ""
    if not any(result.state.copies):
        plain = f"Naive Bayes has an error rate of {error}, the least that any rule can have here."
        return plain + (closing or _outlook(result))
    if not result.flipped_rows:
        return f"Counting evidence again flips no row, so the error rate is still {error}.{closing}"
    rows = counted(result.flipped_rows, "row")
    if result.flipped_rows == 1:
        rows = f"row {worked.row_name(result.rows[result.flipped.argmax()])}"
    if result.error_rate == result.best_error_rate:
        return (
            f"Counting evidence again flips {rows}, but only from a tie: the error stays {error}."
        )
    return (
        f"{_recounted(result.state)} flips {rows}, and the error rate rises to {error}. "
        f"Logistic regression stays at {worked.rate(result.logistic_error_rate)}."
    )


def _recounted(state: State) -> str:
    copied = [i for i, count in enumerate(state.copies) if count]
    if len(copied) > 1:
        return f"Counting {len(copied)} features more than once"
    times = 1 + state.copies[copied[0]]
    return f"Counting {symbol(copied[0])} {'twice' if times == 2 else f'{times} times'}"


def _outlook(result: Result) -> str:
    errors, name = result.sweep.errors, symbol(result.state.copied - 1)
    count = next((count for count, error in enumerate(errors) if error != errors[0]), None)
    if count is None:
        return f" Even {MAX_COPIES} copies of {name} would not change it."
    return (
        f" With {counted(count, 'copy', 'copies')} of {name} "
        f"it would be {worked.rate(errors[count])}."
    )


def _on_data(result: Result, error: Fraction) -> str:
    rows, alpha = result.rows_used or 0, worked.neat(result.state.smoothing)
    table = f"smoothing α = {alpha}" if result.is_estimated else "your edits to the table"
    return (
        f"With {table}, Naive Bayes gets {int(error * rows):,} of the {rows:,} rows wrong: an "
        f"error rate of {show(float(error))}. If the features were really independent given the "
        f"class, it would be {show(float(result.error_rate))}."
    )


def _probabilities(state: State) -> Table:
    zero = [1 - q for q in state.given_zero] if state.complement else state.given_zero
    columns = {
        "Feature": [feature_name(state, i) for i in range(len(state.copies))],
        "P(Xᵢ = 1 | Y = 1)": [*map(worked.cell, state.given_one)],
        f"P(Xᵢ = {int(not state.complement)} | Y = 0)": [*map(worked.cell, zero)],
        "Extra copies": state.copies,
    }
    title = f"Probabilities, with P(Y = 1) = {worked.neat(state.prior)}"
    return Table.of_columns(title, columns, given=True)


def _counts(state: State, data: Records) -> Table:
    header = ("Feature", "Class", "Ones", "Zeros", "Missing")
    rows = [
        (feature_name(state, i), data.values[-1][y], *(data.counts[y][i][v] for v in (1, 0, 2)))
        for i in range(data.features)
        for y in (1, 0)
    ]
    return Table("Counts in the data", header, rows, given=True)


def tables(result: Result, focus: Focus) -> list[Table]:
    state, sweep = result.state, result.sweep
    features = range(len(state.copies))
    weights = {
        "Feature": [*map(symbol, features)],
        "Columns": [1 + count for count in state.copies],
        "Naive Bayes, each": result.naive_w,
        "Logistic, each": result.logistic_w[: len(features)],
    }
    errors: dict[str, Any] = {"Copies": range(MAX_COPIES + 1), "Error rate": sweep.errors}
    if state.data:
        errors["On the rows"] = sweep.data_errors
    return [
        worked.prediction_table(result),
        _probabilities(state),
        *([_counts(state, state.data)] if state.data else []),
        Table.of_columns("Weights", weights),
        Table.of_columns(f"Error against copies of {symbol(state.copied - 1)}", errors),
    ]


def _typed(value: Fraction) -> str:
    return tidy(worked.neat(value))


def _product(result: Result, y: int, row: int) -> dict[str, Any]:
    powers = worked.powers_of(result, y, row)
    relation, value = worked.product(powers)
    factors = [(_typed(factor), times) for factor, times in powers]
    return {"factors": factors, "exact": relation == "=", "value": tidy(value)}


def _estimate(result: Result, data: Records) -> dict[str, Any]:
    feature, alpha = result.state.copied - 1, result.state.smoothing
    zeros, ones, _ = data.counts[1][feature]
    return {
        "rows": len(data.rows),
        "positives": data.class_size(1),
        "ones": ones,
        "present": zeros + ones,
        "alpha": _typed(alpha),
        "estimate": float((ones + alpha) / (zeros + ones + 2 * alpha)),
        "edited": not result.is_estimated,
        "wrong": int((result.data_error_rate or 0) * len(data.rows)),
        "error": float(result.data_error_rate or 0),
    }


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, row = result.state, result.chosen_row(focus.selected)
    listed = range(len(result.rows) if len(result.rows) <= _LISTED_ROWS else 0)
    return {
        "row": result.rows[row],
        "products": [_product(result, y, row) for y in (0, 1)],
        "note": worked.row_note(result, row),
        "posterior": result.posteriors[row],
        "prediction": result.predictions[row],
        "shares": [_typed(worked.error_share(result, index)) for index in listed],
        "error": result.error_rate,
        "error_decimal": tidy(worked.decimal(result.error_rate)),
        "error_exact": worked.is_short_decimal(result.error_rate),
        "copies": state.copies,
        "terms": result.evidence.terms[row],
        "log_odds": result.log_odds[row],
        "true_log_odds": result.true_log_odds[row],
        "feature": state.copied,
        "has_minimum": result.fit.has_minimum,
        "steps": result.fit.steps,
        "alone": result.fit.shared([0] * len(state.copies))[0],
        "each": result.logistic_w[: len(state.copies)],
        "b": result.logistic_b,
        "logistic_error": result.logistic_error_rate,
        "data": state.data and _estimate(result, state.data),
    }
