import pytest
from PySide6.QtTest import QTest

from scripts.monkey.checks import assert_up_to_date
from scripts.monkey.rounds import PURSUITS, Monkey


@pytest.mark.parametrize("pursuit", PURSUITS)
def test_random_use_leaves_a_true_picture_and_can_all_be_undone(open_tab, tmp_path, pursuit):
    monkey = Monkey(open_tab("svm"), 1, tmp_path)
    monkey.round(60, pursuit)
    assert len(monkey.hand.reached) > 5


def test_a_round_can_end_with_the_mouse_on_a_unit_of_the_network(open_tab, tmp_path):
    tab = open_tab("neural-network")
    diagram = tab.view.diagram
    for box in diagram.arrangement.boxes[2][:2]:  # a move to where the mouse is sends no event
        QTest.mouseMove(diagram.viewport(), box.center().toPoint())
    tab.wait_until_idle()
    assert diagram.highlight.visible
    Monkey(tab, 1, tmp_path).round(0)
    assert not diagram.highlight.visible


def test_layers_that_differ_only_in_size_are_told_apart(open_tab):
    tab = open_tab("k-means")
    for k in ("8", "16"):  # so its clusters' dots and centres are made in another order
        tab.type("k", k)
    assert_up_to_date(tab.page.plot_area)
