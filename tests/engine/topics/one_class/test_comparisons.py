import pytest

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.one_class import TOPIC

# w = (0, 1) is the second point, and also the mean of the first and third.
IN_LINE = {"points": Dataset.of([(-1, 1), (0, 1), (1, 1), (0, 2)])}


def checked(output, text, changes):
    return check(TOPIC, TOPIC.start("by-hand").changed(changes), output, text)


@pytest.mark.parametrize(
    ("output", "changes", "right", "wrong"),
    [
        ("support_vectors", {}, ["2 3", "{3, 2}"], ["2", "1 2 3"]),
        ("support_vectors", IN_LINE, ["2", "3 1", "1 2 3"], ["1 2", "2 4", "3"]),
        ("alpha", {}, ["0 1.75 1.5"], ["0 1.5 1.75"]),
        ("alpha", IN_LINE, ["0 1 0 0", "1/2 0 1/2 0", "1/3 1/3 1/3 0"], ["0 0 0 1/2", "1 -1 1 0"]),
    ],
)
def test_equally_right_answers_are_accepted_and_no_others(output, changes, right, wrong):
    assert {checked(output, text, changes).verdict for text in right} == {"correct"}
    assert "correct" not in {checked(output, text, changes).verdict for text in wrong}


def test_an_error_in_only_the_repeated_update_is_pointed_out():
    assert "only once" in checked("ascent_alpha", "0.77 0.6 1.04", {"updates": 4}).message
    assert "only once" not in checked("ascent_alpha", "0.77 0.6 1.31", {"updates": 4}).message
