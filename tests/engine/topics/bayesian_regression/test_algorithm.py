import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from sklearn.linear_model import Ridge

from mlchalk.engine import solve
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.bayesian_regression import algorithm


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_the_long_decimals_and_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    m, n, (sigma2, tau2) = rng.integers(1, 40), int(rng.integers(6)), rng.uniform(0.1, 3, 2)
    x, y, features = rng.uniform(-2, 2, m), rng.normal(size=m), 0.7 ** np.arange(n + 1)
    X = algorithm.design_matrix(x, n)
    theta = algorithm.map_estimate(X, y, sigma2, tau2)
    Sigma = algorithm.posterior_covariance(X, sigma2, tau2)
    prediction = algorithm.predict(features, theta, Sigma, sigma2)

    settings = {"degree": n, "sigma2": sigma2, "tau2": tau2, "probe": 0.7}
    result = solve("bayesian-regression", points=Dataset.of_values(x, y), **settings)
    assert theta == pytest.approx(result.theta_map)
    assert Sigma == pytest.approx(result.posterior.covariance)
    assert prediction == pytest.approx((result.predictive_mean, result.predictive_variance))

    V = np.vander(x, n + 1, increasing=True)
    assert theta == pytest.approx(Ridge(sigma2 / tau2, fit_intercept=False).fit(V, y).coef_)
    process = GaussianProcessRegressor(tau2 * DotProduct(0, "fixed"), alpha=sigma2, optimizer=None)
    mean, deviation = process.fit(V, y).predict([features], return_std=True)
    assert prediction == pytest.approx((mean.item(), deviation.item() ** 2 + sigma2))
