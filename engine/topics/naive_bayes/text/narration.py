"""The result for a corpus in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Row, Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.naive_bayes.estimates import log_ratios, normalised, ranked, winners
from mlchalk.engine.topics.naive_bayes.products import (
    Powers,
    clipped,
    lesson_number,
    product_values,
)

from .result import TextResult

_TELLING = 10  # words for each class, in a table
_LESSON_TERMS, _LESSON_FACTORS = 5, 8


def sentence(result: TextResult, focus: Focus) -> str:
    score, log_q = result.test_score or result.training_score, result.message_log_q
    assert score is not None
    emails = counted(len(score.truth), "test email" if result.test_score else "training email")
    model = "Bernoulli" if result.is_bernoulli() else "multinomial"
    errors = f"The {model} model gets {score.errors:,} of the {emails} wrong."
    if np.isinf(log_q).all():
        return (
            f"{errors} This message has a factor of 0 in both classes, so it has no posterior. "
            "Smoothing α above 0 prevents that."
        )
    verdict = result.emails().classes[int(winners(log_q))]
    if np.isinf(log_q).any():
        return f"{errors} A factor of 0 overrules all other evidence: this message is {verdict}."
    return f"{errors} It calls this message {verdict}: P(spam) = {show(normalised(log_q)[1], 3)}."


def _word_row(result: TextResult, j: int) -> Row:
    counts, p = result.word_counts[0][j], result.word_probabilities[j]
    return clipped(result.emails().words[j]), *counts[::-1], *p[::-1], result.word_evidence[j]


def tables(result: TextResult, focus: Focus) -> list[Table]:
    header = ("Word", "In spam", "In ham", "P(word | spam)", "P(word | ham)", "log ratio")
    telling = [*result.telling(1, _TELLING), *reversed(result.telling(0, _TELLING))]
    terms, order = result.message_terms, result.word_order
    rows = [("prior", terms.prior), *zip(map(clipped, terms.names), terms.values, strict=True)]
    if terms.absent is not None:
        rows.append(("absent words", terms.absent))
    rows.append(("log-odds of spam", float(log_ratios(result.message_log_q))))
    made = [
        Table("Most telling words", header, [_word_row(result, j) for j in telling], digits=4),
        Table("The message's evidence", ("Term", "log ratio"), rows, digits=4),
    ]
    if len(order) > len(telling):
        words = Rows(len(order), lambda j: _word_row(result, j))
        made.append(Table("The dictionary", header, words, digits=4))
    return made


def message_powers(result: TextResult, y: int) -> Powers:
    """Return the factors of the message's product for class y, with their exponents."""
    estimates, (columns, counts) = result.word_estimates, result.bag
    found = dict(zip(columns.tolist(), counts.tolist(), strict=True))
    words = range(len(estimates.counts)) if result.is_bernoulli() else found
    factors = [
        (estimates.at(j, y), found[j]) if j in found else (1 - estimates.at(j, y), 1) for j in words
    ]
    return [(result.message_priors[y], 1), *factors]


def working(result: TextResult, focus: Focus) -> dict[str, Any]:
    terms, estimates, columns = result.message_terms, result.word_estimates, result.bag.columns
    j = int(
        columns[ranked(result.word_evidence[columns])[0]] if len(columns) else result.word_order[0]
    )
    is_short = len(estimates.counts if result.is_bernoulli() else columns) <= _LESSON_FACTORS
    rest = terms.values[_LESSON_TERMS:]
    with np.errstate(invalid="ignore"):
        others = float(rest.sum())
    return {
        "bernoulli": result.is_bernoulli(),
        "sizes": result.word_counts[1],
        "estimates": [
            {
                "event": clipped(result.emails().words[j]),
                "count": estimates.counts[j, y],
                "total": estimates.totals[j, y],
                "choices": estimates.choices[j],
                "alpha": lesson_number(estimates.alpha),
                "value": result.word_probabilities[j, y],
            }
            for y in (0, 1)
        ],
        "products": [product_values(message_powers(result, y)) for y in (0, 1) if is_short],
        "prior": terms.prior,
        "names": [clipped(name) for name in terms.names[:_LESSON_TERMS]],
        "terms": terms.values[:_LESSON_TERMS],
        "other_count": len(rest),
        "others": others,
        "absent": terms.absent,
        "impossible": bool(np.isinf(result.message_log_q).all()),
        "log_odds": float(log_ratios(result.message_log_q)),
        "posterior": normalised(result.message_log_q)[1],
    }
