"""Checks that every kind of practice problem must pass. Select a topic with `-k`."""

import re

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.problems import Expression
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import practice
from mlchalk.engine.output import math_text
from mlchalk.engine.output.typeset import typeset_source

SEEDS = range(6)
SOURCE = """#import "/lessons/formula.typ": math-text
#json("/given.json").texts.map(math-text).join(parbreak())"""


@pytest.fixture(params=topics.CATALOGUE, scope="module")
def problems(request):
    """For each kind of a topic's problems, a few draws."""
    topic = topics.load(request.param)
    return [[practice.draw(topic, s, kind=kind.name) for s in SEEDS] for kind in topic.problems]


def texts(drawn):
    problem = drawn.problem
    given = [*problem.given.header, *flatten(list(problem.given.rows))] if problem.given else []
    parts = [text for part in problem.parts for text in (part.asks, *part.hints, *part.solution)]
    return [problem.text, *(cell for cell in given if isinstance(cell, str)), *parts]


def test_there_are_numbers_formulas_and_something_to_do_on_a_picture(problems):
    assert len(problems) >= 3 and max(len(draws[0].blanks) for draws in problems) > 1
    forms = {blank.form for draws in problems for blank in draws[0].blanks}
    assert forms == {"numbers", "formula", "picture"}


def test_draws_of_one_kind_differ_and_are_equally_hard(problems):
    def shape(drawn):
        return [
            (type(blank), part.marks, blank.instruction)
            for blank, part in zip(drawn.blanks, drawn.problem.parts, strict=True)
        ]

    for draws in problems:
        assert all(shape(each) == shape(draws[0]) for each in draws), draws[0].kind
        keys = {tuple(blank.typed(blank.right) for blank in each.blanks) for each in draws}
        assert len(keys) >= 3, draws[0].kind
        again = practice.draw(topics.load(draws[0].topic), 0, kind=draws[0].kind)
        assert (again.state, texts(again)) == (draws[0].state, texts(draws[0]))


def test_the_key_is_right_and_each_known_wrong_answer_is_traced(problems):
    for drawn in (each for draws in problems for each in draws[:3]):
        key = [blank.typed(blank.right) for blank in drawn.blanks]
        assert any(blank.wrong for blank in drawn.blanks), drawn.kind
        for index, blank in enumerate(drawn.blanks):
            found = drawn.judge(index, key)
            assert (found.verdict, found.is_carried) == ("correct", False), (drawn.kind, index)
            for mistake in blank.wrong:
                found = blank.judge(blank.typed(mistake.value))
                assert (mistake.name,) in found.candidates, (drawn.kind, index, mistake.name)


def test_a_later_part_follows_from_the_right_earlier_answers(problems):
    followed = 0
    for drawn in (each for draws in problems for each in draws):
        for index, (part, blank) in enumerate(zip(drawn.problem.parts, drawn.blanks, strict=True)):
            if not isinstance(part.answer, Expression) and part.answer.follows:
                earlier = [each.right_as_read() for each in drawn.blanks[:index]]
                found = blank.judge_following(blank.typed(blank.right), earlier)
                assert found and found.verdict == "correct", (drawn.kind, index)
                followed += 1
    assert followed


def test_every_text_is_typeset_and_hints_get_stronger(problems):
    every = [text for draws in problems for drawn in draws[:2] for text in texts(drawn)]
    typeset_source(SOURCE, {"texts": [math_text.for_typst(text) for text in every]}, "pdf")
    for text in every:
        words = "".join(source for kind, source in math_text.pieces(text) if kind == "text")
        assert not re.search(r"[$\\^_]|\b(nan|None)\b", words), text
    for part in (part for draws in problems for part in draws[0].problem.parts):
        assert len(set(part.hints)) >= 2 and part.asks and part.solution
        assert "=" not in part.hints[0]


def test_a_figure_holds_its_points_and_the_tab_can_show_the_problem(problems):
    for drawn in (each for draws in problems for each in draws):
        if figure := drawn.problem.figure:
            low, high = np.transpose([figure.x_range, figure.y_range])
            assert ((figure.points > low) & (figure.points < high)).all(), drawn.kind
    topic = topics.load(problems[0][0].topic)
    for draws in problems:
        result = topic.result(draws[0].state).compute_fast()
        assert topic.sentence(result, Focus.on(result)) and topic.working(result, Focus.on(result))
