from dataclasses import replace

import numpy as np
import pytest

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import rings, xor
from mlchalk.engine.data.plane import Plane


@pytest.mark.parametrize("shape", [rings, xor])
def test_the_best_features_are_found_among_noise_even_if_the_boundary_is_curved(shape):
    data, X = shape(300, 0.1, 1), np.random.default_rng(0).normal(0, 3, (300, 12))
    X[:, [4, 9]] = data.X
    assert Dataset.of(X, data.y).best_columns == (4, 9)


def test_a_model_on_the_slice_is_the_model_at_the_lifted_points():
    rng = np.random.default_rng(1)
    data, w = Dataset.of(rng.normal(size=(9, 5))), rng.normal(size=5)
    plane, xs, ys = Plane(data, (3, 1), (1, 2, 3, 4, 5)), np.array([0, 1.5, 2]), np.array([-1.0, 7])
    along, b = plane.restrict(w, 0.5)
    grid = plane.on_grid(lambda X: X @ w + 0.5, xs, ys)
    np.testing.assert_allclose(grid, along[0] * xs + along[1] * ys[:, None] + b)
    assert grid[1, 1] == pytest.approx(w @ (1, 7, 3, 1.5, 5) + 0.5)
    in_plane = ((plane.project(data.X) - (1.5, 7)) ** 2).sum(axis=1)
    distances = ((data.X - (1, 7, 3, 1.5, 5)) ** 2).sum(axis=1)
    np.testing.assert_allclose(plane.squared_offsets(data.X) + in_plane, distances)


def test_a_drag_changes_only_the_features_that_are_shown():
    data = Dataset.of(np.random.default_rng(2).normal(5, 3, (6, 4)).round(3)).standardised()
    moved = Plane(data, (0, 2), data.typical).moved(1, (0.5, -1))
    assert np.argwhere(moved.features != data.features).tolist() == [[1, 0], [1, 2]]
    assert moved.X[1, [0, 2]] == pytest.approx((0.5, -1))
    values = replace(data.with_scaling(None), target=np.zeros(6))
    added = Plane(values, (3,), (1, 2, 3, 4)).added((8, 9), 0)
    assert added.cells(6) == [1, 2, 3, 8, 9]


def test_features_that_spread_the_points_are_preferred_to_a_telling_switch():
    rng, y = np.random.default_rng(3), np.resize([-1, 1], 200)
    X = np.column_stack(
        [y, rng.normal(y), rng.integers(0, 3, 200), rng.normal(y, 2), rng.random(200)]
    )
    assert Dataset.of(X, y).best_columns == (1, 3)
