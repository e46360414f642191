"""Makes a scene from the open tab."""

from contextlib import suppress
from dataclasses import replace

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output.math_text import escaped
from mlchalk.engine.output.session import Scene
from mlchalk.engine.topics import CATALOGUE
from mlchalk.gui.panels.page import Page


def capture(page: Page) -> Scene:
    """The tab as a scene, with its first few controls. If it is before its last step, it plays."""
    snapshot, topic = page.plot_area.snapshot(), page.topic
    title = (
        topic.example(snapshot.example).title if snapshot.example else CATALOGUE[topic.name].title
    )
    usual = [
        name
        for name, s in topic.state.declared().items()
        if s.place == "main" and s.when(snapshot.state)
    ]
    return Scene(
        replace(snapshot, as_loaded=None),
        escaped(title),
        controls=tuple(usual[:3]),
        play=snapshot.view_state.step is not None,
    )


def recapture(old: Scene, page: Page) -> Scene:
    """`old` with the tab as its picture. On another topic, only the lecturer's words are kept."""
    new = capture(page)
    assert new.snapshot is not None
    if not (old.snapshot and old.snapshot.topic == new.snapshot.topic):
        words = {key: getattr(old, key) for key in ("title", "question", "answer", "notes")}
        lines = tuple(line for line in old.lines if not line.block)
        return replace(new, **words, lines=lines, hold_back=old.hold_back)
    beside = old.beside
    if beside:
        own = {name: getattr(beside.state, name) for name in old.differences}
        with suppress(
            InputError
        ):  # if its own settings do not suit the new ones, it stays as it is
            beside = replace(new.snapshot, state=new.snapshot.state.changed(own))
    return replace(old, snapshot=new.snapshot, beside=beside)
