from contextlib import suppress

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Perceptron

from mlchalk.engine.core.errors import InputError
from tests.problem_pages import Page, draws

pytestmark = pytest.mark.parametrize("seed", range(2))


def test_two_passes(seed):
    page = Page("perceptron", "two-passes", seed)
    model = Perceptron(fit_intercept=False, shuffle=False)
    for w in page.right:
        assert (model.partial_fit(page.column(1), page.column(2), [-1, 1]).coef_ == w).all()


def test_the_margin_is_the_best_of_every_direction(seed):
    page = Page("perceptron", "mistake-bound", seed)
    X, y, angles = page.column(1), page.column(2), np.linspace(0, 2 * np.pi, 100_000)
    directions = np.array([np.cos(angles), np.sin(angles)])
    margins = (y[:, None] * X @ directions).min(axis=0)
    D, gamma = np.linalg.norm(X, axis=1).max(), margins.max()
    assert page.is_line(0, [*directions[:, margins.argmax()], 0])
    assert page.right[1] == approx((D, gamma), 1e-3)
    assert page.right[2] == approx((D / gamma) ** 2, 1e-3)


def test_the_bounds_are_met_by_the_worst_update(seed):
    page = Page("perceptron", "proof", seed)
    m, rate = page.read(r"x_i \le …$"), page.read("adds $… y_i")
    for v, (below, above, most) in page.formulas():
        w, x = np.array([m / v["D"], 5]), np.array([v["D"], 0])
        rise = np.sum((w + rate * x) ** 2) - w @ w
        assert above == approx(v["M"] * rise) and below == approx(v["M"] * rate * v["gamma"])
        assert (below / v["M"] * most) ** 2 == approx(rise * most)


def test_a_bound_written_as_an_inequality_is_never_called_wrong(seed):
    blanks = draws("perceptron", "proof")[seed].blanks
    for blank, left in zip(blanks, ("u^T w >=", "||w||^2 <=", "M <="), strict=True):
        with suppress(InputError):  # which leaves it to a person
            assert blank.judge(f"{left} {blank.right}").verdict == "correct"
    assert blanks[2].judge(f"B = {blanks[2].right}").verdict == "correct"
