import math
from itertools import product

import numpy as np
from scipy.optimize import linprog

from tests.problem_pages import assert_answers, draws

NAME = "vc-dimension"


def by_box(X, labels):
    ones = X[labels]
    return not labels.any() or not ((ones.min(0) <= X) & (ones.max(0) >= X)).all(1)[~labels].any()


def by_linear_function(X, labels):
    A = np.where(labels, -1, 1)[:, None] * X
    return linprog(np.zeros(X.shape[1]), A, -np.ones(len(X)), bounds=(None, None)).success


def realised(rule, X):
    labellings = np.array(list(product((False, True), repeat=len(X))))
    return labellings[[rule(X, labels) for labels in labellings]]


def assert_labellings(drawn, Y):
    pair = drawn.read("points # and #").astype(int)
    forced = 1 + np.flatnonzero(Y[Y[:, pair - 1].all(axis=1)].all(axis=0))
    assert_answers(drawn, set(forced) - set(pair), len(Y))


def test_labellings():
    for kind, d in ("intervals", 1), ("rectangles", 2):
        for drawn in draws(NAME, kind):
            assert_labellings(drawn, realised(by_box, drawn.problem.figure.points[:, :d]))
    for drawn in draws(NAME, "half-planes"):
        X = np.c_[drawn.problem.figure.points, np.ones(5)]
        assert_labellings(drawn, realised(by_linear_function, X))


def test_boolean_functions():
    for drawn in draws(NAME, "boolean-functions"):
        inputs = len(list(product((0, 1), repeat=int(drawn.read("from # bits")))))
        assert_answers(drawn, inputs, 2.0**inputs, 2 ** (inputs - drawn.read("# different")))


def sauer(drawn, d):
    return sum(math.comb(int(drawn.read("gives # points")), i) for i in range(int(d) + 1))


def test_dimension():
    for drawn in draws(NAME, "dimension"):
        degree = drawn.read("degree at most #")
        plain, biased = (drawn.read(rf"{{#}}$ with $w^\top x {sign}") for sign in ">+")
        assert_answers(drawn, degree + 1, plain, biased + 1, sauer(drawn, biased + 1))


def test_box_dimension():
    for drawn in draws(NAME, "box-dimension"):
        intervals, axes = drawn.read("at most # closed"), drawn.read("{#}$ in a closed box")
        assert_answers(drawn, 2 * intervals, 2 * axes, sauer(drawn, 2 * axes))


def test_finite_classes():
    for drawn in draws(NAME, "finite-classes"):
        values = [2] * int(drawn.read("has # features")) + [int(drawn.read("with # values"))] * 3
        assert_answers(drawn, math.prod(values), np.log2(np.add(values, 1)).sum(), n=3)
