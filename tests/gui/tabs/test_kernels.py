import numpy as np
import pytest
from PySide6.QtCore import Qt


def test_typing_and_picking_reach_all_three_verdicts(open_tab):
    tab = open_tab("kernels")
    assert "Proved valid" in tab.sentence
    tab.type("formula", "dot(x, z) - 1")
    assert "Refuted" in tab.sentence
    assert tab.view.witness_dots.visible and tab.view.spectrum.negative.visible
    tab.choose("library", "Cauchy")
    assert "not a proof" in tab.sentence
    assert tab.view.formula_field.text() == tab.state.formula == "1 / (1 + norm(x - z)^2)"


def test_a_mistake_is_selected_and_changes_nothing(open_tab):
    tab = open_tab("kernels")
    before = tab.state
    tab.type("formula", "2 * dott(x, z)")
    assert tab.view.formula_field.selectedText() == "dott"
    assert "character 5" in tab.sentence
    assert tab.state == before


def test_the_points_that_the_search_found_can_be_added(open_tab):
    tab = open_tab("kernels", "cubed")
    assert "by a search" in tab.sentence and tab.result.smallest_eigenvalue > 0
    tab.press("add-found")
    assert tab.result.smallest_eigenvalue < 0
    assert not tab.view.add_button.isVisible()


def test_clicking_a_row_of_the_matrix_selects_its_point(open_tab):
    tab = open_tab("kernels", "sigmoid")
    tab.click("gram", (2, -4))
    assert tab.page.plot_area.focus.selected == 3


def test_the_slider_closes_the_gap_to_the_exponential(open_tab):
    tab = open_tab("kernels", "taylor")
    assert tab.result.series_gap > 1
    tab.slide("order", 0.2, 1)
    assert tab.result.series_gap < 1e-3
    assert "K₁₂ is a kernel" in tab.sentence


def test_dragging_x_onto_z_makes_the_factors_multiply_to_one(open_tab):
    tab = open_tab("kernels", "gaussian")
    tab.drag("factor-x", tab.state.probe, tab.state.partner)
    assert np.prod(tab.result.gaussian_factors) == pytest.approx(1, abs=0.01)


def test_dragging_a_z_changes_the_kernel_and_equal_x_break_it(open_tab):
    tab = open_tab("kernels", "three")
    tab.drag("features", (2, 1), (1, 0))
    assert tab.result.joined_gram[0, 0] == pytest.approx(1, abs=0.1)
    tab.type("inputs", "1, 1; 1, 1; 0, 2")
    assert "no kernel joins them" in tab.sentence
    assert not tab.view.three.matrix.cells.visible


def test_the_plot_names_the_formula_so_that_an_export_does(open_tab):
    tab = open_tab("kernels")
    assert "σ = 2" in tab.view.plane.title
    tab.type("formula", "tanh(dot(x,z))")
    assert tab.view.plane.title.endswith("K = tanh(dot(x, z))")


def test_a_line_marks_a_change_of_sign_but_not_a_fall_to_zero(open_tab):
    tab = open_tab("kernels")
    assert tab.view.field.zero.item.isVisible()
    tab.type("formula", "exp(-1000 * norm(x - z)^2)")
    assert not tab.view.field.zero.item.isVisible()


def test_a_concealed_spectrum_does_not_show_its_range(open_tab):
    tab = open_tab("kernels", "sigmoid")
    tab.page.plot_area.conceal(True)
    tab.wait_until_idle()
    assert tab.view.spectrum.is_blank


def test_a_verdict_is_shown_only_beside_its_own_formula(open_tab):
    tab = open_tab("kernels")
    verdict, field = tab.view.verdict, tab.view.formula_field
    assert verdict.text() == "✓ Proved valid"
    field.insert("-")
    assert verdict.text() == "Not checked yet"
    tab.type("formula", "dot(x, z")
    assert verdict.text() == "Cannot be read"
    tab.slide("sigma", 0.5, 0.8)  # a new result for the last formula that could be read
    assert (field.text(), verdict.text()) == ("dot(x, z", "Cannot be read")
    tab.key(field, Qt.Key.Key_Escape)
    assert verdict.text() == "✓ Proved valid"
    tab.type("formula", "-dot(x, z)")
    assert verdict.text() == "✗ Refuted"


def test_unknown_kernels_get_a_verdict_and_named_stand_ins(open_tab):
    tab = open_tab("kernels")
    verdict, note = tab.view.verdict, tab.view.stand_ins
    assert not note.isVisible()
    tab.type("formula", "exp(K(x, z))")
    assert verdict.text() == "✓ Proved valid" and "for every valid K" in tab.sentence
    assert note.isVisible() and "stand-ins: K = xᵀz" in note.text()
    tab.choose("library", "log(K)")
    assert verdict.text() == "✗ Refuted"
    assert "K = exp(−‖x − z‖²)" in note.text() and "K = exp(−‖x − z‖²)" in tab.sentence
    tab.type("formula", "exp(K) - 1")
    assert verdict.text() == "Not proved"
    tab.page.plot_area.conceal(True)
    assert not note.isVisible()


def test_dragging_a_point_keeps_the_stand_ins(open_tab):
    tab = open_tab("kernels", "difference")
    before, points = tab.view.stand_ins.text(), tab.state.points
    tab.drag("plane", (1, 1), (0.2, -0.6))
    assert tab.state.points != points
    assert tab.view.stand_ins.text() == before and "K₂ = " in before
