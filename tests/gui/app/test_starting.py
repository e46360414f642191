"""Starting from an icon or a double-clicked file."""

import sys

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from mlchalk.gui.app import launch
from mlchalk.main import main, main_without_terminal


@pytest.fixture
def document(tmp_path, qapp):
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # earlier tests' windows
    path = tmp_path / "week 3 é.chalk"
    assert main(["export", "svm", "--set", "C=7", "--out", str(path)]) == 0
    return path


def double_click(tab, path):
    QApplication.postEvent(QApplication.instance(), QFileOpenEvent(str(path)))
    QApplication.processEvents()
    tab.wait_until_idle()


def test_a_file_open_event_opens_the_document_and_a_second_keeps_the_changes(document, start):
    tab = start("--topic", "gda")
    double_click(tab, document)
    assert (tab.page.topic.name, tab.state.C) == ("svm", 7)
    assert document.name in tab.window.windowTitle()
    tab.type("C", "3")
    double_click(tab, document)
    assert tab.state.C == 3


def test_a_damaged_document_is_refused_and_a_word_of_the_command_is_ignored(document, start):
    tab = start("--topic", "gda")
    before = tab.state, tab.sentence
    double_click(tab, "main.py")
    assert (tab.state, tab.sentence) == before
    document.write_text("{")
    double_click(tab, document)
    assert tab.state == before[0] and document.name in tab.sentence


@pytest.fixture
def boxes(qapp):
    """The text and details of each message box, which is closed at once."""
    seen = []

    def close_box():
        if box := QApplication.activeModalWidget():
            seen.append((box.text(), box.detailedText()))
            box.accept()

    timer = QTimer(interval=10)
    timer.timeout.connect(close_box)
    timer.start()
    yield seen
    timer.stop()


def start_without_streams(monkeypatch, *words):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        return main_without_terminal(words)


def test_without_a_terminal_a_refusal_is_shown_in_a_box(boxes, monkeypatch):
    assert start_without_streams(monkeypatch, "--topic") == 2
    ((message, details),) = boxes
    assert "--topic" in message and not details


def test_without_a_terminal_a_fault_is_shown_with_its_traceback(boxes, monkeypatch):
    monkeypatch.setattr(launch, "launch", lambda _: 1 / 0)
    assert start_without_streams(monkeypatch) == 1
    ((message, details),) = boxes
    assert "fault" in message and "ZeroDivisionError" in details
