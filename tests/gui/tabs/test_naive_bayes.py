from fractions import Fraction

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.files.figures import figure_of


def type_into(tab, feature, column, text):
    field = tab.view.editor.cells[feature][column].field
    field.selectAll()
    QTest.keyClicks(field, text)
    tab.key(field, Qt.Key.Key_Return)
    return field


def notes(tab):
    return [row[-1] for row in tab.view.predictions.table.rows]


def test_one_key_copies_a_feature_and_flips_a_row(open_tab):
    tab = open_tab("naive-bayes")
    assert "47/200" in tab.sentence
    tab.key(tab.view.editor.cells[1][2].slider, Qt.Key.Key_Right)
    assert tab.result.error_rate == Fraction(3, 10)
    assert notes(tab) == ["", "", "flipped", ""]
    assert any(bars.visible for bars in tab.view.evidence.again)
    tab.press("undo")
    assert notes(tab) == [""] * 4


def test_dragging_on_the_error_plot_copies_the_feature_picked(open_tab):
    tab = open_tab("naive-bayes")
    tab.view.edit(show="plots")
    tab.wait_until_idle()
    tab.click("weights", (0, 1))
    tab.drag("error", (0, 0.24), (7, 0.24))
    assert tab.state.copies == (7, 0)


def test_cells_take_fractions_and_complements(open_tab):
    tab = open_tab("naive-bayes")
    type_into(tab, 0, 0, "2/3")
    field = type_into(tab, 0, 1, "0.85")
    assert (tab.state.given_one[0], tab.state.given_zero[0]) == (Fraction(2, 3), Fraction(3, 20))
    tab.press("complement")
    assert field.text() == "0.15"


def test_a_bad_probability_is_refused_and_kept_to_mend(open_tab):
    tab = open_tab("naive-bayes")
    start = tab.state
    field = type_into(tab, 1, 1, "1.2")
    assert "“1.2” is not allowed" in tab.sentence
    assert (tab.state, field.text()) == (start, "1.2")
    tab.press("reset")
    assert field.text() == "0.9"


def test_rows_are_chosen_by_key_and_by_clicking_a_term(open_tab):
    tab = open_tab("naive-bayes")
    assert tab.view.evidence.title.endswith("(1, 0)")
    tab.key(tab.view.predictions, Qt.Key.Key_Down)
    assert tab.view.evidence.title.endswith("(1, 1)")
    tab.click("evidence", (0.5, -1))
    assert tab.view.predictions.currentIndex().row() == 1


def test_features_go_from_one_to_twelve(open_tab):
    tab = open_tab("naive-bayes")
    tab.press("feature-1")
    for _ in range(2):
        tab.press("remove-feature")
    assert tab.state.given_one == (Fraction(1, 2),)
    for _ in range(12):
        tab.press("add-feature")
    assert len(tab.view.predictions.table.rows) == 4096
    assert (tab.window.width(), tab.window.height()) == (1280, 720)


def test_smoothing_moves_the_estimates_and_data_can_be_forgotten(open_tab):
    tab = open_tab("naive-bayes", "symptoms")
    before = tab.view.editor.cells[0][0].field.text()
    tab.type("smoothing", "5")
    assert "α = 5" in tab.sentence
    assert tab.view.editor.cells[0][0].field.text() != before
    table = tab.state.table
    tab.press("forget-data")
    assert (tab.state.data, tab.state.table) == (None, table)


def test_concealing_blanks_the_predictions_and_the_error_axis(open_tab):
    tab = open_tab("naive-bayes", "copied")
    tab.page.plot_area.conceal(True)
    assert {cell for row in tab.view.predictions.table.rows for cell in row[1:]} == {"?", ""}
    assert tab.view.error.extent[1][1] > 1
    tab.page.plot_area.conceal(False)
    assert "flipped" in notes(tab)


def test_an_exported_picture_has_the_predictions(open_tab):
    tab = open_tab("naive-bayes", "copied")
    assert "table" not in tab.view.shown_plots()
    for concealed, share in ((False, "0.2"), (True, "?")):
        with figure_of(Snapshot("naive-bayes", tab.state), tab.result, concealed=concealed) as made:
            assert made.names[0] == "table"
            (lines,) = made.view.printed.cells.data
            assert (lines[3][0], lines[3][-2]) == ("(1, 0)", share)
