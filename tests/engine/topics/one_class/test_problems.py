import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, minimize, minimize_scalar

from tests.problem_pages import Page

pytestmark = pytest.mark.parametrize("seed", range(2))


def best_along(W):
    return minimize_scalar(lambda a: -W(a), bounds=(0, 100), options={"xatol": 1e-8}).x


def test_each_update_maximises_the_dual(seed):
    page = Page("one-class", "coordinate-ascent", seed)
    X, alpha = page.column(1), np.zeros(3)
    for step, i in enumerate((0, 1, 2, 0)):
        if step == 3:
            assert page.right[0] == approx(alpha, abs=1e-6)
        alpha[i] = 0
        alpha[i] = best_along(lambda a, x=X[i]: a - np.sum((alpha @ X + a * x) ** 2) / 2)
    assert page.right[1] == approx(alpha[0], abs=1e-6)


def test_the_boundary_and_the_multipliers(seed):
    page = Page("one-class", "boundary", seed)
    X = page.column(1)
    alpha = minimize(
        lambda a: np.sum((a @ X) ** 2) / 2 - a.sum(),
        np.zeros(5),
        method="SLSQP",
        bounds=[(0, None)] * 5,
        tol=1e-14,
    ).x
    assert page.is_line(0, [*alpha @ X, -1]) and page.right[1] == approx(alpha @ X, 1e-4)
    assert page.right[2] == approx(alpha.sum(), 1e-4)


def test_the_update_rule(seed):
    page = Page("one-class", "update-rule", seed)
    m, c = page.read(r"$W = … \sum_i \alpha_i - … \sum")
    for v, (slope, best) in page.formulas():

        def W(a, K=((v["k"], v["s"]), (v["s"], 3))):
            alpha = np.append(a, 1)
            return m * alpha.sum() - c * alpha @ K @ alpha

        assert slope == approx(approx_fprime([v["a"]], W)[0], abs=1e-4)
        assert best == approx(best_along(W), abs=1e-5)
