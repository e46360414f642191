import gc
import linecache
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog


def test_the_source_of_an_imported_module_is_not_kept(qapp, tmp_path, monkeypatch):
    (tmp_path / "just_imported.py").write_text("ANSWER = 42\n")
    monkeypatch.syspath_prepend(tmp_path)
    import just_imported

    assert just_imported.__file__ not in linecache.cache


def test_a_tab_looks_the_same_after_its_style_rules_are_freed(open_tab):
    driver = open_tab("svm")
    before = driver.page.side.grab().toImage()
    for name in ("hinge", "svm"):
        driver.window.workspace.open_tab(name)
        driver.wait_until_idle()
    assert driver.page.side.grab().toImage() == before


def test_a_hidden_tab_takes_a_new_style_only_when_it_is_next_opened(open_tab):
    driver = open_tab("svm")
    hidden, usual = driver.page, driver.page.examples.font().pixelSize()
    driver.window.workspace.open_tab("hinge")
    driver.command("larger")
    larger = driver.page.examples.font().pixelSize()
    assert larger > usual == hidden.examples.font().pixelSize()
    driver.window.workspace.open_tab("svm")
    assert hidden.examples.font().pixelSize() == larger


@pytest.mark.parametrize("command", ["paste", "export-picture", "worksheet", "own-questions"])
def test_a_closed_dialog_is_freed(open_tab, command):
    driver = open_tab("svm")
    QApplication.clipboard().setText("a,b,c\n1,2,0\n3,4,1\n")
    driver.window.commands[command].trigger()
    driver.wait_until_idle()
    dialog = weakref.ref(driver.window.findChild(QDialog))
    dialog().reject()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    driver.wait_until_idle()
    gc.collect()
    assert dialog() is None
