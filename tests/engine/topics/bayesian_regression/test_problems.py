import numpy as np

from tests.problem_pages import assert_answers, columns, draws

NAME = "bayesian-regression"


def variances(drawn):
    return drawn.read("sigma^2 = #"), drawn.read("tau^2 = #")


def posterior(X, y, sigma2, tau2):
    """The mean and the covariance of θ, by conditioning the joint Gaussian of θ and y."""
    gain = tau2 * X.T @ np.linalg.inv(tau2 * X @ X.T + sigma2 * np.eye(len(y)))
    return gain @ y, tau2 * (np.eye(X.shape[1]) - gain @ X)


def line_posterior(drawn):
    x, y = columns(drawn.problem)
    return posterior(np.vander(x, 2, increasing=True), y, *variances(drawn))


def test_map_estimate():
    for drawn in draws(NAME, "map-estimate"):
        assert_answers(drawn, np.divide(*variances(drawn)), line_posterior(drawn)[0])


def test_variance():
    for drawn in draws(NAME, "variance"):
        Sigma, u = line_posterior(drawn)[1], np.array([1, drawn.read("$x = #")])
        assert_answers(drawn, Sigma, variances(drawn)[0] + u @ Sigma @ u)


def test_map_line():
    for drawn in draws(NAME, "map-line"):
        b, w = line_posterior(drawn)[0]
        assert_answers(drawn, [(0, b), (1, b + w)], b + w * drawn.read("$x = #"))


def test_constant():
    for drawn in draws(NAME, "constant"):
        y = np.array([1.5, -2, 7])
        mean, Sigma = posterior(np.ones((3, 1)), y, *variances(drawn))
        assert_answers(drawn, mean[0], Sigma[0, 0] + variances(drawn)[0], y=y)
