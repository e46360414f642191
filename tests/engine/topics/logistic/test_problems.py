"""Each kind of problem, solved from its page alone."""

import re
from functools import partial

import numpy as np
from pytest import approx
from scipy.special import expit

from mlchalk.engine.data.problem_points import numbers_of
from tests.problem_pages import (
    after,
    columns,
    formula_at,
    is_same_line,
    slopes,
    two_draws,
)

draws = partial(two_draws, "logistic")


def loss(theta, X, y, lam, cost=1):
    p = expit(X @ theta[:2] + theta[2])
    return -np.sum(cost * y * np.log(p) + (1 - y) * np.log(1 - p)) + lam * theta[:2] @ theta[:2]


def descent(text, X, y):
    """(w₁, w₂, b) after each of two updates."""
    path = [np.append(after("$w =", text), after("$b =", text))]
    penalty = re.search(r"\] \+ ([\d.]*)", text)
    objective = partial(loss, X=X, y=y, lam=float(penalty[1] or 1) if penalty else 0)
    for _ in range(2):
        path.append(path[-1] - after(r"\eta =", text) * slopes(objective, path[-1]))
    return np.array(path[1:])


def test_two_updates_on_emails():
    for problem, (*thetas, norm), _ in draws("two-updates"):
        (labels, texts), words = columns(problem), re.findall("“(.*?)”", problem.text)
        X = np.array([[text.split().count(word) for word in words] for text in texts])
        path = descent(problem.text, X, 1 * (labels == "spam"))
        assert np.array(thetas) == approx(path) and norm == approx(np.hypot(*path[1, :2]))


def test_two_updates_on_points():
    for problem, thetas, _ in draws("weights"):
        *features, y = columns(problem)
        assert np.array(thetas) == approx(descent(problem.text, np.transpose(features), y))


def test_probability():
    for problem, (theta, p), _ in draws("probability"):
        *features, y = columns(problem)
        assert theta == approx(descent(problem.text, np.transpose(features), y)[0])
        assert p == approx(expit(theta @ [*after("$x =", problem.parts[1].asks)[0], 1]))


def test_boundary():
    for problem, (line, picked), _ in draws("boundary"):
        (w,), (b,) = after("$w =", problem.text), after("$b =", problem.text)
        y = [int(marks.name[-1]) for marks in problem.figure.marks for _ in marks.xy]
        assert is_same_line(line, [*w, b])
        assert tuple(sorted(picked)) == numbers_of(
            (expit(problem.figure.points @ w + b) > 0.5) != y
        )


def test_weighted_gradient():
    X, y, theta = np.array([[1, 2], [-1, 0.5], [2, -1]]), np.array([1, 0, 1]), [0.3, -0.6, 0.2]
    p = expit(X @ theta[:2] + theta[2])
    for problem, _, (bias, weights) in draws("weighted-gradient"):
        (cost,), (lam,) = after(r"\sum_i [", problem.text), after("] +", problem.text)
        gradient = slopes(partial(loss, X=X, y=y, lam=lam, cost=cost), theta)
        assert formula_at(bias, p=p, y=y) == approx(gradient[2])
        assert formula_at(weights, p=p, y=y, x=X, w=theta[:2]) == approx(gradient[:2])
