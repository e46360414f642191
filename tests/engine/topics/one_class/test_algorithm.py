import numpy as np
import pytest
from scipy.optimize import minimize

from mlchalk.engine import solve
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.one_class import algorithm


def solved(seed, kernel, **settings):
    points = Dataset.of(np.random.default_rng(seed).uniform(0.3, 3, (8, 2)))
    result = solve("one-class", points=points, kernel=kernel, **settings)
    return result, result.kernel().gram(points.X)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "gaussian"])
@pytest.mark.parametrize("seed", range(4))
def test_the_recorded_updates_are_those_of_coordinate_ascent(seed, kernel):
    result, K = solved(seed, kernel, order="cyclic", updates=30)
    alpha = algorithm.coordinate_ascent(K, len(result.ascent.updates))
    assert result.ascent_alpha == pytest.approx(alpha)


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
@pytest.mark.parametrize("seed", range(4))
def test_it_reaches_the_optimum_of_the_solver_and_of_scipy(seed, kernel):
    result, K = solved(seed, kernel, probe=(0.4 * seed, 1.2))
    alpha = algorithm.coordinate_ascent(K, 16_000)
    reference = minimize(
        lambda a: (a @ K @ a / 2 - a.sum(), K @ a - 1),
        np.zeros(8),
        jac=True,
        bounds=[(0, None)] * 8,
        tol=1e-13,
    )
    assert alpha == pytest.approx(result.alpha, abs=1e-6)
    assert algorithm.dual(alpha, K @ alpha) == pytest.approx(-reference.fun)
    K_z = result.kernel().gram(result.state.probe, result.X)[0]
    assert algorithm.is_normal(alpha, K_z) == result.probe_label


@pytest.mark.parametrize("seed", range(4))
def test_the_greedy_choice_gains_most(seed):
    K = solved(seed, "polynomial")[1]
    alpha = algorithm.coordinate_ascent(K, 5)

    def dual_after(i):
        new = alpha.copy()
        new[i] = algorithm.update(K[i] @ alpha - K[i, i] * alpha[i], K[i, i])
        return algorithm.dual(new, K @ new)

    assert algorithm.greedy_choice(alpha, K @ alpha, K.diagonal()) == max(range(8), key=dual_after)
