"""The ready lectures, which are listed in `assets/lectures` as examples with questions."""

import tomllib

from mlchalk.engine import topics
from mlchalk.engine.core.paths import ASSETS

from .session import Scene, Session, Snapshot, ViewState

TITLES = {"homework": "Homework", "midterm": "Midterm"}


def build(name: str, current: Session) -> Session:
    """The lecture, on whatever data of the `current` work is kept from one example to the next."""
    scenes = []
    for entry in tomllib.loads((ASSETS / "lectures" / f"{name}.toml").read_text("utf-8"))["scene"]:
        topic, tab = topics.load(entry["topic"]), current.tabs.get(entry["topic"])
        state = topic.start(entry["example"], tab.state if tab else None).changed(
            entry.get("set", {})
        )
        snapshot = Snapshot(topic.name, state, entry["example"], ViewState(entry.get("step")))
        held, controls = entry.get("hold_back", False), tuple(entry["controls"])
        scenes.append(Scene(snapshot, entry["title"], entry["question"], held, controls))
    first = {scene.snapshot.topic: scene.snapshot for scene in reversed(scenes)}
    return Session(scenes[0].snapshot.topic, first, tuple(scenes))
