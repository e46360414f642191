import numpy as np
import pytest

TOPIC = "neighbours"


def test_dragging_the_probe_changes_its_neighbours_and_their_vote(open_tab):
    tab = open_tab(TOPIC)
    for place, label in (((1.3, -0.4), 1), ((-1.3, 0.5), -1)):
        tab.drag("plane", tab.state.probe, place)
        assert tab.result.probe_class == label
        halos, rim = (
            np.c_[layer.data[:2]] - tab.state.probe for layer in (tab.view.halos, tab.view.rim)
        )
        assert len(halos) == tab.state.k
        assert np.hypot(*rim.T) == pytest.approx(np.hypot(*halos.T).max())


def test_k_is_dragged_along_the_curve_and_the_player_adds_one_neighbour_at_a_time(open_tab):
    tab = open_tab(TOPIC)
    tab.drag("errors", (tab.state.k, 5), (1, 5))
    assert (tab.state.k, tab.result.training_errors) == (1, 0)
    tab.type("k", "4")
    tab.press("first")
    assert not tab.view.halos.visible
    tab.press("next")
    tab.press("next")
    assert tab.sentence.startswith(f"Neighbour 2 is point {tab.result.probe_neighbours[1]},")
    assert sum(bar.data[1][0] for bar in tab.view.vote.bars[:2]) == 2


def test_scaling_mends_features_in_unlike_units(open_tab):
    tab = open_tab(TOPIC, "scaling")
    assert tab.result.leave_one_out_errors > 30
    tab.choose("scaling", "standard")
    assert tab.result.leave_one_out_errors < 8


def test_dragging_the_dimension_down_spreads_the_distances(open_tab):
    tab = open_tab(TOPIC, "dimensions")
    assert list(tab.view.shown_plots()) == ["distances", "spread"]
    assert tab.result.distance_ratio > 0.6
    tab.drag("spread", (100, 1), (2, 1))
    assert tab.sentence.startswith("In 2 dimensions")
    assert tab.result.distance_ratio < 0.1
