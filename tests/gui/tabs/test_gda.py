import pytest


def test_sharing_the_covariance_straightens_the_boundary(open_tab):
    tab = open_tab("gda")
    assert "an ellipse" in tab.sentence
    tab.press("shared_covariance")
    assert "is a line" in tab.sentence
    tab.press("undo")
    assert "an ellipse" in tab.sentence


def test_dragging_the_probe_into_a_class_raises_its_posterior(open_tab):
    tab = open_tab("gda")
    before = tab.result.probe_probability
    tab.drag("plane", tab.state.probe, (0.8, 0.6))
    assert tab.state.probe == pytest.approx((0.8, 0.6), abs=0.05)
    assert tab.result.probe_probability > before + 0.2


def test_dragging_a_point_off_the_line_ends_the_singularity(open_tab):
    tab = open_tab("gda", "singular")
    assert "singular" in tab.sentence
    assert not tab.view.boundary.visible
    tab.drag("plane", (2, 0), (2, 1))
    assert tab.view.boundary.visible


def test_the_first_example_shows_its_whole_ellipse(open_tab):
    tab = open_tab("gda")
    odds = tab.view.plots["plane"].grid(tab.result.slice.log_odds_grid)
    assert odds.max() > 0 > max(odds[[0, -1]].max(), odds[:, [0, -1]].max())


def test_three_classes_are_shaded_and_the_probe_goes_from_one_to_another(open_tab):
    tab = open_tab("gda", "three-classes")
    assert tab.view.regions.visible and not tab.view.shading.visible
    tab.drag("plane", tab.state.probe, (0.5, 1.5))
    assert "P(C | x)" in tab.sentence
    tab.press("shared_covariance")
    assert "each boundary is a line" in tab.sentence
    tab.choose("example", "ellipse")
    assert not any(layer.visible for layer in (tab.view.regions, *tab.view.classes[2]))


def test_sharing_the_covariance_of_many_features_lowers_the_test_error(open_tab):
    tab = open_tab("gda", "many-features")
    before = tab.result.test_errors
    tab.press("shared_covariance")
    assert f"Test: {tab.result.test_errors} of 40" in tab.view.validation.errors.text
    assert tab.result.test_errors < before


def test_too_few_generated_points_for_the_hold_out_are_refused(open_tab):
    tab = open_tab("gda")
    tab.page.plot_area.edit({"hold_out": 0.9})
    tab.press("generate")
    tab.type("count", "4")
    assert "leaves none to train on" in tab.sentence and len(tab.state.points)
