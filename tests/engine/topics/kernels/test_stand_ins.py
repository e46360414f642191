"""Formulas with unknown kernels: a proof holds for every one, and a refutation names its own."""

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from mlchalk.engine import InputError, solve
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.formula.tree import OPERATIONS, evaluate
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.typeset import lesson_inputs, typeset
from mlchalk.engine.topics.kernels import TOPIC
from mlchalk.engine.topics.kernels.formulas import UNKNOWN_KERNELS, read
from mlchalk.engine.topics.kernels.proof import prove
from mlchalk.engine.topics.kernels.stand_ins import CANDIDATES, FORMULAS
from mlchalk.gui.theme.style import LIGHT

# Each stand-in's Gram matrix, by the name that the user is shown.
GRAMS = {
    "xᵀz": lambda X: X @ X.T,
    "exp(−‖x − z‖²)": lambda X: np.exp(-((X[:, None] - X) ** 2).sum(axis=2)),
    "(xᵀz)²": lambda X: (X @ X.T) ** 2,
    "1": lambda X: np.ones((len(X), len(X))),
    "0": lambda X: np.zeros((len(X), len(X))),
}


@pytest.mark.parametrize(
    "formula",
    [
        *["exp(K(x, z))", "K1 + K2", "K1*K2", "3K", "f(x) K f(z)", "K^2", "K", "K(z, x)"],
        *["(K + 1)^3", "2K - K(z, x)", "(K1 + K2)^2 - K1^2", "K * dot(x, z) / sigma", "K(2x, 2z)"],
        *["K / sqrt(K(x, x) K(z, z))", "exp(2K - K(x, x) - K(z, z))", "cos(f(x) - f(z))", "2^K"],
    ],
)
def test_the_closure_rules_prove_it_for_every_kernel(formula):
    result = solve("kernels", formula=formula)
    assert result.verdict == "proved" and result.positive_semidefinite
    assert result.smallest_eigenvalue >= -result.rounding
    assert "Proved valid for every" in TOPIC.sentence(result, Focus())


@pytest.mark.parametrize("points", [[(1, 0)], [(1, 1), (0.5, 0), (-1, 2)]])
@pytest.mark.parametrize(
    ("formula", "combine"),
    [
        ("K1 − K2", np.subtract),
        ("−K", np.negative),
        ("log(K)", np.log),
        ("sqrt(K)", np.sqrt),
        ("abs(K)", np.abs),
        ("1/K", np.reciprocal),
        ("exp(-K)", lambda K: np.exp(-K)),
        ("K^2 - K", lambda K: K**2 - K),
        ("K1/K2", np.divide),
        ("K - dot(x, z)", None),  # true of the default stand-in, and so not refuted by it
    ],
)
def test_the_named_stand_ins_refute_it(formula, combine, points):
    result = solve("kernels", formula=formula, points=Dataset.of(points))
    X, v = result.counterexample_points, result.counterexample_v
    grams = [GRAMS[each.split(" = ")[1]](X) for each in result.stand_ins.split(", ")]
    F = combine(*grams) if combine else grams[0] - X @ X.T
    assert result.verdict == "refuted" and v @ F @ v < -1e-6
    assert result.stand_ins in TOPIC.sentence(result, Focus())


@pytest.mark.parametrize("formula", ["K(x, x)", "K(x, 2z)", "f(x) K", "f(x) + f(z)", "K(x, -z)"])
def test_other_arguments_are_not_taken_for_a_kernel(formula):
    assert solve("kernels", formula=formula).verdict == "refuted"


@pytest.mark.parametrize("formula", ["exp(K) - 1", "K * exp(-norm(x - z))"])
def test_a_true_claim_beyond_the_rules_is_not_proved_and_not_refuted(formula):
    result = solve("kernels", formula=formula)
    assert result.verdict == "not proved"
    assert TOPIC.sentence(result, Focus()).startswith("Not proved")


def test_every_stand_in_for_a_kernel_is_valid_and_is_what_its_name_says():
    X = np.random.default_rng(0).normal(size=(6, 2))
    for name in {name for unknown in UNKNOWN_KERNELS for name in CANDIDATES[unknown]}:
        tree = read(FORMULAS[name])
        assert prove(tree)
        np.testing.assert_allclose(evaluate(tree, {"x": X[:, None], "z": X}), GRAMS[name](X))


def on_random_kernels(tree, tables):
    """The Gram matrix on eight points, where each unknown is a table of random values."""
    if tree.op == "number":
        return np.full((8, 8), float(tree.number))
    if tree.op in tables:
        index = dict(zip("xz", np.indices((8, 8)), strict=True))
        return tables[tree.op][tuple(index[arg.name] for arg in tree.args)]
    return OPERATIONS[tree.op](*(on_random_kernels(arg, tables) for arg in tree.args))


LEAVES = ["K", "K1", "K2", "K(z,x)", "K(x,x)", "K(z,z)", "f(x)", "f(z)", "f(x)*f(z)", "2"]
FORMS = ["({}+{})", "({}*{})", "({}-{})", "({}/{})", "({})^2", "exp({}/9)", "sqrt({})", "abs({})"]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.recursive(
        st.sampled_from(LEAVES),
        lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
        max_leaves=5,
    )
)
def test_every_line_of_a_proof_holds_for_random_kernels(text):
    try:
        proof = prove(read(text))
    except InputError:  # such as a division by 2 − 2
        reject()
    rng = np.random.default_rng(len(text))
    features = rng.normal(size=(3, 8, 3))
    tables = dict(zip(UNKNOWN_KERNELS, features @ features.transpose(0, 2, 1), strict=True))
    tables["f"] = rng.normal(size=8)
    for step in proof.lines if proof else []:
        with np.errstate(all="ignore"):
            F = on_random_kernels(step.kernel, tables)
        if (size := 1 + np.abs(F).max()) < 1e100:
            np.testing.assert_allclose(F, F.T, atol=1e-9 * size)
            assert np.linalg.eigvalsh(F)[0] >= -1e-9 * size


@pytest.mark.parametrize("show", ["test", "taylor"])
@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("exp(K)", "valid by assumption"),
        ("f(x) K1 f(z) - K2", "Refuted. Choose"),
        ("exp(K) - 1", "Not proved."),
    ],
)
def test_the_lesson_gives_the_verdict(formula, words, show):
    result = solve("kernels", formula=formula, show=show)
    inputs = lesson_inputs("kernels", TOPIC.working(result, Focus()))
    inputs |= {"width": 340, "size": 15, "palette": LIGHT}
    assert typeset("panel", inputs, "png").startswith(b"\x89PNG")
    assert words in " ".join(lesson_text(inputs).split())
