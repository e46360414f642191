import numpy as np
import pytest
from PySide6.QtCore import Qt

from mlchalk.engine.data.dataset import Dataset
from scripts.driver import wait_until


def drawn(layers):
    """Where the layers' dots are, in the plot's units."""
    return np.vstack([np.column_stack(layer.data[:2]) for layer in layers])


def lifted(tab, label):
    return drawn([tab.view.space.near[label], tab.view.space.far[label]])


def test_dragging_a_point_across_the_boundary_makes_it_a_bound_vector(open_tab):
    tab = open_tab("svm", "by-hand")
    assert not tab.view.slack.visible
    tab.type("C", "1")
    tab.drag("plane", (-2, -2), (0.3, 0.3))
    assert tab.result.solution.bound[4]
    assert tab.view.bound.visible
    assert "Point 5 is a bound support vector" in tab.sentence


def test_the_probe_changes_label_at_the_boundary(open_tab):
    tab = open_tab("svm", "xor")
    assert tab.sentence.endswith("label is +1.")
    tab.drag("plane", tab.state.probe, (-0.5, 1.9))
    assert tab.sentence.endswith("label is −1.")


def test_the_lift_pulls_the_rings_apart(open_tab):
    tab = open_tab("svm")
    assert lifted(tab, 1)[:, 1].max() < lifted(tab, -1)[:, 1].min()
    tab.press("first")
    assert lifted(tab, 1)[:, 1].min() > lifted(tab, -1)[:, 1].min()
    assert not tab.view.space.plane.visible
    tab.press("play")
    wait_until(lambda: tab.page.plot_area.focus.step > 2)
    assert "% of the way" in tab.sentence


def test_feature_space_turns_by_mouse_and_keys_and_keeps_its_angles(open_tab):
    tab = open_tab("svm")
    plot, start = tab.view.space.plot, lifted(tab, -1)
    assert plot.camera == ()
    tab.drag("feature-space", (0, 0), (0.5, -0.2))
    by_mouse = plot.camera
    tab.key(plot, Qt.Key.Key_Left)
    assert (plot.camera[0] != by_mouse[0], plot.camera[1]) == (True, by_mouse[1])
    turned, scene = lifted(tab, -1), tab.page.plot_area.snapshot()
    assert not np.allclose(turned, start)
    tab.key(plot, Qt.Key.Key_0)
    assert np.array_equal(lifted(tab, -1), start)
    tab.choose("example", "moons")
    tab.page.store.load(scene)
    tab.wait_until_idle()
    assert np.array_equal(lifted(tab, -1), turned)


def test_a_point_clicked_in_feature_space_is_ringed_in_the_plane(open_tab):
    tab = open_tab("svm", "by-hand")
    place = tab.view.space.plot.seen(tab.result.lift.lifted[3])
    tab.click("feature-space", tuple(place))
    assert tab.view.plane.selection == 3
    assert "Point 4 is a free support vector" in tab.sentence


def test_a_projection_is_labelled_as_one(open_tab):
    tab = open_tab("svm")
    tab.choose("kernel", "polynomial")
    assert tab.view.space.plot.note.startswith("10 dimensions, projected")


def test_dragging_c_along_its_chart_removes_the_slack(open_tab):
    tab = open_tab("svm", "outlier")
    assert "w depends on C" in tab.sentence
    tab.drag("slack", (0.2, 5), (50, 5))
    assert pytest.approx(50, rel=0.1) == tab.state.C
    assert "there is none" in tab.sentence
    assert not tab.view.slack.visible


def test_the_costs_follow_the_dimension(open_tab):
    tab = open_tab("svm", "cost")
    tab.type("dimensions", "1000")
    assert "1,001,000 multiplications through φ, and 4,008 through K" in tab.sentence


def test_smo_starts_empty_and_its_first_step_makes_two_support_vectors(open_tab):
    tab = open_tab("svm", "smo")
    tab.press("first")
    assert not (tab.view.free.visible or tab.view.bound.visible)
    tab.press("next")
    assert len(drawn([tab.view.free, tab.view.bound])) == 2
    assert tab.sentence.startswith("Step 1 moves")


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "gaussian"])
def test_two_points_are_each_on_their_own_colour(open_tab, kernel):
    tab = open_tab("svm")
    tab.view.edit(points=Dataset.of([(0.2, 0), (1.2, 0)], [1, -1]), kernel=kernel)
    tab.wait_until_idle()
    image = tab.view.plane.viewport().grab().toImage()
    positive, negative = (image.pixelColor(tab.pixel("plane", (x, 0.35))) for x in (0.2, 1.3))
    assert positive.blue() > positive.red()
    assert negative.red() > negative.blue()


def test_deleting_a_whole_class_explains_and_undo_recovers(open_tab):
    tab = open_tab("svm", "by-hand")
    for point in ((1, 0), (0, 1)):
        tab.click("plane", point)
        tab.key(tab.view.plane, Qt.Key.Key_Delete)
    assert "missing" in tab.sentence
    assert not any(layer.visible for layer in tab.view.space.plot.layers)
    tab.press("undo")
    assert tab.view.space.plane.visible


def test_dragging_along_the_error_curves_sets_the_swept_setting(open_tab):
    tab = open_tab("svm", "overfitting")
    before = tab.result.test_errors
    tab.drag("errors", (tab.state.sigma, 20), (0.8, 20))
    assert tab.state.sigma == pytest.approx(0.8, rel=0.05)
    assert tab.result.test_errors < before and "least test error" in tab.sentence
    tab.choose("swept", "C")
    assert tab.view.errors.plot.title == "Error as C changes"


def test_a_point_is_selected_by_its_score(open_tab):
    tab = open_tab("svm", "many-features")
    assert "slice" in tab.view.plane.caption
    index = int(tab.result.solution.scores.argmax())
    tab.click("scores", tuple(tab.view.scores.picks.xy[index]))
    assert tab.sentence.startswith(f"Point {index + 1} has α = 0")
