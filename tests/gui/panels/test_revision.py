"""The mock exam and the student's record, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from mlchalk.engine.output import chalk_file
from scripts.driver import wait_until


def sit(tab):
    tab.command("mock-exam")
    tab.type("count", "4")
    tab.press("start-exam")
    return tab.window.revision.dialog


def test_an_exam_gives_nothing_away_and_is_marked_when_it_is_handed_in(open_tab):
    tab = open_tab("k-means")
    exam = sit(tab)
    slipped = next(i for i, drawn in enumerate(exam.problems) if drawn.kind == "seeding")
    slip = exam.problems[slipped].blanks[0].wrong[0]
    for number in range(4):
        for box in exam.sheet.boxes:
            assert not any(w.isVisible() for w in (box.verdict, box.solution, *box.hints))
            value = slip.value if number == slipped else box.blank.right
            tab.answer(box.field.objectName(), box.blank.typed(value))
    assert not any(box.verdict.isVisible() for box in exam.sheet.boxes)
    assert not tab.window.revision.record.outcomes()
    tab.press("hand-in")
    assert exam.clock.text() == "8 of 10 marks" and slip.name in exam.message.text()
    tab.click_row("questions", slipped)
    (box,) = exam.sheet.boxes
    assert slip.advice in box.verdict.message and box.solution.isVisible()
    assert box.field.isReadOnly()
    tab.press("exam-practise")
    assert tab.page.practice.widget().problem.drawn.kind == "seeding"


def test_typed_answers_and_the_clock_outlast_the_window(open_tab):
    tab = open_tab("k-means")
    exam = sit(tab)
    QTest.keyClicks(exam.sheet.boxes[0].field, "1, 2")
    tab.key(exam, Qt.Key.Key_Escape)
    assert exam.isVisible()
    exam.sitting.seconds_used = 600
    text = exam.problems[0].problem.text
    tab.window.close()
    tab = open_tab("svm")
    tab.command("mock-exam")
    tab.press("start-exam")
    assert "unfinished" in tab.window.revision.dialog.message.text()
    tab.press("last-exam")
    exam = tab.window.revision.dialog
    assert exam.sheet.answers[0] == "1, 2" and exam.sheet.drawn.problem.text == text
    assert 34 * 60 < exam.sitting.seconds_left <= 35 * 60


def test_time_running_out_hands_it_in_and_an_unreadable_answer_is_not_a_miss(open_tab):
    tab = open_tab("k-means")
    exam = sit(tab)
    exam.sheet.boxes[0].field.setPlainText("((")
    tab.press("hand-in")
    assert "no answer yet" in exam.message.text() and not exam.verdicts
    exam.sitting.seconds_used = 45 * 60
    wait_until(lambda: exam.verdicts)
    assert "Time ran out" in exam.message.text() and "could not be read" in exam.message.text()
    assert len(tab.window.revision.record.outcomes()) == sum(map(len, exam.verdicts)) - 1


def test_an_exam_that_cannot_be_saved_says_so_before_it_closes(open_tab, tmp_path):
    tab = open_tab("k-means")
    (tmp_path / "home" / "mock-exam.json").mkdir()
    exam = sit(tab)
    tab.press("close")
    assert exam.isVisible() and "not saved" in exam.message.text()
    tab.press("close")
    assert tab.window.revision.dialog is None


def test_the_record_shows_a_slip_chooses_the_next_problem_and_can_be_erased(open_tab, tmp_path):
    tab = open_tab("k-means")
    panel = tab.panel("Practice")
    tab.choose("exercise", "seeding")
    blank = panel.problem.drawn.blanks[0]
    tab.answer("answer-a", blank.typed(blank.wrong[0].value))
    assert blank.wrong[0].name.encode() not in chalk_file.dumps(tab.window.workspace.session())
    tab.window.workspace.open_tab("gda")
    tab.command("record")
    assert blank.wrong[0].advice in tab.window.revision.dialog.text.toPlainText()
    tab.press("record-practise")
    assert tab.page.topic.name == "k-means" and panel.problem.drawn.kind == "seeding"
    assert panel.problem.sheet.answers == [""]
    tab.command("record")
    tab.press("erase-record")
    assert (tmp_path / "home" / "practice-record.json").exists()
    tab.press("erase-record")
    assert not (tmp_path / "home" / "practice-record.json").exists()
    assert not tab.find(QAbstractButton, "record-practise").isEnabled()
    tab.command("practise-missed")
    assert "record is empty" in tab.page.point.text
