import numpy as np

from tests.problem_pages import assert_answers, columns, draws

NAME = "local-regression"


def weights(drawn, x, tau=None):
    return np.exp(-((x - drawn.read("q = #")) ** 2) / (2 * (tau or drawn.read("tau = #")) ** 2))


def test_prediction():
    for drawn in draws(NAME, "prediction"):
        x, y = columns(drawn.problem)
        line = np.polyfit(x, y, 1, w=np.sqrt(weights(drawn, x)))
        assert_answers(drawn, weights(drawn, x), np.polyval(line, drawn.read("q = #")))


def test_window():
    for drawn in draws(NAME, "window"):
        x, y = drawn.problem.figure.points.T
        heavy = set(1 + np.flatnonzero(weights(drawn, x) > drawn.read("above #")))
        slope, intercept = np.polyfit(x, y, 1, w=np.sqrt(weights(drawn, x, tau=0.15)))
        assert_answers(drawn, heavy, [(0, intercept), (1, intercept + slope)])


def test_through_origin():
    w, x, y = np.array([(0.5, 1, 0.2), (1, -2, 3), (2, 0.5, 4)])
    for drawn in draws(NAME, "through-origin"):
        rows = np.append(np.sqrt(w) * x, np.sqrt(drawn.read(r"+ # \theta^2")))
        factors = drawn.read("q = #") * np.linalg.pinv(rows[:, None])[0, :3] * np.sqrt(w)
        variance = drawn.read("variance #") * factors @ factors
        assert_answers(drawn, factors @ y, variance, w=w, x=x, y=y)
