"""A teacher's own question, turned into a problem like those that the topics set."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import Figure, Marks, Numbers, Part, Problem
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus, Topic
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.blanks import NumberBlank
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.grading.slips import Trials

from .math_text import escaped, for_typst
from .session import OwnQuestion

OWN = "own"  # what a worksheet calls them
MAX_VALUES = 30  # in an answer
MAX_ROWS, MAX_COLUMNS = 30, 12  # of data that is listed


def as_problem(question: OwnQuestion, number: int, *, on_paper: bool = False) -> PracticeProblem:
    """Raises InputError if it cannot be typeset or answered.

    In the window, the concealed tab is its picture. On paper it has a figure of its points, and
    its key lists the slips that change its answer.
    """
    topic, state = topics.load(question.snapshot.topic), question.snapshot.state
    text, label = question.text, topic.result.outputs()[question.output].label
    if not text.words.strip():
        raise InputError("Write the question's words first.")
    for words in (text.words, text.hint, text.solution):
        for_typst(words)
    values = flatten(getattr(topic.result(state), question.output))
    if not _is_defined(values):
        raise InputError(f"“{label}” has no value at these settings. Ask for another result.")
    if len(values) > MAX_VALUES:
        raise InputError(f"“{label}” has {len(values):,} values: the limit is {MAX_VALUES}.")
    is_exact = all(isinstance(value, str | int | np.integer | np.bool_) for value in values)
    answer = Numbers(question.output, None if is_exact else text.decimals)
    hints, steps = (tuple(filter(str.strip, e.splitlines())) for e in (text.hint, text.solution))
    data = topic.data_in_use(state) if text.gives_data else None
    given = _given(topic, state) if text.gives_data else None
    if on_paper and given and not _can_list(given):
        raise InputError(
            f"A sheet lists up to {MAX_ROWS} rows and {MAX_COLUMNS} columns of data, and this has "
            f"{len(given.rows):,} and {len(given.header):,}. Use less data, or leave the data out "
            "of the question and hand it out as a file."
        )
    problem = Problem(
        {},
        "\n".join([text.words.strip(), *([_settings(state)] if text.gives_settings else [])]),
        (Part(f"{escaped(label)}.", answer, hints, steps, text.marks),),
        _listed(given) if given and given.rows and _can_list(given) else None,
        _figure(getattr(state, data[0])) if data and on_paper else None,
    )
    blank = NumberBlank(topic, state, problem, answer)
    if blank.judge(right := blank.typed(blank.right)).verdict != "correct":
        # A slip that does not show in the decimals asked for must not hold up the right answer.
        slipped = _slipped_answers(topic, state, question.output, blank)
        problem = replace(problem, ruled_out=tuple(n for n in slipped if slipped[n] == right))
        blank = NumberBlank(topic, state, problem, answer)
        if blank.judge(right).verdict != "correct":
            raise InputError(
                "So few decimals cannot tell the right answer from others. Ask for more."
            )
    if on_paper:
        slipped = _slipped_answers(topic, state, question.output, blank)
        traps = tuple(n for n, typed in slipped.items() if blank.judge(typed).causes == [n])
        blank = NumberBlank(topic, state, problem, replace(answer, traps=traps))
    return PracticeProblem(topic.name, f"{OWN}:{number}", problem, state, (blank,))


def as_problems(
    questions: Sequence[OwnQuestion], *, on_paper: bool = False
) -> list[PracticeProblem]:
    problems = []
    for number, question in enumerate(questions, 1):
        try:
            problems.append(as_problem(question, number, on_paper=on_paper))
        except InputError as error:
            raise InputError(f"Own question {number}: {error}") from error
    return problems


def _settings(state: Settings) -> str:
    return escaped(" ".join(f"{label}: {text}." for label, text in state.described().items()))


def _given(topic: Topic[Any, Any], state: Settings) -> Table | None:
    """The tab's data, or else a table that was typed into it."""
    if topic.uses_corpus(state):
        return None
    if data := topic.data_in_use(state):
        with suppress(InputError):
            return data[1].table(getattr(state, data[0]))
    result = topic.result(state).compute_fast()
    return next((each for each in topic.tables(result, Focus.on(result)) if each.given), None)


def _can_list(table: Table) -> bool:
    return len(table.rows) <= MAX_ROWS and len(table.header) <= MAX_COLUMNS


def _listed(table: Table) -> Table:
    """The table with its rows numbered. A few examples are laid across the page."""
    numbered = [("i", *table.header), *((i, *row) for i, row in enumerate(table.rows, 1))]
    cells = [tuple(escaped(show(cell, table.digits)) for cell in row) for row in numbered]
    if len(table.header) < len(table.rows) <= MAX_COLUMNS:
        cells = list(zip(*cells, strict=True))
    return Table(table.title, cells[0], cells[1:])


def _figure(data: object) -> Figure | None:
    """The points, if they lie in a plane."""
    if not isinstance(data, Dataset) or not len(data) or any(data.categories):
        return None
    if data.d + data.has_response != 2:
        return None
    xy, labels = data.features, data.feature_names
    if data.has_response:
        xy, labels = np.column_stack([xy, data.y]), (*labels, data.target_name)
    marks = [Marks(name, xy[data.target == k], k) for k, name in enumerate(data.classes)]
    pad = 0.1 * np.where(np.ptp(xy, axis=0) > 0, np.ptp(xy, axis=0), 10)
    (left, bottom), (right, top) = (xy.min(axis=0) - pad).tolist(), (xy.max(axis=0) + pad).tolist()
    return Figure(
        labels[0],
        labels[1],
        (left, right),
        (bottom, top),
        marks or [Marks("examples", xy)],
        is_square=not data.has_response and bool(pad.max() < 3 * pad.min()),
    )


def _is_defined(values: list[Any]) -> bool:
    return bool(values) and all(value is not None and value == value for value in values)


def _slipped_answers(
    topic: Topic[Any, Any], state: Settings, output: str, blank: NumberBlank
) -> dict[str, str]:
    """Each slip's answer, as it would be typed."""
    trials = Trials(topic.result, state, output)
    values = {slip.name: flatten(trials.value((slip,))) for slip in topic.slips}
    return {name: blank.typed(each) for name, each in values.items() if _is_defined(each)}
