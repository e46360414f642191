import numpy as np
import pytest
from PySide6.QtCore import Qt


def test_newton_lands_in_one_step_wherever_the_start_is_dragged(open_tab):
    tab = open_tab("newton")
    view = tab.view.plane.extent
    tab.drag("plane", (0, 0), (3, -1))
    assert tuple(map(float, tab.state.start)) == pytest.approx((3, -1), abs=0.05)
    assert "(2, −4) in one step" in tab.sentence
    assert tab.view.plane.extent == view


def test_dragging_an_axis_past_the_other_reshapes_the_matrix_about_the_minimum(open_tab):
    tab = open_tab("newton")
    short = max(tab.result.ellipse.tips[1::2], key=sum)
    tab.drag("plane", short, (2, -2), steps=12)
    assert np.array(tab.state.A, float) == pytest.approx(np.diag([1, 0.5]), abs=0.03)
    assert tab.result.minimiser == pytest.approx((2, -4))
    tab.press("undo")
    assert tab.result.condition_number == 9


def test_dragging_the_minimum_changes_b_alone(open_tab):
    tab = open_tab("newton")
    A = tab.state.A
    tab.drag("plane", (2, -4), (1, -2))
    assert tab.result.minimiser == pytest.approx((1, -2), abs=0.05)
    assert A == tab.state.A


def test_a_step_size_dragged_past_the_limit_diverges(open_tab):
    tab = open_tab("newton")
    assert tab.result.marks["eta"] == pytest.approx({"best": 0.2, "limit": 2 / 9})
    tab.drag("factors", (0.19, 0.5), (0.25, 0.5))
    assert "past the limit 0.2222" in tab.sentence
    tab.slide("eta", 0.5, 0.2)
    assert "to a millionth" in tab.sentence


def test_a_typed_matrix_shows_what_goes_wrong(open_tab):
    tab = open_tab("newton")
    tab.type("A", "1 2; 2 1")
    assert "indefinite" in tab.sentence
    assert not tab.view.tips.visible
    tab.type("A", "1 2; 2 4")
    assert "singular" in tab.sentence
    assert tab.view.stationary_line.visible
    tab.type("A", "1 2 3")
    assert "Matrix A" in tab.sentence


def test_the_player_refits_the_model_and_halving_rescues_newton(open_tab):
    tab = open_tab("newton", "overshoot")
    assert "diverges" in tab.sentence
    tab.press("line_search")
    assert "Newton arrives" in tab.sentence
    tab.press("first")
    assert "goes 1/2 of the way" in tab.sentence
    tab.press("next")
    assert tab.view.section.note == "from step 1"
    assert tab.view.model.visible


def test_the_start_moves_by_keyboard(open_tab):
    tab = open_tab("newton")
    tab.key(tab.view.plane, Qt.Key.Key_Space)
    tab.key(tab.view.plane, Qt.Key.Key_Right)
    assert tab.state.start[0] > 0


def test_a_concealed_minimum_cannot_be_found_by_dragging(open_tab):
    tab = open_tab("newton")
    before = tab.state
    tab.page.plot_area.conceal(True)
    tab.drag("plane", (2, -4), (1, -2))
    assert tab.state == before
