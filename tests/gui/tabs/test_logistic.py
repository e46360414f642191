import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from mlchalk.engine.topics.logistic.state import State
from mlchalk.gui.tabs.logistic.curves import Curves
from mlchalk.gui.tabs.logistic.inspector import Inspector


def legend(tab, plot="loss"):
    return [layer.name for layer in tab.view.plots[plot].named_layers()]


def test_dragging_lambda_moves_every_curve_and_is_one_step_to_undo(open_tab):
    tab = open_tab("logistic")
    curves = tab.view.pictures[Curves]
    drawn = [curve for curve in (*curves.family, curves.current) if curve.visible]
    before = [curve.data[1][-1] for curve in drawn]
    tab.slide("lam", 0, 0.1, 0.3)
    assert len(drawn) == 5 and tab.state.lam == pytest.approx(0.3, abs=0.02)
    assert all(curve.data[1][-1] > old for curve, old in zip(drawn, before, strict=True))
    tab.press("undo")
    assert [curve.data[1][-1] for curve in drawn] == pytest.approx(before)


def test_an_overflow_explains_itself_and_the_slider_recovers(open_tab):
    tab = open_tab("logistic")
    for name, value in (("eta", "10"), ("lam", "10"), ("iterations", "500")):
        tab.type(name, value)
    for view in ("step-sizes", "shrinkage", "test-loss", "update", "inspector", "training"):
        tab.choose("show", view)
        tab.window.repaint()
        assert f"overflows at step {tab.result.overflow_step}" in tab.sentence
    tab.slide("eta", 1, 0.1)
    assert "never rises, as is guaranteed" in tab.sentence
    assert tab.view.plots["loss"].extent[1][1] < 6


def test_a_pinned_run_stays_while_eta_moves(open_tab):
    tab = open_tab("logistic")
    pinned = tab.result.objective
    for name in ("pin", "course_curves", "test_curve", "log_axis"):
        tab.press(name)
    tab.type("eta", "0.002")
    assert legend(tab) == [
        "pinned: η = 0.01, λ = 0",
        "η = 0.002, this run",
        "its test cross-entropy",
    ]
    assert np.array_equal(tab.view.pictures[Curves].pinned[0].data[1], pinned)
    assert not tab.view.plots["loss"].axes[1].log
    tab.press("unpin")
    assert len(legend(tab)) == 2


def test_stepping_draws_the_curves_and_the_weights_and_counts_follow(open_tab):
    tab = open_tab("logistic")
    curves, emails = tab.view.pictures[Curves], tab.state.emails
    tab.press("first")
    ham = int((~emails.is_spam[emails.train_count :]).sum())
    assert curves.errors.wrong.data[2] == (str(ham), "0")
    assert not curves.weights.bars.spam.data[1].any()
    tab.press("next")
    assert len(curves.current.data[1]) == len(curves.family[0].data[1]) == 2
    assert curves.weights.bars.ham.data[1].any()


def test_lambda_can_be_dragged_on_the_test_loss_plot(open_tab):
    tab = open_tab("logistic", "best-penalty")
    assert {"cross-entropy", "cross-entropy + λ‖w‖²"} <= set(legend(tab, "test-by-lam"))
    tab.drag("test-by-lam", (0.2, 130), (0.4, 130))
    assert tab.state.lam == 0.4
    assert tab.result.test_cross_entropy == pytest.approx(tab.result.test_cross_entropy_by_lam[4])


def test_typing_a_message_scores_it_and_shades_its_tokens(open_tab):
    tab = open_tab("logistic", "inspector")
    start, box = tab.state.message, tab.find(QPlainTextEdit, "message")
    tab.press("own-message")
    box.insertPlainText("😀")
    QTest.keyClicks(box, " meeting,meeting? Free zzz")
    tab.wait_until_idle()
    assert "called ham" in tab.sentence
    assert [row[0:3:2] for row in tab.view.pictures[Inspector].table.table.rows] == [["meeting", 2]]
    formats = box.document().firstBlock().layout().formats()
    shaded = [f for f in formats if f.format.background().style() != Qt.BrushStyle.NoBrush]
    assert [(f.start, f.length) for f in shaded] == [(3, 7), (11, 7)]
    while tab.state.message != start:
        tab.press("undo")
    assert box.toPlainText() == start


def test_choosing_emails_and_finding_a_mistake(open_tab):
    tab = open_tab("logistic", "inspector")
    box, typed = tab.find(QPlainTextEdit, "message"), tab.state.message
    tab.type("email", "12")
    tab.press("next-email")
    assert box.toPlainText() == tab.state.emails.messages[12].text
    tab.press("next-mistake")
    assert "wrongly" in tab.sentence
    assert tab.state.message == typed


def test_clicking_an_email_on_the_sigmoid_inspects_it(open_tab):
    tab = open_tab("logistic", "by-hand")
    tab.click("errors", (tab.result.scores(1)[1], 1))
    assert tab.find(QPlainTextEdit, "message").toPlainText() == "free lunch"
    tab.press("put-away")
    assert tab.state.emails.seed is not None


def test_the_tab_says_which_emails_it_has_and_offers_to_locate_texts(open_tab, qtbot):
    tab = open_tab("logistic", "inspector")
    assert "synthetic" in tab.view.source.text
    counts_only = State().dumped()["corpus"] | {"seed": None, "name": "mine.zip"}
    del counts_only["texts"]
    tab.view.edit(corpus=counts_only, email=1)
    tab.wait_until_idle()
    assert tab.find(QPushButton, "open-emails").text() == "Locate…"
    assert tab.find(QPlainTextEdit, "message").toPlainText() == ""
    assert len(tab.view.pictures[Inspector].table.table.rows) == tab.state.emails.counts.lengths[0]
    tab.view.open_wanted.disconnect()
    with qtbot.waitSignal(tab.view.open_wanted):
        tab.press("open-emails")
    tab.press("put-away")
    assert "synthetic" in tab.view.source.text


def test_concealing_hides_which_words_are_commonest(open_tab):
    tab = open_tab("logistic", "top-words")
    plot, (first, _) = tab.view.plots["top-words"], tab.result.top_words[0]
    tab.page.plot_area.conceal(True)
    assert not plot.axes[1].ticks
    tab.page.plot_area.conceal(False)
    assert plot.axes[1].ticks[0] == first


def test_points_replace_the_emails_and_the_optimum_follows_a_drag_and_the_penalty(open_tab):
    tab = open_tab("logistic")
    tab.press("use-points")
    assert set(tab.view.shown_plots()) == {"plane", "surface", "descent"}
    before = tab.result.best_w
    tab.drag("plane", tuple(tab.state.points.X[0]), (-1, 1.5))
    assert np.linalg.norm(tab.result.best_w) < np.linalg.norm(before)
    tab.slide("lam", 0.1, 0.8)
    surface = tab.view.plots["surface"]
    assert np.ravel(surface.best.data[:2]) == pytest.approx(tab.result.best_w)
    assert np.ravel(surface.head.data[:2]) == pytest.approx(tab.result.w)
    tab.press("first")
    assert not np.any(surface.head.data[:2])
    tab.choose("example", "learning")
    assert tab.state.points is None and "plane" not in tab.view.shown_plots()


def test_separable_points_get_an_optimum_only_with_a_penalty(open_tab):
    tab = open_tab("logistic", "separable")
    best = tab.view.picture.boundary.best
    assert "no optimum" in tab.sentence and not best.visible
    tab.type("lam", "0.5")
    assert "Newton's optimum" in tab.sentence and best.visible


def test_the_penalty_can_be_dragged_along_the_test_curve(open_tab):
    tab = open_tab("logistic", "polynomial-penalty")
    before = tab.result.losses_at_optimum[1]
    tab.drag("optimum-by-lam", (0.001, 0.5), (0.3, 0.5))
    assert tab.state.lam == pytest.approx(0.3, rel=0.1)
    assert tab.result.losses_at_optimum[1] < before / 2


def test_runs_that_still_oscillate_are_named_over_their_losses(open_tab):
    tab = open_tab("logistic", "best-penalty")
    plot = tab.page.plot_area.view.plots["train-by-lam"]
    assert plot.caption == "Not yet settled at λ = 0.4, 0.5"
    tab.type("eta", "0.01")
    assert plot.caption == ""
