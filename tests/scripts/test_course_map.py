import re

import pytest

from mlchalk.engine import solve
from scripts.course_map import PAGE, QUESTIONS, page


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page()


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_question_has_an_example_that_computes(question):
    (row,) = [line for line in PAGE.read_text("utf-8").splitlines() if f"| {question} |" in line]
    topic, *examples = re.findall(r"`([\w-]+)`", row)
    assert examples
    assert all(solve(topic, example).values() for example in examples)
