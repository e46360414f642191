from fractions import Fraction

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.files.figures import figure_of


def type_into(tab, feature, column, text):
    field = tab.view.binary.editor.cells[feature][column].field
    field.selectAll()
    QTest.keyClicks(field, text)
    tab.key(field, Qt.Key.Key_Return)
    return field


def notes(tab):
    return [row[-1] for row in tab.view.binary.predictions.table.rows]


def test_one_key_copies_a_feature_and_flips_a_row(open_tab):
    tab = open_tab("naive-bayes")
    assert "47/200" in tab.sentence
    tab.key(tab.view.binary.editor.cells[1][2].slider, Qt.Key.Key_Right)
    assert tab.result.error_rate == Fraction(3, 10)
    assert notes(tab) == ["", "", "flipped", ""]
    assert any(bars.visible for bars in tab.view.binary.evidence.again)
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
    assert tab.view.binary.evidence.title.endswith("(1, 0)")
    tab.key(tab.view.binary.predictions, Qt.Key.Key_Down)
    assert tab.view.binary.evidence.title.endswith("(1, 1)")
    tab.click("evidence", (0.5, -1))
    assert tab.view.binary.predictions.currentIndex().row() == 1


def test_features_go_from_one_to_twelve(open_tab):
    tab = open_tab("naive-bayes")
    tab.press("feature-1")
    for _ in range(2):
        tab.press("remove-feature")
    assert tab.state.given_one == (Fraction(1, 2),)
    for _ in range(12):
        tab.press("add-feature")
    assert len(tab.view.binary.predictions.table.rows) == 4096
    assert (tab.window.width(), tab.window.height()) == (1280, 720)


def test_smoothing_moves_the_estimates_and_data_can_be_forgotten(open_tab):
    tab = open_tab("naive-bayes", "symptoms")
    before = tab.view.binary.editor.cells[0][0].field.text()
    tab.type("smoothing", "5")
    assert "α = 5" in tab.sentence
    assert tab.view.binary.editor.cells[0][0].field.text() != before
    table = tab.state.table
    tab.press("forget-data")
    assert (tab.state.data, tab.state.table) == (None, table)


def test_concealing_blanks_the_predictions_and_the_error_axis(open_tab):
    tab = open_tab("naive-bayes", "copied")
    tab.page.plot_area.conceal(True)
    assert {cell for row in tab.view.binary.predictions.table.rows for cell in row[1:]} == {"?", ""}
    assert tab.view.binary.error.extent[1][1] > 1
    tab.page.plot_area.conceal(False)
    assert "flipped" in notes(tab)


def test_an_exported_picture_has_the_predictions(open_tab):
    tab = open_tab("naive-bayes", "copied")
    assert "table" not in tab.view.shown_plots()
    for concealed, share in ((False, "0.2"), (True, "?")):
        with figure_of(Snapshot("naive-bayes", tab.state), tab.result, concealed=concealed) as made:
            assert made.names[0] == "table"
            (lines,) = made.view.binary.printed.cells.data
            assert (lines[3][0], lines[3][-2]) == ("(1, 0)", share)


def click_cell(tab, table, row, column):
    place = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    tab.wait_until_idle()


def test_clicking_values_and_rows_chooses_the_example(open_tab):
    tab = open_tab("naive-bayes", "weather")
    picture = tab.view.categorical
    click_cell(tab, picture.probabilities, 3, 1)
    assert "(rain, cold, windy) Naive Bayes predicts “stay in”" in tab.sentence
    click_cell(tab, picture.probabilities, 3, 1)
    assert tab.state.query == ("?", "cold", "windy")
    click_cell(tab, picture.predictions, 2, 0)
    assert tab.state.query == ("cloud", "mild", "calm")
    posterior = tab.result.query_probability
    tab.press("keep-table")
    assert (tab.state.data, tab.result.query_probability) == (None, posterior)


def test_the_homeworks_table_grows_a_value_and_a_class_and_takes_typing(open_tab):
    tab = open_tab("naive-bayes")
    for button in ("more-values", "add-value", "add-class"):
        tab.press(button)
    assert len(tab.result.predictions) == 6 and len(tab.result.query_posteriors) == 3
    table = tab.view.categorical.probabilities
    for text in ("1/8", "7"):
        click_cell(tab, table, 1, 2)
        table.edit(table.currentIndex())
        field = table.indexWidget(table.currentIndex())
        field.selectAll()
        QTest.keyClicks(field, text)
        tab.key(field, Qt.Key.Key_Return)
        assert tab.state.probabilities.features[0].given[0] == (Fraction(1, 8), Fraction(7, 8))
    assert "“7” is not allowed" in tab.sentence
    click_cell(tab, table, 0, 2)
    tab.press("remove-value")
    assert tab.state.probabilities.classes == ("1", "2")


def test_concealing_hides_estimates_but_not_a_typed_table(open_tab):
    for example, cell in (("weather", "?"), ("three-classes", 0.3)):
        tab = open_tab("naive-bayes", example)
        tab.page.plot_area.conceal(True)
        assert tab.view.categorical.probabilities.table.rows[1][2] == cell
        assert not tab.view.categorical.predictions.table.rows


def test_a_message_is_typed_and_a_mistake_is_read(open_tab):
    tab = open_tab("naive-bayes", "emails")
    box = tab.view.text.box
    tab.press("own-message")
    QTest.keyClicks(box, "review meeting")
    tab.wait_until_idle()
    assert "calls this message ham" in tab.sentence
    tab.press("next-mistake")
    email = tab.state.corpus.messages[tab.state.email - 1]
    assert (tab.result.message_probability > 0.5) != email.is_spam
    QTest.keyClicks(box, "x")
    assert (box.toPlainText(), tab.state.message) == (email.text, "review meeting")


def test_a_corpus_is_held_out_and_cross_validated_from_the_dialog(open_tab):
    tab = open_tab("naive-bayes", "emails-bernoulli")
    tab.press("test-error")
    tab.type("hold_out", "0.1")
    tab.type("folds", "3")
    assert "of 94 wrong" in tab.view.validation.errors.text
    assert "3-fold" in tab.view.validation.errors.text
    tab.press("remove-test")
    assert "of 480 wrong" in tab.view.validation.errors.text
