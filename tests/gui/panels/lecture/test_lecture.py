"""Scenes, presenting, themes and sizes."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from mlchalk.engine import topics
from mlchalk.engine.output import lectures
from mlchalk.engine.output.reveals import reveals
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.keys import native
from mlchalk.gui.widgets.table import TableView


def test_a_lecture_is_captured_saved_reopened_and_clicked_through(open_tab, picks, tmp_path):
    tab = open_tab("gda")
    tab.type("probe", "1, 1")
    tab.key(tab.view.plots["plane"], Qt.Key.Key_Plus)
    zoom = tab.view.plots["plane"].camera
    tab.command("capture")
    tab.type("scene-title", "<b>Conics</b>")
    tab.find(QPlainTextEdit, "scene-question").setPlainText("Which shape?")
    tab.press("hold-back")
    tab.window.workspace.open_tab("newton")
    tab.press("capture")
    tab.press("scene-up")
    tab.press("delete-scene")
    tab.press("restore-scene")
    tab.press("close")
    picks.extend([tmp_path / "talk.chalk"] * 2)
    tab.command("save")

    hall = open_tab("hinge")
    hall.command("open")
    hall.command("present")
    assert hall.window.isFullScreen() and not hall.page.side.isVisible()
    assert hall.page.topic.name == "newton" and hall.view.theme.scale >= 1.2
    hall.command("forward")
    assert (
        hall.window.presenter.stage.slide.heading.accessibleName() == "<b>Conics</b>\nWhich shape?"
    )
    assert hall.page.plot_area.concealed and not hall.view.boundary.visible
    hall.command("forward")
    assert hall.view.boundary.visible and hall.view.plots["plane"].camera == zoom
    hall.drag("plane", (1, 1), (0, 0))
    assert hall.find(QLineEdit, "probe").text() != "1, 1"
    hall.command("reset")
    assert hall.state.probe == (1, 1)
    hall.command("back")
    assert hall.page.plot_area.concealed
    hall.command("back")
    assert hall.page.topic.name == "newton"
    hall.command("stop-presenting")
    assert not hall.window.isFullScreen() and hall.page.side.isVisible()
    assert hall.window.workspace.open_tab("gda").side.isVisible()


@pytest.mark.parametrize("name", lectures.TITLES)
def test_a_ready_lecture_plays_to_its_end(shared_results, open_tab, name):
    tab = open_tab("gda")
    tab.command(name)
    tab.command("present")
    presenter = tab.window.presenter
    slide = presenter.stage.slide
    for index, scene in enumerate(presenter.scenes):
        for reveal in reveals(scene):
            assert (presenter.index, slide.reveal) == (index, reveal)
            for area, snapshot in zip(slide.areas, scene.snapshots, strict=True):
                assert area.result.state == snapshot.state and area.concealed != reveal.result
            for control in scene.controls:
                assert tab.find(QWidget, control), scene.title
            if slide.playing:
                presenter.forward()
            tab.command("forward")
    assert index >= 5


def test_every_tab_can_be_worked_by_keyboard_alone(open_tab, qapp):
    tab = open_tab("logistic")
    for name in topics.CATALOGUE:
        assert tab.page.topic.name == name
        reached, start = set(), tab.page.plot_area.snapshot()
        tab.command("picture")
        while qapp.focusWidget() not in reached:
            reached.add(qapp.focusWidget())
            tab.key(qapp.focusWidget(), Qt.Key.Key_Tab)
        controls = [
            control.focusProxy()
            for control in tab.page.form.controls.values()
            if control.isVisible()
        ]
        assert {*controls, *tab.view.shown_plots().values(), tab.page.examples} <= reached, name
        for plot in tab.view.shown_plots().values():
            for key in (Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_Return):
                tab.key(plot, key)
        assert tab.page.plot_area.snapshot() != start, name
        tab.command("next-tab")


def test_theme_and_size_change_while_running_and_keep_every_label(open_tab):
    tab = open_tab("gda")
    plane = tab.view.plots["plane"]
    words = plane.description()
    tab.command("dark")
    assert plane.grab().toImage().pixelColor(1, 1) == Style(dark=True).colour("paper")
    tab.command("larger")
    tab.command("larger")
    assert tab.page.examples.font().pixelSize() == 16
    tab.click("plane", (-2.5, 2.5))
    assert tab.state.points.xy[-1] == pytest.approx((-2.5, 2.5), abs=0.05)
    assert plane.description() == words
    tab.command("usual-size")
    assert tab.view.theme == Style(dark=True)


def luminance(colour: QColor):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(("dark", "strong"), list(itertools.product([False, True], repeat=2)))
def test_text_meets_wcag_aa(dark, strong):
    style = Style(dark, strong=strong)
    inks = (
        "ink",
        "muted",
        "accent",
        "positive",
        "negative",
        "model",
        "probe",
        "good",
        "bad",
        "gold",
    )
    for text, ground in itertools.product(inks, ("paper", "panel", "tint", "alarm")):
        low, high = sorted(luminance(style.colour(role)) for role in (text, ground))
        assert (high + 0.05) / (low + 0.05) >= 4.5, (text, ground)


def test_help_lists_the_shortcuts_and_no_two_actions_share_one(open_tab):
    tab = open_tab("gda")
    keys = [key.toString() for action in tab.window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    tab.command("keys")
    assert native("F5") in dict(tab.find(TableView, "keys").table.rows)["Present"]
    tab.press("close")
    for name in ("about", "conventions"):
        tab.command(name)
        tab.press("close")


SCALED = """
import sys
from pathlib import Path
from scripts.driver import Driver
tab, ratio = Driver.open("gda", home=Path(sys.argv[1])), float(sys.argv[2])
sheet, index = tab.page.working.sheet, int(tab.state.points.x.argmin())
assert tab.window.devicePixelRatioF() == ratio
assert abs(sheet.image.width() - ratio * sheet.width()) <= 1
at = tab.pixel("plane", tab.state.points.xy[index])
drawn = tab.view.plots["plane"].grab().toImage().pixelColor(at * ratio)
assert drawn == tab.view.theme.colour("negative"), drawn
tab.click("plane", tab.state.points.xy[index])
assert tab.page.plot_area.focus.selected == index
tab.window.close()
"""


@pytest.mark.parametrize("ratio", ["1", "1.5", "2"])
def test_at_each_scale_factor_the_working_is_sharp_and_clicks_land(ratio, tmp_path):
    environment = os.environ | {"QT_SCALE_FACTOR": ratio}
    command = [sys.executable, "-c", SCALED, tmp_path, ratio]
    run = subprocess.run(
        command, cwd=Path(__file__).parents[4], env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr


def test_the_scene_list_follows_the_clicker_and_undo_reveals_nothing(open_tab):
    tab = open_tab("gda")
    for _ in range(2):
        tab.command("capture")
    tab.press("hold-back")
    tab.click_row("scenes", 0)
    tab.press("close")
    for name in ("present", "forward", "undo", "redo"):
        tab.command(name)
    assert (
        tab.page.plot_area.concealed and tab.state == tab.window.workspace.scenes[1].snapshot.state
    )
    tab.command("stop-presenting")
    assert tab.window.show_scenes().list.currentRow() == 1
    tab.command("new")
    assert tab.window.presenter.index is None


def test_presenting_leaves_a_tab_and_its_zoom_as_they_were(open_tab):
    tab = open_tab("gda")
    tab.command("capture")
    tab.press("close")
    tab.type("probe", "2, 2")
    tab.key(tab.view.plots["plane"], Qt.Key.Key_Plus)
    before = tab.page.plot_area.snapshot()
    tab.command("present")
    assert tab.state != before.state
    tab.command("stop-presenting")
    assert tab.page.plot_area.snapshot() == before
