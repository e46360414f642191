import pytest

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.svm import TOPIC

# Opposite corners have the same φ, so each class may split its total α of 1/4 in any way.
XOR = {"points": Dataset.of([(1, 1), (-1, -1), (1, -1), (-1, 1)], [1, 1, -1, -1]), "C": 0.2}
# Both points are bound, and every b from −1 to 0.96 is optimal.
PAIR = {"points": Dataset.of([(0, 0), (2, 0)], [-1, 1]), "kernel": "linear", "C": 0.01}
REPEATED = {"points": Dataset.of([(0, 0), (0, 0), (9, 0)], [1, 1, -1]), "kernel": "gaussian"}


def checked(output, text, changes):
    return check(TOPIC, TOPIC.start("by-hand").changed(changes), output, text)


@pytest.mark.parametrize(
    ("output", "changes", "right", "wrong"),
    [
        ("support_vectors", {}, ["1 3 4", "{4, 1, 3}", "3, 3, 1, 4"], ["1 3", "1 2 3 4", "0 2 3"]),
        ("support_vectors", XOR | {"C": 1}, ["1 2 3 4", "3 1", "2 3 4"], ["1 2", "1 3 7"]),
        ("support_vectors", XOR, ["4 3 2 1"], ["1 3"]),
        ("alpha", {}, ["11/36 0 2/9 1/12 0"], ["2/9 0 11/36 1/12 0"]),
        ("alpha", XOR, ["1/8 1/8 1/8 1/8", "0.2 0.05 0.1 0.15"], ["1/4 0 1/4 0", ".2 .2 .2 .2"]),
        ("alpha", XOR | {"C": 1}, ["1/4 0 0 1/4", "0.167 0.083 0.25 0"], ["0.35 -0.1 0.25 0"]),
        ("alpha", REPEATED, ["1/2 1/2 1", "1 0 1", "0.3 0.7 1"], ["1 1 1", "1/2 1 1/2"]),
        ("b", PAIR, ["-0.02", "0.5", "-1", "0.96"], ["0.97", "-1.1"]),
        ("probe_score", PAIR, ["0", "0.97"], ["0.99"]),
        ("probe_score_by_kernel", PAIR, ["0", "-0.97"], ["-0.99"]),
        ("b", {}, ["5/3"], ["1.5"]),
    ],
)
def test_equally_right_answers_are_accepted_and_no_others(output, changes, right, wrong):
    assert {checked(output, text, changes).verdict for text in right} == {"correct"}
    assert "correct" not in {checked(output, text, changes).verdict for text in wrong}


def test_the_pattern_of_wrong_entries_is_named():
    assert "check its √2" in checked("w", "-1/3, -2/3, 1/3", {}).message
    assert "√2." not in checked("w", "-1/3, -1/2, 1/3", {}).message
    assert "dual_coef_" in checked("alpha", "11/36, 0, -2/9, -1/12, 0", {}).message
    assert "dual_coef_" not in checked("alpha", "11/36, 0, -2/9, 1/12, 0", {}).message
