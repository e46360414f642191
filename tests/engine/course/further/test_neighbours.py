import numpy as np
import pytest

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances
from mlchalk.engine.topics.neighbours import algorithm


def evaluated(name):
    formula = questions.find(f"further-neighbours-{name}")[1].answer
    right = expression(formula.symbols, normalise(formula.right))
    return [(each.values, right.at(each)) for each in instances(formula.symbols)]


def test_the_formulas_agree_with_direct_calculation():
    for values, found in evaluated("boundary"):
        to_a, to_b = algorithm.distances(np.array([values["a"], values["b"]]), values["z"], 2)
        assert found == pytest.approx(to_b**2 - to_a**2)
    draws = np.random.default_rng(0).random((40_000, 8))
    for values, found in evaluated("risk"):
        labels = draws[:, :2] < values["p"]
        assert found == pytest.approx(np.mean(labels[:, 0] != labels[:, 1]), abs=0.01)
    for values, found in evaluated("side"):
        inside = (draws[:, : values["d"]] < found).all(axis=1)
        assert inside.mean() == pytest.approx(values["k"] / values["n"], abs=0.01)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("boundary", r"2(a-b)^\top z + \|b\|^2 - \|a\|^2"),
        ("boundary", "2 * z @ (a - b) + b @ b - a @ a"),
        ("boundary", "‖b‖² − ‖a‖² + 2zᵀa − 2zᵀb"),
        ("boundary", "2 (a - b)' (z - (a + b)/2)"),
        ("boundary", "2*dot(a - b, z) + norm(b)^2 - norm(a)^2"),
        ("boundary", "norm(z-b)^2 - norm(z-a)^2 = 2 a^T z - 2 b^T z + b^T b - a^T a"),
        ("risk", "2p(1-p)"),
        ("risk", "1 - p^2 - (1-p)^2"),
        ("risk", "p*(1-p) + (1-p)*p"),
        ("risk", "2p − 2p²"),
        ("risk", r"2p\left(1-p\right)"),
        ("risk", "2*p - 2*p**2"),
        ("side", r"\left(\frac{k}{n}\right)^{1/d}"),
        ("side", "(k/n)**(1/d)"),
        ("side", "s = exp(log(k/n)/d)"),
        ("side", "k^(1/d) / n^(1/d)"),
        ("side", "(n/k)^(-1/d)"),
        ("side", r"\sqrt[d]{k/n}"),
    ],
)
def test_a_right_answer_is_read_in_each_spelling(name, text):
    part = questions.find(f"further-neighbours-{name}")[1]
    assert attempts.judge(part, text).verdict == "correct"
