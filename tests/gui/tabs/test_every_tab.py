"""One set of checks that every tab must pass. Select a topic with `-k`."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from mlchalk.engine import topics
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import practice
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.tabs import make_view
from scripts.driver import wait_until
from scripts.monkey.checks import assert_same_picture
from tests.states import awkward_states


@pytest.fixture(params=topics.CATALOGUE)
def tab(request, open_tab):
    return open_tab(request.param)


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return (
        np.frombuffer(image.constBits(), np.uint8)
        .reshape(image.height(), -1, 4)[..., :3]
        .astype(np.int16)
    )


def assert_fits_a_small_screen(tab):
    assert not tab.page.plot_area.banner.is_problem
    assert (tab.window.width(), tab.window.height()) == (1280, 720)
    assert tab.page.plot_area.banner.fitted()[1].pixelSize() >= 12
    assert tab.page.panels.height() >= 300
    assert tab.view.shown_plots()
    for name, plot in tab.view.shown_plots().items():
        assert plot.title
        assert not plot.has_axes or all(axis.label or axis.ticks for axis in plot.axes), name
        assert min(plot.area.width(), plot.area.height()) >= 90, name
        assert any(layer.visible for layer in plot.layers), name
    red, green, blue = np.moveaxis(pixels(tab.view), 2, 0)
    colourful = (abs(red - green) > 40) | (abs(green - blue) > 40) | (abs(blue - red) > 40)
    assert colourful.sum() > 300


def assert_the_player_walks_the_whole_process(tab):
    timeline = tab.result.timeline
    assert tab.page.plot_area.player.isVisible() == (timeline is not None)
    if timeline:
        tab.page.panels.setCurrentWidget(tab.page.numbers)
        for button, step in ("first", 0), ("next", min(1, timeline.last)), ("last", timeline.last):
            tab.press(button)
            assert tab.page.plot_area.focus.step == step


def test_every_example_draws_fits_a_small_screen_and_plays(shared_results, tab):
    assert_every_control_has_a_name_and_a_tooltip(tab)
    for example in tab.page.topic.examples:
        print(example.name)
        tab.page.panels.setCurrentWidget(tab.page.working)
        tab.choose("example", example.name)
        assert_fits_a_small_screen(tab)
        assert_the_player_walks_the_whole_process(tab)


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_a_trailing_result_draws_and_leaves_nothing_behind(qapp, name):
    topic = topics.load(name)
    results = [topic.result(topic.start(each.name)).compute_fast() for each in topic.examples]
    used = make_view(topic, results[0].state)
    for earlier, result in pairwise([*results, results[0]]):
        used.present(result.state, earlier, Focus.on(earlier, selected=1))
        fresh = make_view(topic, result.state)
        for view in (fresh, used):
            view.present(result.state, result, Focus.on(result), is_new_picture=True)
        if not result.unfinished():  # a tab may keep its last curves until the new ones come
            assert_same_picture(fresh, used)
        fresh.deleteLater()
    used.deleteLater()


@pytest.mark.sweep
def test_awkward_states_draw_and_undo_returns_to_the_start(tab):
    store, start, first = tab.page.store, tab.state, tab.sentence
    tab.page.panels.setCurrentWidget(tab.page.numbers)
    for name, state in awkward_states(tab.page.topic):
        print(name)
        store.load(Snapshot(store.topic.name, state))
        wait_until(lambda: not tab.page.plot_area.solver.quick.running)
        tab.view.repaint()
        QApplication.processEvents()
        assert "fault in MLChalk" not in tab.sentence
    while store.history.can_undo:
        store.undo()
    tab.wait_until_idle()
    assert (tab.state, tab.sentence) == (start, first)


def test_concealing_leaves_only_what_is_given(tab):
    drawn = practice.draw(tab.page.topic, 0)
    tab.page.store.load(Snapshot(drawn.topic, drawn.state))
    tab.wait_until_idle()
    sentence, before = tab.sentence, pixels(tab.view)
    tab.page.plot_area.conceal(True)
    tab.wait_until_idle()
    assert tab.sentence != sentence
    assert not np.array_equal(pixels(tab.view), before)
    assert all(
        layer.given for plot in tab.view.plots.values() for layer in plot.layers if layer.visible
    )


def assert_every_control_has_a_name_and_a_tooltip(tab):
    for widget in tab.page.findChildren(QWidget):
        is_control = isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox | QLineEdit)
        if is_control and widget.isVisible() and not isinstance(widget, QScrollBar):
            assert widget.accessibleName() and widget.toolTip(), widget
    assert all(
        tab.sentence in plot.accessibleDescription() for plot in tab.view.shown_plots().values()
    )


@pytest.mark.parametrize(
    ("topic", "show", "name"),
    [("svm", "sweep", "weights"), ("logistic", "test-loss", "test-by-lam")],
)
def test_a_concealed_chart_does_not_show_the_range_of_its_answers(open_tab, topic, show, name):
    tab = open_tab(topic)
    tab.page.plot_area.edit({"show": show})
    tab.wait_until_idle()
    plot = tab.view.plots[name]

    def picture_up_to(top):
        plot.set_camera((*plot.extent[0], 0, top))
        plot.flush()
        return pixels(plot)

    assert not np.array_equal(picture_up_to(3), picture_up_to(7))
    tab.page.plot_area.conceal(True)
    tab.wait_until_idle()
    assert plot.handles and not plot.is_blank
    assert np.array_equal(picture_up_to(3), picture_up_to(7))
