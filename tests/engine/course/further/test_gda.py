import numpy as np
import pytest
from scipy.stats import multivariate_normal

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def test_the_two_formulas_give_the_log_odds():
    w, b = (questions.find(f"further-gda-{name}")[1].answer for name in "wb")
    for instance in instances(w.symbols):
        mu0, mu1, S, phi = instance.values.values()
        x = np.arange(len(mu0)) / 3
        densities = [multivariate_normal(mu, S).logpdf(x) for mu in (mu0, mu1)]
        weights, bias = (expression(f.symbols, normalise(f.right)).at(instance) for f in (w, b))
        assert np.ravel(weights) @ x + bias == pytest.approx(
            densities[1] - densities[0] + np.log(phi / (1 - phi))
        )


@pytest.mark.parametrize(
    "text",
    [
        r"S^{-1}(\mu_{1} - \mu_0)",
        "S⁻¹(μ₁ − μ₀)",
        "np.linalg.inv(S) @ (mu1 - mu0)",
        "w = inv(S) mu^(1) - inv(S) μ0",
    ],
)
def test_a_numbered_symbol_is_read_in_each_spelling(text):
    assert attempts.judge(questions.find("further-gda-w")[1], text).verdict == "correct"
