import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from mlchalk.engine import solve
from mlchalk.engine.topics.glm import algorithm
from mlchalk.engine.topics.glm.samples import SHAPES

FUNCTIONS = {  # a, a′ and a″
    "gaussian": (lambda eta: eta**2 / 2, lambda eta: eta, np.ones_like),
    "bernoulli": (lambda eta: np.logaddexp(0, eta), expit, lambda eta: expit(eta) * expit(-eta)),
    "poisson": (np.exp, np.exp, np.exp),
    "exponential": (lambda eta: -np.log(-eta), lambda eta: -1 / eta, lambda eta: eta**-2),
}


@pytest.mark.parametrize("family", FUNCTIONS)
@pytest.mark.parametrize("seed", range(5))
def test_takes_the_tabs_steps_to_the_maximum_that_scipy_finds(family, seed):
    rng, points = np.random.default_rng(seed), SHAPES[family.title()](60, 0, seed)
    start = np.array([rng.uniform(-3, -1), rng.uniform(-0.3, 0.3)])
    X, y, a = np.vander(points.x, 2, increasing=True), points.y, FUNCTIONS[family][0]
    result, path = solve("glm", family=family, points=points, start=start), [start]
    with np.errstate(all="ignore"):
        for _ in range(30):
            path.append(algorithm.newton_update(X, y, path[-1], *FUNCTIONS[family]))
        found = minimize(
            lambda theta: np.nan_to_num(a(X @ theta).sum() - y @ X @ theta, nan=1e9),
            [-1, 0.3],
            method="Nelder-Mead",
            options={"xatol": 1e-8, "maxiter": 2000},
        )
    for iterate, theta in zip(result.iterates, path, strict=False):
        assert iterate.theta == pytest.approx(theta, abs=1e-6)
    assert path[-1] == pytest.approx(found.x, abs=1e-5)
