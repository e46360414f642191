"""What `mlchalk.engine.check` returns: a report that reads well in a notebook or a terminal."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.grading.checking import check
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.grading.verdict import Diagnosis

from . import run_report as report_of


@dataclass(frozen=True, repr=False)
class Report:
    verdict: str  # correct, close, explained, unexplained or undecided
    message: str
    html: str
    wrong_stages: tuple[str, ...] = ()  # of a run
    causes: tuple[str, ...] = ()  # the names of the slips that explain an answer

    def __bool__(self) -> bool:
        """True only if the verdict is `correct`, so that `assert check(...)` can fail."""
        return self.verdict == "correct"

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return self.html


def run_report(
    topic: Topic[Any, Any],
    state: Settings,
    run: Mapping[str, Any] | str | PathLike[str],
    take: Mapping[str, str] | None,
) -> Report:
    if not isinstance(run, Mapping | str | PathLike):
        raise InputError('`run` is globals(), a dictionary such as {"X": X, "w": w}, or a path.')
    found = check_run(topic, state, run if isinstance(run, Mapping) else [Path(run)], take)
    text, html = report_of.as_text(found), report_of.as_html(found)
    return Report(found.verdict, text, html, tuple(found.wrong_stages))


def answer_report(topic: Topic[Any, Any], state: Settings, answer: Any) -> Report:
    if not isinstance(answer, Mapping) or len(answer) != 1:
        raise InputError('`answer` names one result and gives its value, such as {"norm_w": 7.97}.')
    ((name, value),) = answer.items()
    return _of_diagnosis(check(topic, state, name, _as_typed(value)))


def question_report(name: str, answer: Any, data: Any) -> Report:
    """A question has its own settings. One on the course's emails takes them as `data`."""
    _, part = questions.find(name)
    state = attempts.state_for(part, None if data is None else Path(data))
    return _of_diagnosis(attempts.judge(part, _as_typed(answer), state))


def _as_typed(value: Any) -> str:
    """Text as it is, and numbers with every digit that they have."""
    if isinstance(value, str):
        return value
    if getattr(value, "dtype", None) == np.float32:
        return " ".join(map(str, np.ravel(value)))
    return " ".join(map(str, flatten(value)))


def _of_diagnosis(found: Diagnosis) -> Report:
    headline, *rest = map(escape, found.message.split("\n"))
    html = report_of.as_plain_html("<br>".join([f"<b>{headline}</b>", *rest]))
    return Report(found.verdict, found.message, html, causes=tuple(found.causes))
