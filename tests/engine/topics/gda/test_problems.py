import numpy as np
import pytest
from pytest import approx
from scipy.stats import multivariate_normal, norm

from tests.problem_pages import Page, numbers

pytestmark = pytest.mark.parametrize("seed", range(2))


def classes(page, d):
    return [numbers(row[1]).reshape(-1, d) for row in page.problem.given.rows]


def posteriors(groups, Sigmas, x):
    pairs = zip(groups, Sigmas, strict=True)
    joints = np.array([len(X) * multivariate_normal(X.mean(0), S).pdf(x) for X, S in pairs])
    return joints / joints.sum()


@pytest.mark.parametrize("kind", ["one-covariance", "two-covariances"])
def test_the_posterior(kind, seed):
    page = Page("gda", kind, seed)
    groups, is_shared = classes(page, 2), "one covariance" in page.text
    centred = [X - X.mean(axis=0) for X in groups]
    Sigmas = [np.cov((np.vstack(centred) if is_shared else X).T, bias=True) for X in centred]
    assert page.right[0] == approx(np.ravel([np.diag(S) for S in Sigmas[is_shared:]]))
    assert page.right[1] == approx(posteriors(groups, Sigmas, page.read("$x = …$"))[1])


def test_three_classes(seed):
    page = Page("gda", "three-classes", seed)
    groups = classes(page, 1)
    variances = [X.var() for X in groups]
    assert page.right[0] == approx(variances)
    assert page.right[1] == approx(posteriors(groups, variances, page.read("$x = …$")))


def test_the_boundary(seed):
    page = Page("gda", "boundary", seed)
    Sigma, X = page.read(r"$\Sigma = …$").reshape(2, 2), np.eye(3, 2)
    low, high = (multivariate_normal(mu, Sigma).logpdf(X) for mu in page.problem.figure.points)
    line = np.linalg.solve(np.column_stack([X, np.ones(3)]), high - low)
    assert page.right[0] == approx(line) and page.is_line(1, line)


def test_the_log_odds(seed):
    page = Page("gda", "log-odds", seed)
    m0, v0, m1, v1 = page.read("mean … and variance …, and for $y = +1$ it has mean … variance …. ")
    for v, (odds,) in page.formulas():
        low, high = norm.logpdf(v["x"], (m0, m1), np.sqrt((v0, v1)))
        assert odds == approx(high - low + np.log(v["phi"] / (1 - v["phi"])))
