import numpy as np
import pytest


def test_dragging_both_ends_onto_the_fit_gives_the_least_squares(open_tab):
    tab = open_tab("linear-regression")
    assert tab.result.line_rss > 1.5 * tab.result.rss
    for end in tab.view.ends:
        x, y = end.handles.xy[0]
        tab.drag("fit", (x, y), (x, tab.result.b + tab.result.w[0] * x))
    assert tab.result.line_rss == pytest.approx(tab.result.rss, rel=0.01)
    assert tab.view.squares.data[1] == pytest.approx(tab.result.line_residuals)


def test_the_line_follows_a_drag_on_the_contours(open_tab):
    tab = open_tab("linear-regression")
    tab.drag("bowl", tab.state.line, (1.2, 0.9))
    assert tab.state.line == pytest.approx((1.2, 0.9), abs=0.03)


def test_a_smaller_step_ends_the_divergence_and_an_overflow_still_draws(open_tab):
    tab = open_tab("linear-regression", "diverges")
    assert "overshoot" in tab.sentence
    tab.type("eta", "0.01")
    assert "overshoot" not in tab.sentence
    tab.type("eta", "1e6")
    assert "overflowed" in tab.sentence
    assert np.isfinite(tab.view.gaps.curves["batch"].data[1]).sum() > 3


def test_dragging_lambda_takes_the_lasso_off_its_corner(open_tab):
    tab = open_tab("linear-regression", "disc-and-diamond")
    assert "1 of 2 weights at exactly 0" in tab.sentence
    tab.drag("lasso-path", (tab.state.lam, 1), (5, 1))
    assert tab.state.lam == pytest.approx(5, rel=0.1)
    assert tab.result.w.all()
