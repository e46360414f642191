"""The closure rules are sound, and recognise the ways in which kernels are written."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.formula.tree import evaluate
from mlchalk.engine.topics.kernels.formulas import read
from mlchalk.engine.topics.kernels.gram import Gram
from mlchalk.engine.topics.kernels.polynomials import as_formula, expanded, is_defined_everywhere
from mlchalk.engine.topics.kernels.proof import prove

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
POINTS = np.random.default_rng(0).uniform(-1.2, 1.2, (14, 2))
KERNELS = [
    "dot(x,z)",
    "x1*z1",
    "2",
    "exp(-norm(x-z)^2)",
    "cos(x1-z1)",
    "(x1-x2)*(z1-z2)",
    "norm(x)*norm(z)",
]
OTHERS = ["x1", "z1", "x1*z2", "x2*z1", "norm(x-z)", "norm(x)", "norm(z)", "0.5", "log(0.5)"]
KEEPING = ["({} + {})", "({} * {})", "({})^2", "exp({}/9)", "({}/pi)", "(x2 * {} * z2)"]
BREAKING = [
    "({} - {})",
    "({} / {})",
    "(-{})",
    "sqrt({})",
    "abs({})",
    "({})^-1",
    "0.5^({})",
    "cos({})",
]


def formulas(leaves, forms):
    def grow(inner):
        return st.builds(str.format, st.sampled_from(forms), inner, inner)

    return st.recursive(st.sampled_from(leaves), grow, max_leaves=5)


def tree_of(text):
    try:
        return read(text)
    except InputError:
        return assume(False)


def gram(tree):
    return evaluate(tree, {"x": POINTS[:, None], "z": POINTS[None]}) + np.zeros((14, 14))


def assert_valid(K):
    np.testing.assert_allclose(K, K.T, atol=1e-9 * (1 + np.abs(K).max()))
    assert np.linalg.eigvalsh(K)[0] >= -1e-9 * (1 + np.abs(K).max())


@seeded
@given(formulas(KERNELS + OTHERS, KEEPING + BREAKING))
def test_every_line_of_a_proof_has_a_valid_gram_matrix(text):
    proof = prove(tree_of(text))
    for step in proof.lines if proof else []:
        K = gram(step.kernel)
        if np.abs(K).max() < 1e100:
            assert_valid(K)
            if step.rule == "same":
                np.testing.assert_allclose(K, gram(step.premises[0].kernel), 1e-7, 1e-9)


@seeded
@given(formulas(KERNELS, KEEPING))
def test_whatever_the_rules_build_is_proved_and_never_refuted(text):
    tree = tree_of(text)
    assert prove(tree)
    for points in (POINTS, 1e-6 * POINTS, 1e3 + POINTS, 30 * POINTS):
        assert Gram.of(tree, points).counterexample() is None


@seeded
@given(formulas(KERNELS + OTHERS, KEEPING + BREAKING))
def test_multiplying_out_keeps_the_value(text):
    tree = tree_of(text)
    original = Gram.of(tree, POINTS)
    K, sure = original.K, original.error < 1e-12
    np.testing.assert_allclose(gram(as_formula(expanded(tree)))[sure], K[sure], 1e-6, 1e-8)
    if is_defined_everywhere(tree):
        assert not np.isnan(K).any() or "exp" in text or "0.5^" in text


@seeded
@given(st.lists(st.integers(-2, 3), min_size=6, max_size=6))
def test_a_quadratic_form_is_proved_exactly_when_it_is_valid(entries):
    A = np.zeros((3, 3))
    A[np.triu_indices(3)] = entries
    A += np.triu(A, 1).T
    x, z = ("1", "x1", "x2^2"), ("1", "z1", "z2^2")
    text = " + ".join(f"{A[i, j]:.0f}*{x[i]}*{z[j]}" for i, j in np.ndindex(3, 3))
    assert bool(prove(read(text))) == (np.linalg.eigvalsh(A)[0] > -1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "x1*z1 + x2*z2",
        "(1 + x'z/500)^1000",
        "2*dot(x,z) - dot(z,x)",
        "dot(x,z) - x1*z1",
        "(dot(x,z) + 1)^2 - 1",
        "norm(x)^2 + norm(z)^2 - norm(x-z)^2",
        "exp(-norm(x-z)^2/(2*0.5^2))",
        "e^(-0.5*||x-z||^2)",
        "exp(-(norm(z-x)/3)^2)",
        "exp(-dot(x-z, x-z))",
        "exp(-((x1-z1)^2 + 3*(x2-z2)^2))",
        "exp(-norm(x-z)^2/sqrt(2*pi))",
        "exp(-x'x)*exp(2*x'z)*exp(-z'z)",
        "exp(2*x'z - x'x - z'z)",
        "1/exp(norm(x-z)^2)",
        "2^dot(x,z)",
        "dot(x,z)/(norm(x)*norm(z))",
        "dot(x,z)/sqrt(dot(x,x)*dot(z,z))",
        "dot(x/norm(x), z/norm(z))",
        "sin(x1)*dot(x,z)^3*sin(z1)",
        "tanh(x1 + x2)*tanh(z2 + z1)",
        "1/((1 + norm(x)^2)*(1 + norm(z)^2))",
        "cosh(dot(x,z))",
        "0",
    ],
)
def test_usual_spellings_are_proved(text):
    assert prove(read(text))
    assert_valid(gram(read(text)))


@pytest.mark.parametrize(
    "text",
    [
        "dot(x,z) - 1e-30",
        "(1 - (1 + 1e-30))*dot(x,z)",
        "(sqrt(2)^2 - 2 - 1e-30)*dot(x,z)",
        "x1*z2 + x2*z1",
        "dot(x, 2*x)",
        "dot(x, -z)",
        "dot(x + z, z + x)",
        "dot(x,z)^0.5",
        "dot(x,z)^-2",
        "exp(norm(x-z)^2)",
        "exp(-norm(x+z)^2)",
        "exp(x1 + 2*z1)",
        "0.5^dot(x,z)",
        "cos(x1 + z1)",
        "abs(dot(x,z))",
        "dot(x,z)/norm(x)",
    ],
)
def test_near_misses_are_not_proved(text):
    assert prove(read(text)) is None


def test_a_chain_names_its_rules_in_order():
    lines = prove(read("exp((dot(x,z) + 1)^2) * (x1*z1)")).lines
    rules = ["dot", "constant", "sum", "power", "exp", "feature", "product"]
    assert [step.rule for step in lines] == rules
