"""Rounded splits, labelled rows and truth values in words."""

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.functions import parse_function
from mlchalk.engine.grading.checking import check


@pytest.mark.parametrize(
    ("name", "text", "is_right"),
    [
        ("homework-2c3-numbers", "2.234 0.73 1.4648", True),
        ("homework-2c3-numbers", "2.2336 ln(3) 1.10", True),
        ("homework-2c3-numbers", "2.234 0.72 1.4648", False),
        ("homework-2c3-numbers", "2.234 0.7300 1.4648", False),
        ("homework-2a", "f(1,1)=1, f(1,0)=1, f(0,1)=1, f(0,0)=0", True),
        ("homework-2a", "f(1,1)=0, f(1,0)=1, f(0,1)=1, f(0,0)=1", False),
        ("homework-2a", "(0,1): 1, (0,0): 0, (1,0): 1, (1,1): 1", True),
        ("homework-2a", "1 1 1\n1 0 1\n0 1 1\n0 0 0", True),
        ("homework-2a", "0 1 0\n0 0 1\n1 0 1\n1 1 1", False),
        ("homework-2a", "no yes yes yes", True),
        ("homework-2b", "The error rate is 23.5 percent", True),
    ],
)
def test_entries_are_judged_by_their_labels_and_their_own_digits(name, text, is_right):
    assert (attempts.judge(questions.find(name)[1], text).verdict == "correct") == is_right


@pytest.mark.parametrize("formula", ["dot(x, z)", "-dot(x, z)"])
@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Y", True),
        ("Yes, it is.", True),
        ("PSD", True),
        ("it is positive semidefinite", True),
        ("F", False),
        ("it is not", False),
        ("not positive semi-definite", False),
    ],
)
def test_a_truth_value_may_be_given_in_words(formula, text, says):
    topic = topics.load("kernels")
    state = topic.start().changed({"formula": formula})
    found = check(topic, state, "positive_semidefinite", text)
    assert (found.verdict == "correct") == (says == (formula[0] != "-"))


@pytest.mark.parametrize("text", ["maybe", "psd", "yes or no", "yes it is not"])
def test_other_words_for_a_truth_value_are_refused(text):
    topic = topics.load("vc-dimension")
    with pytest.raises(InputError, match="not yes or no"):
        check(topic, topic.start(), "shattered", text)


@pytest.mark.parametrize("text", ["K^2(x,z)", "K²(x, z)", "K^{2}(x, z)"])
def test_a_power_may_come_before_an_unknown_kernels_arguments(text):
    names = {"vectors": ("x", "z"), "unknowns": {"K": 2}}
    assert parse_function(text, **names) == parse_function("K(x, z)^2", **names)


def test_a_row_that_is_labelled_twice_is_refused():
    with pytest.raises(InputError, match="given twice"):
        attempts.judge(questions.find("homework-2a")[1], "f(0,0)=0, f(0,1)=1, f(0,1)=1, f(1,1)=1")
