"""The `.chalk` file: versioned JSON holding the tabs and the scenes. See docs/files.md."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import Integer, ListOf, Number
from mlchalk.engine.core.settings import Settings

VERSION = 1
MAX_BYTES = 200 * 2**20
T = TypeVar("T")


@dataclass(frozen=True)
class ViewState:
    """How a picture is being looked at. None of it is a step to undo."""

    step: int | None = None  # None is the end
    selected: int | None = None
    cameras: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # by plot


@dataclass(frozen=True)
class Snapshot:
    topic: str
    state: Settings
    example: str | None = None  # the one it started from
    view_state: ViewState = field(default_factory=ViewState)


@dataclass(frozen=True)
class Scene:
    snapshot: Snapshot
    title: str
    question: str = ""
    hold_back: bool = False  # the result waits for the next press
    controls: tuple[str, ...] = ()  # the settings on show while presenting


@dataclass(frozen=True)
class Session:
    current: str
    tabs: Mapping[str, Snapshot] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()


def dumps(session: Session) -> bytes:
    saved = {
        "format": "mlchalk",
        "version": VERSION,
        "current": session.current,
        "tabs": [_dump(snapshot) for snapshot in session.tabs.values()],
        "scenes": [vars(scene) | {"snapshot": _dump(scene.snapshot)} for scene in session.scenes],
    }
    return json.dumps(saved, allow_nan=False, separators=(",", ":")).encode()


def _dump(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "topic": snapshot.topic,
        "example": snapshot.example,
        "settings": snapshot.state.dumped(),
        "look": asdict(snapshot.view_state),
    }


def is_saved_file(name: str | Path) -> bool:
    return str(name).lower().endswith(".chalk")


def read(path: Path) -> Session:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB.")
        return loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path.name}: {error}") from error


def loads(data: bytes) -> Session:
    """All of a saved file, or InputError: never a part of it."""
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(
            "it is empty." if not data else "it is damaged, or not a .chalk file."
        ) from error
    if not isinstance(saved, dict) or saved.get("format") != "mlchalk":
        raise InputError("it is not a .chalk file.")
    version = _entry(saved, "version", int)
    if version > VERSION:
        raise InputError(f"a newer MLChalk saved it (format version {version}). Update MLChalk.")
    tabs = [_snapshot(tab) for tab in _entry(saved, "tabs", list)]
    scenes = tuple(_scene(scene) for scene in _entry(saved, "scenes", list))
    current = topics.load(_entry(saved, "current", str)).name
    return Session(current, {tab.topic: tab for tab in tabs}, scenes)


def _entry(saved: object, key: str, kind: type[T]) -> T:
    value = saved.get(key) if isinstance(saved, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"it is damaged: {quoted(key)} is missing or of the wrong kind.")
    return value


def _snapshot(saved: Any) -> Snapshot:
    topic = topics.load(_entry(saved, "topic", str))
    state = topic.state().changed(_entry(saved, "settings", dict))
    example = next((e.name for e in topic.examples if e.name == saved.get("example")), None)
    view_state = _entry(saved, "look", dict)
    step, selected = (
        None if view_state.get(key) is None else Integer(0, 10**9).parse(view_state[key])
        for key in ("step", "selected")
    )
    camera = ListOf(Number(-1e305, 1e305), 0, 16)
    cameras = {
        plot: camera.parse(numbers) for plot, numbers in _entry(view_state, "cameras", dict).items()
    }
    return Snapshot(topic.name, state, example, ViewState(step, selected, cameras))


def _scene(saved: Any) -> Scene:
    snapshot = _snapshot(_entry(saved, "snapshot", dict))
    controls = _entry(saved, "controls", list)
    if any(name not in list(snapshot.state.declared()) for name in controls):
        raise InputError("it is damaged: a scene shows a control that its topic does not have.")
    title, question = _entry(saved, "title", str), _entry(saved, "question", str)
    return Scene(snapshot, title, question, _entry(saved, "hold_back", bool), tuple(controls))
