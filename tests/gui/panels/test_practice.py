"""A problem in parts, and answers on its figure."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from mlchalk.engine.core.problems import Boundary, Figure, Marks, Part, Picked, Placed, Problem
from mlchalk.engine.grading import practice
from scripts.driver import LEFT, PLAIN

Key = Qt.Key
POINTS = [(1, 1), (2, 6), (7, 3), (8, 8)]


def start(tab, kind, seed="3"):
    panel = tab.panel("Practice")
    tab.type("problem-seed", seed)
    tab.choose("exercise", kind)
    return panel.problem.sheet


def on_figure(tab, *answers):
    parts = tuple(Part("Show it.", each, ("One.", "Two."), ("So.",)) for each in answers)
    figure = Figure("x", "y", (0, 10), (0, 10), [Marks("points", POINTS)], is_numbered=True)
    drawn = practice.set_problem(tab.page.topic, "any", Problem({}, "Look.", parts, figure=figure))
    sheet = tab.panel("Practice").show_problem(drawn, "A figure").sheet
    tab.wait_until_idle()
    return sheet


def pixel(plot, at):
    return QPoint(*plot.pixels(*at)[0].round().astype(int).tolist())


def click(tab, plot, at):
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, pixel(plot, at))
    tab.wait_until_idle()


def drag(tab, plot, start, end):
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, pixel(plot, start))
    for at in np.linspace(start, end, 3)[1:]:
        QTest.mouseMove(plot.viewport(), pixel(plot, at))
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, pixel(plot, end))
    tab.wait_until_idle()


def legend(plot):
    return [layer.name for layer in plot.named_layers()]


@pytest.fixture
def tab(open_tab):
    return open_tab("k-means")


def test_a_later_part_follows_from_the_students_own_answer_until_that_changes(tab):
    sheet = start(tab, "one-step")
    first, second = sheet.boxes
    X = sheet.drawn.problem.figure.points
    tab.answer("answer-a", "1, 2")
    tab.answer("answer-b", second.blank.typed(X[:2].mean(axis=0)))
    assert first.verdict.message.startswith("Not right")
    assert second.verdict.message == "Correct, given your earlier answer."
    assert not second.solution.isVisible()
    tab.answer("answer-a", first.blank.typed(first.blank.right))
    assert second.verdict.message == "" and tab.page.plot_area.concealed
    tab.key(second.field, Key.Key_Return)
    assert not second.verdict.message.startswith("Correct")


def test_solutions_come_in_order_and_the_tabs_picture_comes_last(tab):
    sheet = start(tab, "inertia")
    sheet.focus_part(1)
    tab.press("solution")
    assert [box.solution.isVisible() for box in sheet.boxes] == [True, False]
    assert not sheet.boxes[1].solution.accessibleName() and not tab.view.isVisible()
    tab.press("solution")
    assert "Answer" in sheet.boxes[1].solution.accessibleName()
    assert tab.view.isVisible() and sheet.view.statement.isVisible()
    assert tab.result.state == sheet.drawn.state


def test_a_formula_is_previewed_beside_its_symbols(tab):
    box = start(tab, "one-more").boxes[0]
    assert "mu is the old centre" in box.asks.accessibleName()
    for text, is_read in (("(mu + x) / 2", True), ("(mu + q", False)):
        box.field.setPlainText(text)
        tab.wait_until_idle()
        assert box.editor.preview.isVisible() == is_read != box.editor.problem.isVisible()


def test_mixed_problems_change_their_kind_and_a_seed_gives_one_again(tab):
    panel, drawn = tab.panel("Practice"), []
    tab.type("problem-seed", "1")
    for _ in range(3):
        drawn.append(panel.problem.drawn)
        tab.press("new-problem")
    assert drawn[0].kind != drawn[1].kind != drawn[2].kind
    tab.type("problem-seed", "1")
    assert panel.problem.drawn.problem.text == drawn[0].problem.text
    tab.type("problem-seed", "x")
    assert tab.page.point.is_problem and tab.page.point.isVisible()


def test_points_are_picked_by_mouse_keys_or_typing(tab):
    sheet = on_figure(tab, Picked((2, 3)))
    plot = sheet.view.plot
    for at in (POINTS[3], POINTS[1], POINTS[3]):
        click(tab, plot, at)
    assert sheet.answers == ["2"]
    sheet.boxes[0].field.setPlainText("1, 3")
    assert np.array_equal(plot.tools[0].yours.data[0], [1, 7])
    sheet.focus_part(0)
    tab.command("picture")
    assert plot.hasFocus()
    for key in (Key.Key_Delete, Key.Key_Right, Key.Key_Right, Key.Key_Return):
        tab.key(plot, key)
    assert sheet.answers == ["2"] and "right answer" not in legend(plot)
    tab.press("solution")
    assert "right answer" in legend(plot) and plot.isVisible()
    click(tab, plot, POINTS[0])
    assert sheet.answers == ["2"]
    tab.press("practice-picture")
    assert tab.view.isVisible() and not plot.isVisible()


def test_a_marker_and_a_line_each_answer_their_own_part(tab):
    sheet = on_figure(tab, Placed((4, 5)), Boundary((1, 1, -10)))
    plot, (place, line) = sheet.view.plot, sheet.boxes
    click(tab, plot, (6, 6))
    drag(tab, plot, (6, 6), (3.6, 5))
    tab.key(plot, Key.Key_Right)
    assert place.blank.read(sheet.answers[0]) == pytest.approx((3.8, 5), abs=0.1)
    tab.press("practice-check")
    assert place.verdict.message == "Correct." and sheet.current == 1
    drag(tab, plot, (1, 7), (7, 1))
    tab.press("practice-check")
    assert "direction is right" in line.verdict.message
    drag(tab, plot, (4, 4), (5, 5))
    assert line.blank.points(sheet.answers[1]) == pytest.approx(np.array([(2, 8), (8, 2)]), abs=0.1)
    tab.press("practice-check")
    assert line.verdict.message == "Correct." and "right answer to (b)" in legend(plot)


def test_a_line_is_drawn_by_keys_or_by_two_clicks(tab):
    sheet = on_figure(tab, Boundary((1, -1, 0)))
    plot, blank = sheet.view.plot, sheet.boxes[0].blank
    for key in (Key.Key_Space, Key.Key_Down, Key.Key_Space, Key.Key_Up):
        tab.key(plot, key)
    (_, low), (_, high) = blank.points(sheet.answers[0])
    assert low < 5 < high
    tab.key(plot, Key.Key_Delete)
    assert sheet.answers == [""] and not plot.tools[0].yours.visible
    click(tab, plot, (3, 3))
    click(tab, plot, (9, 9))
    assert blank.judge(sheet.answers[0]).verdict == "correct"
