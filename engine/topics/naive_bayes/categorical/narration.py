"""The result for many-valued features in words, tables, and values for the lesson."""

from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Row, Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.naive_bayes.estimates import are_largest, normalised, winners
from mlchalk.engine.topics.naive_bayes.products import (
    MAX_DENOMINATOR,
    Powers,
    clipped,
    lesson_number,
    product_values,
    rate_text,
    table_cell,
)
from mlchalk.engine.topics.naive_bayes.state import State

from .model import Model
from .result import CategoricalResult, Scored

HIDDEN = "?"
_LESSON_FACTORS, _LESSON_CLASSES = 8, 4


def example_name(model: Model, x: Array, room: int = 40) -> str:
    """List as many of an example's values as there is room for."""
    words = [clipped(word, 12) for word in model.words(x[:room])]
    ends = np.cumsum([len(word) + 2 for word in words])
    words = words[: max(1, int((ends <= room).sum()))]
    return ", ".join([*words, "…"] if len(words) < len(x) else words)


def _note(log_q: Array) -> str:
    if np.isinf(log_q).all():
        return "impossible"
    return "tie" if are_largest(log_q).sum() > 1 else ""


def sentence(result: CategoricalResult, focus: Focus) -> str:
    model, (codes, (log_q,)) = result.model, result.scored_query
    y, note = int(winners(log_q)), _note(log_q)
    x, name = f"({example_name(model, codes[:, 0])})", clipped(model.classes[y])
    if note == "impossible":
        remedy = " Smoothing α above 0 prevents that." if result.state.data else ""
        return f"For x = {x} every product has a factor of 0, so there is no posterior.{remedy}"
    verdict = f"For x = {x} Naive Bayes predicts “{name}”, with posterior "
    verdict += f"{show(normalised(log_q)[y], 3)}{', in a tie' if note else ''}."
    if np.isinf(log_q).any():
        return f"{verdict} A factor of 0 rules out “{clipped(model.classes[log_q.argmin()])}”."
    if score := result.test_score or result.training_score:
        rows = counted(len(score.truth), "test row" if result.test_score else "row")
        return f"{verdict} It gets {score.errors:,} of the {rows} wrong."
    if result.model_error is None:
        return verdict
    return f"{verdict} If the table is true, the error rate is {rate_text(result.model_error)}."


def probability_table(state: State, model: Model | None) -> Table:
    """Return the priors, then a row for each value. With no model, estimates are hidden."""
    classes, names, values = state.outline
    ends = np.cumsum([len(each) for each in values])

    def cell(p: Fraction) -> float | Fraction:
        """An estimate stays a fraction, so that its counts can be seen."""
        return p if state.data and p.denominator < MAX_DENOMINATOR else table_cell(p)

    def row(index: int) -> Row:
        cells: list[Any] = [HIDDEN] * len(classes)
        if not index:
            return ["prior", "", *(map(cell, model.priors) if model else cells)]
        if model:
            cells = [cell(model.estimates.at(index - 1, y)) for y in range(len(classes))]
        j = int(np.searchsorted(ends, index))
        return [names[j], values[j][index - 1 - ends[j]], *cells]

    rows, title = Rows(1 + int(ends[-1]), row), "P(value | class)"
    return Table(title, ("Feature", "Value", *classes), rows, given=state.data is None)


def _count_table(result: CategoricalResult) -> Table:
    model, labels = result.model, probability_table(result.state, None)
    sizes = np.bincount(np.asarray(result.state.dataset.target))
    counts = np.vstack([sizes, model.estimates.counts])

    def row(index: int) -> Row:
        return [*(labels.rows[index][:2] if index else ("all rows", "")), *counts[index]]

    return Table("Counts in the data", labels.header, Rows(len(counts), row), given=True)


def _listed(result: CategoricalResult) -> list[Scored]:
    """Return the rows of `prediction_table`: the data's, or else every x, or else the query."""
    return result.scored_data or [result.scored_rows or result.scored_query]


def listed_codes(result: CategoricalResult, index: int) -> Array:
    """Return the example (d,) in one row of `prediction_table`."""
    first, *others = _listed(result)
    count = len(first.log_q)
    return first.codes[:, index] if index < count else others[0].codes[:, index - count]


def _prediction(model: Model, scored: Scored, index: int) -> Row:
    log_q = scored.log_q[index]
    y, note = int(winners(log_q)), _note(log_q)
    posterior = None if note == "impossible" else float(normalised(log_q)[y])
    room = 40 if len(model.names) <= 4 else 18  # in characters
    return example_name(model, scored.codes[:, index], room), model.classes[y], posterior, note


def prediction_table(result: CategoricalResult) -> Table:
    model, data, parts = result.model, result.state.data, _listed(result)
    if data is None:
        rows = Rows(len(parts[0].log_q), lambda index: _prediction(model, parts[0], index))
        return Table("Predictions", ("x", "Predicted", "Posterior", "Note"), rows, digits=4)

    def row(index: int) -> Row:
        is_test = index >= len(data)
        own, place = (data.test or data, index - len(data)) if is_test else (data, index)
        x, predicted, posterior, note = _prediction(model, parts[is_test], place)
        true = own.classes[np.asarray(own.target)[place]]
        notes = ["test" if is_test else "", "wrong" if true != predicted else "", note]
        return x, true, predicted, posterior, ", ".join(filter(None, notes))

    rows = Rows(sum(len(each.log_q) for each in parts), row)
    return Table("Predictions", ("x", "Class", "Predicted", "Posterior", "Note"), rows, digits=4)


def tables(result: CategoricalResult, focus: Focus) -> list[Table]:
    model, (log_q,) = result.model, result.scored_query.log_q
    query = {"Class": model.classes, "log of the product": log_q, "Posterior": normalised(log_q)}
    return [
        Table.of_columns("The example x", query),
        probability_table(result.state, model),
        *([_count_table(result)] if result.state.data else []),
        prediction_table(result),
    ]


def query_powers(result: CategoricalResult, y: int) -> Powers:
    """Return the factors of the query's product for class y."""
    model, x = result.model, result.scored_query.codes[:, 0]
    rows = (model.starts[:-1] + x)[x >= 0].tolist()
    return [(model.priors[y], 1), *((model.estimates.at(row, y), 1) for row in rows)]


def working(result: CategoricalResult, focus: Focus) -> dict[str, Any]:
    model, (codes, (log_q,)) = result.model, result.scored_query
    x, best, posteriors = codes[:, 0], int(winners(log_q)), normalised(log_q)
    is_short = (x >= 0).sum() <= _LESSON_FACTORS
    shown = sorted(np.argsort(-log_q, kind="stable")[:_LESSON_CLASSES].tolist())
    error = result.model_error
    values: dict[str, Any] = {
        "x": example_name(model, x),
        "missing": int((x < 0).sum()),
        "class_count": len(log_q),
        "classes": [clipped(model.classes[y]) for y in shown],
        "products": [product_values(query_powers(result, y)) for y in shown if is_short],
        "logs": log_q[shown],
        "posteriors": posteriors[shown],
        "prediction": clipped(model.classes[best]),
        "note": _note(log_q),
        "error": None if error is None else float(error),
        "estimate": None,
    }
    if result.state.data:
        j = int((x >= 0).argmax())
        row, estimates = int(model.starts[j] + max(0, x[j])), model.estimates
        values["estimate"] = {
            "event": f"{clipped(model.names[j])} = {clipped(model.values[j][max(0, x[j])])}",
            "count": estimates.counts[row, best],
            "total": estimates.totals[row, best],
            "choices": estimates.choices[row],
            "alpha": lesson_number(estimates.alpha),
            "value": lesson_number(estimates.at(row, best)),
        }
    return values
