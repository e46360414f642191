"""The scene editor, by mouse and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit, QTreeWidgetItemIterator

from mlchalk.engine.output.session import Line
from scripts.driver import LEFT, PLAIN


def open_editor(open_tab, page):
    tab = open_tab("svm")
    tab.command("capture")
    editor = tab.window.show_scenes()
    editor.pages.setCurrentWidget(getattr(editor, page))
    tab.wait_until_idle()
    return tab, editor


def click_item(tab, tree, start, column=0):
    """Clicks the tick box, or the start, of the first row whose text starts so."""
    rows = (each.value() for each in QTreeWidgetItemIterator(tree))
    item = next(row for row in rows if row.text(0).startswith(start))
    tree.scrollToItem(item)
    box = tree.visualRect(tree.indexFromItem(item, column))
    box.setWidth(20)
    QTest.mouseClick(tree.viewport(), LEFT, PLAIN, box.center())
    tab.wait_until_idle()


def test_lines_are_taken_from_the_working_and_written(open_tab):
    tab, editor = open_editor(open_tab, "lines")
    before = editor.preview.image
    click_item(tab, editor.lines.working, "Formula:")
    tab.press("add-block")
    tab.press("add-line")
    field = tab.find(QPlainTextEdit, "line-text")
    QTest.keyClicks(field, r"So $\frac{1$")
    assert "braces" in editor.message.text()
    tab.key(field, Qt.Key.Key_Backspace)
    QTest.keyClicks(field, "}{2}$")
    tab.press("line-up")
    tab.key(editor.lines.list, Qt.Key.Key_Space)
    (scene,) = tab.window.workspace.scenes
    assert scene.lines == (
        Line(r"So $\frac{1}{2}$", waits=False),
        Line(block="the-primal/formula-1.1"),
    )
    assert not editor.message.text() and editor.preview.image != before
    whole = editor.preview.image
    tab.press("preview-back")
    assert editor.preview.image != whole
    tab.press("remove-line")
    assert tab.window.workspace.scenes[0].lines == scene.lines[1:]


def test_plots_layers_and_legend_entries_are_ticked_off_and_on(open_tab):
    tab, editor = open_editor(open_tab, "picture")
    before = tab.window.workspace.scenes[0]
    boxes = [("Feature space", 0), ("margins", 0), ("free", 1), ("after the title", 0)]
    for start, column in boxes:
        click_item(tab, editor.picture.parts, start, column)
    (scene,) = tab.window.workspace.scenes
    assert (scene.plots, scene.hidden_layers) == (("plane",), ("plane/margins",))
    assert scene.hidden_legend == ("plane/free", "plane/note")
    for start, column in boxes:
        click_item(tab, editor.picture.parts, start, column)
    assert tab.window.workspace.scenes == (before,)
    editor.picture.controls.setCurrentRow(0)
    tab.key(editor.picture.controls, Qt.Key.Key_Space)
    assert tab.window.workspace.scenes[0].controls == before.controls[1:]


def test_a_second_side_keeps_its_setting_through_a_recapture(open_tab):
    tab, editor = open_editor(open_tab, "beside")
    tab.press("side-by-side")
    editor.beside.findChild(type(editor.words.title), "C").setFocus()
    tab.type("C", "0.05")
    tab.click("plane", (0, 1.8))
    tab.press("recapture")
    (scene,) = tab.window.workspace.scenes
    assert scene.differences == ["C"] and scene.beside.state.C == 0.05
    assert scene.beside.state.points == tab.state.points
    tab.window.workspace.open_tab("gda")
    tab.press("capture-beside")
    assert "one topic" in editor.message.text()
    tab.press("recapture")
    assert tab.window.workspace.scenes[0].beside is None
    tab.press("text-scene")
    tab.press("copy-scene")
    assert [bool(each.snapshot) for each in tab.window.workspace.scenes] == [True, False, False]
