import numpy as np
import pytest

TOPIC = "evaluation"


def test_the_threshold_moves_the_matrix_and_both_handles(open_tab):
    tab = open_tab(TOPIC, "by-hand")
    tab.drag("scores", (0.5, 0.5), (0.75, 0.5))
    assert tab.result.confusion.tolist() == [[4, 1], [3, 2]]
    assert [tile.texts for tile in tab.view.confusion._wrong.data[0]] == [("1",), ("3",)]
    assert tab.view.roc.handle.data[0] == pytest.approx((0.2, 0.4))
    assert tab.view.precision.handle.data[0] == pytest.approx((0.4, 2 / 3))


def test_a_handle_on_either_curve_sets_the_threshold(open_tab):
    tab = open_tab(TOPIC, "by-hand")
    tab.drag("roc", (0.4, 0.8), (0.6, 1))
    assert tab.state.threshold == 0.3
    tab.drag("precision-recall", (1, 5 / 8), (0.4, 1))
    assert tab.state.threshold == 0.85


def test_the_player_draws_the_curve_and_a_drag_returns_to_the_threshold(open_tab):
    tab = open_tab(TOPIC, "by-hand")
    tab.press("first")
    for _ in range(5):
        tab.press("next")
    assert "1 positive and 1 negative. The ROC curve moves along a slope" in tab.sentence
    assert tab.view.roc.curve.data[0].max() == 0.4
    tab.drag("scores", (0.5, 0.5), (0.37, 0.5))
    assert tab.sentence.startswith("At threshold 0.3")


def test_more_negatives_lower_precision_and_leave_the_roc_curve(open_tab):
    tab = open_tab(TOPIC)
    curve, precision = np.array(tab.view.roc.curve.data), tab.result.precision
    tab.slide("negative_copies", 0, 0.6)
    assert np.array_equal(tab.view.roc.curve.data, curve)
    assert tab.result.precision < precision / 5


def test_the_cheapest_threshold_is_found_by_dragging_on_the_cost(open_tab):
    tab = open_tab(TOPIC, "costs")
    assert tab.result.best_threshold == pytest.approx(1 / 6, abs=0.04)
    tab.drag("cost", (0.5, 300), (0.18, 300))
    assert tab.result.cost < 1.05 * tab.result.best_cost
    tab.type("threshold", str(tab.result.best_threshold))
    assert "No threshold is cheaper" in tab.sentence


def test_concealing_takes_the_handles_off_the_curves(open_tab):
    tab = open_tab(TOPIC)
    tab.page.plot_area.conceal(True)
    assert not tab.view.roc.handle.visible and not tab.view.precision.handle.visible


def test_a_classifier_hands_over_its_training_scores_and_then_its_test_scores(open_tab):
    tab = open_tab("gda")
    matrix = tab.result.training_confusion
    tab.press("roc-curve")
    assert tab.page.topic.name == TOPIC
    assert tab.view.canvas.caption.startswith("Training scores from Gaussian discriminant")
    assert np.array_equal(tab.result.confusion, matrix)
    tab.window.workspace.open_tab("gda").plot_area.edit({"hold_out": 0.4})
    tab.wait_until_idle()
    matrix = tab.result.test_confusion
    tab.command("evaluate")
    assert tab.view.canvas.caption.startswith("Test scores from")
    assert np.array_equal(tab.result.confusion, matrix)
    tab.command("undo")
    assert tab.view.canvas.caption.startswith("Training scores from")


@pytest.mark.parametrize(
    ("topic", "example", "cause"),
    [("newton", None, "not a classifier"), ("neighbours", "manhattan", "two classes")],
)
def test_a_tab_without_two_class_scores_says_why(open_tab, topic, example, cause):
    tab = open_tab(topic, example)
    tab.command("evaluate")
    assert tab.page.topic.name == topic
    assert cause in tab.sentence


def test_hidden_answers_are_not_handed_over(open_tab):
    tab = open_tab("neighbours")
    tab.page.plot_area.conceal(True)
    tab.command("evaluate")
    assert tab.sentence.startswith("Finish the exercise")
