"""A teacher writes a question, and a student answers it."""

from PySide6.QtWidgets import QPlainTextEdit

from mlchalk.engine.output import chalk_file


def write(tab, words=r"Find $\sum_i \|x_i - \mu\|^2$."):
    tab.command("own-questions")
    tab.press("add-question")
    tab.choose("asked-result", "inertia")
    tab.find(QPlainTextEdit, "own-words").setPlainText(words)
    tab.wait_until_idle()
    return tab.window.revision.dialog


def test_a_question_goes_to_a_student_who_answers_it_concealed(start, picks, tmp_path):
    teacher, path = start("k-means"), tmp_path / "q.chalk"
    teacher.type("k", "4")
    right, count = teacher.result.inertia, len(teacher.state.points)
    assert "Find" in write(teacher).preview.accessibleName()
    assert teacher.window.documents.is_modified
    write(teacher, "And again: $$a\n+ b$$")
    picks.append(path)
    teacher.press("save-questions")
    assert not chalk_file.read(path).tabs
    student = start(str(path), home=tmp_path / "student")
    panel = student.page.practice.widget()
    box = panel.problem.sheet.boxes[0]
    assert student.page.plot_area.concealed and student.view.isVisible() and student.state.k == 4
    assert not student.page.show_panel(student.page.numbers)
    student.answer("answer-a", f"{right / count:.4f}")
    assert "This slip" in box.verdict.message and student.page.plot_area.concealed
    student.answer("answer-a", f"{right:.3f}")
    assert not student.page.plot_area.concealed
    student.press("new-problem")
    assert "And again: a + b" in panel.problem.sheet.view.statement.accessibleName()
    assert student.page.plot_area.concealed


def test_a_bad_formula_is_named_and_a_removed_question_comes_back(open_tab, picks, tmp_path):
    tab = open_tab("k-means")
    dialog = write(tab, r"Find $\frac{1}{$.")
    assert "cannot be typeset" in dialog.message.text()
    picks.append(tmp_path / "q.chalk")
    tab.press("save-questions")
    assert "Own question 1" in dialog.message.text() and not (tmp_path / "q.chalk").exists()
    before = tab.window.workspace.questions
    tab.press("remove-question")
    assert tab.window.workspace.questions == ()
    tab.press("restore-question")
    assert tab.window.workspace.questions == before


def test_a_question_goes_on_a_worksheet(open_tab, picks, tmp_path):
    tab = open_tab("k-means")
    write(tab)
    tab.press("gives_data")  # it has too many points to list
    tab.press("questions-sheet")
    picks += [tmp_path / "sheet.tex", tmp_path / "key.csv"]
    tab.press("save")
    assert r"\sum_i" in (tmp_path / "sheet.tex").read_text()
    assert f"{tab.result.inertia:.3f}" in (tmp_path / "key.csv").read_text("utf-8-sig")
