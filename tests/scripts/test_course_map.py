import re

import pytest

from mlchalk.engine import topics
from mlchalk.engine.course import questions
from scripts.course_map import PAGE, page


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page()


@pytest.mark.parametrize("question", dict.fromkeys(q.heading for q, _ in questions.every_part()))
def test_each_question_has_an_example(question):
    """`test_every_topic` computes every example in full."""
    (row,) = [line for line in PAGE.read_text("utf-8").splitlines() if f"| {question} |" in line]
    topic, *examples = re.findall(r"`([\w-]+)`", "".join(row.split("|")[4:]))
    assert examples
    assert set(examples) <= {example.name for example in topics.load(topic).examples}
