"""Tabs that were used long ago lose their widgets, and nothing else."""

import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QPlainTextEdit

from mlchalk.gui.panels import workspace
from mlchalk.gui.session import solver
from scripts.driver import turn_wheel, wait_until


@pytest.fixture(autouse=True)
def _one_page_is_kept(monkeypatch):
    monkeypatch.setattr(workspace, "KEPT_PAGES", 1)


def leave_and_return(tab):
    """Returns whether the page was dropped in between."""
    name, work = tab.page.topic.name, tab.window.workspace
    work.open_tab("vc-dimension")
    tab.wait_until_idle()
    before = work.session()
    work.drop_old_pages()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert work.session() == before
    was_dropped = name not in work.pages
    work.open_tab(name)
    tab.wait_until_idle()
    return was_dropped


def test_a_dropped_tab_comes_back_with_its_history_zoom_and_answer(open_tab):
    tab = open_tab("svm", "moons")
    start = tab.state
    tab.type("C", "7")
    plot = tab.view.plots["plane"]
    turn_wheel(plot.viewport(), plot.area.center().toPoint(), 2)
    tab.panel("Check")
    tab.choose("quantity", "b")
    tab.find(QPlainTextEdit, "answer").setPlainText("0.25")
    camera, sentence = plot.camera, tab.sentence
    assert leave_and_return(tab)
    assert (tab.view.plots["plane"].camera, tab.sentence) == (camera, sentence)
    assert tab.find(QComboBox, "quantity").currentData() == "b"
    assert tab.find(QPlainTextEdit, "answer").toPlainText() == "0.25"
    tab.type("C", "9")
    tab.command("undo")
    assert tab.state.C == 7
    tab.command("undo")
    assert tab.state == start


def test_a_dropped_tab_comes_back_laid_out_as_it_was(open_tab):
    tab = open_tab("logistic")
    tab.press("more")
    tab.press("code")
    tab.command("as-text")
    tab.page.setSizes([650, 460])
    widths = tab.page.sizes()
    assert leave_and_return(tab)
    assert tab.page.form.unfolded and tab.page.code.isVisible()
    assert tab.page.working.text.isVisible()
    assert tab.page.sizes() == widths


def test_a_dropped_tab_goes_on_watching_its_run(open_tab, tmp_path):
    tab = open_tab("naive-bayes", "weather")
    np.savez(tmp_path / "run.npz", prior=0.5)
    tab.page.open_run([tmp_path / "run.npz"])
    tab.wait_until_idle()
    assert leave_and_return(tab)
    assert tab.find(QLabel, "run-verdict").text() == "Not right: look at the prior."
    assert tab.page.plot_area.isHidden()


def test_a_document_that_is_opened_reaches_a_dropped_tab(open_tab):
    tab = open_tab("svm")
    work = tab.window.workspace
    saved, start = work.session(), tab.state
    tab.type("C", "7")
    work.open_tab("gda")
    work.drop_old_pages()
    work.load(saved)
    tab.wait_until_idle()
    assert tab.state == start
    tab.command("undo")
    assert tab.state.C == 7


def test_a_tab_with_a_problem_a_dialog_or_a_costly_result_is_kept(open_tab, monkeypatch):
    tab = open_tab("svm")
    tab.panel("Practice")
    tab.press("new-problem")
    assert not leave_and_return(tab)
    tab.page.store.give_back()
    tab.press("generate")
    assert not leave_and_return(tab)
    tab.press("close")
    monkeypatch.setattr(solver, "_STAGE_SECONDS", 0)
    monkeypatch.setattr(solver, "_COSTLY_SECONDS", 0)
    tab.type("C", "7")
    assert not leave_and_return(tab)
    monkeypatch.setattr(solver, "_STAGE_SECONDS", 60)
    tab.choose("example", "moons")
    assert leave_and_return(tab)


def test_an_old_page_is_freed_unasked(open_tab, monkeypatch):
    monkeypatch.setattr(workspace, "_TIDY_MS", 20)
    tab = open_tab("gda")
    for panel in ("Numbers", "Check", "Practice"):
        tab.panel(panel)
    result = weakref.ref(tab.result)
    tab.window.workspace.open_tab("vc-dimension")
    wait_until(lambda: "gda" not in tab.window.workspace.pages, 10)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert result() is None
