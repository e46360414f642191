import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QUrl


def test_dragging_a_start_changes_the_run_and_steps_alternate(open_tab):
    tab = open_tab("k-means", "empty")
    assert "Cluster 3 is empty" in tab.sentence
    tab.drag("plane", tab.state.start[2], (-1.5, 1))
    assert tab.state.start[2] == pytest.approx((-1.5, 1), abs=0.03)
    assert tab.result.cluster_sizes.min() > 30 and len(tab.state.points) == 120
    tab.press("first")
    for word in ("Assign", "Move", "Assign"):
        tab.press("next")
        assert tab.sentence.startswith(word)


def test_a_click_on_a_restart_escapes_the_local_minimum(open_tab):
    tab = open_tab("k-means", "bad-start")
    assert "local minimum" in tab.sentence
    tried = tab.result.restarts.so_far[:, 1]
    tab.click("restarts", (tried.argmin() + 0.15, tried.min()))
    assert tab.result.inertia == pytest.approx(tried.min()) and "None of 60" in tab.sentence


def test_the_elbow_sets_k_and_new_start_draws_another(open_tab):
    tab = open_tab("k-means", "elbow")
    tab.drag("elbow", (5, 100), (8, 100))
    start = tab.state.start
    tab.press("new-start")
    assert tab.state.k == len(start) == 8 and tab.state.start != start


def test_the_reduced_picture_has_just_the_k_colours(open_tab):
    tab = open_tab("k-means", "picture")
    tab.type("k", "3")
    plot = tab.view.plots["reduced"]
    image = plot.grab().toImage()
    places = plot.pixels(*np.random.default_rng(0).uniform((2, -94), (126, -2), (300, 2)).T)
    seen = {image.pixelColor(*map(int, place)).getRgb()[:3] for place in places}
    assert seen == set(map(tuple, tab.result.centres.round().astype(int).tolist()))


def test_a_run_can_be_dropped_while_the_data_is_a_picture(open_tab, tmp_path):
    tab = open_tab("k-means", "picture")
    np.savez(tmp_path / "run.npz", centres=np.ones((tab.state.k, 3)))
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(tmp_path / "run.npz")])
    tab.window.imports.take(content)
    tab.wait_until_idle()
    assert tab.page.panels.currentWidget() is tab.page.check
