import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlchalk.engine.topics.glm.samples import SAMPLES


def test_dragging_theta_moves_the_path_but_not_the_fit(open_tab):
    tab = open_tab("glm", "poisson")
    fit, eigenvalues, view = tab.result.fit, tab.result.eigenvalues, tab.view.likelihood.extent
    tab.drag("likelihood", tab.state.start, (0.9, 0.1))
    assert tab.state.start == pytest.approx((0.9, 0.1), abs=0.02)
    assert eigenvalues != tab.result.eigenvalues < (0, 0)
    assert tab.result.fit is fit
    assert tab.view.likelihood.extent == view


def test_a_click_adds_a_whole_count_and_an_arrow_key_raises_it(open_tab):
    tab = open_tab("glm", "poisson")
    tab.click("data", (-1.5, 8.3))
    assert tab.state.points.y[-1] == 8
    tab.click("data", tuple(tab.state.points.xy[-1]))
    tab.key(tab.view.canvas, Qt.Key.Key_Up)
    assert tab.state.points.y[-1] == 9


def test_flipping_a_far_label_brings_the_maximum_back(open_tab):
    tab = open_tab("glm", "separable")
    assert "no maximum" in tab.sentence
    at = tab.pixel("data", (2, 1))
    QTest.mouseDClick(tab.view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
    tab.wait_until_idle()
    assert tab.state.points.y[-1] == 0
    assert "reaches the maximum" in tab.sentence


def test_there_is_room_to_add_a_count_to_all_zeros(open_tab):
    tab = open_tab("glm", "zeros")
    tab.click("data", (-0.7, 2.2))
    assert tab.result.has_maximum


def test_dragging_a_point_sideways_ends_the_ridge(open_tab):
    tab = open_tab("glm", "ridge")
    assert tab.view.likelihood.ridge.visible
    tab.drag("data", (1, 3.6), (1.8, 3.6))
    assert tab.result.unique_maximum
    assert not tab.view.likelihood.ridge.visible


def test_a_new_family_keeps_edited_data_and_names_what_it_cannot_produce(open_tab):
    tab = open_tab("glm", "gaussian")
    tab.choose("family", "poisson")
    assert tab.state.points == SAMPLES["poisson"].points
    tab.click("data", (-1.5, 8))
    edited = tab.state.points
    tab.choose("family", "bernoulli")
    assert tab.state.points == edited
    assert "y must be 0 or 1" in tab.sentence
    assert tab.view.canvas.unsupported.visible
    tab.press("sample")
    assert "reaches the maximum" in tab.sentence
    assert not tab.view.sample.isVisible()


def test_a_generator_brings_its_family(open_tab):
    tab = open_tab("glm", "poisson")
    tab.press("generate")
    tab.choose("shape", "Exponential")
    assert tab.state.family == "exponential"
    assert tab.result.newton_steps


def test_a_typed_formula_shows_where_concavity_fails(open_tab):
    tab = open_tab("glm", "gaussian")
    assert not tab.view.likelihood.upwards.visible
    tab.type("a", "eta^2/2 + 2cos(eta)")
    assert "not concave" in tab.sentence
    assert tab.view.likelihood.upwards.visible
    tab.type("a", "eta^2 +")
    assert "The formula stops" in tab.sentence


def test_theta_dragged_out_of_the_domain_is_explained(open_tab):
    tab = open_tab("glm", "exponential")
    tab.drag("likelihood", tab.state.start, (-0.7, 0.55))
    assert "some η is not below 0" in tab.sentence
    assert tab.view.canvas.fitted.visible


def test_the_probe_and_the_player_move_the_distribution(open_tab):
    tab = open_tab("glm", "poisson")
    before = tab.result.probe_mean
    tab.drag("data", (1, 12), (-1, 12))
    assert tab.result.probe_mean < before / 2
    note = tab.view.canvas.note
    tab.press("first")
    tab.press("next")
    assert tab.sentence.startswith("Step 1")
    assert tab.view.canvas.note != note


@pytest.mark.parametrize(
    ("shown", "plots"),
    [
        ("likelihood", {"data", "likelihood"}),
        ("partition", {"data", "partition"}),
        ("curvature", {"partition", "likelihood"}),
    ],
)
def test_any_two_plots_can_have_the_full_height(open_tab, shown, plots):
    tab = open_tab("glm", "bernoulli")
    height = tab.view.canvas.height()
    tab.choose("show", shown)
    assert set(tab.view.shown_plots()) == plots
    assert all(plot.height() > 1.5 * height for plot in tab.view.shown_plots().values())


def test_a_typed_function_stays_in_sight_while_its_effect_is_concealed(open_tab):
    tab = open_tab("glm", "not-concave")
    tab.page.plot_area.conceal(True)
    assert all(graph.visible for graph in tab.view.partition.graphs)
    assert not tab.view.partition.negative.visible and not tab.view.likelihood.upwards.visible


def test_a_family_that_cannot_be_fitted_does_not_keep_the_last_ones_graphs(open_tab):
    tab = open_tab("glm", "bernoulli")
    tab.choose("family", "gaussian")
    tab.click("data", (0, -2.5))
    tab.choose("family", "poisson")
    assert tab.result is None
    assert not any(graph.visible for graph in tab.view.partition.graphs)


def test_with_several_features_a_drag_changes_only_the_entries_of_theta_on_show(open_tab):
    tab = open_tab("glm")
    tab.choose("example", "three-features")
    tab.view.edit(shown=[2])
    tab.wait_until_idle()
    plot, (intercept, first, second, third) = tab.view.likelihood, tab.state.start
    assert plot.axes[1].label == "slope θ₂" and "slice" in plot.caption
    tab.drag("likelihood", (intercept, second), tuple(tab.result.theta[[0, 2]]))
    assert tab.state.start[1::2] == (first, third)
    assert tab.state.start[::2] == pytest.approx(tab.result.theta[::2], abs=0.02)
