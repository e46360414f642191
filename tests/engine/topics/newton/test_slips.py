"""Each slip, worked from its advice alone."""

import numpy as np
import pytest
from numpy.linalg import det, eigvalsh, inv

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.grading import practice
from mlchalk.engine.topics.newton import TOPIC

SLIPS = {slip.name: slip for slip in TOPIC.slips}


def by_hand(A, b, x):
    """For each slip, the output that it changes and the wrong value."""
    (p, q), (_, r) = A
    g, (low, high) = A @ x + b, eigvalsh(A)
    iterates = {
        "sign-of-b": inv(A) @ b,
        "half-ignored": x - inv(2 * A) @ (2 * A @ x + b),
        "step-alone": -inv(A) @ g,
        "step-added": x + inv(A) @ g,
        "hessian-not-inverted": x - A @ g,
        "elementwise-inverse": x - (1 / A) @ g,
        "determinant-left-out": x - np.array([[r, -q], [-q, p]]) @ g,
        "inverse-signs": x - np.array([[r, q], [q, p]]) @ g / det(A),
        "inverse-diagonal": x - np.array([[p, -q], [-q, r]]) @ g / det(A),
    }
    return {name: ("first_iterate", value) for name, value in iterates.items()} | {
        "half-the-limit": ("largest_step", 1 / high),
        "condition-upside-down": ("condition_number", low / high),
    }


CASES = [
    (np.array([[3, 1], [1, 2]]), np.array([1, -4]), np.array([2, 1])),
    (np.array([[2, -1.5], [-1.5, 7]]), np.array([0.5, 3]), np.array([-1, 4])),
]


def test_every_slip_is_tested():
    assert by_hand(*CASES[0]).keys() == SLIPS.keys()


@pytest.mark.parametrize("name", SLIPS)
@pytest.mark.parametrize(("A", "b", "x"), CASES)
def test_a_slip_does_what_its_advice_says(name, A, b, x):
    output, wrong = by_hand(A, b, x)[name]
    state = TOPIC.state().changed({"A": A, "b": b, "start": x})
    assert getattr(slipped((SLIPS[name],), state), output) == pytest.approx(wrong)
    assert getattr(TOPIC.result(state), output) != pytest.approx(wrong)


def test_a_problem_rules_out_only_the_slips_about_gradient_descent():
    problem = practice.draw(TOPIC, 0, kind="newton-step").problem
    on_descent = {
        n
        for n, (output, _) in by_hand(*CASES[0]).items()
        if output != problem.parts[-1].answer.quantity
    }
    assert set(problem.ruled_out) == on_descent
