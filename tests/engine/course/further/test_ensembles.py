import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import binom

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def values_of(name):
    formula = questions.find(f"further-ensembles-{name}")[1].answer
    right = expression(formula.symbols, normalise(formula.right))
    return [(each.values, right.at(each)) for each in instances(formula.symbols)]


def least_z(epsilon):
    return minimize_scalar(lambda a: epsilon * np.exp(a) + (1 - epsilon) * np.exp(-a))


def test_the_formulas_are_what_the_questions_describe():
    for v, found in values_of("left-out"):
        assert found == pytest.approx(binom.pmf(0, v["n"], 1 / v["n"]))
    for v, found in values_of("variance"):
        correlations = np.where(np.eye(int(v["T"])), 1, v["rho"])
        assert found == pytest.approx(v["sigma"] ** 2 * correlations.mean())
    for v, found in values_of("alpha"):
        assert found == pytest.approx(least_z(v["epsilon"]).x, abs=1e-6)
    for v, found in values_of("normaliser"):
        assert found == pytest.approx(least_z(v["epsilon"]).fun)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("left-out", r"\left(1 - \frac{1}{n}\right)^n"),
        ("left-out", "((n-1)/n)**n"),
        ("left-out", "(1 − 1/N)^N"),
        ("variance", r"\rho\sigma^2 + \frac{1-\rho}{T}\sigma^2"),
        ("variance", "σ²(1 + (T − 1)ρ)/T"),
        ("variance", "sigma**2/T + (T-1)/T*rho*sigma**2"),
        ("alpha", r"\alpha = \frac{1}{2}\ln\frac{1-\epsilon}{\epsilon}"),
        ("alpha", r"\frac12 \log\left(\frac{1-\varepsilon}{\varepsilon}\right)"),
        ("alpha", "½ ln((1 − ε)/ε)"),
        ("alpha", "0.5*np.log((1-eps)/eps)"),
        ("alpha", "log(sqrt(1/epsilon - 1))"),
        ("normaliser", r"Z = 2\sqrt{\epsilon(1-\epsilon)}"),
        ("normaliser", "2√(ε(1 − ε))"),
        ("normaliser", "sqrt(1 - (1 - 2 eps)^2)"),
    ],
)
def test_a_right_answer_is_read_as_students_type_it(name, text):
    assert attempts.judge(questions.find(f"further-ensembles-{name}")[1], text).verdict == "correct"
