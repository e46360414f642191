import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from sklearn.svm import SVC

from tests.problem_pages import Page

pytestmark = pytest.mark.parametrize("seed", range(2))


def test_the_table_holds_the_optimal_alpha_and_gives_the_score(seed):
    page = Page("svm", "score-from-alpha", seed)
    X, y, alpha = map(page.column, (1, 2, 3))
    fit = SVC(C=page.read("$C = …$"), kernel="poly", degree=2, gamma=1, tol=1e-9).fit(X, y)
    assert (alpha * y)[fit.support_] == approx(fit.dual_coef_[0], abs=1e-5)
    score = fit.decision_function([page.read("$z = …$")])
    assert page.right == approx([*fit.intercept_, *score], abs=1e-4)


def test_the_widest_margin(seed):
    page = Page("svm", "widest-margin", seed)
    X, y = page.column(1), page.column(2)
    fit = SVC(C=1e4, kernel="linear", tol=1e-9).fit(X, y)
    line = np.append(fit.coef_, fit.intercept_)
    assert (page.problem.figure.points == X).all()
    assert page.right[0] == set(fit.support_ + 1) and page.is_line(1, line)
    assert page.right[2] == approx(line, abs=1e-3)


def test_the_dual_is_the_least_value_of_the_lagrangian(seed):
    page = Page("svm", "dual", seed)
    a, m = page.read(r"minimises $… \|w"), page.read(r"+ b) \ge … - \xi")
    for v, (w, dual) in page.formulas():
        least = minimize(
            lambda w, v=v: a * w @ w + v["alpha"] @ (m - v["y"] * (v["x"] @ w)), 0 * v["x"][0]
        )
        assert w == approx(least.x, abs=1e-4) and dual == approx(least.fun, abs=1e-6)
