from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_clicking_the_truth_table_turns_xor_into_a_threshold(open_tab):
    tab = open_tab("vc-dimension", "xor")
    assert tab.view.cube.conflict.visible
    tab.click("truth-table", (2, -3))
    assert tab.state.truth_table == "0111"
    assert "x₁ + x₂ ≥ 1" in tab.sentence
    assert tab.view.cube.boundary.visible and not tab.view.cube.conflict.visible
    tab.click("cube", (-1, -1))
    assert tab.state.truth_table == "1111"


def test_the_gallery_chooses_by_mouse_and_by_keyboard(open_tab):
    tab = open_tab("vc-dimension")
    tab.click("gallery", (1, -2))
    assert tab.state.truth_table == "1001"
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        tab.key(tab.view.gallery, key)
    assert tab.state.truth_table == "1010"


def test_more_bits_change_the_view_and_give_powers(open_tab):
    tab = open_tab("vc-dimension")
    tab.type("bits", "4")
    assert "1,882 of 65,536" in tab.view.map.note
    tab.click("map", (128, -128))
    assert abs(int(tab.state.truth_table[:8], 2) - 128) <= 1
    tab.type("bits", "10")
    assert "2¹⁰²⁴" in tab.sentence
    assert set(tab.view.shown_plots()) == {"truth-table", "growth"}


def test_a_fourth_point_cannot_be_shattered(open_tab):
    tab = open_tab("vc-dimension", "triangle")
    assert not tab.view.gallery.impossible.visible
    tab.click("plane", (0, -0.1))
    assert "14 of the 16" in tab.sentence
    tab.click("gallery", (2, -3))
    assert "point 4 lies in the triangle of 1, 2 and 3" in tab.sentence
    tab.choose("hypotheses", "intervals")
    assert "of the 16" in tab.sentence and tab.result.vc_dimension == 2


def test_dragging_a_point_off_the_line_shatters_the_set(open_tab):
    tab = open_tab("vc-dimension", "collinear")
    assert "point 2 lies between 1 and 3" in tab.sentence
    tab.drag("plane", (0.4, 0.3), (0.3, 0.45))
    assert tab.result.shattered and tab.view.canvas.boundary.visible


def test_a_double_click_flips_a_label(open_tab):
    tab = open_tab("vc-dimension", "square")
    place = tab.pixel("plane", (-1, -0.9))
    QTest.mouseDClick(tab.view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    tab.wait_until_idle()
    assert tab.state.labelling == "0010"


def test_the_map_turns_the_page_and_an_eleventh_point_is_refused(open_tab):
    tab = open_tab("vc-dimension", "ten")
    tab.click("map", (63, -15))
    assert tab.state.labelling == "1" * 10
    assert tab.view.gallery.note == "993 to 1,024 of 1,024"
    tab.click("plane", (0, 0))
    assert "limit is 10" in tab.sentence


def test_a_deleted_point_takes_its_own_label_and_one_undo_brings_both_back(open_tab):
    tab = open_tab("vc-dimension", "square")
    tab.click("plane", (-1, -0.9))
    tab.key(tab.view.canvas, Qt.Key.Key_Delete)
    assert tab.state.labelling == "010"
    tab.command("undo")
    assert (len(tab.state.points), tab.state.labelling) == (4, "1010")


def test_a_row_and_a_column_spell_a_function_of_three_bits(open_tab):
    tab = open_tab("vc-dimension", "three-bits")
    tab.click("gallery", (0b1001, -0b0110))
    assert tab.state.truth_table == "01101001"
    assert tab.view.gallery.chosen_headings.data[2] == ("0110…", "1\n0\n0\n1")
