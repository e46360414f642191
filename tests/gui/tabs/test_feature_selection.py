from PySide6.QtCore import Qt


def test_clicking_the_last_relevant_feature_into_the_subset_gives_one_bit(open_tab):
    tab = open_tab("feature-selection")
    assert tab.result.subset_information == 0
    tab.click("race", (7, -1))
    assert (tab.state.subset, tab.result.subset_information) == ((2, 3, 5, 8), 1)
    tab.click("information", (2, 0.5))
    assert (tab.state.subset, tab.result.subset_information) == ((3, 5, 8), 0)


def test_the_relevant_features_are_chosen_by_keyboard(open_tab):
    tab = open_tab("feature-selection")
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Right, Qt.Key.Key_Return):
        tab.key(tab.view.grid, key)
    assert tab.result.backward_choice == [1, 3, 5, 8]


def test_the_last_relevant_feature_cannot_be_removed(open_tab):
    tab = open_tab("feature-selection")
    for feature in tab.state.relevant:
        tab.click("race", (feature - 1, 0))
    assert tab.state.relevant == (8,)
    assert "at least one feature" in tab.sentence


def test_each_step_shows_every_candidate(open_tab):
    tab = open_tab("feature-selection")
    tab.press("first")
    assert not tab.view.grid.scores.visible
    tab.press("next")
    assert len(tab.view.grid.scores.data[0]) == 3 * 8
    assert "from 8 tied" in tab.sentence
    tab.press("next")
    assert len(tab.view.grid.scores.data[0]) == 3 * 8 + 2 * 7


def test_more_rows_rescue_backward_search(open_tab):
    tab = open_tab("feature-selection", "few-rows")
    assert "no method finds" in tab.sentence
    tab.type("seeds", "20")
    tab.slide("rows", 0.3, 0.8)
    assert "only backward search" in tab.sentence
    assert tab.view.rates.data[1][1] == 100
