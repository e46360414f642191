"""Data in, and work kept."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QListWidget, QMenu, QPlainTextEdit

from mlchalk.engine.output import chalk_file
from mlchalk.gui.panels.table_preview import TablePreview
from scripts.driver import wait_until

BIRDS = "kind;wing;mass;tail\n" + "".join(
    f"{kind};{wing};{mass};{i}\n".replace(".", ",")
    for i, (kind, wing, mass) in enumerate(
        [
            ("tern", 20.5, 110),
            ("Tern", 22.25, 131),
            ("tern", 21, 140),
            ("gull", 40, 900),
            ("gull", 43.5, 1210),
            ("gull", "NA", 990),
            ("skua", 38, 1400),
            ("gull", 41, 870),
        ],
        3,
    )
)


def preview_of(tab):
    preview = tab.find(TablePreview, "")
    wait_until(lambda: not preview.worker.running)
    return preview


def test_a_preview_chooses_columns_and_counts_what_is_left_out(open_tab, picks, tmp_path):
    tab, path = open_tab("gda"), tmp_path / "birds.csv"
    path.write_text(BIRDS)
    picks.append(path)
    tab.press("open-data")
    tab.choose("label", "kind")
    tab.find(QListWidget, "features").item(3).setCheckState(Qt.CheckState.Unchecked)
    tab.choose("positive", "gull")
    assert "1 row left out" in preview_of(tab).summary.text()
    tab.press("use")
    points = tab.state.points
    assert (points.feature_names, points.classes) == (("wing", "mass"), ("not gull", "gull"))
    assert points.xy[1].tolist() == [22.25, 131]
    probability = tab.result.probe_probability
    tab.press("standardise")
    assert tab.state.points.xy.std(axis=0) == pytest.approx([1, 1])
    assert tab.view.plots["plane"].axes[0].label == "wing (standardised)"
    tab.press("standardise")
    assert (tab.state.points, tab.result.probe_probability) == (points, probability)


def test_a_table_can_be_pasted_or_dropped(open_tab, tmp_path):
    tab = open_tab("local-regression")
    QApplication.clipboard().setText("t\tspeed\n1\t2\n2\t3.5\n3\t4\n")
    tab.view.plots[next(iter(tab.view.plots))].setFocus()
    tab.command("paste")
    preview_of(tab)
    tab.press("use")
    assert tab.state.points.y.tolist() == [2, 3.5, 4]
    (tmp_path / "empty.csv").touch()
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(tmp_path / "empty.csv")])
    tab.window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            content,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    tab.wait_until_idle()
    assert "empty" in tab.sentence
    assert len(tab.state.points) == 3


def test_work_is_saved_marked_and_reopened(open_tab, picks, tmp_path):
    tab, path = open_tab("gda"), tmp_path / "work.chalk"
    tab.press("clear")
    wait_until(tab.window.isWindowModified)
    picks.append(path)
    tab.command("save")
    state = tab.state
    assert not tab.window.isWindowModified() and "work.chalk" in tab.window.windowTitle()
    tab.command("new")
    assert tab.state != state
    menu = QMenu()
    tab.window.documents.fill_recent(menu)
    menu.actions()[0].trigger()
    tab.wait_until_idle()
    assert tab.state == state


def test_a_failed_save_keeps_the_old_file_and_the_work(open_tab, picks, tmp_path):
    resource = pytest.importorskip("resource")
    tab, path = open_tab("gda"), tmp_path / "work.chalk"
    picks.append(path)
    tab.command("save")
    old = path.read_bytes()
    tab.type("probe", "2, 2")
    wait_until(lambda: not tab.window.documents.busy)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))  # as if the disk were full
    try:
        tab.window.documents.save()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Cannot write work.chalk" in tab.sentence
    assert (path.read_bytes(), tab.state.probe) == (old, (2, 2))
    assert tab.window.isWindowModified()


def test_a_damaged_file_changes_nothing(open_tab, picks, tmp_path):
    tab, path = open_tab("gda"), tmp_path / "cut.chalk"
    path.write_bytes(chalk_file.dumps(tab.window.workspace.session())[:-40])
    tab.type("probe", "2, 2")
    picks.append(path)
    tab.command("open")
    assert "damaged" in tab.sentence
    assert tab.state.probe == (2, 2)


def test_unsaved_work_that_is_replaced_can_be_had_back(open_tab):
    tab, menu = open_tab("gda"), QMenu()
    tab.type("probe", "2, 2")
    tab.command("new")
    tab.window.documents.fill_earlier(menu)
    (earlier,) = menu.actions()
    earlier.trigger()
    assert tab.state.probe == (2, 2)


def test_two_windows_each_keep_their_own_work(start):
    first, second = start("--topic", "gda"), start("--topic", "gda")
    first.type("probe", "1, 1")
    second.type("probe", "2, 2")
    first.window.close()
    second.window.close()
    assert {start().state.probe, start().state.probe} == {(1, 1), (2, 2)}


KILLED = """
import os, sys
from pathlib import Path
from scripts.driver import Driver, wait_until
tab = Driver.open("gda", home=Path(sys.argv[1]))
tab.type("probe", "3, -3")
wait_until(lambda: not tab.window.documents.busy)
os._exit(9)
"""


def test_work_survives_a_kill(start, tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", KILLED, tmp_path / "home"],
        cwd=Path(__file__).parents[3],
        env=os.environ,
    )
    assert run.returncode == 9
    assert start().state.probe == (3, -3)


def test_a_corpus_is_saved_without_its_texts_and_found_again(start, picks, tmp_path):
    folder, path = tmp_path / "mail", tmp_path / "mail.chalk"
    for kind, words in (("spam", "win cash prize"), ("ham", "lunch meeting notes")):
        (folder / kind).mkdir(parents=True)
        for index in range(12):
            (folder / kind / f"{index}.txt").write_text(
                f"{words} see you {words.split()[index % 3]}"
            )
    tab = start("--topic", "logistic", "--data", str(folder))
    picks.append(path)
    tab.command("save")
    assert "win cash" not in path.read_text() and tmp_path.name not in path.read_text()
    again = start(str(path))
    assert again.state.corpus.has_texts and again.result.norm_w == tab.result.norm_w
    again.command("new")
    assert again.state.corpus == tab.state.corpus
    folder.rename(tmp_path / "moved")
    elsewhere = start(str(path))
    assert not elsewhere.state.corpus.has_texts and elsewhere.result.norm_w == tab.result.norm_w
    elsewhere.window.imports.open(tmp_path / "moved")
    elsewhere.wait_until_idle()
    assert elsewhere.state.corpus.has_texts


def test_an_unexpected_exception_is_logged_and_shown_and_the_work_survives(start, tmp_path):
    tab = start("--topic", "gda")
    tab.type("probe", "2, 2")
    sys.excepthook(ZeroDivisionError, ZeroDivisionError("a planted fault"), None)
    assert "a planted fault" in tab.find(QPlainTextEdit, "details").toPlainText()
    tab.press("copy-details")
    assert "a planted fault" in QApplication.clipboard().text()
    assert "a planted fault" in (tmp_path / "home" / "faults.log").read_text()
    tab.find(QDialog, "").close()
    assert chalk_file.read(tab.window.documents.recovery.path).tabs["gda"].state.probe == (2, 2)


def test_reset_on_ones_own_data_keeps_the_data(open_tab):
    tab = open_tab("gda")
    tab.page.plot_area.adopt(tab.state.points.taken(slice(30, 60)))
    loaded = tab.state
    tab.type("probe", "2, 2")
    tab.press("reset")
    assert tab.state == loaded


def test_a_first_row_of_years_can_be_made_the_header(open_tab):
    tab = open_tab("local-regression")
    QApplication.clipboard().setText("2019,2020\n2.5,3.1\n3.5,5.2\n")
    tab.window.imports.paste()
    tab.wait_until_idle()
    tab.press("has-header")
    preview_of(tab)
    tab.press("use")
    assert (tab.state.points.axes, len(tab.state.points)) == (("2019", "2020"), 2)


def test_a_document_changed_elsewhere_is_never_overwritten(start, picks, tmp_path):
    first, path = start("--topic", "gda"), tmp_path / "work.chalk"
    picks.append(path)
    first.command("save")
    second = start(str(path))
    second.find(QLineEdit, "probe").setFocus()
    second.find(QLineEdit, "probe").end(False)
    second.find(QLineEdit, "probe").insert("1")  # typed, and not yet entered
    second.command("save")
    probe = chalk_file.read(path).tabs["gda"].state.probe
    assert probe != first.state.probe
    first.command("save")
    assert "changed elsewhere" in first.sentence
    assert chalk_file.read(path).tabs["gda"].state.probe == probe
    first.window.close()
    assert start().state.probe == probe


def test_unsaved_changes_come_back_when_their_document_is_named(start, picks, tmp_path):
    tab, path = start("--topic", "gda"), tmp_path / "work.chalk"
    picks.append(path)
    tab.command("save")
    tab.type("probe", "2, 2")
    tab.window.close()
    again = start(str(path))
    assert again.state.probe == (2, 2) and again.window.isWindowModified()


def test_a_document_that_a_newer_release_rewrote_is_not_overwritten(start, picks, tmp_path):
    tab, path = start("--topic", "gda"), tmp_path / "work.chalk"
    picks.append(path)
    tab.command("save")
    tab.window.close()
    path.write_text(newer := path.read_text().replace('"version":2', '"version":3'))
    start().command("save")
    assert path.read_text() == newer


@pytest.mark.qt_log_ignore("unexpected locking error", extend=True)  # Windows, with no folder
def test_new_waits_if_unsaved_work_cannot_be_kept(open_tab, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "recovery").touch()  # a file, where the folder should be
    tab = open_tab("gda")
    tab.type("probe", "2, 2")
    tab.command("new")
    assert tab.state.probe == (2, 2) and "recovery" in tab.sentence
    tab.press("undo")
