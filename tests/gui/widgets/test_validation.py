import pytest

from tests.states import wide_points


@pytest.fixture
def tab(open_tab):
    tab = open_tab("gda", "line")
    tab.page.plot_area.adopt(wide_points(tab.page.topic.data[1], 90, 5, 3))
    tab.wait_until_idle()
    return tab


def test_held_out_points_are_hollow_and_scored_and_undo_puts_them_back(tab):
    canvas, errors = tab.view.plots["plane"], tab.view.validation.errors
    tab.press("test-error")
    tab.type("hold_out", "0.3")
    tab.type("folds", "3")
    assert sum(len(dots.data[0]) for dots in canvas.test_dots.values()) == 27
    assert f"Test: {tab.result.test_errors} of 27 wrong" in errors.text and "3-fold" in errors.text
    tab.page.plot_area.conceal(True)
    assert not errors.text
    tab.press("remove-test")
    assert (len(tab.state.points), tab.state.hold_out) == (90, 0)


def test_choosing_features_turns_the_slice_and_keeps_the_fit(tab):
    canvas, means = tab.view.plots["plane"], tab.result.means
    best = tab.state.shown
    tab.choose("shown-x", "x₅")
    tab.choose("shown-y", "x₁")
    assert [axis.label for axis in canvas.axes] == ["x₅", "x₁"] and "slice" in canvas.caption
    assert tab.result.means is means
    before = tab.state.probe
    tab.drag("plane", (before[4], before[0]), (1, 1))
    assert tab.state.probe == pytest.approx((1, *before[1:4], 1), abs=0.05)
    tab.press("best-features")
    assert tab.state.shown == best


def test_a_point_of_any_class_can_be_added(tab):
    tab.choose("new-class", "c")
    plot = tab.view.plots["plane"]
    tab.click("plane", plot.values_at((plot.area.left() + 4, plot.area.top() + 4)))
    assert (len(tab.state.points), tab.state.points.target[-1]) == (91, 2)
