import pytest


def test_dragging_the_degree_trades_variance_for_bias(open_tab):
    tab = open_tab("bias-variance")
    before = tab.result.errors
    tab.drag("degrees", (10, 0.3), (1, 0.3))
    assert tab.state.degree == 1
    assert tab.result.variance < before.variance and tab.result.bias_squared > before.bias2


def test_the_player_adds_one_resampled_fit_at_a_time(open_tab):
    tab = open_tab("bias-variance")
    for button in ("first", "next", "next"):
        tab.press(button)
    assert len(tab.view.fits.data[1]) == 2
    assert tab.view.chosen.data[1] == pytest.approx(tab.result.resampled_y[1])


def test_clicking_a_bar_holds_out_that_fold(open_tab):
    tab = open_tab("bias-variance", "folds")
    tab.click("folds", (2, 0.05))
    assert "Fold 2 of 5" in tab.sentence
    assert tab.view.chosen.data[0] == pytest.approx(tab.result.x[tab.result.folds == 1])


def test_forgetting_the_truth_takes_away_what_needs_it(open_tab):
    tab = open_tab("bias-variance", "balance")
    points = tab.state.points
    tab.choose("truth", "unknown")
    assert tab.state.points == points
    assert not tab.view.truth.visible and not any(band.visible for band in tab.view.degrees.bands)
    assert "Cross-validation chooses" in tab.sentence
