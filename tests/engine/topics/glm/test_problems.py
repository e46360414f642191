"""Each kind of problem, solved from its page alone."""

from functools import partial

import numpy as np
from pytest import approx
from scipy import stats
from scipy.special import expit

from mlchalk.engine.data.problem_points import numbers_of
from tests.problem_pages import after, columns, formula_at, slopes, two_draws

draws = partial(two_draws, "glm")


def start(problem):
    return after(r"\theta_1) =", problem.text)[0]


def derivatives(problem, log_p):
    """The gradient and the Hessian of the sum of `log_p(y, η)`, at the problem's θ."""
    x, y = columns(problem)
    gradient = partial(slopes, lambda theta: log_p(y, theta[0] + theta[1] * x).sum())
    return gradient(start(problem)), slopes(gradient, start(problem), 1e-4)


def test_hessian():
    for problem, (variances, hessian), _ in draws("hessian"):
        eta = np.polyval(start(problem)[::-1], columns(problem)[0])
        assert variances == approx(stats.expon.var(scale=-1 / eta))
        wanted = derivatives(problem, lambda y, eta: stats.expon.logpdf(y, scale=-1 / eta))[1]
        assert hessian == approx(wanted, abs=1e-4)


def test_newton_step():
    for problem, (gradient, hessian, new), _ in draws("newton-step"):
        g, H = derivatives(problem, lambda y, eta: stats.bernoulli.logpmf(y, expit(eta)))
        assert gradient == approx(g, abs=1e-6) and hessian == approx(H, abs=1e-4)
        assert new == approx(start(problem) - np.linalg.inv(H) @ g, abs=1e-4)


def test_log_likelihood():
    for problem, (terms, total), _ in draws("log-likelihood"):
        x, y = columns(problem)
        wanted = stats.poisson.logpmf(y, np.exp(np.polyval(start(problem)[::-1], x)))
        assert terms == approx(wanted) and total == approx(wanted.sum())


def test_moments():
    for problem, _, (mean, variance) in draws("moments"):
        (coins,), (worth,) = after(r"a(\eta) =", problem.text), after("e^{", problem.text)
        heads = stats.binom(coins, expit(worth * 0.3))
        assert formula_at(mean, eta=0.3) == approx(worth * heads.mean())
        assert formula_at(variance, eta=0.3) == approx(worth**2 * heads.var())


def test_mean_curve():
    for problem, (picked, place), _ in draws("mean-curve"):
        (x, y), line = problem.figure.points.T, start(problem)[::-1]
        assert tuple(sorted(picked)) == numbers_of(y > np.exp(np.polyval(line, x)))
        (level,) = after("height", problem.parts[1].asks)
        assert (np.exp(np.polyval(line, place[0])), place[1]) == approx((level, level))
