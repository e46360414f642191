"""How the blanks of practice problems judge precision, formulas and errors carried forward."""

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.problems import Expression, Mistake, Numbers, Problem
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.blanks import NumberBlank
from mlchalk.engine.grading.formula_blank import FormulaBlank


def number_blank(right, decimals, **options):
    topic = topics.load("kernels")
    answer = Numbers(lambda _: right, decimals, **options)
    return NumberBlank(topic, topic.start(), Problem({}, "", ()), answer)


def draw(topic, kind, seed=0):
    return practice.draw(topics.load(topic), seed, kind=kind)


@pytest.mark.parametrize(
    ("right", "decimals", "text", "verdict"),
    [
        (11.5, None, "12", "unexplained"),
        (11.5, None, "11", "unexplained"),
        (1.5, None, "2", "unexplained"),
        (11.5, None, "11.50", "correct"),
        (11.5, None, "23/2", "correct"),
        (1 / 3, None, "1/3", "correct"),
        (1 / 3, None, "0.333", "undecided"),
        (65536, None, "6.6e4", "undecided"),
        ((0.5, 11.5), None, "0.5, 12", "unexplained"),
        (0.7311, 3, "1", "unexplained"),
        (0.7311, 3, "0.7", "unexplained"),
        (0.7311, 3, "0.73", "undecided"),
        (0.7311, 3, "0.731", "correct"),
        (0.7311, 3, "0.7311", "correct"),
        (11.537, 3, "12", "unexplained"),
        (0.5003, 3, "0.5", "correct"),  # as a spreadsheet saves 0.500
        ((0.0002, 0.25), 3, "0, 0.25", "correct"),
    ],
)
def test_an_answer_must_be_as_precise_as_was_asked(right, decimals, text, verdict):
    found = number_blank(right, decimals).judge(text)
    assert found.verdict == verdict
    assert ("is asked for" in found.message) == (verdict != "correct")


def test_a_slip_that_looks_like_a_rounding_is_named():
    blank = number_blank(11.5, None, mistakes=(Mistake("rounded-up", "You rounded up.", 12.0),))
    assert blank.judge("12").candidates == (("rounded-up",),)


def test_a_carried_answer_must_be_as_precise_too():
    blank = number_blank(3.0, None, follows=lambda earlier: earlier / 2)
    assert blank.judge_following("11.5", [23.0]).verdict == "correct"
    assert blank.judge_following("12", [23.0]).verdict != "correct"


@pytest.mark.parametrize("tie", [6.8485, 6.8485 + 1e-15, -0.3125, (1.0, 2.0005)])
def test_an_answer_on_a_rounding_tie_is_not_set(tie):
    assert not number_blank(tie, 3).is_fair()
    assert number_blank(tie, 4).is_fair()


@pytest.mark.parametrize(
    ("right", "shape", "other", "is_same"),
    [
        ("max(0, 9 - 2 a)", "positive", "9 - 2 a", False),
        ("max(0, 9 - 2 a)", "positive", "abs(9 - 2 a)", False),
        ("max(0, 9 - 2 a)", "positive", "9 - min(9, 2 a)", True),
        ("1 - 8 a", "positive", "min(0, 1 - 8 a)", False),
        ("a", "positive", "abs(a)", True),
        ("a + 4", "number", "abs(a + 4)", False),
        ("4 - a", "number", "max(0, 4 - a)", False),
        ("a - 0.1", "probability", "abs(a - 0.1)", False),
        ("20 - a", "count", "max(0, 20 - a)", False),
        ("30 - a^T a", "vector", "max(0, 30 - a^T a)", False),
        ("6 + sum_i a_i", "each number", "abs(6 + sum_i a_i)", False),
        ("54 exp(3a) / (1 + exp(3a))^2", "number", "54 sigmoid(3a) (1 - sigmoid(3a))", True),
        ("1 - (1 - a)^3", "probability", "3 a - 3 a^2 + a^3", True),
    ],
)
def test_formulas_are_compared_across_their_symbols_domains(right, shape, other, is_same):
    blank = FormulaBlank(Expression(right, {"a": (shape, "a value")}))
    assert (blank.judge(other).verdict == "correct") == is_same


@pytest.mark.parametrize("topic", ["gda", "naive-bayes"])
def test_a_boundary_follows_from_ones_own_weights(topic):
    drawn = draw(topic, "boundary")
    line = drawn.blanks[1].typed((1, -2, 3))
    found = drawn.judge(1, ["1, -2, 3", line])
    assert (found.verdict, found.is_carried) == ("correct", True)
    for weights in ("", "2, 1, -3", "0, 0, 0", "inf, 1, 1", "1e-300, 0, 1e99", "a, b, c"):
        assert drawn.judge(1, [weights, line]).verdict != "correct"


def test_a_place_follows_from_ones_own_line():
    drawn = draw("pca", "first-axis")
    below_first = drawn.blanks[1].typed((drawn.problem.figure.points[0, 0], -9))
    assert drawn.judge(1, ["(0, -9), (1, -9)", below_first]).is_carried
    assert drawn.judge(1, ["(0, 9), (1, 9)", below_first]).verdict != "correct"


def test_picked_points_follow_from_ones_own_line_whichever_way_it_is_drawn():
    drawn = draw("logistic", "boundary")
    ends = drawn.blanks[0].ends(drawn.blanks[0].right) - 1000 * drawn.blanks[0].right[:2]
    zeros = drawn.blanks[1].typed(range(1, 4))  # every point is on the side of class 1
    for points in (ends, ends[::-1]):
        assert drawn.judge(1, [drawn.blanks[0].through(points), zeros]).is_carried


def test_one_point_is_asked_for_in_the_singular():
    drawn = draw("linear-regression", "draw-line")
    assert drawn.blanks[1].instruction == "Give its number."
    assert "exactly one point" in drawn.blanks[1].judge("1, 2").message
    highest = 1 + np.argmax(drawn.problem.figure.points[:, 1])
    assert drawn.judge(1, ["(0, 0), (1, 0)", str(highest)]).verdict == "correct"


def test_a_key_writes_an_inner_product_as_the_question_does():
    assert "x^T z" in draw("kernels", "gaussian-factors").blanks[0].right


@pytest.mark.parametrize("text", ["9" * 400, "1e400"], ids=["digits", "exponent"])
def test_a_number_too_large_for_a_float_is_judged(text):
    assert number_blank(2.5, 3).judge(text).verdict == "unexplained"


@pytest.mark.parametrize("text", ["2 and 17", "2, and 17"])
def test_numbers_may_be_joined_by_and(text):
    assert number_blank((2.0, 17.0), None).judge(text).verdict == "correct"
