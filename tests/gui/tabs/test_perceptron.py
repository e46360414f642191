import pytest


def test_stepping_shows_each_score_and_mistake(open_tab):
    tab = open_tab("perceptron", "fewer")
    tab.press("first")
    tab.press("next")
    tab.press("next")
    assert "Plain scores it 0: mistake 2. Kernel scores it 1: correct." in tab.sentence
    tab.press("last")
    assert "2 mistakes, exactly its bound" in tab.sentence


def test_dragging_a_point_along_the_sequence_is_one_undo_step(open_tab):
    tab = open_tab("perceptron", "order")
    before = tab.state.points
    tab.drag("order", (9, 2), (2, 2), steps=7)
    assert tab.state.points == before.taken([0, 8, 1, 2, 3, 4, 5, 6, 7, 9])
    tab.press("undo")
    assert tab.state.points == before


def test_the_buttons_reorder(open_tab):
    tab = open_tab("perceptron", "tight")
    before = tab.state.points
    tab.click("plain", before.xy[3])
    for _ in range(3):
        tab.press("earlier")
    assert tab.state.points == before.taken([3, 0, 1, 2, 4, 5])
    assert (tab.result.mistakes, tab.result.bound) == (1, 2)
    tab.press("later")
    tab.press("reverse")
    assert tab.state.points == before.taken([5, 4, 2, 1, 3, 0])
    tab.press("shuffle")
    assert tab.state.points != before.taken([5, 4, 2, 1, 3, 0])


def test_clicking_a_bar_chooses_its_feature_map(open_tab):
    tab = open_tab("perceptron", "fewer")
    tab.click("maps", (3, 1))
    assert (tab.state.degree, tab.result.mistakes) == (2, 3)
    tab.click("maps", (0, 1))
    assert list(tab.view.shown_plots()) == ["plain", "maps", "proof"]


def test_points_that_cannot_be_separated_say_so_and_move_on_either_side(open_tab):
    tab = open_tab("perceptron", "inseparable")
    assert tab.sentence.count("cannot be separated") == 1
    assert not tab.view.mistakes.plain.bound.visible and tab.view.mistakes.kernel.bound.visible
    tab.drag("kernel", (1.2, 1), (1.2, -0.9))
    assert tab.sentence.count("cannot be separated") == 2


def test_a_prediction_leaves_no_room_for_its_answer(open_tab):
    tab = open_tab("perceptron")
    tab.panel("Practice")
    tab.choose("exercise", 0)
    extent = tab.view.plots["plain"].extent
    tab.view.plots["plain"].include([])
    tab.view.plots["plain"].reset_view()
    tab.wait_until_idle()
    assert tab.page.plot_area.concealed and tab.view.plots["plain"].extent == extent


def test_the_scores_follow_the_player(open_tab):
    tab = open_tab("perceptron", "many-features")
    points = tab.state.points
    assert (points.y * tab.view.scores.picks.xy[:, 0] > 0).all()
    tab.press("first")
    tab.press("next")
    assert tab.view.scores.picks.xy[:, 0] == pytest.approx(points.y[0] * points.X @ points.X[0])
