"""The conventions, and the narration of whichever form of Naive Bayes is in use."""

from typing import Any

from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .binary import narration as binary
from .categorical import narration as categorical
from .result import Result
from .text import narration as text

CONVENTIONS = (
    "Probabilities are exact fractions (0.8 is 4/5). A tie predicts the first class (0, or ham), "
    "as does an impossible row.",
    "Rows go in order of their values, with X₁ changing slowest. Logarithms are natural.",
    "The error rate takes the table, without the copies, as the true distribution.",
    "Logistic regression is fitted to that distribution with a bias and no penalty. A feature and "
    "its copies share their weight evenly, as under gradient descent from zero.",
    "From data, one of a feature's V values has (count + α) / (cells present + Vα), and the prior "
    "is never smoothed. A missing cell is skipped for its feature only, in predicting too.",
    "On text, the multinomial model has (count + α) / (the class's tokens + α × words), counting "
    "dictionary words only. The Bernoulli model takes each word as a two-valued feature.",
)
_FORMS: dict[str, Any] = {"binary": binary, "categorical": categorical, "text": text}


def sentence(result: Result, focus: Focus) -> str:
    return str(_FORMS[result.state.form].sentence(result, focus))


def tables(result: Result, focus: Focus) -> list[Table]:
    return list(_FORMS[result.state.form].tables(result, focus))


def working(result: Result, focus: Focus) -> dict[str, Any]:
    return {"form": result.state.form, **_FORMS[result.state.form].working(result, focus)}
