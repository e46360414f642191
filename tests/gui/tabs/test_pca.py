import numpy as np
import pytest


def test_turning_the_direction_trades_error_for_variance(open_tab):
    tab = open_tab("pca")
    before, layers = tab.result, tab.view.direction
    assert not layers.best.visible and "λ" not in tab.sentence
    tab.drag("plane", layers.handle.handles.xy[0], layers.centre + np.array([1.2, 1]))
    assert tab.result.variance_kept - before.variance_kept > 1
    assert tab.result.variance_kept + tab.result.error_left == pytest.approx(before.total_variance)
    tab.drag("angle", (40, 1), (90, 1))
    assert tab.state.direction == pytest.approx((0, 1), abs=0.03)
    tab.press("show_best")
    assert layers.best.visible and "λ₁" in tab.sentence


def test_a_face_is_chosen_and_rebuilt_from_more_components(open_tab):
    tab = open_tab("pca", "faces")
    scores = tab.result.first_scores[:, :2]
    tab.click("scores", scores[scores[:, 0].argmin()])
    assert tab.state.row == scores[:, 0].argmin() + 1
    error = tab.result.reconstruction_error
    tab.drag("scree", (6.5, 50), (12.5, 50))
    assert tab.state.components == 12 and tab.result.reconstruction_error < error
    tab.press("first")
    np.testing.assert_allclose(tab.view.images.rebuilt.data[0].ravel(), tab.result.mean)


def test_the_cloud_turns_and_its_points_land_on_the_plane(open_tab):
    tab = open_tab("pca", "cloud")
    cloud = tab.view.cloud
    tab.drag("cloud", (0, 0), (0.3, 0.1))
    assert cloud.camera and not np.allclose(cloud.feet.data[0], cloud.points.data[0])
    tab.press("first")
    np.testing.assert_allclose(cloud.feet.data[0], cloud.points.data[0])
