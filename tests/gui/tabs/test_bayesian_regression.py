import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from mlchalk.engine.numerics.decimal_algebra import Inverse
from scripts.driver import wait_until

TOPIC = "bayesian-regression"


def test_a_wide_prior_takes_the_map_fit_to_least_squares(open_tab):
    tab = open_tab(TOPIC, "by-hand")
    assert "shrinks" in tab.sentence
    tab.slide("tau2", 0.3, 1)
    assert tab.result.theta_map == pytest.approx((7 / 6, 3 / 2), 1e-4)
    assert "barely moves" in tab.sentence


def test_dragging_along_the_path_sets_the_ratio_through_the_prior(open_tab):
    tab = open_tab(TOPIC, "ridge")
    before = tab.result.theta_map
    tab.drag("path", (0.25, 1), (100, 1))
    assert (tab.state.sigma2, tab.result.lam) == (0.05, pytest.approx(100, 0.1))
    assert np.linalg.norm(tab.result.theta_map) < np.linalg.norm(before) / 3


def test_play_adds_the_points_one_at_a_time_from_none(open_tab):
    tab = open_tab(TOPIC, "one-at-a-time")
    likelihood, drawn = tab.view.space.contours[1], tab.view.canvas.dots[1]
    tab.press("first")
    assert "the posterior is the prior" in tab.sentence
    assert not (likelihood.visible or drawn.visible or tab.view.least_squares.visible)
    tab.press("next")
    assert "1 point cannot fix 2" in tab.sentence
    assert likelihood.visible
    assert (len(drawn.data[0]), len(tab.view.unseen.data[0])) == (1, 9)
    tab.press("play")
    wait_until(lambda: "the prior shrinks" in tab.sentence)
    assert 2 <= tab.page.plot_area.focus.step < 10


def test_the_band_is_narrow_at_a_point_and_a_new_point_pinches_it(open_tab):
    tab = open_tab(TOPIC, "few-points")
    between = tab.result.predictive_variance
    tab.drag("fit", (0.65, 1), (0.2, 1))
    assert tab.result.predictive_variance < between / 10
    tab.press("undo")
    tab.click("fit", (0.7, 0.5))
    assert tab.result.rows_used == 5
    assert tab.result.predictive_variance < between / 5


def test_parameter_space_follows_the_degree_and_the_chosen_plane(open_tab):
    tab = open_tab(TOPIC)
    tab.type("pair", "2, 5")
    assert [axis.label for axis in tab.view.space.axes] == ["θ₂", "θ₅"]
    tab.type("degree", "1")
    assert [axis.label for axis in tab.view.space.axes] == ["θ₀", "θ₁"]
    tab.type("degree", "0")
    assert all(bell.visible for bell in tab.view.space.densities)
    assert not any(ring.visible for ring in tab.view.space.contours)


def test_the_ratio_moves_by_keyboard(open_tab):
    tab = open_tab(TOPIC, "ridge")
    tab.key(tab.view.path, Qt.Key.Key_Space)
    tab.key(tab.view.path, Qt.Key.Key_Right)
    assert tab.result.lam > 0.25


def test_no_step_is_solved_on_the_ui_thread(open_tab, monkeypatch):
    tab, threads, solve = open_tab(TOPIC, "one-at-a-time"), set(), Inverse.__init__

    def recorded(inverse, A):
        threads.add(threading.current_thread())
        solve(inverse, A)

    monkeypatch.setattr(Inverse, "__init__", recorded)
    tab.press("back")
    tab.slide("tau2", 0.3, 0.4)
    tab.press("back")
    assert "With 8 points" in tab.sentence
    assert threads and threading.main_thread() not in threads
