import numpy as np
from scipy.optimize import brentq

from tests.problem_pages import assert_answers, draws

NAME = "newton"


def quadratic(drawn):
    A = drawn.read(r"# & # \\ # & #").reshape(2, 2)
    b = drawn.read(r"b = \begin{bmatrix}# \\ #")
    return lambda x: x @ A @ x / 2 + b @ x


def gradient(f, x, h=1e-4):
    return np.array([(f(x + h * e) - f(x - h * e)) / (2 * h) for e in np.eye(len(x))])


def hessian(f, x):
    return gradient(lambda u: gradient(f, u), x, 1e-3)


def newton_step(f, x):
    return x - np.linalg.solve(hessian(f, x), gradient(f, x))


def test_newton_step():
    for drawn in draws(NAME, "newton-step"):
        f, start = quadratic(drawn), drawn.read("x = (#, #)")
        assert_answers(drawn, gradient(f, start), newton_step(f, start))


def test_step_size():
    for drawn in draws(NAME, "step-size"):
        H = hessian(quadratic(drawn), np.zeros(2))
        limit = brentq(lambda eta, H: np.linalg.norm(np.eye(2) - eta * H, 2) - 1, 1e-3, 2, (H,))
        assert_answers(drawn, np.linalg.eigvalsh(H), limit)


def test_both_steps():
    for drawn in draws(NAME, "both-steps"):
        squares = (3, 1) if "3 x_1^2" in drawn.problem.text else (1, 3)
        b, (start,) = drawn.read("# x_1 # x_2$"), drawn.problem.figure.points

        def f(x, squares=squares, b=b):
            return x**2 @ squares + b @ x

        assert_answers(
            drawn, start - drawn.read("eta = #") * gradient(f, start), newton_step(f, start)
        )


def test_update():
    for drawn in draws(NAME, "update"):
        k, c = drawn.read("e^{# x} - # x")
        after = newton_step(lambda x, k=k, c=c: np.exp(k * x[0]) - c * x[0], np.array([0.7]))
        assert_answers(drawn, after[0], x=0.7)
