"""The clicker, the pointer and the pen, and the presenter's view."""

import json
import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from scripts.driver import LEFT, PLAIN, wait_until

Key = Qt.Key


def press(tab, *keys):
    for key in keys:
        wait_until(QApplication.activeWindow, 5)
        tab.key(QApplication.focusWidget() or QApplication.activeWindow(), key)


def test_next_reveals_then_plays_then_moves_on_and_back_retraces_it(present, scene):
    lift = scene("svm", hold_back=True, lines=["one", "two"], step=0, answer="So $w = 0$")
    tab, presenter, slide = present(lift, scene(title="The end"))
    (area,) = slide.areas
    assert area.concealed and not slide.lines.accessibleName()
    press(tab, Key.Key_Right)
    assert not area.concealed and area.focus.step == 0
    press(tab, Key.Key_Down, Key.Key_Space)
    assert slide.lines.accessibleName() == "one\ntwo" and not slide.playing
    QTest.keyClick(slide, Key.Key_Return)
    assert slide.playing and not slide.answer.accessibleName()
    QTest.keyClick(slide, Key.Key_PageDown)
    assert (presenter.index, area.focus.step, slide.playing) == (0, 100, False)
    assert slide.answer.accessibleName() == "So w = 0"
    press(tab, Key.Key_Right, Key.Key_Right)
    assert presenter.index == 1 and not slide.areas and "last" in presenter.stage.notice.text()
    press(tab, Key.Key_Left)
    assert (presenter.index, area.focus.step) == (0, 100) and slide.answer.accessibleName()
    press(tab, Key.Key_Up)
    assert area.focus.step == 0 and not slide.answer.accessibleName()
    press(tab, Key.Key_Backspace, Key.Key_PageUp, Key.Key_Left, Key.Key_Left)
    assert area.concealed and presenter.reveal == 0


def test_the_clicker_works_after_a_drag_and_return_in_a_field_only_commits(present, scene):
    tab, presenter, _ = present(scene("svm", controls=["C"], lines=["a", "b", "c"]))
    tab.slide("C", 0.5, 0.7)
    dragged = tab.state
    press(tab, Key.Key_Right)
    tab.view.plots["plane"].setFocus()
    press(tab, Key.Key_Space)
    assert presenter.reveal == 2 and tab.state == dragged
    tab.find(QLineEdit, "C").setFocus()
    tab.type("C", "25")
    assert (tab.state.C, presenter.reveal) == (25, 2)
    press(tab, Key.Key_Return)
    assert presenter.reveal == 3


def test_blank_and_jumps(present, scene):
    tab, presenter, _ = present(*(scene(title=f"Scene {n}") for n in range(1, 13)))
    stage = presenter.stage
    press(tab, Key.Key_B)
    assert stage.grab().toImage().pixelColor(stage.rect().center()) == QColor("black")
    press(tab, Key.Key_Right)
    assert not stage.is_blank and presenter.index == 0
    press(tab, Key.Key_1, Key.Key_0, Key.Key_Return)
    assert presenter.index == 9
    press(tab, Key.Key_9, Key.Key_9, Key.Key_Return)
    assert presenter.index == 9 and "no scene 99" in stage.notice.text()
    press(tab, Key.Key_Home, Key.Key_O, Key.Key_Right, Key.Key_Right)
    assert presenter.index == 0 and stage.overview.item(2).text() == "3. Scene 3"
    press(tab, Key.Key_Return)
    assert presenter.index == 2 and not stage.overview.isVisible()
    press(tab, Key.Key_O)
    tab.click_row("scene-overview", 4)
    assert presenter.index == 4
    press(tab, Key.Key_O, Key.Key_Escape)
    assert presenter.active and not stage.overview.isVisible()
    press(tab, Key.Key_End, Key.Key_Escape)
    assert presenter.index == 11 and not presenter.active


def test_the_pens_marks_stretch_with_the_slide_even_while_another_is_shown(present, scene):
    tab, presenter, _ = present(scene(title="One"), scene(title="Two"))
    stage = presenter.stage
    stage.resize(800, 600)
    press(tab, Key.Key_P)
    QTest.mousePress(stage.ink, LEFT, PLAIN, QPoint(200, 400))
    QTest.mouseMove(stage.ink, QPoint(300, 400))
    QTest.mouseRelease(stage.ink, LEFT, PLAIN, QPoint(300, 400))
    press(tab, Key.Key_P, Key.Key_Right)
    stage.resize(1200, 450)
    press(tab, Key.Key_Left)
    wait_until(lambda: not stage.busy, 5)
    picture = stage.grab().toImage()
    assert picture.pixelColor(440, 300) == QColor("#f0202a") != picture.pixelColor(250, 400)


def test_pointing_and_drawing_never_change_the_points(present, scene):
    tab, presenter, _ = present(scene("gda"), scene(title="Next"))
    stage, before = presenter.stage, tab.state
    plane = tab.view.plots["plane"]
    plane.tool = "brush"
    tab.click("plane", (-2.5, 2.5))
    on_point = plane.mapTo(stage, tab.pixel("plane", before.points.xy[0]))
    for key in (Key.Key_L, Key.Key_P):
        press(tab, key)
        under_mouse = stage.childAt(on_point)
        QTest.mousePress(under_mouse, LEFT, PLAIN, on_point)
        QTest.mouseMove(under_mouse, on_point + QPoint(40, 0))
        QTest.mouseRelease(under_mouse, LEFT, PLAIN, on_point + QPoint(40, 0))
        assert stage.grab().toImage().pixelColor(on_point + QPoint(39, 0)) == QColor("#f0202a")
    assert tab.state == before and len(stage.ink.strokes) == 1
    press(tab, Key.Key_Right)
    assert not stage.ink.strokes
    press(tab, Key.Key_Left)
    assert stage.ink.strokes
    press(tab, Key.Key_E, Key.Key_Escape)
    assert presenter.active and not stage.ink.isVisible()
    tab.click("plane", (-2.5, 2.5), Qt.KeyboardModifier.ControlModifier)
    assert len(tab.state.points) == len(before.points) + 1


def test_a_rehearsal_shows_notes_the_next_scene_and_a_clock(present, scene):
    first = scene("gda", hold_back=True, notes=r"Ask about $\Sigma$")
    tab, presenter, slide = present(first, scene(title="Later"), command="rehearse")
    view = presenter.view
    assert view.isVisible() and view.notes.accessibleName() == "Ask about Σ"
    assert not (view.notes.image.isNull() or view.next_scene.image.isNull())
    assert view.status.text().startswith("Next shows the result")
    wait_until(lambda: view.clock.text() != "0:00", 5)
    hidden = view.mirror.image
    press(tab, Key.Key_Space)
    assert slide.reveal.result and view.mirror.image != hidden

    frame, before = view.mirror.frame, tab.state.probe
    probe = tab.view.plots["plane"].mapTo(presenter.stage, tab.pixel("plane", before))
    at = frame.topLeft() + probe * (frame.width() / presenter.stage.width())
    QTest.mousePress(view.mirror, LEFT, PLAIN, at)
    QTest.mouseMove(view.mirror, at + QPoint(20, 0))
    QTest.mouseRelease(view.mirror, LEFT, PLAIN, at + QPoint(20, 0))
    assert tab.state.probe[0] > before[0]

    press(tab, Key.Key_Space)
    assert view.place.text() == "Scene 2 of 2" and view.next_scene.image.isNull()
    view.close()
    assert presenter.view is None and presenter.active


def test_code_covers_the_slide_and_a_text_scene_guards_the_tab_behind_it(open_tab, scene):
    tab = open_tab("gda")
    tab.type("probe", "2, 2")
    tab.window.workspace.set_scenes((scene(), scene("svm", hold_back=True)))
    for name in ("present", "reset", "undo", "forward", "code"):
        tab.command(name)
    stage = tab.window.presenter.stage
    assert stage.code is None and tab.window.workspace.snapshot("gda").state.probe == (2, 2)
    for name in ("forward", "code"):
        tab.command(name)
    assert "def " in stage.code.toPlainText()
    tab.command("forward")
    assert stage.code is None and tab.view.isVisible()


TWO_SCREENS = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from mlchalk.engine.output.session import Scene
from scripts.driver import Driver
tab = Driver.open("gda", home=Path(sys.argv[1]))
window, presenter = tab.window, tab.window.presenter
window.workspace.set_scenes((Scene(None, "Title"),))
laptop, hall = QApplication.screens()
window.move(laptop.geometry().topLeft())
tab.wait_until_idle()
for command, screens in (("present", (hall, laptop)), ("swap-screens", (laptop, hall))):
    window.commands[command].trigger()
    tab.wait_until_idle()
    assert (window.screen(), presenter.view.screen()) == screens, command
    assert presenter.stage.size() == window.screen().size(), command
presenter.stop()
tab.wait_until_idle()
assert (window.screen(), window.width()) == (laptop, 1280)
window.close()
"""


def test_with_two_screens_the_slides_take_the_second(tmp_path):
    screens = [
        {"name": "right", "x": 1440, "y": 0, "width": 1920, "height": 1080},
        {"name": "left", "x": 0, "y": 0, "width": 1440, "height": 900},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    # Qt splits this at each colon, so it cannot hold a whole path on Windows.
    platform = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    paths = {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[4]), *sys.path])}
    run = subprocess.run(
        [sys.executable, "-c", TWO_SCREENS, tmp_path],
        cwd=tmp_path,
        env=os.environ | platform | paths,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
