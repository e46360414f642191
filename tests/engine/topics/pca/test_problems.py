"""Each kind of problem, solved from its page alone."""

from functools import partial

import numpy as np
from pytest import approx
from sklearn.decomposition import PCA

from tests.problem_pages import after, formula_at, is_same_line, two_draws

draws = partial(two_draws, "pca")


def examples(problem):
    return after("$", problem.text.split(".")[0])


def test_variances():
    for problem, (covariance, variances, share), _ in draws("variances"):
        X = examples(problem)
        assert covariance == approx(np.cov(X.T, ddof=0))
        assert variances == approx(PCA().fit_transform(X).var(axis=0))
        assert share == approx(PCA().fit(X).explained_variance_ratio_[0])


def test_variance_kept():
    for problem, (scores, variance), _ in draws("variance-kept"):
        (v,) = after("$v =", problem.text)
        along = examples(problem) @ v / np.linalg.norm(v)
        assert scores == approx(along - along.mean()) and variance == approx(along.var())


def test_rebuild():
    for problem, (u, score, rebuilt), _ in draws("rebuild"):
        model = PCA(1)
        z = model.fit_transform(examples(problem))
        sign = np.sign(model.components_[0, 0])
        assert u == approx(sign * model.components_[0]) and score == approx(sign * z[0, 0])
        assert rebuilt == approx(model.inverse_transform(z)[0])


def test_first_axis():
    for problem, (line, place), _ in draws("first-axis"):
        model = PCA().fit(X := problem.figure.points)
        first, second = model.components_
        assert is_same_line(line, [*second, -second @ model.mean_])
        assert place == approx(model.mean_ + model.transform(X)[0, 0] * first)


def test_any_direction():
    for problem, _, (kept, error) in draws("any-direction"):
        root = np.linalg.cholesky(after("$S =", problem.text).reshape(2, 2))
        X = np.sqrt(2) * np.vstack([root.T, -root.T])  # four examples with that covariance
        u = np.array([1, 0.7]) / np.hypot(1, 0.7)
        assert formula_at(kept, t=0.7) == approx((X @ u).var())
        assert formula_at(error, t=0.7) == approx(((X - np.outer(X @ u, u)) ** 2).sum() / 4)
