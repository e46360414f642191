import numpy as np
import pytest
from scipy.stats import entropy

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def values_of(name):
    formula = questions.find(f"further-trees-{name}")[1].answer
    right = expression(formula.symbols, normalise(formula.right))
    return [(each.values, right.at(each)) for each in instances(formula.symbols)]


def test_the_formulas_are_what_the_questions_describe():
    for v, found in values_of("entropy"):
        assert found == pytest.approx(entropy([v["p"], 1 - v["p"]], base=2))
    for v, found in values_of("gini"):
        assert found == pytest.approx(1 - v["p"] ** 2 - (1 - v["p"]) ** 2)
    for v, found in values_of("gain"):
        after = np.repeat([v["L"], v["R"]], [int(v["a"]), int(v["b"])]).mean()
        assert found == pytest.approx(v["H"] - after)
    for v, alpha in values_of("link"):
        assert v["R"] + alpha == pytest.approx(v["S"] + alpha * v["k"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("entropy", r"-p\log_2 p - (1-p)\log_2(1-p)"),
        ("entropy", r"H = -\left(p \log_{2}(p) + (1-p) \log_{2}(1-p)\right)"),
        ("entropy", "−p log₂ p − (1 − p) log₂(1 − p)"),
        ("entropy", "-p*np.log2(p) - (1-p)*np.log2(1-p)"),
        ("entropy", "(p ln(1/p) + (1-p) ln(1/(1-p))) / ln(2)"),
        ("gini", "G = 1 - p^2 - (1-p)^2"),
        ("gini", "1 − (p² + (1 − p)²)"),
        ("gini", "2*p - 2*p**2"),
        ("gain", r"H - \frac{a}{a+b} L - \frac{b}{a+b} R"),
        ("gain", "H - (aL + bR)/(a+b)"),
        ("gain", "H - a/(a+b)*L - b/(a+b)*R"),
        ("link", r"\alpha = \frac{R - S}{k - 1}"),
        ("link", "(S-R)/(1-k)"),
    ],
)
def test_a_right_answer_is_read_as_students_type_it(name, text):
    assert attempts.judge(questions.find(f"further-trees-{name}")[1], text).verdict == "correct"
