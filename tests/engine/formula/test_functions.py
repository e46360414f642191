"""The formula language: against Python's own arithmetic, and differences for the derivatives."""

import json
import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mlchalk.engine.formula.derivatives import derivatives
from mlchalk.engine.formula.display import as_text
from mlchalk.engine.formula.functions import parse_function
from mlchalk.engine.formula.layout import for_typst
from mlchalk.engine.formula.spelling import FormulaError
from mlchalk.engine.formula.tree import FUNCTIONS, evaluate

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
AT = {"eta": 3.0, "x": [1.0, 2.0], "z": [4.0, 6.0]}


def read(text):
    return parse_function(text, scalars=["eta"], vectors=["x", "z"])


def _joined(parts):
    sign, f, g = parts
    rule = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}[sign]
    return f"({f[0]} {sign} {g[0]})", lambda t: rule(f[1](t), g[1](t))


def _applied(parts):
    name, (text, f) = parts
    return f"{name}({text})", lambda t: getattr(np, name)(f(t))


def _raised(parts):
    n, (text, f) = parts
    return f"(-{text}^{n})", lambda t: -np.power(f(t), float(n))


# Each is a formula's text with a function that computes it without the parser.
formulas = st.recursive(
    st.sampled_from([("η", lambda t: t), ("eta", lambda t: t), ("1.5", lambda t: 1.5)]),
    lambda inner: (
        st.tuples(st.sampled_from("+-*/"), inner, inner).map(_joined)
        | st.tuples(st.sampled_from(sorted(set(FUNCTIONS) - {"abs"})), inner).map(_applied)
        | st.tuples(st.integers(-2, 3), inner).map(_raised)
    ),
    max_leaves=6,
)


def read_if_defined(text):
    try:
        return read(text)
    except FormulaError as error:
        assert "undefined" in str(error) or "zero" in str(error)
        return assume(False)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-eta^2", -9),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("8/4/2 - 1 - 1", -1),
        ("2η² + η**2", 27),
        ("e^η", math.exp(3)),
        ("1e-1 + ln(e)", 1.1),
        ("dot(x,z) + x'z + x^T z + <x, z> + x·z + xᵀz", 96),
        ("||x - z||^2 + ‖x − z‖ + |x1 - z_2|", 35),
        ("||x|| ||x||", 5),
        ("x[2] z₁ + min(x1, z1) + max(x1, z1)", 13),
        ("norm(2x/norm(x/norm(z)) + 0*z)", 2 * math.sqrt(52)),
    ],
)
def test_notation(text, value):
    assert evaluate(read(text), AT) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "start", "words"),
    [
        ("", 0, "stops"),
        ("exp(eta", 7, "closing )"),
        ("1 + * 2", 4, "“*”"),
        ("len('abc')", 0, "not known"),
        ("eta.real", 3, "“.”"),
        ("x*z", 1, "dot"),
        ("x - z", 0, "vector"),
        ("x[0]", 0, "x1 to x2"),
        ("1/2eta", 3, "two ways"),
        ("eta/(1-1)", 3, "zero"),
        ("9^9^9^9", 3, "too large"),
        ("eta^1001", 3, "too large"),
        ("1e999999999", 0, "too large"),
        ("1e101", 0, "1e100"),
        ("(" * 40 + "1" + ")" * 40, 30, "nested"),
        ("1+" * 200 + "1", 300, "300 characters"),
    ],
)
def test_a_mistake_is_pointed_to(text, start, words):
    with pytest.raises(FormulaError) as raised:
        read(text)
    assert raised.value.start == start
    assert words in str(raised.value)


@seeded
@given(formulas, st.floats(-3, 3))
def test_values_agree_with_numpy_and_text_reads_back(formula, t):
    tree = read_if_defined(formula[0])
    with np.errstate(all="ignore"):
        expected = formula[1](np.float64(t))
    np.testing.assert_allclose(evaluate(tree, {"eta": t}), expected, rtol=1e-9, atol=1e-12)
    assert read(as_text(tree)) == tree


@seeded
@given(formulas, st.floats(0.3, 1.3))
def test_derivatives_agree_with_complex_steps(formula, t):
    f, first, second = derivatives(read_if_defined(formula[0]), "eta", t)
    assume(np.all(np.abs([f, first, second]) < 1e3))
    with np.errstate(all="ignore"):
        slopes = [np.imag(formula[1](np.complex128(t + h, 1e-30))) * 1e30 for h in (-1e-6, 0, 1e-6)]
    assert first == pytest.approx(slopes[1], rel=1e-6, abs=1e-8)
    assert second == pytest.approx((slopes[2] - slopes[0]) / 2e-6, rel=1e-3, abs=1e-4)


@seeded
@given(
    st.lists(st.sampled_from([*"xz12e.+-*/^(),|<>'²η #$\\\"", "dot", "exp", "norm"])) | st.text()
)
def test_any_text_is_a_tree_or_a_pointed_mistake(pieces):
    text = "".join(pieces)
    try:
        tree = read(text)
    except FormulaError as error:
        assert 0 <= error.start <= error.end <= len(text)
    else:
        assert evaluate(tree, AT).shape == ()
        assert not set("#$\\") & set(json.dumps(for_typst(tree), ensure_ascii=False))


def test_derivatives_keep_their_precision_and_their_domain():
    f, first, second = derivatives(read("log(1 + exp(η))"), "eta", [-50, 50, 1000])
    np.testing.assert_allclose(f, [math.exp(-50), 50, 1000])
    np.testing.assert_allclose(first, [math.exp(-50), 1, 1])
    np.testing.assert_allclose(second, [math.exp(-50), math.exp(-50), 0])
    assert np.isnan(derivatives(read("-log(-η)"), "eta", 1)).all()
    assert derivatives(read("η^1 + max(η^2, -1) + abs(η - 1) + 2^η"), "eta", 0) == pytest.approx(
        (2, math.log(2), 2 + math.log(2) ** 2)
    )


def read_with_unknowns(text):
    return parse_function(text, vectors=["x", "z"], unknowns={"K": 2, "K1": 2, "K2": 2, "f": 1})


@pytest.mark.parametrize(
    ("printed", "spellings"),
    [
        ("K(x, z)", ["K", "K (x,z)", r"K\left(x, z\right)", r"\mathcal{K}(\mathbf{x}, z)", "$K$"]),
        (
            "K₁(x, z)",
            ["K1", "K1(x, z)", "K_1(x,z)", "K₁", r"K_{1}\left(x,z\right)", r"\mathrm{K}_1"],
        ),
        ("exp(K(x, z))", ["exp(K)", "e^K", "e^{K(x,z)}", r"\exp K", r"\exp\big(K(x,z)\big)"]),
        ("K₁(x, z)*K₂(x, z)", ["K1K2", "K₁K₂", "K_1 K_2", r"K_1 \cdot K_2", "K1(x,z)K2(x,z)"]),
        ("K(x, z)^2", ["K^2", "K²", "K**2", "K(x, z)^{2}"]),
        ("3*K(x, z)", ["3K", "3 K(x, z)"]),
        ("K₁(x, z)/K₂(x, z)", ["K1/K2", r"\frac{K_1}{K_2}"]),
        ("f(x)*K(x, z)*f(z)", ["f(x) K f(z)", "f(x)Kf(z)", r"f\left(x\right) K(x,z) f(z)"]),
        ("K(2*x, z − x)", ["K(2x, z - x)"]),
    ],
)
def test_unknown_functions_are_read_in_every_spelling(printed, spellings):
    for text in [printed, *spellings]:
        assert as_text(read_with_unknowns(text)) == printed, text


@pytest.mark.parametrize(
    ("text", "start", "words"),
    [
        ("1 + K3", 4, "K, K1, K2"),
        ("K_{12}", 0, "K, K1, K2"),
        ("K1.5", 0, "K, K1, K2"),
        ("2K(x)", 1, "K(x, z)"),
        ("K(x1, z1)", 0, "vectors"),
        ("K1(K1 + K2)", 0, "write *"),
        ("K[1]", 0, "vectors"),
        ("f(x, z)", 0, "f(x)"),
        ("f'(x)", 0, "no meaning"),
        ("Kernel", 0, "not known"),
    ],
)
def test_a_misused_unknown_is_pointed_to(text, start, words):
    with pytest.raises(FormulaError) as raised:
        read_with_unknowns(text)
    assert raised.value.start == start
    assert words in str(raised.value)


def test_unknowns_are_refused_unless_the_caller_allows_them():
    with pytest.raises(FormulaError, match="not known"):
        read("K(x, z)")


@seeded
@given(st.lists(st.sampled_from([*"KKKfxz12_{}()[],.^'₁+ ", "(x,z)", r"\left", "exp"])))
def test_any_text_with_unknowns_reads_back_or_is_a_pointed_mistake(pieces):
    text = "".join(pieces)
    try:
        tree = read_with_unknowns(text)
    except FormulaError as error:
        assert 0 <= error.start <= error.end <= len(text)
    else:
        assert read_with_unknowns(as_text(tree)) == tree
