import pytest
from PySide6.QtCore import Qt


def test_dragging_the_threshold_along_its_curve_regrows_the_tree(open_tab):
    tab = open_tab("trees")
    best = tab.result.root_threshold, tab.result.root_gain
    tab.drag("gain", best, (6.45, 0.3))
    assert tab.result.root_threshold == pytest.approx(6.45, abs=0.05)
    assert tab.sentence.startswith("Your split on x₁ ≤ 6.4")
    assert tab.view.threshold.data[0][0] == tab.result.root_threshold
    tab.press("best-splits")
    assert (tab.result.root_threshold, tab.result.root_gain) == best


def test_the_cut_is_dragged_on_the_plane_and_keeps_a_point_on_each_side(open_tab):
    tab = open_tab("trees", "xor")
    x, y = tab.view.threshold.data[0]
    tab.drag("plane", (x, y), (0, y))
    assert tab.result.training_errors == 0
    tab.drag("plane", tuple(tab.view.threshold.data[0]), (1.85, y))
    assert tab.result.root_threshold == pytest.approx(1.45)
    tab.press("undo")
    assert tab.result.training_errors == 0


def test_a_node_is_linked_to_its_region_and_its_gains(open_tab):
    tab = open_tab("trees")
    tab.click("tree", tuple(tab.view.diagram.picks.xy[2]))
    assert tab.state.node == 3 and tab.view.gains.title == "Gain at node 3"
    assert tab.view.region.data[0][0, 0] == tab.result.root_threshold
    tab.key(tab.view.diagram, Qt.Key.Key_Left)
    tab.key(tab.view.diagram, Qt.Key.Key_Return)
    assert "Node 2 is a leaf that predicts A" in tab.sentence


def test_the_player_adds_one_split_at_a_time(open_tab):
    tab = open_tab("trees")
    tab.press("first")
    for leaves in (1, 2, 3):
        assert len(tab.view.leaves.data[0]) == leaves
        tab.press("next")
    assert len(tab.view.leaves.data[0]) == 4


def test_a_bar_puts_its_category_at_the_root(open_tab):
    tab = open_tab("trees", "categories")
    tab.choose("show", "gain")
    assert "features" in tab.view.shown_plots()
    tab.click("features", (0.05, -2))
    assert tab.result.root_feature == 3 and "Your split on wind" in tab.sentence


def test_a_point_that_is_added_or_dragged_takes_the_nearest_categories(open_tab):
    tab = open_tab("trees", "categories")
    tab.click("plane", (1.3, 0.7))
    assert tab.state.points.X[-1, :2].tolist() == [1, 1]
    tab.drag("plane", (2, 0), (0.3, 0.2))
    assert (tab.state.points.X % 1 == 0).all() and (tab.state.points.X[:, 0] == 0).sum() == 6


def test_the_markers_on_the_error_curves_set_the_depth_and_the_pruning(open_tab):
    tab = open_tab("trees", "overfitting")
    tab.drag("depth", (tab.state.max_depth, 20), (3, 20))
    assert (tab.result.depth, tab.result.test_errors) == (3, tab.result.by_depth.test.min())
    tab.choose("example", "pruning")
    tab.drag("pruning", (tab.state.alpha, 20), (1.6, 20))
    assert tab.result.test_errors == tab.result.by_alpha.test.min()


def test_a_concealed_tab_does_not_show_the_threshold(open_tab):
    tab = open_tab("trees")
    tab.page.plot_area.conceal(True)
    assert list(tab.view.shown_plots()) == ["plane"] and not tab.view.threshold.visible
