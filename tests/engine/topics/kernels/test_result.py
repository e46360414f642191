"""Verdicts, spectra and constructions, against scikit-learn and exact arithmetic."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import pairwise

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.typeset import lesson_inputs, typeset
from mlchalk.engine.topics.kernels import TOPIC
from mlchalk.engine.topics.kernels.formulas import LIBRARY, read
from mlchalk.engine.topics.kernels.rounding import rounded
from mlchalk.gui.theme.style import LIGHT

X = np.random.default_rng(3).normal(0, 1, (25, 2)).round(2)
PAGE = {"width": 340, "size": 15, "palette": LIGHT}


def solve(formula, xy=X, **others):
    changes = {"formula": formula, "points": Dataset.of(xy), **others}
    return TOPIC.result(TOPIC.start().changed(changes)).compute_all()


def said(result):
    return TOPIC.sentence(result, Focus())


@pytest.mark.parametrize(
    ("formula", "reference", "verdict"),
    [
        ("(dot(x,z) + 1)^3", pairwise.polynomial_kernel(X, gamma=1), "proved"),
        ("exp(-norm(x-z)^2/sigma^2)", pairwise.rbf_kernel(X, gamma=4), "proved"),
        ("dot(x,z)/(norm(x)*norm(z))", pairwise.cosine_similarity(X), "proved"),
        ("tanh(dot(x,z) + 1)", pairwise.sigmoid_kernel(X, gamma=1), "refuted"),
        ("norm(x-z)", pairwise.euclidean_distances(X), "refuted"),
        ("exp(-|x1-z1| - |x2-z2|)", pairwise.laplacian_kernel(X, gamma=1), "no counterexample"),
    ],
)
def test_against_scikit_learn(formula, reference, verdict):
    result = solve(formula, sigma=0.5)
    np.testing.assert_allclose(result.gram.K, reference, atol=1e-9)
    assert result.smallest_eigenvalue == pytest.approx(np.linalg.eigvalsh(reference)[0], abs=1e-9)
    assert (result.verdict, result.positive_semidefinite) == (verdict, verdict != "refuted")


def test_the_library_has_the_verdicts_that_theory_gives():
    invalid = {"Sigmoid", "Distance", "Tent", "Minimum", "Difference of kernels"}
    invalid |= {"K₁ − K₂", "−K", "log(K)"}
    verdicts = {name: solve(formula, X[:1]).verdict for name, formula in LIBRARY.items()}
    assert {name for name in LIBRARY if verdicts[name] == "refuted"} == invalid
    assert {n for n in LIBRARY if verdicts[n] == "no counterexample"} == {"Laplacian", "Cauchy"}
    assert "not proved" not in verdicts.values()


def test_the_search_finds_what_the_users_points_hide():
    result = TOPIC.result(TOPIC.start("cubed")).compute_all()
    assert result.positive_semidefinite and result.verdict == "refuted"
    K = np.exp(-(pairwise.euclidean_distances(result.counterexample_points) ** 3) / 2)
    assert result.counterexample_v @ K @ result.counterexample_v < -1e-3


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_signs_are_judged_against_scale_and_rounding(scale):
    cancelling = "max(norm(x+z)^2 - norm(x-z)^2, -1e99)"
    assert solve(cancelling, scale * (X + np.array([1e4, 0]))).positive_semidefinite
    assert not solve("dot(x,z) - 1.000001*x1*z1", scale * X).positive_semidefinite


def test_a_small_failure_is_not_lost_beside_a_giant_entry():
    result = solve("exp(dot(x,z)) - 1.6", [(9, 0), (0, 1), (0, -1)])
    assert result.gram.size > 1e35
    assert result.positive_semidefinite is False


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.floats(-4, 4), min_size=4, max_size=4))
def test_the_bound_on_rounding_holds(numbers):
    x, z = np.reshape(numbers, (2, 2))
    tree = read("exp(dot(x,z)/3) - 1 + sqrt(norm(x-z) + 0.1)^3 / log(2 + x1^2)")
    value, error = rounded(tree, x, z)
    with localcontext(prec=60):
        a, b, c, d = map(Decimal, numbers)
        root = (((a - c) ** 2 + (b - d) ** 2).sqrt() + Decimal("0.1")).sqrt()
        true = ((a * c + b * d) / 3).exp() - 1 + root**3 / (2 + a * a).ln()
        assert abs(Decimal(float(value)) - true) <= Decimal(float(error)) < 1e-9


def test_asymmetry_no_value_and_overflow_are_told_apart():
    lopsided = solve("dot(x,z) + x1")
    a, b = lopsided.counterexample_points
    assert a[0] != b[0] and "not symmetric" in said(lopsided)
    assert lopsided.positive_semidefinite is False
    for undefined in (solve("log(dot(x,z))"), solve(LIBRARY["Cosine of the angle"], [(0, 0)])):
        assert (undefined.verdict, undefined.smallest_eigenvalue) == ("refuted", None)
        assert "has no value" in said(undefined)
    huge = solve("exp(dot(x,z))", 100 * X)
    assert (huge.verdict, huge.positive_semidefinite) == ("proved", True)
    assert huge.smallest_eigenvalue is None and "too large" in said(huge)


def test_a_large_set_says_what_was_not_computed():
    many = np.random.default_rng(0).normal(0, 1, (20_000, 2))
    results = [solve(f, many) for f in ("dot(x,z)^2", "tanh(dot(x,z))", "exp(-norm(x-z))")]
    answers = [(result.smallest_eigenvalue, result.positive_semidefinite) for result in results]
    assert answers == [(0, True), (None, False), (None, None)]
    for result in results:
        assert "500 of your 20,000" in said(result) and "500" in result.not_computed


def test_partial_sums_gain_rank_stay_valid_and_reach_the_limit():
    for order in range(4):
        result = solve("dot(x,z)", show="taylor", order=order)
        expected = sum((X @ X.T) ** j / math.factorial(j) for j in range(order + 1))
        np.testing.assert_allclose(result.partial_gram.K, expected, atol=1e-10)
        spectrum = result.partial_gram.spectrum
        assert (spectrum.min(), (spectrum > 0).sum()) == (0, math.comb(order + 2, 2))
    result = solve("dot(x,z)", X / 2, show="taylor", order=40, probe=(1, 2), partner=(-1, 1))
    assert result.series_gap < 1e-12
    assert result.partial_sum == pytest.approx(math.e)


def test_the_gaussians_factors_multiply_to_it():
    changes = {"probe": X[0], "partner": X[1], "sigma": 2}
    result = TOPIC.result(TOPIC.start("gaussian").changed(changes))
    expected = pairwise.rbf_kernel(X[:2], gamma=1 / 4)[0, 1]
    assert math.prod(result.gaussian_factors) == pytest.approx(expected)
    assert result.gaussian_value == pytest.approx(expected)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.integers(-1, 1), min_size=12, max_size=12), st.sampled_from([0, 0.5, 1]))
def test_three_points_are_joined_unless_one_is_sent_to_two_places(numbers, reach):
    x, z = np.reshape(numbers, (2, 3, 2))
    result = TOPIC.result(TOPIC.start("three").changed({"inputs": x, "targets": z, "reach": reach}))
    assert result.joinable == (len(np.unique(x, axis=0)) == len(np.unique(np.c_[x, z], axis=0)))
    if result.joinable:
        np.testing.assert_allclose(result.joined_gram, z @ z.T, atol=1e-12)


@pytest.mark.parametrize(
    "formula",
    ["+".join("1" * 150), "exp(" * 28 + "x'z" + ")" * 28, "(dot(x,z) + 1)^6 - 1"],
)
def test_the_longest_formulas_can_be_typeset(formula):
    result = solve(formula, X[:3])
    inputs = lesson_inputs("kernels", TOPIC.working(result, Focus())) | PAGE
    assert typeset("panel", inputs, "png").startswith(b"\x89PNG")
    assert "Proved valid" in lesson_text(inputs)
