"""What is in sight beside a question, and where the keyboard is."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QTextBrowser

from mlchalk.engine.course import PAPERS, questions
from scripts.driver import LEFT, PLAIN, wait_until
from tests.gui.panels.test_course import give, go_to, panel_of

Key = Qt.Key


@pytest.fixture
def tab(open_tab):
    tab = open_tab("gda")
    wait_until(tab.window.isActiveWindow, 5)
    return tab


def press_keys(tab, *keys):
    for key in keys:
        tab.key(QApplication.focusWidget(), key)


def test_typing_after_a_click_on_a_question_goes_into_its_answer(tab):
    tab.press("paper-midterm")
    for _ in range(2):  # another question, and then the one that is open
        tab.click_row("questions", 1)
        QTest.keyClicks(QApplication.focusWidget(), "2")
    assert (panel_of(tab).part.name, panel_of(tab).editor.text()) == ("midterm-1b", "22")


def test_arrows_browse_the_questions_and_enter_carries_on_at_the_end_of_the_answer(tab):
    QTest.keyClicks(go_to(tab, "midterm-2").editor.field, "X^T")
    tab.window.course.list.list.setFocus()
    press_keys(tab, Key.Key_Up, Key.Key_Up, Key.Key_Down, Key.Key_Down, Key.Key_Return, Key.Key_Y)
    assert panel_of(tab).editor.text() == "X^Ty"


def test_a_space_after_the_last_hint_gives_nothing_away(tab):
    panel = go_to(tab, "homework-1a-w")
    tab.press("course-hint")
    assert panel.editor.field.hasFocus()
    press_keys(tab, Key.Key_Tab, Key.Key_Tab, *[Key.Key_Space] * (len(panel.hints) + 1))
    assert all(hint.isVisible() for hint in panel.hints) and panel.editor.text() == "  "
    assert tab.page.plot_area.concealed and not panel.solution.isVisible()


def test_tab_goes_from_the_answer_through_the_buttons(tab):
    go_to(tab, "midterm-3b")
    visited = []
    for _ in range(5):
        press_keys(tab, Key.Key_Tab)
        visited.append(QApplication.focusWidget().accessibleName())
    assert visited == ["Check", "Hint", "Picture", "Solution", "Next ›"]


def test_a_choice_can_be_made_by_keyboard_alone(tab):
    panel = go_to(tab, "midterm-6a")
    assert panel.editor.text() == ""
    press_keys(tab, Key.Key_Down, Key.Key_Tab, Key.Key_Down, Key.Key_Return)
    assert panel.editor.text() == "A 1" and panel.verdict.isVisible()


def test_a_long_proof_scrolls_to_the_step_that_the_keyboard_is_on(tab):
    tab.window.resize(1280, 600)
    bank = go_to(tab, "midterm-3a").editor.bank
    last = bank.visualItemRect(bank.item(bank.count() - 1)).center()
    assert not bank.viewport().visibleRegion().contains(last)
    press_keys(tab, Key.Key_End)
    assert bank.viewport().visibleRegion().contains(last)


def test_a_double_click_adds_one_step(tab):
    editor = go_to(tab, "midterm-3b").editor
    tab.click_row("steps", 0)
    QTest.mouseDClick(editor.bank.viewport(), LEFT, PLAIN, QPoint(30, 10))
    QTest.mouseRelease(editor.bank.viewport(), LEFT, PLAIN, QPoint(30, 10))
    assert editor.text() == "A"


def test_a_part_that_gives_others_away_can_be_passed_over(tab):
    go_to(tab, "midterm-1a")
    give(tab, panel_of(tab).part.answer.right)
    assert not go_to(tab, "midterm-1a-proof").editor.isVisible()
    assert QApplication.focusWidget().objectName() == "open-anyway"
    assert not tab.find(QPushButton, "course-solution").isEnabled()
    tab.press("next-part")
    assert panel_of(tab).part.name == "midterm-1b"


def test_the_field_shows_every_line_however_full_the_panel_is(tab):
    panel = go_to(tab, "midterm-4a")
    for _ in panel.hints:
        tab.press("course-hint")
    tab.press("course-solution")
    for _ in range(6):
        QTest.keyClicks(panel.editor.field, "= 1")
        tab.key(panel.editor.field, Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert panel.editor.field.verticalScrollBar().maximum() == 0


@pytest.mark.parametrize("name", ["homework-1b", "homework-4", "midterm-1a", "midterm-2"])
def test_a_plot_takes_the_room_of_those_that_are_put_away(tab, name):
    go_to(tab, name)
    (plot,) = tab.view.shown_plots().values()
    assert plot.width() > 0.95 * tab.view.width()
    tab.press("show-picture")
    assert all(
        0.3 < each.width() / tab.view.width() < 0.7 for each in tab.view.shown_plots().values()
    )


def test_a_right_answer_does_not_show_a_picture_that_answers_the_next_question(tab):
    go_to(tab, "homework-2b")
    give(tab, "0.235")
    assert tab.page.plot_area.concealed and "2c(i)" in tab.sentence
    go_to(tab, "homework-2c1")
    give(tab, "0.3")
    go_to(tab, "homework-2b")
    assert not tab.page.plot_area.concealed


@pytest.mark.parametrize("paper", PAPERS)
def test_a_picture_answers_only_questions_on_its_own_tab(paper):
    topic_of = {each.number: each.parts[0].topic for each in questions.paper(paper)}
    for question in questions.paper(paper):
        assert {topic_of[n] for n in question.picture_answers} <= {topic_of[question.number]}


def test_points_generated_beside_a_question_leave_the_students_own(tab):
    tab.type("probe", "2, 2")
    own, panel = tab.state, go_to(tab, "midterm-6a")
    given = tab.state.points
    tab.press("generate")
    tab.type("count", "12")
    assert tab.state.points != given and panel_of(tab) is panel and tab.page.plot_area.concealed
    tab.window.close_course()
    assert tab.state == own


def test_a_formula_with_no_boundary_is_said_to_have_none(tab):
    go_to(tab, "homework-1a-w")
    give(tab, "sum_i alpha_i phi(x_i)")
    assert "no curve" in tab.window.course.trial.note


def test_a_curve_far_from_the_right_one_is_in_sight(tab):
    go_to(tab, "midterm-5")
    give(tab, "log(2/delta) / (2 gamma^2)")
    trial = tab.window.course.trial
    assert trial.extent[1][1] > min(trial.yours.data[1])


def test_plots_that_come_back_are_the_same_size_as_before(tab):
    go_to(tab, "midterm-3b")
    tab.press("show-picture")
    areas = [plot.width() * plot.height() for plot in tab.view.shown_plots().values()]
    assert len(areas) == 4 and max(areas) < 1.05 * min(areas)


def test_the_perceptrons_buttons_go_with_the_plot_beside_them(tab):
    go_to(tab, "midterm-6b")
    assert not tab.view.earlier.isVisible()
    tab.press("show-picture")
    assert tab.view.earlier.isVisible()


def test_the_code_is_in_a_fixed_width_font(tab):
    tab.press("code")
    metrics = tab.find(QTextBrowser, "algorithm").fontMetrics()
    assert metrics.horizontalAdvance("iiii") == metrics.horizontalAdvance("MMMM")
