"""The course view, worked by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from mlchalk.engine.course import PAPERS, attempts, questions
from scripts.driver import wait_until

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def panel_of(tab):
    return tab.window.course.panel


def go_to(tab, name):
    tab.window.open_question(name)
    tab.wait_until_idle()
    return panel_of(tab)


def give(tab, text):
    editor, form = panel_of(tab).editor, panel_of(tab).part.form
    if form == "proof":
        for letter in text.split():
            tab.click_row("steps", editor.bank.marks.index(letter))
    elif form == "choice":
        for entries, mark in zip(editor.lists, text.split(), strict=True):
            tab.click_row(entries.objectName(), entries.marks.index(mark))
    else:
        tab.find(QPlainTextEdit, "course-answer").setPlainText(text)
    tab.press("course-check")


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.sweep
def test_a_paper_can_be_worked_from_start_to_end(shared_results, open_tab, paper):
    tab = open_tab("gda")
    tab.type("probe", "2, 2")
    tab.press(f"paper-{paper}")
    for question in questions.paper(paper):
        for part in question.parts:
            panel = panel_of(tab)
            assert (panel.part, tab.page.topic.name) == (part, part.topic)
            assert (
                not panel.statement.pixmap().isNull() and len(panel.statement.accessibleName()) > 80
            )
            assert tab.page.plot_area.concealed and tab.view.shown_plots()
            assert not part.plots or set(tab.view.shown_plots()) == set(part.plots)
            assert not (tab.page.form.isVisible() or tab.page.panels.tabBar().isVisible())
            assert tab.window.centralWidget().horizontalScrollBar().maximum() == 0
            give(tab, attempts.right_answer(part))
            assert panel.verdict.message.startswith("Correct"), part.name
            is_held_back = part != question.parts[-1] or bool(question.picture_answers)
            assert tab.page.plot_area.concealed == is_held_back
            tab.press("next-part")
    count = len(questions.paper(paper))
    assert tab.window.course.list.score.text() == f"{count} of {count} answered"
    tab.press("back-to-topics")
    assert tab.window.workspace.snapshot("gda").state.probe == (2, 2)
    assert tab.page.form.isVisible() and not tab.page.store.set_aside


def test_a_formula_is_previewed_as_it_is_typed_and_then_drawn_at_work(open_tab):
    tab = open_tab("gda")
    panel = go_to(tab, "homework-3.4a-w")
    QTest.keyClicks(panel.editor.field, "w - eta (X^T (sigma(X w + b) - y) + lambda w")
    tab.wait_until_idle()
    assert "closing )" in panel.editor.problem.text() and not panel.editor.preview.isVisible()
    QTest.keyClicks(panel.editor.field, ")")
    tab.wait_until_idle()
    assert panel.editor.preview.isVisible() and not panel.editor.problem.isVisible()
    tab.key(panel.editor.field, Key.Key_Return)
    trial = tab.window.course.trial
    assert "2λw" in panel.verdict.message and trial.isVisible() and not tab.view.isVisible()
    assert not np.allclose(trial.yours.data[1], trial.right.data[1])
    QTest.keyClicks(panel.editor.field, " ")
    tab.wait_until_idle()
    assert not panel.verdict.isVisible() and tab.view.isVisible()


def test_answers_verdicts_and_hints_last_across_a_restart(start):
    tab = start("--topic", "gda")
    go_to(tab, "midterm-6d")
    tab.press("course-hint")
    give(tab, "A^-1 b")
    QTest.keyClicks(go_to(tab, "midterm-2").editor.field, "(X^T X")
    tab.window.close()
    assert not tab.window.documents.busy
    again = start()
    again.press("paper-midterm")
    assert panel_of(again).editor.text() == "(X^T X"
    numbers = [question.number for question in questions.paper("midterm")]
    assert "✗" in again.window.course.list.list.item(numbers.index("6d")).text()
    again.click_row("questions", numbers.index("6d"))
    panel = panel_of(again)
    assert panel.editor.text() == "A^-1 b" and "You added the step" in panel.verdict.message
    assert [hint.isVisible() for hint in panel.hints] == [True, False]


def test_a_proof_can_be_put_together_by_keyboard_alone(open_tab):
    tab = open_tab("gda")
    panel = go_to(tab, "midterm-3b")
    editor, (first, second, *rest) = panel.editor, panel.part.answer.right.split()
    for letter in (second, first, *rest):
        tab.key(editor.bank, Key.Key_Home)
        for _ in range(editor.bank.marks.index(letter)):
            tab.key(editor.bank, Key.Key_Down)
        tab.key(editor.bank, Key.Key_Space)
    tab.press("course-check")
    assert "Step 1" in panel.verdict.message and "later" in panel.verdict.message
    assert editor.proof.item(0).text() == f"✗ {second}"
    tab.key(editor.proof, Key.Key_Down, SHIFT)
    tab.press("course-check")
    assert panel.verdict.message.startswith("Correct")
    tab.key(editor.proof, Key.Key_Delete)
    assert editor.bank.marks.count(second) == 1 and not panel.verdict.isVisible()


def test_nothing_gives_the_answer_away_until_the_student_asks(open_tab):
    tab = open_tab("gda")
    panel = go_to(tab, "midterm-1a-proof")
    assert not panel.editor.isVisible()
    tab.press("open-anyway")
    for command in ("working", "numbers", "check", "as-text", "code"):
        tab.command(command)
        assert panel.editor.isVisible() and not tab.page.code.isVisible()
    assert not panel.solution.isVisible()
    tab.press("show-picture")
    assert not tab.page.plot_area.concealed and "likelihood" in tab.view.shown_plots()
    assert tab.panel("Working").isVisible() and tab.page.form.isVisible()


def test_a_question_on_the_emails_takes_those_that_are_opened(open_tab, tmp_path):
    rows = [
        f"{'spam' if i % 2 else 'ham'},alpha alpha alpha beta beta gamma {i}" for i in range(20)
    ]
    (tmp_path / "m.csv").write_text("\n".join(rows))
    tab = open_tab("gda")
    before = go_to(tab, "homework-3.2")
    tab.window.imports.open(tmp_path / "m.csv")
    wait_until(lambda: panel_of(tab) is not before)
    tab.wait_until_idle()
    assert tab.page.plot_area.concealed
    give(tab, "{(alpha: 48), (beta: 32), (gamma: 16)}")
    assert panel_of(tab).verdict.message.startswith("Correct")


def test_the_emails_are_found_again_for_a_question_after_a_restart(start, tmp_path):
    rows = [f"{'spam' if i % 2 else 'ham'},alpha alpha alpha beta beta gamma" for i in range(20)]
    (tmp_path / "m.csv").write_text("\n".join(rows))
    tab = start("--topic", "logistic", "--data", str(tmp_path / "m.csv"))
    go_to(tab, "homework-3.2")
    give(tab, "{(alpha: 48), (beta: 32), (gamma: 16)}")
    tab.window.workspace.open_tab("gda")
    tab.window.close()
    again = start()
    again.press("paper-homework")
    assert panel_of(again).verdict.message.startswith("Correct")
    again.press("next-part")
    assert again.state.corpus.has_texts
    again.press("back-to-topics")
    assert again.state.corpus.has_texts


def test_a_second_check_takes_over_from_the_first(open_tab):
    tab = open_tab("gda")
    field = go_to(tab, "midterm-1b").editor.field
    QTest.keyClicks(field, "2")
    QTest.keyClick(field, Key.Key_Return)
    QTest.keyClicks(field, "-1")
    tab.key(field, Key.Key_Return)
    assert panel_of(tab).verdict.message.startswith("Correct")


@pytest.mark.parametrize("command", ["next-tab", "new", "present", "find-topic"])
def test_going_elsewhere_leaves_the_questions(open_tab, command):
    tab = open_tab("gda")
    go_to(tab, "midterm-6a")
    page = tab.page
    tab.command(command)
    tab.window.presenter.stop()
    assert panel_of(tab) is None and tab.window.topic_list.isVisible()
    assert page.store.state == page.topic.start() and page.panels.count() == 4


def test_the_help_menus_map_and_the_check_panel_lead_to_a_question(open_tab):
    tab = open_tab("newton")
    tab.panel("Check")
    tab.choose("question", "midterm-6d")
    assert panel_of(tab).part.name == "midterm-6d"
    tab.command("course-map")
    tab.press("open-question")
    assert panel_of(tab).part.name == "homework-1a-w"


@pytest.mark.parametrize(
    ("topic", "example", "name"),
    [("logistic", "polynomial", "homework-3.4b"), ("glm", "three-features", "midterm-1a")],
)
def test_a_question_has_its_own_data_whatever_shape_the_tab_holds(open_tab, topic, example, name):
    tab = open_tab(topic, example)
    own = tab.state
    panel = go_to(tab, name)
    assert tab.state.points == panel.part.state().points != own.points
    assert not tab.page.plot_area.banner.is_problem
    tab.window.course.close()
    assert tab.state == own
