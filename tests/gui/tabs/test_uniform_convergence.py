import pytest
from PySide6.QtCore import Qt


def test_dragging_the_start_past_n_leaves_no_coin_picked_out(open_tab):
    tab = open_tab("uniform-convergence")
    assert "7.83%" in tab.sentence
    assert len(tab.view.coins.exits.data[0]) == tab.result.coins_leaving > 50
    tab.drag("coins", (100, 0.3), (420, 0.3))
    assert tab.state.start == pytest.approx(420, abs=3)
    assert tab.result.union_bound < 0.05
    assert not tab.view.coins.exits.visible
    tab.press("undo")
    assert tab.state.start == 100


def test_the_start_moves_by_keyboard_on_the_second_plot(open_tab):
    tab = open_tab("uniform-convergence")
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Right):
        tab.key(tab.view.plots["chance"], key)
    assert 100 < tab.state.start < 140


def test_one_coin_is_tossed_step_by_step(open_tab):
    tab = open_tab("uniform-convergence", "one-coin")
    tab.press("first")
    assert "Nothing has been tossed" in tab.sentence
    for _ in range(3):
        tab.press("next")
    assert "Toss 3 is tails: the mean is 2/3" in tab.sentence
    assert tab.view.coins.note == "H H T"
    assert len(tab.view.coins.tosses.data[0]) == 3


def test_tossing_again_changes_the_coins_and_not_the_exact_chance(open_tab):
    tab = open_tab("uniform-convergence")
    before = tab.result
    tab.press("again")
    assert tab.result.exact_probability == before.exact_probability
    assert (tab.result.coins.heads != before.coins.heads).any()


def test_dragging_gamma_lengthens_the_horizon_and_the_experiments_finish(open_tab):
    tab = open_tab("uniform-convergence")
    tab.choose("show", "growth")
    assert set(tab.view.shown_plots()) == {"coins", "growth"}
    tab.drag("growth", (0.1, 1000), (0.04, 1000))
    assert float(tab.state.gamma) == pytest.approx(0.04, abs=0.002)
    assert tab.result.coins.tossed == tab.state.horizon > tab.result.tosses_needed > 2000
