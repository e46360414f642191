import numpy as np
import pytest
from scipy.optimize import approx_fprime

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def _inertia(v):
    return lambda mu: v["r"] @ ((v["X"] - mu) ** 2).sum(axis=1)


def _distance_to_line(v):
    centred = v["X"] - v["X"].mean(axis=0)
    return np.linalg.lstsq(v["u"][:, None], centred.T)[1].mean()


REFERENCES = {
    "kmeans-gradient": lambda v: approx_fprime(v["mu"], _inertia(v)),
    "kmeans-centre": lambda v: v["X"][v["r"] == 1].mean(axis=0),
    "em-mean": lambda v: np.average(v["X"], 0, v["r"]),
    "em-covariance": lambda v: np.cov(v["X"].T, aweights=v["r"], bias=True),
    "pca-variance": lambda v: np.var(v["X"] @ v["u"]),
    "pca-error": _distance_to_line,
    "pca-rebuilt": lambda v: v["mu"] + v["U"] @ np.linalg.lstsq(v["U"], v["x"] - v["mu"])[0],
}


@pytest.mark.parametrize("name", REFERENCES)
def test_a_formula_agrees_with_independent_maths(name):
    formula = questions.find(f"further-{name}")[1].answer
    for instance in instances(formula.symbols):
        value = expression(formula.symbols, normalise(formula.right)).at(instance)
        assert np.ravel(value) == pytest.approx(
            np.ravel(REFERENCES[name](instance.values)), abs=1e-5
        )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kmeans-gradient", r"\nabla_\mu J = 2\sum_{i=1}^n r_i(\mu - x_i)"),
        ("kmeans-gradient", "2 * (sum(r) * mu - X.T @ r)"),
        ("kmeans-centre", r"\mu = \frac{\sum_i r_i x_i}{\sum_i r_i}"),
        ("kmeans-centre", "X' * r / sum(r)"),
        ("kmeans-seeding", r"\frac{D_s^2}{\sum_{j=1}^n D_j^2}"),
        ("kmeans-seeding", "D[s]**2 / np.sum(D**2)"),
        ("em-responsibility", "π₁f₁ / (π₁f₁ + (1 − π₁)f₂)"),
        ("em-responsibility", r"r_1 = \frac{\pi_1 f_1}{\pi_1 f_1 + \pi_2 f_2}"),
        ("em-responsibility", "1/(1 + pi2*f2/(pi1*f1))"),
        ("em-mean", r"\mu = \frac{1}{N}\sum_{i=1}^{n} r_i x_i"),
        ("em-covariance", r"\Sigma = \frac{1}{N} \sum_{i=1}^n r_i (x_i-\mu)(x_i-\mu)^\top"),
        ("em-covariance", "X^T diag(r) X / N - mu mu^T"),
        ("pca-variance", "uᵀSu"),
        ("pca-variance", "u.T @ S @ u"),
        ("pca-error", "1/n sum_i ||x_i - mu - u u^T (x_i - mu)||^2"),
        ("pca-error", "tr(S) - u^T S u"),
        ("pca-rebuilt", r"\hat{x} = UU^T(x-\mu) + \mu"),
        ("pca-rebuilt", "U @ U.T @ x + (I - U @ U.T) @ mu"),
    ],
)
def test_a_right_formula_is_right_as_students_type_it(name, text):
    assert attempts.judge(questions.find(f"further-{name}")[1], text).verdict == "correct"
