"""Every part that a ready scene names exists, and its lines fit the slide."""

from itertools import chain

import pytest

from mlchalk.engine.output import lectures
from mlchalk.engine.output.reveals import reveals
from mlchalk.engine.output.session import Session
from mlchalk.engine.output.slide_text import lesson_lines, text_of_block
from mlchalk.gui.panels.lecture.slide import hidden_slide
from mlchalk.gui.plots.coordinates import ALL, NOTE


@pytest.fixture
def slides(qapp):
    """The screen with the narrowest column of lines, and the one with the lowest."""
    made = [hidden_slide(size, for_export=False) for size in ((1024, 768), (1280, 720))]
    yield made
    for slide in made:
        slide.shut()


def missing_parts(scene, area):
    plots = area.view.shown_plots()
    known = {
        f"{name}/{part}"
        for name, plot in plots.items()
        for part in (ALL, NOTE, *chain(*((layer.key, layer.name) for layer in plot.layers)))
    }
    blocks = [line.block for line in scene.lines if line.block]
    values = area.topic.working(area.result, area.focus)
    lesson = lesson_lines(area.topic.name, values) if blocks else {}
    return [
        *({*scene.plots, *scene.snapshot.view_state.cameras} - plots.keys()),
        *({*scene.hidden_layers, *scene.hidden_legend} - known),
        *(set(scene.controls) - area.topic.state.declared().keys()),
        *(block for block in blocks if not text_of_block(block, lesson)),
    ]


@pytest.mark.parametrize("name", lectures.TITLES)
@pytest.mark.sweep
def test_every_scene_has_its_parts_and_fits(shared_results, slides, name):
    for scene in lectures.build(name, Session("gda")).scenes:
        for slide in slides:
            slide.show_scene(scene, reveals(scene)[-1])
            slide.wait()
            assert slide.lines.overflow <= 0, scene.title
            for area in slide.areas:
                assert not area.banner.is_problem, scene.title
        if scene.snapshot:
            assert not missing_parts(scene, slide.areas[0]), scene.title
