import numpy as np
import pytest
import statsmodels.api as sm

from mlchalk.engine import solve
from mlchalk.engine.data import generators
from mlchalk.engine.topics.local_regression import algorithm


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_the_tab_and_with_statsmodels(seed):
    rng = np.random.default_rng(seed)
    points = generators.wave(int(rng.integers(30, 400)), 0.3, seed)
    x, y, q, tau = points.x, points.y, rng.uniform(-2, 2), rng.uniform(0.3, 3)
    result = solve("local-regression", points=points, tau=tau, probe=q)
    theta = sm.WLS(y, sm.add_constant(x), np.exp(-0.5 * ((x - q) / tau) ** 2)).fit().params
    assert algorithm.predict(x, y, q, tau) == pytest.approx(theta @ (1, q))
    assert algorithm.predict(x, y, q, tau) == pytest.approx(result.probe_prediction)
    error = algorithm.holdout_error(*result.split.training.T, result.split.held_out, tau)
    assert error == pytest.approx(result.holdout_error)


def test_a_tie_goes_to_the_largest_bandwidth():
    assert algorithm.best_bandwidth(np.array([1, 2, 3, 4]), np.array([5, 2, 2, 3])) == 3
