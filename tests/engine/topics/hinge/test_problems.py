import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime
from sklearn.metrics import hinge_loss

from tests.problem_pages import Page

pytestmark = pytest.mark.parametrize("seed", range(2))


def test_the_objective(seed):
    page = Page("hinge", "objective", seed)
    X, y, w = page.column(1), page.column(2), page.read("$w = …$")
    assert page.right[0] == approx(np.maximum(0, 1 - y * (X @ w)))
    assert page.right[1] == approx(hinge_loss(y, X @ w) + page.read(r"$\lambda = …$") * w @ w)


def test_the_margin_mistakes(seed):
    page = Page("hinge", "margin-mistakes", seed)
    X, y, w = page.column(1), page.column(2), page.read("$w = …$")
    scores = (X @ w).round(9)
    chosen = np.flatnonzero((np.where(scores > 0, 1, -1) == y) & (y * scores < 1))
    assert (page.problem.figure.points == X).all()
    assert page.is_line(0, [*w, -1]) and page.right[1] == set(chosen + 1)
    assert page.right[2] == approx((1 - y * scores)[chosen].sum())


def test_the_gradient_and_where_it_is_zero(seed):
    page = Page("hinge", "gradient", seed)
    c, lam = page.read(r"\frac{…}{n}"), page.read(r"x_i) + … \|w")
    for v, (gradient, best) in page.formulas():

        def J(w, v=v):
            return c * np.mean(1 - v["y"] * (v["x"] @ w)) + lam * w @ w

        assert gradient == approx(approx_fprime(v["w"], J), abs=1e-4)
        assert approx_fprime(best, J) == approx(0, abs=1e-4)
