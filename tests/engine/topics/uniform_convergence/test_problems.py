import numpy as np
from scipy.optimize import brentq

from tests.problem_pages import assert_answers, columns, draws

NAME = "uniform-convergence"


def hoeffding(gamma, n):
    return 2 * np.exp(-2 * gamma**2 * n)


def test_sample_size():
    for drawn in draws(NAME, "sample-size"):
        terms, delta = (
            hoeffding(drawn.read("gamma = #"), np.arange(20_000)),
            1 - drawn.read("at least #"),
        )
        tails = terms[::-1].cumsum()[::-1]
        assert_answers(drawn, np.argmax(terms <= delta), np.argmax(tails <= delta))


def test_finite_class():
    for drawn in draws(NAME, "finite-class"):
        one = hoeffding(drawn.read("gamma = #"), drawn.read("n = #"))
        assert_answers(drawn, one, drawn.read("# hypotheses") * one)


def test_accuracy():
    for drawn in draws(NAME, "accuracy"):
        k = drawn.read("# hypotheses")
        gamma = brentq(lambda gamma, k: k * hoeffding(gamma, 500) - 0.05, 0, 1, (k,))
        assert_answers(drawn, gamma, n=500, delta=0.05)


def test_checks():
    for drawn in draws(NAME, "checks"):
        (check, n, heads), gamma = columns(drawn.problem), drawn.read("gamma = #")
        failed = np.abs(heads / n - drawn.read("phi = #")).round(9) > gamma
        assert_answers(drawn, set(check[failed]), hoeffding(gamma, n).sum())
