import math
import re
from itertools import product

import numpy as np
from scipy.optimize import linprog

from tests.engine.topics.shown import assert_answers, draws, numbers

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
    pair = numbers(drawn, "points # and #").astype(int)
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
        inputs = len(list(product((0, 1), repeat=int(numbers(drawn, "from # bits")))))
        assert_answers(drawn, inputs, 2.0**inputs, 2 ** (inputs - numbers(drawn, "# different")))


def test_dimension():
    known = {
        "at most # closed intervals": lambda k: 2 * k,
        "R}^#$ in a closed box": lambda k: 2 * k,
        r"R}^#$ with $w^\top x + b": lambda k: k + 1,
        r"R}^#$ with $w^\top x > 0": lambda k: k,
        "degree at most #": lambda k: k + 1,
    }
    met = set()
    for drawn in draws(NAME, "dimension", count=25):
        (words,) = (
            each for each in known if each in re.sub(r"\d(?=\$ | )", "#", drawn.problem.text)
        )
        d, m = int(known[words](numbers(drawn, words))), int(numbers(drawn, "gives # points"))
        assert_answers(drawn, d, sum(math.comb(m, i) for i in range(d + 1)))
        met.add(words)
    assert met == set(known)


def test_finite_classes():
    for drawn in draws(NAME, "finite-classes"):
        values = [2] * int(numbers(drawn, "has # features")) + [
            int(numbers(drawn, "with # values"))
        ] * 3
        assert_answers(drawn, math.prod(values), np.log2(np.add(values, 1)).sum(), n=3)
