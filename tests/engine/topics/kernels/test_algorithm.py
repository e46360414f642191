"""The page that students read, against scikit-learn and against the path that bounds rounding."""

import math

import numpy as np
import pytest
from sklearn.metrics import pairwise

from mlchalk.engine.topics.kernels import algorithm
from mlchalk.engine.topics.kernels.formulas import read
from mlchalk.engine.topics.kernels.gram import Gram


@pytest.fixture(params=range(5))
def X(request):
    return np.random.default_rng(request.param).normal(size=(7, 2))


def test_the_gaussian_gram_matrix_agrees_with_scikit_learn_and_with_the_typed_formula(X):
    K = algorithm.gram_matrix(lambda x, z: algorithm.gaussian(x, z, 2.5), X)
    np.testing.assert_allclose(K, pairwise.rbf_kernel(X, gamma=0.4))
    np.testing.assert_allclose(K, Gram.of(read("exp(-norm(x - z)^2 / 2.5)"), X).K)
    np.testing.assert_allclose(algorithm.eigenvalues(K), np.linalg.svd(K)[1], atol=1e-12)


def test_the_three_factors_multiply_to_the_gaussian(X):
    f = algorithm.gaussian(X, np.zeros(2), 2.5)
    cross = algorithm.gram_matrix(lambda x, z: algorithm.cross_factor(x, z, 2.5), X)
    np.testing.assert_allclose(np.outer(f, f) * cross, pairwise.rbf_kernel(X, gamma=0.4))


def test_the_series_is_taken_entry_by_entry_and_tends_to_exp(X):
    K, c = X @ X.T / 3, algorithm.exp_coefficients(100)
    np.testing.assert_allclose(c, [1 / math.factorial(j) for j in range(101)])
    np.testing.assert_allclose(algorithm.power_series(K, c[:3]), 1 + K + K * K / 2)
    np.testing.assert_allclose(algorithm.power_series(K, c), np.exp(K))


@pytest.mark.parametrize("reach", [0, 0.5, 1])
def test_the_feature_map_sends_each_x_to_its_z_and_far_points_to_zero(X, reach):
    inputs, targets = X[:3], X[3:6]
    r = algorithm.bump_radii(inputs, reach)
    nearest = np.sort(pairwise.euclidean_distances(inputs))[:, 1]
    np.testing.assert_allclose(r, reach * nearest)
    np.testing.assert_allclose(algorithm.feature_map(inputs, inputs, targets, r), targets)
    assert not algorithm.feature_map(np.array([50.0, 0.0]), inputs, targets, r).any()
