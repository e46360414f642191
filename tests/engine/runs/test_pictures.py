import numpy as np
import pytest

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.runs import pictures


@pytest.mark.parametrize("d", [1, 2, 30])
def test_two_boundaries_are_drawn_for_any_number_of_features(d):
    X = np.random.default_rng(0).normal(size=(200, d))
    points = Dataset.of(X, np.sign(X[:, -1]))
    picture = pictures.boundaries(points, lambda Z: Z[:, -1], lambda Z: Z[:, -1] - 0.5)
    axis = min(d, 2) - 1
    assert (picture.x_label, picture.y_label)[axis] == points.axes[-1]
    assert ("sliced" in picture.title) == (d > 2)
    assert picture.points.xy[:, axis] == pytest.approx(X[:, -1])
    for curve, place in ((picture.right, 0), (picture.yours, 0.5)):
        assert np.nanmax(np.abs(curve[axis] - place)) < 1e-9
