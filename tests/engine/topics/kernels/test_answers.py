"""Which typed answers are equally right."""

import pytest

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.kernels import TOPIC


def verdict(formula, points, output, text):
    state = TOPIC.state().changed({"formula": formula, "points": Dataset.of(points)})
    return check(TOPIC, state, output, text).verdict


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        *[(text, True) for text in ("1, -1", "-1, 1", "-7, 0.2", "1e-200, -1e-200", "1, 1, -2")],
        *[(text, False) for text in ("1, 1", "0, 0", "1, 0", "1, 1, 1", "1, -1, 1, -1")],
    ],
)
def test_any_vector_with_a_negative_quadratic_form_is_right(text, is_right):
    found = verdict("norm(x - z)", [(0, 0), (3, 4), (1, 1)], "counterexample_v", text)
    assert (found == "correct") == is_right


def test_a_quadratic_form_that_is_only_rounding_error_is_no_counterexample():
    points = [(0.1, 0), (0.7, 0), (0, 1)]
    for k in range(1, 30):  # vᵀKv is 0 for the decimals, whichever sign it has in floats
        assert (
            verdict("x1*z1 - x2*z2", points, "counterexample_v", f"{7 * k}, {-k}, 0") != "correct"
        )
    assert verdict("x1*z1 - x2*z2", points, "counterexample_v", "7, -1, 0.001") == "correct"


@pytest.mark.parametrize(
    ("text", "is_right"),
    [("(0.5, 0)", True), ("(2, 0), (3, 0)", True), ("(2, 0), (0, 2)", False), ("1, 2, 3", False)],
)
def test_any_points_that_refute_the_formula_are_right(text, is_right):
    found = verdict("dot(x, z) - 1", [(0, 1), (0, 2)], "counterexample_points", text)
    assert (found == "correct") == is_right


def test_eigenvalues_are_right_in_any_order():
    points = [(2, 0), (0, 3), (0, 0)]
    for text in ("9, 4, 0", "0, 4, 9", "4, 0, 9"):
        assert verdict("dot(x, z)", points, "eigenvalues", text) == "correct"
    assert verdict("dot(x, z)", points, "eigenvalues", "9, 9, 0") == "unexplained"


def test_zero_is_right_for_an_eigenvalue_that_is_only_rounding_error():
    points = [(1000.1, 3), (77.7, 2000), (1234.5, 987.6)]
    assert verdict("dot(x, z)", points, "smallest_eigenvalue", "0") == "correct"
    assert verdict("dot(x, z) - 1", points, "smallest_eigenvalue", "0") != "correct"


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [("dot(x, z)", "A valid kernel", "invalid"), ("-dot(x, z)", "not a kernel", "valid")],
)
def test_the_verdict_may_be_given_in_other_words(formula, right, wrong):
    assert verdict(formula, [(1, 2)], "verdict", right) == "correct"
    assert verdict(formula, [(1, 2)], "verdict", wrong) == "unexplained"


def test_a_wrong_third_factor_points_to_the_cross_term():
    found = check(TOPIC, TOPIC.start("gaussian"), "gaussian_factors", "0.574, 0.390, 7.77")
    assert "f is right" in found.message
