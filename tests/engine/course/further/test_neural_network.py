import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, log_softmax

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def network_loss(s, g):
    p = expit(s["v"] @ g(s["z"]) + s["c"])
    return -np.log(p if s["y"] else 1 - p)


@pytest.mark.parametrize(
    ("name", "variable", "loss"),
    [
        ("output", "v", network_loss),
        ("hidden", "z", network_loss),
        (
            "weights",
            "W",
            lambda s, _: s["delta"] @ s["W"] @ s["x"] + s["lambda"] * (s["W"] ** 2).sum(),
        ),
        ("softmax", "W", lambda s, _: -s["y"] @ log_softmax(s["W"] @ s["x"] + s["b"])),
    ],
)
def test_each_formula_is_the_gradient(name, variable, loss):
    formula = questions.find(f"further-network-{name}")[1].answer
    for instance in instances(formula.symbols):
        values, g = instance.values, instance.functions.get("g")

        def at(flat, values=values, g=g):
            changed = {**values, variable: flat.reshape(values[variable].shape)}
            return loss(changed, lambda z: np.ravel(g(z)))

        found = expression(formula.symbols, normalise(formula.right)).at(instance)
        assert np.ravel(found) == pytest.approx(
            approx_fprime(values[variable].ravel(), at), abs=1e-4
        )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("output", "(p - y) * a"),
        ("output", "a(p − y)"),
        ("output", r"(\sigma(v^\top a + c) - y)\, g(Wx + b)"),
        ("output", "(-y/p + (1-y)/(1-p)) p (1-p) a"),
        ("output", "(sigmoid(v @ a + c) - y) * a"),
        ("output", r"\frac{\partial \ell}{\partial v} = -(y - p) a"),
        ("hidden", "(p - y) v ⊙ g′(z)"),
        ("hidden", r"(p - y)\, v \odot g'(z)"),
        ("hidden", "(p - y) * v * g'(z)"),
        ("hidden", "g'(W x + b) .* v (p - y)"),
        ("hidden", "(p-y) diag(g'(z)) v"),
        ("hidden", r"((p - y) v) \circ g^{\prime}(z)"),
        ("weights", "δxᵀ + 2λW"),
        ("weights", r"\delta x^\top + 2\lambda W"),
        ("weights", "delta @ x.T + 2 * lambda * W"),
        ("weights", "np.outer(delta, x) + 2 * lam * W"),
        ("weights", "delta * x' + 2 * lambda * W"),
        ("weights", "(x delta^T)^T + 2 W lambda"),
        ("softmax", "(p − y)xᵀ"),
        ("softmax", r"-(y - p) x^{T}"),
        ("softmax", "(softmax(W @ x + b) - y) @ x.T"),
        ("softmax", "p x' - y x'"),
        ("softmax", "np.outer(p - y, x)"),
        ("softmax", r"(\mathrm{softmax}(z) - y) x^\top"),
    ],
)
def test_the_forms_that_students_type(name, text):
    assert attempts.judge(questions.find(f"further-network-{name}")[1], text).verdict == "correct"


@pytest.mark.parametrize(
    ("name", "text"),
    [("hidden", "(p - y) v .* a .* (1 - a)"), ("weights", "x delta^T"), ("softmax", "x (p - y)^T")],
)
def test_a_special_case_or_a_transpose_is_wrong(name, text):
    verdict = attempts.judge(questions.find(f"further-network-{name}")[1], text).verdict
    assert verdict in ("explained", "unexplained")
