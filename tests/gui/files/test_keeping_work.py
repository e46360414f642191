"""Work is never lost, and a corpus never leaves the computer unasked."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QMenu, QPlainTextEdit, QPushButton

from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.private_store import PrivateStore
from mlchalk.engine.output.session import Session
from mlchalk.gui.files.recovery import host_name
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


@pytest.mark.parametrize(
    "lock",
    [
        "",
        *(f"4242\nmlchalk\n{host}\n0123\n4567\n" for host in ("another-host", host_name())),
    ],
)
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


@pytest.mark.parametrize("topic", ["logistic", "naive-bayes"])
def test_a_question_on_a_corpus_asks_for_it_and_is_then_set(
    start, picks, messages, tmp_path, topic
):
    teacher, path = start("--topic", topic, "--data", str(messages)), tmp_path / "q.chalk"
    teacher.command("own-questions")
    teacher.press("add-question")
    teacher.choose("asked-result", "training_errors")
    teacher.find(QPlainTextEdit, "own-words").setPlainText("How many are wrong?")
    picks.append(path)
    teacher.press("save-questions")
    assert "zebediah" not in path.read_text()
    student = start(str(path), home=tmp_path / "another computer")
    buttons = student.window.findChildren(QAbstractButton)
    assert "sms.csv" in student.sentence
    assert any(each.isVisible() and each.text() == "Locate…" for each in buttons)
    student.window.imports.open(messages)
    student.wait_until_idle()
    assert student.page.plot_area.concealed
    student.answer("answer-a", str(teacher.result.training_errors))
    assert not student.page.plot_area.concealed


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


def test_the_sheet_and_key_cannot_differ_only_in_case(start, picks, tmp_path):
    tab = start("--topic", "gda")
    tab.command("worksheet")
    picks.extend([tmp_path / "week.pdf", tmp_path / "Week.pdf"])
    tab.press("save")
    assert not list(tmp_path.glob("*.pdf")) and not tab.window.preferences.get("worksheets")
    assert tab.find(QLineEdit, "seed").isVisible()


def test_save_as_over_a_document_that_was_changed_elsewhere_keeps_those_changes(
    start, picks, tmp_path
):
    tab, path = start("--topic", "gda"), tmp_path / "w.chalk"
    picks.extend([path, path, path])
    tab.command("save")
    tab.command("save-as")
    assert not earlier_work(tab)
    path.write_bytes(chalk_file.dumps(Session("svm")))
    tab.command("save-as")
    (entry,) = earlier_work(tab).values()
    entry.trigger()
    assert tab.page.topic.name == "svm"


@pytest.mark.parametrize("is_corpus", [True, False])
def test_work_can_be_saved_again_in_a_folder_that_was_opened(start, picks, tmp_path, is_corpus):
    folder = tmp_path / "homework"
    for name in ("spam", "ham") if is_corpus else ("notes", "slides"):
        (folder / name).mkdir(parents=True)
        (folder / name / "1.txt").write_text(f"some {name}")
    tab = start("--topic", "logistic")
    tab.window.imports.open(folder)
    tab.wait_until_idle()
    picks.append(folder / "w.chalk")
    tab.command("save")
    tab.type("lam", "0.25")
    tab.command("save")
    assert chalk_file.read(folder / "w.chalk").tabs["logistic"].state.lam == 0.25


def test_a_corpus_that_is_found_again_is_an_input(start, picks, messages):
    first = start("--topic", "logistic", "--data", str(messages))
    first.window.preferences.set("inputs", "")
    first.window.close()
    tab, before = start(), messages.read_text()
    wait_until(lambda: tab.state.corpus.has_texts)
    picks.append(messages)
    tab.command("export-table")
    assert "input" in tab.sentence and messages.read_text() == before


def test_reset_keeps_points_that_were_placed_but_not_a_mere_setting(start, points):
    tab = start("--topic", "gda", "--data", str(points))
    tab.type("probe", "2, 9")
    tab.press("reset")
    assert not earlier_work(tab)
    tab.click("plane", (1, 3.5))
    mine = tab.state
    tab.press("reset")
    (entry,) = earlier_work(tab).values()
    entry.trigger()
    assert tab.state == mine and len(mine.points) == 7


def test_a_corpus_is_said_to_be_set_aside_only_when_it_leaves_the_tab(start, messages):
    tab = start("--topic", "logistic")
    tab.command("capture")
    tab.window.imports.open(messages)
    tab.wait_until_idle()
    tab.choose("example", "shrinkage")
    assert tab.state.corpus.name == "sms.csv" and "Earlier work" not in tab.page.point.text
    tab.window.presenter.go_to(0)
    tab.wait_until_idle()
    assert tab.state.corpus.name != "sms.csv" and "Earlier work" in tab.page.point.text


def test_a_lecture_says_so_when_a_scene_takes_a_tab_with_saved_data(start, picks, tmp_path):
    (tmp_path / "line.csv").write_text("x,y\n1,2\n2,3\n3,1\n")
    tab = start("--topic", "glm", "--data", str(tmp_path / "line.csv"))
    picks.append(tmp_path / "w.chalk")
    tab.command("save")
    tab.command("midterm")
    assert "Earlier work" not in tab.page.point.text  # its title page takes no tab
    tab.window.presenter.go_to(1)
    tab.wait_until_idle()
    assert "Earlier work" in tab.page.point.text
    assert any("line.csv" in text for text in earlier_work(tab))


def test_work_that_is_open_in_another_window_stays_with_it(start):
    tab = start("--topic", "gda")
    tab.type("probe", "2, 2")
    tab.window.documents.keep()
    other = start()
    assert other.page.topic.name != "gda" and not earlier_work(other)
    assert tab.window.documents.recovery.path.exists()
