"""What a slide shows: its maths, its choice of plots, and its two sides."""

import threading
from itertools import pairwise

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication, QPushButton

from mlchalk.engine import topics
from mlchalk.engine.output.reveals import reveals
from mlchalk.gui.panels.lecture import typeset_text
from mlchalk.gui.panels.lecture.slide import export_slide

DERIVATIVES = [{"block": f"the-lagrangian-and-the-dual/formula-2.{n}"} for n in (1, 2, 3)]


@pytest.fixture
def slide(qapp):
    with export_slide((1024, 768)) as made:
        yield made


def test_a_line_is_revealed_without_moving_those_above(slide, scene):
    shown = scene("svm", lines=DERIVATIVES)
    slide.show_scene(shown)
    images = []
    for reveal in reveals(shown):
        slide.show_reveal(reveal)
        slide.wait()
        images.append(slide.lines.image)
    assert len({image.height() for image in images}) == 1
    assert all(before != after for before, after in pairwise(images))
    top = 0, 0, images[0].width(), images[0].height() // 4
    assert images[0].copy(*top) != images[1].copy(*top) == images[3].copy(*top)


def test_numbers_wait_for_a_held_result_and_follow_a_drag(present, scene, monkeypatch):
    threads, typeset = set(), typeset_text.typeset

    def recorded(*arguments):
        threads.add(threading.current_thread())
        return typeset(*arguments)

    monkeypatch.setattr(typeset_text, "typeset", recorded)
    lines = [{"block": "the-primal/numbers-1", "waits": False}]
    tab, _, slide = present(scene("svm", lines=lines, controls=["C"], hold_back=True))
    held = slide.lines.image
    assert held.allGray()
    tab.command("forward")
    before = slide.lines.image
    tab.slide("C", 0.5, 0.8)
    assert not before.allGray() and slide.lines.image != before
    assert threads and threading.main_thread() not in threads


def test_long_text_wraps_and_too_many_lines_scroll(slide, scene):
    heights = []
    for repeats in (1, 12):
        slide.show_scene(
            scene(question="Is $x^2$ convex? " * repeats, lines=["a line"] * repeats * 3)
        )
        slide.wait()
        heights.append(slide.heading.height())
        assert slide.heading.overflow == 0 and (slide.lines.overflow > 0) == (repeats > 1)
    assert heights[1] > 1.3 * heights[0]


def test_a_scene_chooses_its_parts_and_the_tab_gets_them_back(present, scene):
    tab, _, slide = present(
        scene(
            "svm",
            plots=["plane"],
            hidden_layers=["plane/margins", "plane/classes shading"],
            hidden_legend=["plane/y = +1", "plane/negative dots", "plane/note"],
            sentence=False,
        )
    )
    view, plane = tab.view, tab.view.plots["plane"]
    tab.drag("plane", tab.state.probe, (0, 0))
    assert list(view.shown_plots()) == ["plane"] and plane.width() > 0.9 * slide.width()
    assert not (view.margins.visible or view.shading.visible or plane.shown_note)
    assert plane.dots[1].visible and plane.named_layers()[0].name == "probe z"
    assert not slide.sides[0].sentence.isVisible()
    tab.page.plot_area.refuse("No.")
    assert slide.sides[0].sentence.isVisible()
    tab.command("stop-presenting")
    assert len(view.shown_plots()) == 2 and plane.width() < 0.6 * view.width()
    assert view.margins.visible and plane.shown_note and tab.page.plot_area.banner.isVisible()


def test_two_sides_share_all_but_the_settings_in_which_they_differ(present, scene):
    shown = scene("svm", beside={"C": 0.05}, controls=["C"], plots=["plane"])
    tab, _, slide = present(shown)
    left, right = slide.areas
    assert slide.sides[1].caption.accessibleName().endswith("0.05")
    tab.drag("plane", tab.state.points.xy[0], (2, 1))
    assert right.result.state.points == left.result.state.points != shown.snapshot.state.points
    slide.sides[1].controls.form.controls["C"].setFocus()
    slide.sides[1].controls.form.controls["C"].field.selectAll()
    QTest.keyClicks(QApplication.focusWidget(), "7")
    tab.command("enter")
    assert (left.result.state.C, right.result.state.C) == (1, 7)
    tab.command("reset")
    assert [area.result.state for area in slide.areas] == [s.state for s in shown.snapshots]


def test_captions_leave_out_the_centres_that_follow_from_k(slide, scene):
    slide.show_scene(scene("k-means", beside={"k": 5}))
    slide.wait()
    assert "start" in slide.scene.differences
    captions = [side.caption.accessibleName() for side in slide.sides]
    assert captions == ["Clusters k: 3", "Clusters k: 5"]


@pytest.mark.parametrize("topic", topics.CATALOGUE)
def test_any_tab_fits_on_two_sides_and_an_export_asks_for_no_mouse(slide, scene, topic):
    slide.show_scene(scene(topic, beside={}))
    slide.wait()
    for area in slide.areas:
        assert area.width() < slide.width() / 2
        for plot in area.view.shown_plots().values():
            assert area.rect().contains(plot.mapTo(area, plot.rect().bottomRight()))
            assert not any(word in plot.description().lower() for word in ("drag", "click"))
    controls = slide.findChildren(QPushButton) + slide.findChildren(QAbstractSlider)
    assert [
        c.objectName() for c in controls if c.isVisible() and not c.visibleRegion().isEmpty()
    ] == []
