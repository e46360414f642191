import numpy as np
import pytest
from sklearn.metrics import pairwise

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.kernel_slice import sliced
from mlchalk.engine.numerics.kernels import Kernel, KernelSettings
from mlchalk.engine.numerics.svm_dual.gauss_transform import GaussTransform

X, Z = np.random.default_rng(0).normal(size=(2, 40, 2))
PLANE = Plane.of(Dataset.of(X))
REFERENCES = {
    Kernel("linear"): pairwise.linear_kernel(X, Z),
    Kernel("quadratic"): pairwise.polynomial_kernel(X, Z, 2, 1, 0),
    Kernel("polynomial", 4, 0.5): pairwise.polynomial_kernel(X, Z, 4, 1, 0.5),
    Kernel("polynomial", 3, 0): pairwise.polynomial_kernel(X, Z, 3, 1, 0),
    Kernel("gaussian", sigma=0.5): pairwise.rbf_kernel(X, Z, 4),
    Kernel("gaussian", sigma=0.05): pairwise.rbf_kernel(X, Z, 400),
}


@pytest.mark.parametrize("kernel", REFERENCES)
def test_every_route_to_the_kernel_agrees_with_scikit_learn(kernel):
    K, c = REFERENCES[kernel], np.linspace(-1, 1, len(X))
    assert kernel.gram(X, Z) == pytest.approx(K)
    assert kernel.diagonal(X) == pytest.approx(np.diag(kernel.gram(X)))
    assert kernel.weighted_sum(c, X, Z) == pytest.approx(c @ K)
    assert np.diag(sliced(PLANE, kernel, X, c)(*Z.T)) == pytest.approx(c @ K)
    if kernel.is_finite:
        assert kernel.features(X) @ kernel.features(Z).T == pytest.approx(K)


def test_a_grid_has_a_row_for_each_y():
    for kernel in REFERENCES:
        grid = sliced(PLANE, kernel, X, np.ones(40))(np.arange(3.0), np.arange(2.0))
        assert grid[0, 2] == pytest.approx(kernel.gram(X, (2, 0)).sum())


def test_the_quadratic_map_is_in_the_order_of_the_course():
    assert Kernel("quadratic").features((2, 3))[0] == pytest.approx([9, 4, 6 * 2**0.5])


def test_the_gaussian_keeps_its_digits_far_from_the_origin():
    assert Kernel("gaussian").gram((1e11, 0), (1e11 + 1, 0)).item() == pytest.approx(np.exp(-1))


def test_settings_that_a_kernel_does_not_use_leave_it_alone():
    assert KernelSettings(sigma=3, degree=5).chosen_kernel() == KernelSettings().chosen_kernel()


@pytest.mark.parametrize(("sigma", "offset"), [(0.03, 0), (0.2, 1e6), (1.1, -3), (500, 0)])
def test_the_gauss_transform_is_as_accurate_as_the_sum_itself(sigma, offset):
    rng = np.random.default_rng(0)
    X, c = rng.normal(size=(400, 2)) + offset, rng.normal(size=400) * (rng.random(400) < 0.7)
    wanted = np.exp(-np.square(X[:, None] - X).sum(axis=2) / sigma**2) @ c
    np.testing.assert_allclose(GaussTransform(X, sigma).times(c), wanted, rtol=0, atol=5e-14)


def test_the_gauss_transform_declines_points_that_are_too_far_apart():
    assert GaussTransform(np.array([[0.0, 0], [1e6, 1e6]]), 0.1).cost == np.inf
