"""Each kind of problem, solved from its page alone."""

from functools import partial

import numpy as np
from pytest import approx
from scipy.stats import multivariate_normal, norm

from tests.problem_pages import after, formula_at, two_draws

draws = partial(two_draws, "mixtures")


def terms(text, x):
    """Share × density (n, 2) at the points x (n,)."""
    leads = r"\pi_2) =", r"\mu_2) =", r"\sigma_2^2) ="
    shares, means, variances = (after(lead, text)[0] for lead in leads)
    return shares * norm.pdf(x[:, None], means, np.sqrt(variances))


def examples(text):
    return np.concatenate([after(f"$x_{i} =", text) for i in (1, 2, 3)])


def e_step(text):
    x = examples(text)
    return x, (terms(text, x) / terms(text, x).sum(axis=1, keepdims=True)).T


def first_responsibility(text, variance, x):
    (shares,), means = after(r"\pi_2) =", text), [after(rf"\mu_{j} =", text)[0] for j in (1, 2)]
    both = shares * [multivariate_normal.pdf(x, mean, variance) for mean in means]
    return both[0] / both.sum()


def test_responsibilities():
    for problem, (both, shares), _ in draws("responsibilities"):
        (wanted,) = terms(problem.text, after("$x =", problem.parts[0].asks))
        assert both == approx(wanted) and shares == approx(wanted / wanted.sum())


def test_means():
    for problem, (r, means), _ in draws("means"):
        x, R = e_step(problem.text)
        assert r == approx(R[0]) and means == approx([np.average(x, weights=row) for row in R])


def test_variances():
    for problem, (r, mean, variance), _ in draws("variances"):
        x, (own, _) = e_step(problem.text)
        assert r == approx(own) and mean == approx(np.average(x, weights=own))
        assert variance == approx(np.cov(x, aweights=own, ddof=0))


def test_log_likelihood():
    for problem, (densities, total), _ in draws("log-likelihood"):
        wanted = terms(problem.text, examples(problem.text)).sum(axis=1)
        assert densities == approx(wanted) and total == approx(np.log(wanted.prod()))


def test_boundary():
    for problem, (halfway, line), blanks in draws("boundary"):
        at = partial(first_responsibility, problem.text, after("covariance", problem.text)[0])
        assert halfway == approx(at(problem.figure.points.mean(axis=0)))
        assert [at(end) for end in blanks[1].ends(line)] == approx([0.5, 0.5])


def test_formulas():
    x, r = np.array([1, 2, 5]), np.array([0.9, 0.6, 0.2])
    for problem, _, (first, mean) in draws("formulas"):
        (variance,) = after("variance", problem.text)
        assert formula_at(first, x=0.7) == approx(first_responsibility(problem.text, variance, 0.7))
        assert formula_at(mean, x=x, r=r) == approx(np.average(x, weights=1 - r))
