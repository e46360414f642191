import numpy as np
import pytest
from scipy.optimize import minimize

from mlchalk.engine import solve
from mlchalk.engine.topics.newton import algorithm
from mlchalk.engine.topics.newton.objectives import NON_QUADRATIC


def random_quadratic(seed):
    rng = np.random.default_rng(seed)
    root = rng.integers(-4, 5, (2, 2))
    return root @ root.T + np.eye(2), rng.normal(size=2), rng.normal(size=2)


@pytest.mark.parametrize("seed", range(10))
def test_the_determinant_and_the_inverse_agree_with_lapack(seed):
    H = np.random.default_rng(seed).normal(size=(2, 2))
    assert algorithm.determinant(H) == pytest.approx(np.linalg.det(H))
    assert algorithm.inverse(H) == pytest.approx(np.linalg.inv(H))


@pytest.mark.parametrize("seed", range(10))
def test_on_a_quadratic_floats_agree_with_the_exact_run(seed):
    A, b, start = random_quadratic(seed)
    path = algorithm.newton(lambda x: A @ x + b, lambda x: A, start, 1)
    assert path[1] == pytest.approx(np.linalg.solve(A, -b))
    assert path == pytest.approx(solve("newton", A=A, b=b, start=start).newton_path)


@pytest.mark.parametrize("name", NON_QUADRATIC)
@pytest.mark.parametrize("seed", range(5))
def test_on_the_other_functions_it_agrees_with_the_checked_run_and_with_scipy(name, seed):
    f = NON_QUADRATIC[name]
    start = f.minimiser + np.random.default_rng(seed).uniform(-0.2, 0.2, 2)
    result = solve("newton", function=name, start=start)
    path = algorithm.newton(f.gradient, f.hessian, start, result.newton_steps)
    assert path == pytest.approx(result.newton_path)
    assert path[-1] == pytest.approx(minimize(f.at, start).x, abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_gradient_descent_follows_the_closed_form(seed):
    A, b, start = random_quadratic(seed)
    best = np.linalg.solve(A, -b)
    powers = [np.linalg.matrix_power(np.eye(2) - 0.02 * A, k) for k in range(13)]
    path = algorithm.gradient_descent(lambda x: A @ x + b, start, 0.02, 12)
    assert path == pytest.approx(best + np.array(powers) @ (start - best))


@pytest.mark.parametrize(("length", "t"), [(-1, 1), (-3, 1 / 2), (-9, 1 / 8), (1, 0)])
def test_the_line_search_halves_until_the_function_does_not_rise(length, t):
    x = np.array([1.0, 2.0])
    assert algorithm.line_search(lambda x: x @ x, x, 2 * x, length * x) == t
