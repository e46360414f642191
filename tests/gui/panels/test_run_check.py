"""Checking a program's run in the window: dropping it, saving it again, and correcting it."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QComboBox, QLabel

from mlchalk.engine.topics.logistic.state import State
from scripts.driver import LEFT, PLAIN, wait_until
from tests.engine.topics.logistic.programs import run_of

STATE = State(iterations=6)


def drop(widget, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    widget.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, LEFT, PLAIN))


def verdict(app):
    app.wait_until_idle()
    return app.find(QLabel, "run-verdict").text()


@pytest.fixture
def path(tmp_path):
    np.savez(tmp_path / "run.npz", **run_of(STATE, ("b never updated",)))
    return tmp_path / "run.npz"


@pytest.fixture
def app(open_tab):
    app = open_tab("logistic")
    app.type("iterations", "6")
    return app


def test_a_run_dropped_anywhere_is_judged_in_place_of_the_picture(app, path):
    drop(app.window, path)
    assert verdict(app) == "Not right: look at the update."
    assert "b ← b − 0.01·Σ(p − y)" in app.find(QLabel, "run-stages").text()
    assert not app.page.plot_area.isVisible()
    app.press("close-run")
    assert app.page.plot_area.isVisible()


def test_saving_the_file_again_refreshes_the_verdict(app, path):
    drop(app.window, path)
    assert verdict(app).startswith("Not right")
    path.write_bytes(path.read_bytes()[:100])
    wait_until(lambda: "partly written" in verdict(app), 20)
    assert app.page.plot_area.isVisible()
    for bugs, wanted in (((), "Correct"), (("mean loss",), "the loss")):
        np.savez(new := path.with_name("new.npz"), **run_of(STATE, bugs))
        new.replace(path)
        wait_until(lambda wanted=wanted: wanted in verdict(app), 20)


def test_tables_dropped_on_check_are_a_run_and_not_data(app, tmp_path):
    for name in ("X", "y"):
        np.savetxt(tmp_path / f"{name}.csv", run_of(STATE, ("presence",))[name], "%d", ",")
    before = app.state
    drop(app.panel("Check"), tmp_path / "X.csv", tmp_path / "y.csv")
    assert verdict(app) == "Not right: look at the features."
    assert app.state == before


def test_the_verdict_follows_the_settings_and_can_adopt_the_runs_own(app, path):
    np.savez(path, **run_of(STATE))
    drop(app.window, path)
    app.type("eta", "0.05")
    assert verdict(app) == "Not right: look at the update."
    app.press("use-run-settings")
    assert (verdict(app), app.state.eta) == ("Correct: every stage is right.", 0.01)


def test_what_was_taken_can_be_changed(app, path):
    np.savez(path, w=run_of(STATE, ("presence",))["ws"][-1], mine=run_of(STATE)["ws"][-1])
    drop(app.window, path)
    assert verdict(app).startswith("Not right")
    app.choose("take-weights", "mine")
    assert verdict(app).startswith("Right as far as")


def test_the_lists_of_roles_follow_the_data(open_tab, tmp_path):
    app, listed = open_tab("naive-bayes", "course"), []
    np.savez(tmp_path / "run.npz", prior=0.5)
    drop(app.window, tmp_path / "run.npz")
    verdict(app)
    for example in ("symptoms", "weather", "symptoms"):
        app.choose("example", example)
        verdict(app)
        names = [box.objectName() for box in app.panel("Check").findChildren(QComboBox)]
        listed.append([name for name in names if name.startswith("take-")])
    assert "take-conditionals" in set(listed[1]) - set(listed[0])
    assert listed[2] == listed[0]


def test_the_picture_comes_back_on_another_panel(app, path):
    drop(app.window, path)
    verdict(app)
    app.command("working")
    assert app.page.plot_area.isVisible()
    app.command("check")
    verdict(app)
    assert not app.page.plot_area.isVisible()


def test_the_line_that_saves_a_run_can_be_copied(app):
    app.panel("Check")
    app.choose("check-kind", "run")
    line = "save('run.mat', 'X', 'y', 'w', 'b', 'loss', '-v7')"
    app.choose("run-language", line)
    app.press("copy-run-line")
    assert QGuiApplication.clipboard().text() == line


def test_the_verdict_follows_undo_and_the_choice_of_an_example(app, tmp_path):
    np.savez(tmp_path / "run.npz", **run_of(STATE))
    drop(app.window, tmp_path / "run.npz")
    right = verdict(app)
    assert right.startswith("Correct")
    app.choose("example", "penalised")
    assert verdict(app) != right
    app.command("undo")
    assert verdict(app) == right


def test_a_prior_alone_is_refused_for_a_table_that_is_given(open_tab, tmp_path):
    app = open_tab("naive-bayes", "course")
    np.savez(tmp_path / "run.npz", prior=0.5)
    drop(app.window, tmp_path / "run.npz")
    assert "are given, so it needs the predictions" in verdict(app)
