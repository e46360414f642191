import re

import pytest

from mlchalk.engine import solve
from mlchalk.engine.course import questions
from scripts.course_map import PAGE, page


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page()


@pytest.mark.parametrize("question", dict.fromkeys(q.heading for q, _ in questions.every_part()))
def test_each_question_has_an_example_that_computes(question):
    (row,) = [line for line in PAGE.read_text("utf-8").splitlines() if f"| {question} |" in line]
    topic, *examples = re.findall(r"`([\w-]+)`", "".join(row.split("|")[4:]))
    assert examples
    assert all(solve(topic, example).values() for example in examples)
