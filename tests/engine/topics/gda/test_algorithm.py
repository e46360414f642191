"""The page that students read, against SciPy and scikit-learn, in any number of dimensions."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlchalk.engine import solve
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.gda import algorithm


def fitted(seed, d):
    rng = np.random.default_rng(seed)
    y = np.repeat([0.0, 1.0], rng.integers(10, 40, 2))
    X = rng.normal(size=(len(y), d)) * (1 + y[:, None] * rng.random(d)) + y[:, None]
    mu = [algorithm.fit_mean(X[y == k]) for k in (0, 1)]
    Sigma = [algorithm.fit_covariance(X[y == k], mu[k]) for k in (0, 1)]
    return X, y, mu, Sigma


def log_odds(x, phi, mu, Sigma):
    positive = algorithm.log_joint(x, phi, mu[1], Sigma[1])
    return positive - algorithm.log_joint(x, 1 - phi, mu[0], Sigma[0])


@pytest.mark.parametrize(("seed", "d"), [(0, 1), (1, 2), (2, 2), (3, 3), (4, 5)])
def test_one_covariance_is_linear_discriminant_analysis(seed, d):
    X, y, mu, Sigma = fitted(seed, d)
    shared = [algorithm.pool_covariances(Sigma, [(y == 0).sum(), (y == 1).sum()])] * 2
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    priors = algorithm.fit_priors(y.astype(int))
    ell = np.column_stack([algorithm.log_joint(X, priors[c], mu[c], shared[c]) for c in (0, 1)])
    assert algorithm.posteriors(ell) == pytest.approx(reference.predict_proba(X))
    assert (algorithm.predict(ell) == reference.predict(X)).all()
    A, b = algorithm.boundary(mu, shared)
    assert not A.any() and b == pytest.approx(reference.coef_[0])


@pytest.mark.parametrize(("seed", "d"), [(0, 1), (1, 2), (2, 2), (3, 3), (4, 5)])
def test_two_covariances_give_gaussian_densities_and_a_quadratic_log_odds(seed, d):
    X, y, mu, Sigma = fitted(seed, d)
    reference = multivariate_normal(X[y == 1].mean(axis=0), np.cov(X[y == 1].T, bias=True))
    assert algorithm.log_density(X, mu[1], Sigma[1]) == pytest.approx(reference.logpdf(X))
    A, b = algorithm.boundary(mu, Sigma)
    quadratic = np.diag(X @ A @ X.T) + X @ b + log_odds(np.zeros(d), 0.3, mu, Sigma)
    assert log_odds(X, 0.3, mu, Sigma) == pytest.approx(quadratic)


def test_the_posterior_does_not_overflow():
    with np.errstate(over="raise"):
        ell = np.array([[0, -1e4], [-1e4, -1e4], [0, 1e4]])
        assert algorithm.posteriors(ell)[:, 1] == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize(("seed", "offset"), [(0, 0), (1, 0), (2, 100), (3, 1e8)])
def test_the_plots_grid_agrees_with_the_algorithm_far_from_the_origin_too(seed, offset):
    X, y, mu, Sigma = fitted(seed, 2)
    result = solve("gda", points=Dataset.of(X + offset, 2 * y - 1))
    x1, x2 = np.linspace(-3, 3, 5), np.linspace(-2, 4, 7)
    expected = log_odds(np.stack(np.meshgrid(x1, x2), axis=-1), y.mean(), mu, Sigma)
    grid = result.slice.log_odds_grid(x1 + offset, x2 + offset)
    assert grid == pytest.approx(expected, abs=1e-5)
