"""Shortcuts on a MacBook, which the tests stand in for by setting `keys.IS_MAC`."""

import ast
import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QListWidget, QMenu, QWidget

from mlchalk.gui.widgets import keys
from mlchalk.gui.widgets.table import TableView

ON_A_MACBOOK = re.compile(
    r"((Meta|Ctrl|Alt|Shift)\+)*(.|Left|Right|Up|Down|Space|Return|Backspace|Tab|Esc)"
)
# In Qt's spelling: Ctrl is ⌘, and Meta is the Control key.
TAKEN_BY_MACOS = {
    *(f"Ctrl+{key}" for key in ("Tab", "Space", "H", "M", "W", "`", ",", "?")),
    *(f"Ctrl+Shift+{key}" for key in ("Tab", "Backtab", "3", "4", "5", "/", "Q")),
    *(f"Ctrl+Alt+{key}" for key in ("D", "H", "M", "Esc", "Space")),
    *(f"Meta+{key}" for key in ("Left", "Right", "Up", "Down", "Space")),
    *(f"Meta+Ctrl+{key}" for key in ("F", "Q", "D", "Space")),
}
PC_SPELLING = re.compile(r"Ctrl|(Alt|Shift)\+|\bF[2-9]\b|Pg(Up|Down)|Page (Up|Down)|Menu key")


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)


@pytest.mark.parametrize(
    ("text", "on_a_mac"),
    [
        ("Ctrl+K captures it.", "⌘K captures it."),
        ("Ctrl+Shift+E", "⇧⌘E"),
        ("Ctrl++", "⌘+"),
        ("Present  (F5)", "Present  (⇧⌘P)"),
        ("Alt+F5", "⇧⌘N"),
        ("Home", "⌘↑"),
        ("Homework", "Homework"),
        ("Shift+A, or Shift+click", "⇧A, or ⇧-click"),
        ("Enter checks it, and Shift+Enter does not", "Return checks it, and ⇧Return does not"),
    ],
)
def test_only_a_mac_writes_shortcuts_with_symbols(monkeypatch, text, on_a_mac):
    monkeypatch.setattr(keys, "IS_MAC", False)
    assert keys.native(text) == text
    monkeypatch.setattr(keys, "IS_MAC", True)
    assert keys.native(text) == on_a_mac


def test_a_macbook_has_each_shown_key_and_macos_takes_none(mac, open_tab):
    commands = open_tab("gda").window.commands.values()
    bound = [[key.toString() for key in each.shortcuts()] for each in commands if each.shortcuts()]
    assert [names for names in bound if not ON_A_MACBOOK.fullmatch(names[0])] == []
    everything = [name for names in bound for name in names]
    assert len(everything) == len(set(everything)) and not TAKEN_BY_MACOS & set(everything)


def test_a_mac_is_shown_no_key_of_a_pc(mac, open_tab):
    tab = open_tab("gda")
    for panel in ("Numbers", "Check", "Practice"):
        tab.panel(panel)
    tab.command("keys")
    shown = dict(tab.find(TableView, "keys").table.rows)
    assert (shown["Present"], shown["Next tab"], shown["Next"]) == ("⇧⌘P", "⌃Tab", "→")
    tab.press("close")
    tab.command("export-lecture")
    assert "⌘K" in tab.sentence
    texts = [
        *shown.values(),
        *(each.toolTip() for each in tab.window.findChildren(QWidget)),
        *(each.text() for each in tab.window.findChildren(QAbstractButton)),
    ]
    assert [text for text in texts if PC_SPELLING.search(text)] == []


def test_every_hint_that_names_a_key_goes_through_native():
    def unconverted(node):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or (isinstance(node, ast.Call) and ast.unparse(node.func) == "native"):
            return
        is_sentence = isinstance(node, ast.Constant) and " " in str(node.value)
        if is_sentence and PC_SPELLING.search(str(node.value)):
            yield node.value
        for child in ast.iter_child_nodes(node):
            yield from unconverted(child)

    # Help converts its table as it is shown, which the test above sees.
    sources = [path for path in Path(keys.__file__).parents[1].rglob("*.py") if path.stem != "help"]
    assert [text for path in sources for text in unconverted(ast.parse(path.read_bytes()))] == []


def press(tab, widget, shortcut):
    QTest.keySequence(widget, shortcut)
    tab.wait_until_idle()


def test_a_lecture_is_presented_without_function_keys(open_tab):
    tab = open_tab("gda")
    for _ in range(3):
        tab.command("capture")
    presenter = tab.window.presenter
    tab.window.activateWindow()
    tab.wait_until_idle()
    press(tab, tab.window, "Ctrl+Shift+P")
    press(tab, tab.window, "Ctrl+Up")
    assert presenter.active and presenter.index == 0
    press(tab, tab.window, "Ctrl+Down")
    assert presenter.index == 2


def test_an_exam_is_walked_without_page_keys(mac, open_tab):
    tab = open_tab("gda")
    tab.command("mock-exam")
    tab.press("start-exam")
    questions = tab.find(QListWidget, "questions")
    shown = [each.key().toString() for each in questions.window().findChildren(QShortcut)]
    assert shown and all(map(ON_A_MACBOOK.fullmatch, shown))
    press(tab, questions.window(), "Ctrl+]")
    assert questions.currentRow() == 1


def test_m_opens_a_plots_menu(open_tab):
    tab = open_tab("gda")
    plane = tab.view.plots["plane"]
    tab.key(plane, Qt.Key.Key_M)
    (menu,) = plane.findChildren(QMenu)
    assert menu.isVisible() and "Copy this plot" in [each.text() for each in menu.actions()]
    menu.close()
