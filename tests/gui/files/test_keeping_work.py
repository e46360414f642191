"""Work is never lost, and a corpus never leaves the computer unasked."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QPushButton

from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.private_store import PrivateStore
from mlchalk.gui.session import store
from mlchalk.gui.session.preferences import Preferences
from scripts.driver import wait_until

POINTS = "a,b,c\n0,0,x\n1,0,x\n0,1,x\n3,3,y\n4,3,y\n3,5,y\n"


@pytest.fixture
def points(tmp_path):
    (tmp_path / "p.csv").write_text(POINTS)
    return tmp_path / "p.csv"


@pytest.fixture
def messages(tmp_path):
    rows = [
        f"{'spam' if i % 2 else 'ham'},please ring zebediah on 0770090{i:04} today"
        for i in range(40)
    ]
    (tmp_path / "sms.csv").write_text("\n".join(rows))
    return tmp_path / "sms.csv"


def earlier_work(tab):
    menu = QMenu(tab.window)
    tab.window.documents.fill_earlier(menu)
    return {action.text(): action for action in menu.actions()}


@pytest.mark.parametrize("way", ["example", "scene"])
def test_own_data_that_is_replaced_is_there_after_a_restart(start, points, way):
    tab = start("--topic", "gda")
    tab.command("capture")
    tab.window.imports.open(points)
    tab.wait_until_idle()
    wait_until(lambda: tab.find(QPushButton, "use").isEnabled())
    tab.press("use")
    mine = tab.state
    if way == "example":
        tab.choose("example", "line")
    else:
        tab.window.presenter.go_to(0)
        tab.wait_until_idle()
    assert tab.state != mine and "Earlier work" in tab.page.point.text
    tab.window.close()
    again = start()
    (entry,) = (action for text, action in earlier_work(again).items() if "p.csv" in text)
    entry.trigger()
    assert (again.state, len(again.window.workspace.scenes)) == (mine, 1)


def test_points_placed_by_hand_on_an_example_are_kept_and_an_untouched_one_is_not(start):
    tab = start("--topic", "gda")
    tab.choose("example", "line")
    assert not earlier_work(tab)
    tab.click("plane", (0.1, 1.9))
    mine = tab.state
    tab.choose("example", "ellipse")
    (entry,) = earlier_work(tab).values()
    entry.trigger()
    assert tab.state == mine


def test_a_ready_lecture_leaves_own_data_and_a_corpus_loaded(start, points, messages):
    tab = start("--topic", "gda", "--data", str(points))
    mine = tab.state
    tab.window.workspace.open_tab("logistic")
    tab.window.imports.open(messages)
    tab.wait_until_idle()
    tab.choose("example", "shrinkage")
    tab.press("paper-midterm")
    tab.press("lecture")
    assert "Earlier work" in tab.page.point.text
    assert tab.window.workspace.snapshot("gda").state == mine
    assert tab.window.workspace.snapshot("logistic").state.corpus.name == "sms.csv"


def test_reset_remembers_the_data_as_loaded(start, points, monkeypatch):
    monkeypatch.setattr(store, "_MAX_STEPS", 2)
    tab = start("--topic", "gda", "--data", str(points))
    loaded = tab.state
    for x in range(5):
        tab.type("probe", f"{x}, 9")
    tab.press("reset")
    assert tab.state == loaded
    tab.click("plane", (1, 3.5))
    tab.window.close()
    again = start()
    assert len(again.state.points) == 7
    again.press("reset")
    assert again.state == loaded


@pytest.mark.parametrize("lock", ["", "4242\nmlchalk\nanother-host\n0123\n4567\n"])
def test_work_behind_an_empty_or_foreign_lock_is_restored(start, lock):
    tab = start("--topic", "gda")
    tab.type("probe", "2, 2")
    tab.window.close()
    path = tab.window.documents.recovery.path
    path.with_name(f"{path.name}.lock").write_text(lock)
    assert start().state.probe == (2, 2)


def test_closing_waits_for_an_export(start, picks, tmp_path):
    tab = start("--topic", "gda")
    picks.append(tmp_path / "report.pdf")
    tab.window.commands["export-report"].trigger()
    assert not tab.window.close() and "export" in tab.page.point.text
    wait_until(lambda: not tab.window.isVisible())
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_the_window_never_writes_over_opened_data(start, picks, points):
    tab = start("--topic", "gda", "--data", str(points))
    for command in ("export-table", "export-data", "save-as"):
        picks.append(points)
        tab.command(command)
        assert "input" in tab.sentence and points.read_text() == POINTS
        tab.type("probe", f"{len(command)}, 1")


@pytest.mark.parametrize("size", ["99999999999 5", "0 0", "²² 700", "wide", "-5 800"])
def test_a_bad_size_in_the_preferences_is_ignored(start, tmp_path, size):
    Preferences(tmp_path / "home").set("size", size)
    assert start().window.width() > 500


def test_a_corpus_is_included_only_by_choice_and_is_asked_for_elsewhere(
    start, picks, messages, tmp_path
):
    tab = start("--topic", "logistic", "--data", str(messages))
    tab.command("capture")
    picks.extend([tmp_path / "w.chalk", tmp_path / "whole.chalk"])
    tab.command("save")
    tab.command("save-with-corpus")
    tab.press("include-corpus")
    assert "zebediah" not in (tmp_path / "w.chalk").read_text()
    whole = chalk_file.read(tmp_path / "whole.chalk", PrivateStore(tmp_path / "nowhere"))
    assert "zebediah" in whole.tabs["logistic"].state.corpus.words

    other = start(str(tmp_path / "w.chalk"), home=tmp_path / "another computer")
    assert other.result is None and "sms.csv" in other.sentence
    for view in other.state.declared()["show"].kind.options:
        other.page.plot_area.edit({"show": view})
        other.wait_until_idle()
        assert "Locate" in other.sentence
    other.window.imports.open(messages)
    other.wait_until_idle()
    assert other.result.norm_w == tab.result.norm_w
    assert not other.window.workspace.scenes[0].snapshot.state.corpus.is_missing


def test_an_opened_message_that_was_edited_stays_private(start, picks, messages, tmp_path):
    tab = start("--topic", "logistic", "--data", str(messages), "--set", "show=inspector")
    tab.press("next-email")
    box = tab.find(QPlainTextEdit, "message")
    box.insertPlainText("hello ")
    tab.wait_until_idle()
    picks.append(tmp_path / "w.chalk")
    tab.command("save")
    assert "zebediah" in tab.state.message and "zebediah" not in (tmp_path / "w.chalk").read_text()
    assert chalk_file.read(tmp_path / "w.chalk").tabs["logistic"].state == tab.state
    box.selectAll()
    QTest.keyClicks(box, "a message of my own")
    tab.command("save")
    assert "a message of my own" in (tmp_path / "w.chalk").read_text()


def test_a_worksheets_seed_is_unguessable_and_can_be_found_again(start, picks, tmp_path):
    tab, seeds = start("--topic", "gda"), []
    for name in ("a", "b"):
        tab.command("worksheet")
        seeds.append(tab.find(QLineEdit, "seed").text())
        picks.extend([tmp_path / f"{name}.pdf", tmp_path / "key.pdf"])
        tab.press("save")
    assert seeds[0] != seeds[1] and all(len(seed) == 15 for seed in seeds)
    tab.window.close()
    again = start()
    again.command("worksheet")
    assert (
        f"a.pdf: seed {seeds[0]}" in again.find(QPlainTextEdit, "earlier-worksheets").toPlainText()
    )
