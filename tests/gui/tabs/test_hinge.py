import pytest


def numbers(tab):
    tables = tab.page.topic.all_tables(tab.result, tab.page.plot_area.focus)
    return [row[0] for row in tables[0].rows]


@pytest.mark.parametrize("plot", ["plane", "objective"])
def test_dragging_w_backwards_makes_most_points_mistakes(open_tab, plot):
    tab = open_tab("hinge")
    tab.drag(plot, tab.result.w, (-0.5, -0.5))
    assert tab.result.w == pytest.approx((-0.5, -0.5), abs=0.05)
    assert tab.sentence.startswith("14 mistakes")


def test_the_optimum_is_hidden_until_revealed_and_can_then_be_taken(open_tab):
    tab = open_tab("hinge", "by-hand")
    assert not tab.view.best.visible
    assert "least" not in tab.sentence
    assert "Least objective" not in numbers(tab)
    tab.press("show_best")
    assert tab.view.best.visible
    assert "Least objective" in numbers(tab)
    tab.press("take-best")
    assert "is the least possible" in tab.sentence


def test_a_point_and_its_place_on_the_loss_curve_select_each_other(open_tab):
    tab = open_tab("hinge", "outlier")
    place = tab.result.margins[-1], tab.result.losses[-1]
    tab.click("losses", place)
    assert tab.view.plane.selection == len(tab.state.points) - 1
    assert "wrong side" in tab.sentence
    tab.click("plane", (0.7, -0.2))
    assert tab.view.ring.data[0] == pytest.approx([0.56])
    assert "a margin mistake" in tab.sentence


def test_turning_w_keeps_its_length(open_tab):
    tab = open_tab("hinge", "bound")
    length = tab.result.length
    tab.drag("bound", (tab.result.degrees, 10), (-90, 10))
    assert tab.result.degrees == pytest.approx(-90, abs=2)
    assert tab.result.length == pytest.approx(length, 1e-3)


def test_raising_lambda_shortens_the_best_w(open_tab):
    tab = open_tab("hinge", "no-penalty")
    before = tab.result.optimum @ tab.result.optimum
    tab.slide("lam", 0, 0.8)
    assert tab.result.optimum @ tab.result.optimum < before / 4


def test_dragging_w_on_a_slice_changes_only_the_weights_that_are_drawn(open_tab):
    tab = open_tab("hinge", "many-features")
    tab.press("take-best")
    best = tab.result.w
    assert "least possible" in tab.sentence
    tab.drag("plane", best[:2], (-1, 2))
    assert tab.result.w[:2] == pytest.approx((-1, 2), abs=0.05)
    assert tab.result.w[2:] == best[2:]
