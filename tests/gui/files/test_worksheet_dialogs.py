"""Making a worksheet and marking a class, in the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from mlchalk.gui.widgets.table import TableView


def test_a_class_is_set_a_chosen_kind_and_marked(start, picks, tmp_path):
    tab = start("--topic", "k-means")
    tab.command("worksheet")
    kinds = tab.find(QComboBox, "k-means-kind")
    kinds.setCurrentIndex(kinds.findData("k-means:inertia"))
    assert tab.find(QLineEdit, "title").font() == tab.find(QLineEdit, "date").font()
    tab.press("grid")
    picks.extend(tmp_path / name for name in ("quiz.xml", "key.pdf", "key.csv"))
    tab.press("save")
    header, right = (tmp_path / "key.csv").read_text().splitlines()
    assert header == "variant,Q1a,Q1b" and b"cloze" in (tmp_path / "quiz.xml").read_bytes()
    answers = tmp_path / "answers.csv"
    answers.write_text(f"student,{header}\ns1,{right}\ns2,{right.rpartition(',')[0]},torn off\n")

    tab.command("mark-class")
    assert tab.find(QLineEdit, "problems").text() == "k-means:inertia"
    picks.extend([answers, tmp_path / "marks.csv"])
    tab.press("mark")
    assert [row[2] for row in tab.find(TableView, "marks").table.rows] == [3, 2]
    model = tab.find(TableView, "marks").model()
    reason = model.index(1, model.columnCount() - 1)
    assert reason.data(Qt.ItemDataRole.TextAlignmentRole) & Qt.AlignmentFlag.AlignLeft
    assert "torn off" in (tmp_path / "marks.csv").read_text("utf-8-sig")


def test_a_code_that_does_not_match_is_refused_in_the_dialog(start, picks, tmp_path):
    tab, answers = start("--topic", "k-means"), tmp_path / "answers.csv"
    answers.write_text("student,variant,Q1\ns1,1-A2B3,5\n")
    tab.command("mark-class")
    field = tab.find(QLineEdit, "problems")
    field.window().edit({"problems": "k-means:seeding"})
    picks.extend([answers, tmp_path / "marks.csv"])
    tab.press("mark")
    assert any("does not match" in each.text() for each in field.window().findChildren(QLabel))
    assert not (tmp_path / "marks.csv").exists()
