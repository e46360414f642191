"""What every tab shares, tried on one of them."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea, QTextBrowser

from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.topics import algorithm_source
from mlchalk.engine.topics.gda.result import Result
from mlchalk.gui.widgets.slider import Slider
from mlchalk.gui.widgets.table import TableView
from scripts.driver import LEFT, PLAIN, turn_wheel, wait_until

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier
EMPTY_SPOT = (-2.5, 2.5)


@pytest.fixture
def tab(open_tab):
    return open_tab("gda")


def test_a_click_adds_a_point_where_it_lands_and_shift_adds_the_other_class(tab):
    count = len(tab.state.points)
    tab.click("plane", EMPTY_SPOT)
    tab.click("plane", (2, -2.5), SHIFT)
    assert len(tab.state.points) == count + 2
    assert tab.state.points.xy[-2:] == pytest.approx(np.array([EMPTY_SPOT, (2, -2.5)]), abs=0.03)
    assert tab.state.points.y[-2:].tolist() == [1, -1]


def test_a_whole_drag_is_one_step_to_undo_and_the_axes_hold_still(tab):
    tab.click("plane", EMPTY_SPOT)
    before, extent = tab.state, tab.view.plots["plane"].extent
    tab.drag("plane", EMPTY_SPOT, (0, -2.5), steps=8)
    after = tab.state
    assert after.points.xy[-1] == pytest.approx((0, -2.5), abs=0.04)
    assert tab.view.plots["plane"].extent == extent
    tab.command("undo")
    assert tab.state == before
    tab.command("redo")
    assert tab.state == after


def test_points_are_added_moved_flipped_and_deleted_by_keyboard(tab):
    plane, start = tab.view.plots["plane"], tab.state.points
    tab.key(plane, Key.Key_A)
    added = tab.state.points.xy[-1]
    tab.key(plane, Key.Key_Right)
    tab.key(plane, Key.Key_F)
    assert tab.state.points.xy[-1][0] > added[0] + 0.05
    assert tab.state.points.y[-1] == -1
    tab.key(plane, Key.Key_Delete)
    assert tab.state.points == start


def test_a_double_click_flips_a_point(tab):
    points = tab.state.points
    index = int(points.x.argmin())
    QTest.mouseDClick(
        tab.view.plots["plane"].viewport(), LEFT, pos=tab.pixel("plane", points.xy[index])
    )
    assert tab.state.points == points.flipped(index)


def test_brushing_stops_with_the_mouse_and_erasing_removes(tab):
    count = len(tab.state.points)
    tab.press("brush")
    tab.drag("plane", (-2.8, 2.8), (-1, 2.8), steps=10)
    brushed = len(tab.state.points)
    QTest.mouseMove(tab.view.plots["plane"].viewport(), tab.pixel("plane", (0, 0)))
    tab.wait_until_idle()
    assert count + 10 < brushed == len(tab.state.points)
    tab.press("erase")
    tab.drag("plane", (-2.8, 2.8), (-1, 2.8), steps=10)
    assert len(tab.state.points) < brushed - 5
    tab.press("undo")
    tab.press("undo")
    assert len(tab.state.points) == count


def test_clearing_says_what_is_missing_and_new_points_recover(tab):
    tab.drag("plane", EMPTY_SPOT, (2, -2))
    tab.press("clear")
    assert len(tab.state.points) == 0
    assert "missing" in tab.sentence and not tab.view.boundary.visible
    QTest.mouseMove(tab.view.plots["plane"].viewport(), QPoint(200, 200))
    tab.press("generate")
    tab.choose("shape", "Rings")
    tab.type("count", "44")
    assert len(tab.state.points) == 44
    assert tab.result.boundary == "ellipse"


def test_coordinates_can_be_typed_and_a_slip_changes_nothing(tab):
    tab.press("coordinates")
    table = tab.find(TableView, "points")

    def type_cell(text):
        table.setCurrentIndex(table.model().index(2, 1))
        table.edit(table.currentIndex())
        editor = table.findChildren(QLineEdit)[-1]
        editor.setText(text)
        tab.key(editor, Key.Key_Return)

    type_cell("1/8")
    assert tab.state.points.xy[2, 0] == 0.125
    type_cell("1.2.3")
    assert tab.state.points.xy[2, 0] == 0.125


def test_refused_text_stays_to_be_mended_and_loses_nothing(tab):
    before = tab.state
    tab.type("probe", "1, two")
    field = tab.find(QLineEdit, "probe")
    assert "probe" in tab.sentence and "two" in tab.sentence
    assert (tab.state, field.text()) == (before, "1, two")
    tab.key(field, Key.Key_Escape)
    assert field.text() == "-0.1, 0.3"
    assert "ellipse" in tab.sentence


@pytest.mark.parametrize("locale", ["de_DE", "en_US"])
def test_a_number_field_reads_alike_in_every_locale(open_tab, locale):
    QLocale.setDefault(QLocale(locale))
    try:
        tab = open_tab("svm")
        for index, text in enumerate(["0.05", "0,05", "5e-2", "1/20"], 2):
            tab.type("C", str(index))
            tab.type("C", text)
            assert tab.state.C == 0.05
        tab.type("C", "1,000")
        assert "ambiguous" in tab.sentence
    finally:
        QLocale.setDefault(QLocale.c())


def test_zooming_far_out_is_bounded_and_is_not_a_step_to_undo(tab):
    plane = tab.view.plots["plane"]
    preferences = plane.extent
    for _ in range(80):
        turn_wheel(plane.viewport(), QPoint(200, 200), -1)
    plane.repaint()
    assert 100 < np.ptp(plane.extent[0]) / np.ptp(preferences[0]) < 2000
    assert not tab.page.store.history.can_undo
    tab.key(plane, Key.Key_0)
    assert np.array(plane.extent) == pytest.approx(np.array(preferences), abs=0.3)


def test_after_a_reset_the_field_picture_and_table_agree(tab):
    numbers, start = tab.panel("Numbers"), tab.state
    rows = numbers.view.table.rows
    tab.type("probe", "2, 2")
    assert str(numbers.view.table.rows) != str(rows)
    tab.press("reset")
    assert tab.state == start
    assert tab.find(QLineEdit, "probe").text() == "-0.1, 0.3"
    assert tuple(tab.view.plots["plane"].probe.data[0]) == start.probe
    assert str(numbers.view.table.rows) == str(rows)


def test_a_table_is_copied_with_all_its_digits(tab):
    tab.key(tab.panel("Numbers").view, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert f"\t{tab.result.probe_probability!r}\n" in QApplication.clipboard().text()


@pytest.mark.reads_working
def test_the_working_follows_the_numbers_and_can_be_read_as_text(tab):
    image = tab.page.working.sheet.image.copy()
    tab.type("probe", "1.25, 1")
    assert tab.page.working.sheet.image != image
    tab.command("as-text")
    assert "1.25" in tab.page.working.text.toPlainText()


@pytest.mark.reads_working
@pytest.mark.parametrize("scrolled", [0, 301])
def test_the_working_follows_a_drag_in_the_part_that_is_in_sight(open_tab, scrolled):
    tab = open_tab("logistic")
    sheet, slider = tab.page.working.sheet, tab.find(Slider, "eta")
    area = tab.find(QScrollArea, "lesson")
    area.verticalScrollBar().setValue(scrolled)

    def in_sight():
        tab.wait_until_idle()
        image = area.viewport().grab().toImage()
        return np.array(image.constBits(), int)

    before = in_sight()
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(round(slider.x_of(0.2)), 12))
    during = in_sight()
    assert sheet.patch is not None
    QTest.mouseRelease(slider, LEFT, PLAIN, QPoint(round(slider.x_of(0.2)), 12))
    after = in_sight()
    assert sheet.patch is None
    assert np.abs(during - after).max() < 100 < np.abs(during - before).max()


@pytest.fixture
def endless(monkeypatch):
    """Makes the computation run until it is cancelled."""

    def spin(self):
        while True:
            checkpoint(0.5)
            threading.Event().wait(0.005)

    return lambda: monkeypatch.setattr(Result, "compute_fast", spin)


def test_long_work_shows_progress_and_can_be_cancelled_and_resumed(tab, endless, monkeypatch):
    endless()
    tab.page.plot_area.edit({"probe": (1, 1)})
    wait_until(tab.page.activity.isVisible)
    tab.press("cancel")
    assert "Cancelled" in tab.sentence
    assert tab.state.probe == (1, 1)
    monkeypatch.undo()
    tab.press("resume")
    assert tab.result.state.probe == (1, 1)


def test_cancelling_a_new_picture_says_so(tab, endless):
    endless()
    tab.page.store.choose("line")
    wait_until(lambda: tab.page.activity.isVisible() and tab.sentence == "Computing…")
    tab.press("cancel")
    assert "Cancelled" in tab.sentence


def test_topics_fold_by_group_and_can_be_searched(tab):
    topics = tab.window.topic_list

    def click(item):
        topics.tree.scrollToItem(item)
        middle = topics.tree.visualItemRect(item).center()
        QTest.mouseClick(topics.tree.viewport(), Qt.MouseButton.LeftButton, pos=middle)
        tab.wait_until_idle()

    click(topics.groups["Theory"])
    assert topics.tree.visualItemRect(topics.items["vc-dimension"]).isEmpty()
    assert tab.page.topic.name == "gda"
    tab.command("find-topic")
    QTest.keyClicks(topics.search, "HOEFF")
    assert [name for name, item in topics.items.items() if not item.isHidden()] == [
        "uniform-convergence"
    ]
    assert tab.page.topic.name == "gda"
    tab.key(topics.search, Qt.Key.Key_Return)
    assert (tab.page.topic.name, topics.search.text()) == ("uniform-convergence", "")
    click(topics.items["newton"])
    assert tab.page.topic.name == "newton"


def test_the_algorithm_stands_beside_the_working_and_is_put_away_for_a_problem(tab):
    tab.press("code")
    assert (
        tab.find(QTextBrowser, "algorithm").toPlainText().strip() == algorithm_source("gda").strip()
    )
    assert tab.page.working.isVisible() and not tab.view.isVisible()
    tab.type("probe", "2, 2")
    assert tab.result.state.probe == (2, 2)
    tab.panel("Practice")
    tab.press("new-problem")
    assert not tab.page.code.isVisible() and not tab.page.code_button.isEnabled()
    tab.press("end-practice")
    assert tab.view.isVisible()


def test_closing_in_the_middle_of_long_work_stops_it(tab, endless):
    endless()
    tab.page.plot_area.edit({"probe": (1, 1)})
    job = tab.page.plot_area.solver.quick.running
    tab.window.close()
    assert job.future.done()


def test_play_keeps_one_pace_however_often_it_is_pressed(open_tab):
    tab = open_tab("logistic")
    player = tab.page.plot_area.player
    for _ in range(7):
        player.toggle()
    assert player.playing
    wait_until(lambda: tab.page.plot_area.focus.step >= 2)
    player.toggle()
    step = tab.page.plot_area.focus.step
    QTest.qWait(250)
    assert not player.playing and tab.page.plot_area.focus.step == step


def test_an_arrow_key_moves_no_point_of_a_new_example(tab):
    tab.click("plane", tab.state.points.xy[0])
    tab.choose("example", "line")
    state = tab.state
    tab.key(tab.view.plots["plane"], Key.Key_Right)
    assert tab.state == state
