import numpy as np
import pytest

TOPIC = "local-regression"


@pytest.mark.parametrize(("plot", "height"), [("fit", 1), ("weights", 0.2)])
def test_dragging_the_query_takes_the_weights_and_the_line_along(open_tab, plot, height):
    tab = open_tab(TOPIC)
    assert tab.result.line.slope > 0
    tab.drag(plot, (tab.state.probe, height), (1.5, height))
    assert tab.state.probe == pytest.approx(1.5, abs=0.05)
    assert tab.result.line.slope < 0
    assert np.abs(tab.view.halos.data[0] - 1.5).max() < 3 * tab.state.tau


def test_dragging_the_bandwidth_off_the_minimum_raises_the_error(open_tab):
    tab = open_tab(TOPIC)
    error, chosen = tab.result.holdout_error, tab.result.chosen_tau
    assert tab.view.chosen.data[0] == chosen
    tab.drag("hold-out", (tab.state.tau, 0.2), (2, 0.2))
    assert tab.result.holdout_error > 5 * error
    assert "too wide" in tab.sentence
    tab.slide("tau", 0.5, 0.2)
    assert "follows the noise" in tab.sentence
    assert tab.result.chosen_tau == chosen


def test_a_far_query_is_answered_and_brought_into_view(open_tab):
    tab = open_tab(TOPIC, "by-hand")
    tab.type("probe", "1000")
    assert "every weight is tiny" in tab.sentence
    assert "−2988" in tab.sentence
    assert tab.view.canvas.area.contains(tab.pixel("fit", (1000, -2988)))


def test_picking_a_weight_selects_its_point(open_tab):
    tab = open_tab(TOPIC, "by-hand")
    tab.click("weights", (2, tab.result.weights[2]))
    assert tab.view.canvas.selection == 2


def test_the_experiment_is_drawn_as_it_runs(open_tab):
    tab = open_tab(TOPIC)
    tab.page.plot_area.edit({"draws": 7})
    dots, counts = tab.view.growth.draws, set()
    tab.page.plot_area.drawn.connect(lambda: counts.add(len(dots.data[0]) if dots.visible else 0))
    tab.choose("show", "growth")
    assert (min(counts), max(counts)) == (0, 7 * 8)
    assert "more data, smaller τ" in tab.sentence
    assert "fit" not in tab.view.shown_plots()


def test_a_probe_that_has_not_moved_is_not_redrawn(open_tab):
    tab = open_tab(TOPIC)
    canvas = tab.view.plots["fit"]
    canvas.set_points(canvas.plane, tab.state.probe)
    canvas.flush()
    canvas.set_points(canvas.plane, tab.state.probe)
    assert canvas.probe not in canvas.stale
    canvas.set_points(canvas.plane, tab.state.probe + 1)
    assert canvas.probe in canvas.stale
