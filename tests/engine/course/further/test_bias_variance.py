from itertools import product

import numpy as np
import pytest

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def test_the_formulas_agree_with_every_outcome_of_coin_toss_noise():
    names = "squared", "variance", "best"
    formulas = [questions.find(f"further-bias-{name}")[1].answer for name in names]
    for instance in instances(formulas[0].symbols):
        c, mu, sigma, n = instance.values.values()
        means = np.mean(list(product([mu - sigma, mu + sigma], repeat=int(n))), axis=1)
        wanted = (c * means.mean() - mu) ** 2, np.var(c * means), mu * means.sum() / (means @ means)
        found = [expression(f.symbols, normalise(f.right)).at(instance) for f in formulas]
        assert found == pytest.approx(wanted)


@pytest.mark.parametrize(
    "name, text",
    [
        ("squared", r"(1-c)^2\mu^2"),
        ("squared", "(cμ − μ)²"),
        ("variance", r"\frac{c^2\sigma^2}{n}"),
        ("variance", "c**2 * sigma**2 / n"),
        ("best", r"c = \frac{n\mu^2}{n\mu^2 + \sigma^2}"),
        ("best", "1/(1 + σ²/(n μ²))"),
    ],
)
def test_each_usual_form_is_right(name, text):
    assert attempts.judge(questions.find(f"further-bias-{name}")[1], text).verdict == "correct"
