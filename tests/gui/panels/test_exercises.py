"""The Check and Practice panels."""

import pytest

from mlchalk.engine import topics


def test_check_uses_the_current_settings_and_hides_its_answer(open_tab):
    tab = open_tab("gda")
    right = tab.result.probe_probability
    panel = tab.panel("Check")
    tab.choose("quantity", "probe_probability")
    assert "-0.1, 0.3" in panel.settings.text()
    tab.answer("answer", f"{100 * (1 - right):.2f}%")
    assert "negative class" in panel.verdict.message
    assert not panel.answer.isVisible() and f"{right:.3f}" not in panel.verdict.message
    tab.answer("answer", f"{right:.4f}")
    assert panel.verdict.message.startswith("Correct")
    tab.press("reveal")
    assert f"{right:.6g}" in panel.answer.text()
    tab.type("probe", "2, 2")
    assert not panel.verdict.isVisible()
    assert "current settings" in panel.settings.text() and "2, 2" in panel.settings.text()
    tab.answer("answer", f"{right:.4f}")
    assert not panel.verdict.message.startswith("Correct")


def test_a_pasted_curve_is_overlaid_with_the_step_where_it_parts(open_tab):
    tab = open_tab("logistic")
    curve = list(tab.result.objective)
    curve[7:] = [1.5 * value for value in curve[7:]]
    panel = tab.panel("Check")
    tab.choose("quantity", "objective")
    tab.answer("answer", "\n".join(f"{value:.4f}" for value in curve))
    assert "step 7" in panel.verdict.message
    assert panel.curves.isVisible()


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_a_problem_goes_from_question_to_diagnosis_to_hint_to_solution(open_tab, name):
    tab = open_tab(name)
    panel = tab.panel("Practice")
    tab.type("problem-seed", "3")
    sheet, page = panel.problem.sheet, tab.page
    assert tab.state == sheet.drawn.state and sheet.view.statement.pixmap().height() > 10
    for box in sheet.boxes:
        assert page.plot_area.concealed and not tab.view.isVisible()
        assert not any(page.show_panel(each) for each in (page.working, page.numbers, page.check))
        assert not page.form.isVisible()
        for slip in box.blank.wrong[:1]:
            tab.answer(box.field.objectName(), box.blank.typed(slip.value))
            assert slip.advice in box.verdict.message
        tab.press("hint")
        assert [hint.isVisible() for hint in box.hints[:2]] == [True, False]
        assert not any(each.solution.isVisible() for each in sheet.boxes)
        tab.answer(box.field.objectName(), box.blank.typed(box.blank.right))
        assert box.verdict.message.startswith("Correct")
    assert all(box.solution.pixmap().height() > 10 for box in sheet.boxes)
    assert not page.plot_area.concealed and page.show_panel(page.working)


def test_a_prediction_needs_a_reason_and_then_shows_the_picture(open_tab):
    tab = open_tab("gda")
    panel = tab.panel("Practice")
    tab.choose("exercise", 0)
    tab.press("option-0")
    tab.press("see")
    assert tab.page.plot_area.concealed
    tab.press("reason-1")
    tab.press("see")
    assert "but the reason" in panel.exercise.outcome.text()
    assert "hyperbola" in tab.sentence


def test_an_open_problem_stays_hidden_and_leaves_the_users_work_alone(open_tab):
    tab = open_tab("gda")
    tab.type("probe", "2, 2")
    own = tab.state
    panel = tab.panel("Practice")
    tab.press("new-problem")
    problem = tab.state
    tab.page.plot_area.edit({"probe": (9, 9)})
    for name in ("reset", "undo", "undo", "undo", "redo", "present", "stop-presenting", "reset"):
        tab.command(name)
        assert tab.page.plot_area.concealed, name
    assert tab.state == problem
    assert tab.window.workspace.session().tabs["gda"].state == own
    tab.press("end-practice")
    assert tab.state == own and not tab.page.plot_area.concealed
    assert panel.exercise is None and panel.isVisible() and tab.view.isVisible()
    tab.command("undo")
    assert tab.state.probe == (-0.1, 0.3)
