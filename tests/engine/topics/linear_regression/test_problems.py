import numpy as np
from scipy.optimize import approx_fprime, minimize

from tests.problem_pages import assert_answers, columns, draws

NAME = "linear-regression"


def squares(theta, x, y):
    return np.sum((y - theta[0] - theta[1] * x) ** 2)


def test_line():
    for drawn in draws(NAME, "line"):
        theta = np.polyfit(*columns(drawn.problem), 1)[::-1]
        assert_answers(drawn, theta, squares(theta, *columns(drawn.problem)) / 4)


def test_draw_line():
    for drawn in draws(NAME, "draw-line"):
        x, y = drawn.problem.figure.points.T
        w, b = np.polyfit(x, y, 1)
        assert_answers(drawn, [(0, b), (1, b + w)], {1 + np.abs(y - b - w * x).argmax()})


def test_descent_step():
    for drawn in draws(NAME, "descent-step"):
        start = drawn.read("(b, w) = (#, #)")
        gradient = approx_fprime(start, squares, 1e-8, *columns(drawn.problem))
        assert_answers(drawn, gradient, start - drawn.read("eta = #") * gradient)


def test_penalised():
    def minimum(drawn, power):
        def J(theta):
            return squares(theta, *columns(drawn.problem)) + lam * abs(theta[1]) ** power

        lam = drawn.read("lambda = #")
        return minimize(J, (1, 1), method="Nelder-Mead", tol=1e-9).x

    for drawn in draws(NAME, "penalised"):
        assert_answers(
            drawn, 3 * np.cov(columns(drawn.problem))[0], minimum(drawn, 2), minimum(drawn, 1)
        )


def test_normal_equations():
    X, y, w = np.array([(1, 2), (0, -1), (3, 1)]), np.array([2, -1, 4]), np.array([0.5, -2])

    def J(w, scale, lam):
        return scale * np.sum((X @ w - y) ** 2) + lam * w @ w

    for drawn in draws(NAME, "normal-equations"):
        factors = tuple(drawn.read(r"# \|X w - y\|^2 + #"))
        best = minimize(J, w, factors, method="Nelder-Mead", tol=1e-9).x
        assert_answers(drawn, approx_fprime(w, J, 1e-8, *factors), best, X=X, y=y, w=w)


def test_the_ridge_answer_earns_no_marks_for_the_lasso():
    for drawn in draws(NAME, "penalised", 100):
        _, ridge, lasso = drawn.blanks
        assert abs(ridge.right[1] / lasso.right[1] - 1) > 0.015
