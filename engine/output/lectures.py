"""The ready lectures, which are listed in `assets/lectures`. docs/lecturers.md has the format."""

import tomllib
from dataclasses import replace
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.paths import ASSETS

from .session import Line, Scene, Session, Snapshot, ViewState

TITLES = {
    "homework": "Homework",
    "midterm": "Midterm",
    "networks": "Networks",
    "clustering": "Clustering",
}


def build(name: str, current: Session) -> Session:
    """The lecture, on whatever data of the `current` work is kept from one example to the next."""
    entries = tomllib.loads((ASSETS / "lectures" / f"{name}.toml").read_text("utf-8"))["scene"]
    scenes = tuple(scene_from(entry, current) for entry in entries)
    snapshots = [scene.snapshot for scene in scenes if scene.snapshot]
    first = {snapshot.topic: snapshot for snapshot in reversed(snapshots)}
    return Session(snapshots[0].topic, first, scenes)


def scene_from(entry: dict[str, Any], current: Session) -> Scene:
    """One `[[scene]]` table. Every key that does not set up the tab is a field of `Scene`."""
    fields: dict[str, Any] = {
        key: tuple(v) if isinstance(v, list) else v for key, v in entry.items()
    }
    fields["lines"] = tuple(
        Line(line) if isinstance(line, str) else Line(**line) for line in entry.get("lines", ())
    )
    if "topic" not in fields:
        return Scene(None, **fields)
    topic, example = topics.load(fields.pop("topic")), fields.pop("example")
    tab = current.tabs.get(topic.name)
    state = topic.start(example, tab.state if tab else None).changed(fields.pop("set", {}))
    cameras = {plot: tuple(camera) for plot, camera in fields.pop("cameras", {}).items()}
    view_state = ViewState(fields.pop("step", None), fields.pop("selected", None), cameras)
    snapshot = Snapshot(topic.name, state, example, view_state)
    fields.setdefault("play", view_state.step is not None)
    if "beside" in fields:
        fields["beside"] = replace(snapshot, state=state.changed(fields["beside"]))
    return Scene(snapshot, **fields)
