import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.topics.neural_network.state import KIND
from mlchalk.gui.files.figures import figure_of
from tests.states import wide_points


def place(tab, point):
    return tab.view.diagram.position((point.x(), point.y()))


def press(tab, tip):
    button = next(each for each in tab.view.diagram.arrangement.buttons if each.tip == tip)
    tab.click("network", place(tab, button.box.center()))


def weight_place(tab, key):
    diagram = tab.view.diagram
    return diagram.weight_handles.xy[diagram.keys.index(key)]


def test_units_layers_and_inputs_are_changed_in_place(open_tab):
    tab = open_tab("neural-network")
    press(tab, "Add a unit to layer 2")
    press(tab, "Remove a unit from layer 1")
    press(tab, "Add a hidden layer")
    assert tab.state.hidden == (3, 4, 4)
    for _ in range(4):
        press(tab, "Remove the last hidden layer")
    assert tab.state.hidden == () and "logistic regression" in tab.sentence
    assert tab.result.training_errors > 30
    for index in (1, 4):
        tab.click("network", place(tab, tab.view.diagram.arrangement.boxes[0][index].center()))
    assert (tab.state.inputs, tab.result.training_errors) == (("x1", "x2", "x1^2", "x2^2"), 0)


def test_a_dragged_weight_starts_training_from_the_epoch_on_show(open_tab):
    tab = open_tab("neural-network")
    before, start = [W.copy() for W in tab.result.trained_weights], weight_place(tab, (2, 0, 1))
    tab.drag("network", start, start + np.array([0, 0.25]))
    assert "Epoch 0:" in tab.sentence
    changes = np.subtract(flatten(tab.state.weights), flatten(before))
    assert np.count_nonzero(changes) == 1 and tab.state.weights[2][0][1] > before[2][0, 1] + 0.5
    tab.press("undo")
    assert tab.state.weights == ()


def test_a_weight_is_typed_or_changed_by_keys(open_tab):
    tab = open_tab("neural-network", "backpropagation")
    tab.click("network", weight_place(tab, (1, 0, 0)))
    tab.type("weight", "many")
    assert tab.view.diagram.field.property("invalid")
    tab.type("weight", "-3/2")
    assert tab.state.weights[1] == ((-1.5, 2, -1),) and not tab.view.diagram.field.isVisible()
    tab.key(tab.view.diagram, Qt.Key.Key_Up)
    assert tab.state.weights[1] == ((-1.4, 2, -1),)


def test_a_weight_chosen_by_keys_is_highlighted_until_the_keyboard_leaves(open_tab):
    tab = open_tab("neural-network")
    diagram = tab.view.diagram
    diagram.setFocus()
    QTest.keyClick(diagram, Qt.Key.Key_Space, Qt.KeyboardModifier.ShiftModifier)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Escape):
        tab.key(tab.window.focusWidget(), key)
        assert diagram.highlight.visible and diagram.note.startswith("b = ")
    tab.key(diagram, Qt.Key.Key_Tab)
    assert not (diagram.highlight.visible or diagram.note)


def test_an_example_is_followed_forward_and_back(open_tab):
    tab = open_tab("neural-network", "backpropagation")
    tab.click("plane", (2, -1))
    tab.press("first")
    assert tab.state.followed == 3 and "inputs (2, −1)" in tab.sentence

    def written():
        return [text for _, lines, _ in tab.view.diagram.unit_numbers.data[0] for text, _ in lines]

    tab.press("next")
    assert "z = 1.5" in written() and "a = 0.905" in written()
    assert not any(text.startswith(("p", "δ")) for text in written())
    tab.press("last")
    p = 1 / (1 + np.exp(-(0.5 + 2 * np.tanh(1.5) - np.tanh(0.5))))
    assert {f"p = {p:.3g}", f"δ = {2 * p * (1 - np.tanh(1.5) ** 2):.3g}"} <= set(written())


def test_a_crowded_layer_labels_the_edges_of_the_unit_that_is_pointed_at(open_tab):
    tab = open_tab("neural-network")
    tab.choose("show", "example")
    diagram = tab.view.diagram
    QTest.mouseMove(diagram.viewport(), diagram.arrangement.boxes[2][1].center().toPoint())
    tab.wait_until_idle()
    written = [lines[0][0] for _, lines in diagram.edge_numbers.data[0] if len(lines) == 2]
    weights = [float(text[4:].replace("−", "-")) for text in written]
    assert weights[:4] == pytest.approx(tab.result.trained_weights[1][1, 1:], rel=0.05)


def test_scrubbing_goes_back_and_pointing_at_a_unit_enlarges_it(open_tab):
    tab = open_tab("neural-network")
    tab.slide("step", 1, 0.3)
    epoch = tab.result.history.at(tab.page.plot_area.focus.step)
    assert f"Epoch {epoch.number}: loss {epoch.loss:.3g}" in tab.sentence and epoch.number < 40
    diagram = tab.view.diagram
    QTest.mouseMove(diagram.viewport(), diagram.arrangement.boxes[2][1].center().toPoint())
    assert tab.view.plane.title == "Unit 2 of layer 2"


@pytest.mark.parametrize(("d", "k", "drawn"), [(784, 10, [1, 10, 10]), (13, 20, [10, 10, 10])])
def test_wide_layers_are_drawn_in_part_and_export(open_tab, d, k, drawn):
    tab = open_tab("neural-network")
    tab.page.plot_area.edit({"hidden": [64], "epochs": 2})
    tab.page.plot_area.adopt(wide_points(KIND, 40, d, k))
    tab.wait_until_idle()
    assert [len(boxes) for boxes in tab.view.diagram.arrangement.boxes] == drawn
    with figure_of(tab.page.plot_area.snapshot(), tab.result) as figure:
        figure.frame("network", (800, 600))
        svg = figure.file(".svg", (800, 600)).decode()
    assert "54 more" in svg and svg.count("<image") == sum(drawn)
