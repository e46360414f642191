import pytest

from mlchalk.engine import topics
from mlchalk.engine.output.lectures import scene_from
from mlchalk.engine.output.session import Session


@pytest.fixture
def scene():
    """Makes a scene from the keys of a ready lecture, on its topic's first example."""

    def made(topic=None, **keys):
        tab = {"topic": topic, "example": topics.load(topic).example().name} if topic else {}
        return scene_from({"title": "A scene"} | tab | keys, Session("gda"))

    return made


@pytest.fixture
def present(open_tab):
    """Presents these scenes, and returns the driver, the presenter and its slide."""

    def presenting(*scenes, command="present"):
        tab = open_tab("gda")
        tab.window.workspace.set_scenes(scenes)
        tab.command(command)
        return tab, tab.window.presenter, tab.window.presenter.stage.slide

    return presenting
