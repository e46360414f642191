"""An attempt at a part of a question: how it is read, its verdict, and its formula at work."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.layout import Layout, fenced, for_typst, row, sign
from mlchalk.engine.formula.shapes import ShapeError
from mlchalk.engine.grading import formulas
from mlchalk.engine.grading.checking import check
from mlchalk.engine.grading.growth import Growth, judge_growth
from mlchalk.engine.grading.intervals import Range, judge_range, read_interval
from mlchalk.engine.grading.lines import read_lines, statement_of
from mlchalk.engine.grading.proofs import Choice, Proof, judge_choice, judge_proof
from mlchalk.engine.grading.symbols import Formula
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.runs.findings import Curve

from . import further
from .at_work import EXPERIMENTS, Experiment
from .questions import Numbers, Part


def judge(part: Part, text: str, state: Settings | None = None) -> Diagnosis:
    """`state` is the tab's, for an answer in numbers. It defaults to the part's own."""
    match answer := part.answer:
        case Numbers():
            return check(topics.load(part.topic), state or part.state(), answer.output, text)
        case Formula():
            return formulas.judge_formula(answer, text)
        case Growth():
            return judge_growth(answer, text)
        case Range():
            return judge_range(answer, text)
        case Proof():
            return judge_proof(answer, text)
        case Choice():
            return judge_choice(answer, text)


def state_for(part: Part, data: Path | None, columns: Columns | None = None) -> Settings | None:
    """The state that an answer in numbers is judged at. A part on emails takes them as `data`."""
    topic = topics.load(part.topic) if isinstance(part.answer, Numbers) else None
    if data and not (topic and topic.keeps_data):
        raise settings_are_fixed(part)
    if topic is None:
        return None
    state = prepare(topic, topic.start(), data, columns)
    if data and not topic.uses_corpus(state):
        raise InputError(
            f"{part.name} is about emails, and {data.name} is a table of features. To work on it, "
            f"check the topic {part.topic}."
        )
    return part.state(state)


def settings_are_fixed(part: Part) -> InputError:
    return InputError(
        f"{part.name} has its own settings and data. To change them, check the topic {part.topic}."
    )


def right_answer(part: Part, state: Settings | None = None) -> str:
    """As it could be typed."""
    match answer := part.answer:
        case Numbers():
            result = topics.load(part.topic).result(state or part.state())
            return show(getattr(result, answer.output), 7)
        case Growth():
            return f"O({answer.right})"
        case Range():
            return str(next(iter(answer.right)))
        case _:
            return answer.right


def understood(part: Part, text: str) -> list[Layout]:
    """Each line of a formula, an order of growth or a range as it was read, for typesetting."""
    match answer := part.answer:
        case Formula():
            return formula_lines(answer, text)
        case Growth():
            lines = answer.read(text)
            return _chain([row(["name", "O"], fenced(for_typst(line.tree))) for line in lines])
        case Range():
            return [["word", str(read_interval(text))]]
    return []


def formula_lines(answer: Formula, text: str) -> list[Layout]:
    """Each line of a typed formula as it was read, and then its definitions."""
    read = read_lines(answer, statement_of(answer, text))
    definitions = (
        row(["word", "where "], for_typst(each.head), sign("="), for_typst(each.body.tree))
        for each in read[0].definitions
    )
    return [*_chain([for_typst(line.shown) for line in read]), *definitions]


def _chain(lines: list[Layout]) -> list[Layout]:
    return [*lines[:1], *(row(sign("="), line) for line in lines[1:])]


class Trial(NamedTuple):
    experiment: Experiment
    right: Curve
    yours: Curve


def at_work(part: Part, text: str) -> Trial | None:
    """None if the part has no experiment, or the formula has the wrong shape to run in it."""
    if not (isinstance(part.answer, Formula) and part.experiment):
        return None
    known = EXPERIMENTS if part.experiment in EXPERIMENTS else further.of(part.topic).EXPERIMENTS
    experiment, typed = known[part.experiment], formulas.best_reading(part.answer, text)
    right = formulas.best_reading(part.answer, part.answer.right)

    def typed_if_it_fits(instance: Instance) -> object:
        value = typed(instance)
        if not isinstance(value, float | np.ndarray) or np.shape(value) != np.shape(
            right(instance)
        ):
            raise ShapeError
        return value

    with np.errstate(all="ignore"):
        try:
            return Trial(experiment, experiment.run(right), experiment.run(typed_if_it_fits))
        except ShapeError:
            return None
