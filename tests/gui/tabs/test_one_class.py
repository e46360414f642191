def test_dragging_the_probe_among_the_points_makes_it_normal(open_tab):
    tab = open_tab("one-class")
    assert "anomalous" in tab.sentence
    tab.drag("plane", tab.state.probe, (-0.8, 1.7))
    assert "it is normal" in tab.sentence


def test_each_step_shows_its_update(open_tab):
    tab = open_tab("one-class", "by-hand")
    tab.press("first")
    assert "every α is 0" in tab.sentence
    tab.press("next")
    assert "α₁ = max(0, (1 − 0) / 5) = 0.2" in tab.sentence
    assert "no primal value yet" in tab.sentence
    tab.drag("gap", (1, 1), (3, 1))
    assert "α₃ = max(0, (1 + 0.3) / 1.25) = 1.04" in tab.sentence
    assert tab.view.update_plot.note == "α₃: 0 → 1.04"


def test_an_infeasible_set_shows_its_hull_and_offers_a_kernel(open_tab):
    tab = open_tab("one-class", "infeasible")
    assert tab.sentence.startswith("Infeasible")
    assert tab.view.hull.visible
    assert not tab.view.region.visible
    tab.press("use-gaussian")
    assert tab.view.region.visible
    assert not tab.view.gaussian_button.isVisible()


def test_a_point_added_beyond_the_origin_makes_the_set_infeasible(open_tab):
    tab = open_tab("one-class", "linear")
    tab.click("plane", (-0.15, -0.15))
    assert tab.sentence.startswith("Infeasible")
    tab.press("undo")
    assert tab.result.feasible
