"""Each slip against a student's computation, written from the slip's advice alone."""

import math

import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.uniform_convergence import TOPIC

GAMMA, DELTA, START = 0.1, 0.05, 20


def student(slip=None):
    front = 1 if slip == "one-sided" else 2
    exponents = {"exponent-without-2": GAMMA**2, "gamma-not-squared": 2 * GAMMA}
    exponent = exponents.get(slip, 2 * GAMMA**2)
    later = {"union-left-out": [0], "sum-starts-late": range(1, 9000)}.get(slip, range(9000))
    total = front * sum(math.exp(-exponent * n) for n in later)
    log = math.log10 if slip == "base-ten-log" else math.log
    rounded = math.floor if slip == "rounded-down" else math.ceil
    least_outside = 2 if slip == "edge-counts-as-leaving" else 3  # γ is 2 heads in 20
    outside = [heads for heads in range(START + 1) if abs(heads - 10) >= least_outside]
    return {
        "tosses_needed": rounded(log(total / DELTA) / exponent),
        "union_bound": total * math.exp(-exponent * START),
        "fixed_probability": sum(math.comb(START, heads) for heads in outside) / 2**START,
    }


SHOWN_BY = {
    "one-sided": "tosses_needed",
    "union-left-out": "tosses_needed",
    "sum-starts-late": "union_bound",
    "exponent-without-2": "tosses_needed",
    "gamma-not-squared": "tosses_needed",
    "base-ten-log": "tosses_needed",
    "rounded-down": "tosses_needed",
    "edge-counts-as-leaving": "fixed_probability",
}
STATE = TOPIC.start().changed({"gamma": GAMMA, "delta": DELTA, "start": START})


def test_every_slip_is_tested():
    assert set(SHOWN_BY) == {slip.name for slip in TOPIC.slips}


def test_a_student_who_makes_no_slip_is_right():
    right = TOPIC.result(STATE)
    assert {name: getattr(right, name) for name in student()} == pytest.approx(student())


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    wrong, expected, shown_by = slipped((slip,), STATE), student(slip.name), SHOWN_BY[slip.name]
    assert {name: getattr(wrong, name) for name in expected} == pytest.approx(expected)
    assert expected[shown_by] != pytest.approx(student()[shown_by])
