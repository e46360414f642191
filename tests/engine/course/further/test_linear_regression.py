import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar
from sklearn.linear_model import Ridge

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances


def values_of(name):
    formula = questions.find(f"further-linear-{name}")[1].answer
    right = expression(formula.symbols, normalise(formula.right))
    return [(each.values, np.ravel(right.at(each))) for each in instances(formula.symbols)]


def test_the_gradient_agrees_with_finite_differences():
    for given, found in values_of("gradient"):
        X, y, w = given["X"], np.ravel(given["y"]), np.ravel(given["w"])
        slope = approx_fprime(w, lambda w, X=X, y=y: np.sum((y - X @ w) ** 2))
        assert found == pytest.approx(slope, abs=1e-4)


def test_the_minimisers_agree_with_other_solvers():
    for given, found in values_of("minimum"):
        assert found == pytest.approx(np.linalg.lstsq(given["X"], np.ravel(given["y"]))[0])
    for given, found in values_of("ridge"):
        model = Ridge(given["lambda"], fit_intercept=False).fit(given["X"], np.ravel(given["y"]))
        assert found == pytest.approx(model.coef_)
    for given, found in values_of("lasso"):
        a, c, lam = given.values()
        best = minimize_scalar(lambda w, a=a, c=c, lam=lam: a * w**2 - 2 * c * w + lam * abs(w))
        assert found == pytest.approx(best.x, abs=1e-6)


@pytest.mark.parametrize(
    "name, text",
    [
        ("gradient", r"-2\sum_{i=1}^n (y_i - w^\top x_i) x_i"),
        ("gradient", "2 * X.T @ (X @ w - y)"),
        ("gradient", "∇J = 2XᵀXw − 2Xᵀy"),
        ("gradient", "2*X'*(X*w - y)"),
        ("minimum", r"w = (X^\top X)^{-1} X^\top y"),
        ("minimum", "np.linalg.inv(X.T @ X) @ X.T @ y"),
        ("minimum", "(sum_i x_i x_i^T)^-1 sum_i y_i x_i"),
        ("ridge", "(XᵀX + λI)⁻¹Xᵀy"),
        ("ridge", "X^T (X X^T + lambda I)^-1 y"),
        ("ridge", "inv(X'*X + lambda*I)*X'*y"),
        ("lasso", r"\max(0, \frac{2c - \lambda}{2a})"),
        ("lasso", "max(0, c/a - λ/(2a))"),
    ],
)
def test_each_usual_form_is_right(name, text):
    assert attempts.judge(questions.find(f"further-linear-{name}")[1], text).verdict == "correct"
