"""Each slip against a student's computation, written from the slip's advice alone."""

import itertools
import math

import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.naive_bayes import TOPIC

PRIOR, GIVEN_ONE, GIVEN_ZERO = 0.4, (0.8, 0.5), (0.3, 0.1)
STATE = TOPIC.start().changed(
    {"prior": PRIOR, "given_one": GIVEN_ONE, "given_zero": GIVEN_ZERO, "copies": [0, 1]}
)


def student(slip=None):
    """The answers for two features and a third that copies the second."""
    zero = [1 - p for p in GIVEN_ZERO] if slip == "complement-misread" else GIVEN_ZERO
    given, prior = [(*zero, zero[1]), (*GIVEN_ONE, GIVEN_ONE[1])], (1 - PRIOR, PRIOR)

    def likelihood(x, y):
        return math.prod(p if value else 1 - p for value, p in zip(x, given[y], strict=False))

    def score(x, y):
        seen = x[:2] if slip == "copy-ignored" else x
        return likelihood(seen, y) * (1 if slip == "prior-left-out" else prior[y])

    rows = [(a, b, b) for a in (0, 1) for b in (0, 1)]
    is_copy_independent, error = slip == "model-distribution", 0
    for x in itertools.product((0, 1), repeat=3) if is_copy_independent else rows:
        f = int(score(x, 1) > score(x, 0))
        y = f if slip == "accuracy-for-error" else 1 - f
        weight = 1 if slip == "conditional-for-joint" else prior[y]
        error += weight * likelihood(x if is_copy_independent else x[:2], y)
    is_divided = slip != "posterior-not-normalised"
    posteriors = [score(x, 1) / (score(x, 0) + score(x, 1) if is_divided else 1) for x in rows]
    w_1, w_2 = (math.log(p / (1 - p) * (1 - q) / q) for p, q in zip(GIVEN_ONE, zero, strict=True))
    each = w_2 if slip == "weight-repeated" else w_2 / 2
    return {"error_rate": error, "posteriors": posteriors, "logistic_w": [w_1, each, each]}


SHOWN_BY = {
    "accuracy-for-error": "error_rate",
    "prior-left-out": "posteriors",
    "conditional-for-joint": "error_rate",
    "complement-misread": "posteriors",
    "copy-ignored": "posteriors",
    "model-distribution": "error_rate",
    "posterior-not-normalised": "posteriors",
    "weight-repeated": "logistic_w",
}


def test_every_slip_is_tested():
    assert set(SHOWN_BY) == {slip.name for slip in TOPIC.slips}


def test_a_student_who_makes_no_slip_is_right():
    for name, expected in student().items():
        assert getattr(TOPIC.result(STATE), name) == pytest.approx(expected)


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    wrong, shown_by = student(slip.name), SHOWN_BY[slip.name]
    for name, expected in wrong.items():
        assert getattr(slipped((slip,), STATE), name) == pytest.approx(expected), name
    assert wrong[shown_by] != pytest.approx(student()[shown_by])
