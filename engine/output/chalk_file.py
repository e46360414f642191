"""The `.chalk` file: a session as versioned JSON. docs/files.md describes the format."""

import hashlib
import json
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import DataKind, Private
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import Integer, ListOf, Number
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.data import packing
from mlchalk.engine.data.dataset import Dataset

from .math_text import escaped
from .private_store import PrivateStore
from .session import Line, OwnQuestion, QuestionText, Scene, Session, Snapshot, ViewState

VERSION = 2
MAX_BYTES = 2**30
REVEALS = (
    "A file that includes the corpus reveals every message's dictionary words and how often each "
    "occurs, which can include names and phone numbers."
)
T = TypeVar("T")
# Large data as it was last written, since every change of a setting saves it again.
_LARGE: WeakKeyDictionary[Dataset, dict[type, bytes]] = WeakKeyDictionary()


def is_saved_file(name: str | Path) -> bool:
    return str(name).lower().endswith(".chalk")


def dumps(
    session: Session, store: PrivateStore | None = None, *, include_corpus: bool = False
) -> bytes:
    """The file's bytes. An opened corpus goes into `store` and not the file, unless included.

    Raises InputError if the file would be too large to open again.
    """
    writer = _Writer(store or PrivateStore(), include_corpus)
    saved = {
        "format": "mlchalk",
        "version": VERSION,
        "current": session.current,
        "tabs": [writer.snapshot(snapshot) for snapshot in session.tabs.values()],
        "scenes": [writer.scene(scene) for scene in session.scenes],
    }
    if session.questions:
        saved["questions"] = [writer.question(question) for question in session.questions]
    entries = [part for entry in writer.data for part in (b",", entry)]
    data = b"".join([_encoded(saved)[:-1], b',"data":[', *entries[1:], b"]}"])
    if len(data) > MAX_BYTES:
        raise InputError(
            f"This work takes {len(data) >> 20:,} MiB, and a file over {MAX_BYTES >> 20:,} MiB "
            "could not be opened again. Delete some scenes that have large data of their own."
        )
    return data


def _encoded(value: Any) -> bytes:
    return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()


@lru_cache(maxsize=32)  # more than there are tabs
def _encoded_small(kind: DataKind[Dataset], data: Dataset) -> bytes:
    """Like `_LARGE`, but with a limit, since the undo history keeps many small data sets alive."""
    return _encoded(kind.dump(data))


class _Writer:
    """Writes each data set once, however many tabs and scenes use it."""

    def __init__(self, store: PrivateStore, include_corpus: bool) -> None:
        self.store, self.include_corpus = store, include_corpus
        self.data: list[bytes] = []
        self._places: dict[object, int] = {}

    def scene(self, scene: Scene) -> dict[str, Any]:
        return vars(scene) | {
            "snapshot": scene.snapshot and self.snapshot(scene.snapshot),
            "beside": scene.beside and self.snapshot(scene.beside),
            "lines": [asdict(line) for line in scene.lines],
        }

    def question(self, question: OwnQuestion) -> dict[str, Any]:
        snapshot = Snapshot(question.snapshot.topic, question.snapshot.state)
        return {
            "snapshot": self.snapshot(snapshot),
            "output": question.output,
            "text": self.settings(question.text),
        }

    def snapshot(self, snapshot: Snapshot) -> dict[str, Any]:
        saved = {
            "topic": snapshot.topic,
            "example": snapshot.example,
            "settings": self.settings(snapshot.state),
            "view": asdict(snapshot.view_state),
        }
        if snapshot.as_loaded not in (None, snapshot.state):
            saved["as_loaded"] = self.settings(snapshot.as_loaded or snapshot.state)
        return saved

    def settings(self, state: Settings) -> dict[str, Any]:
        saved: dict[str, Any] = {}
        for name, setting in state.declared().items():
            value = getattr(state, name)
            if value is None:
                saved[name] = None
            elif isinstance(setting.kind, DataKind):
                saved[name] = {"data": self.place_of(setting.kind, value)}
            elif name in state.private_settings() and not self.include_corpus:
                dumped = setting.kind.dump(value)
                fingerprint = hashlib.sha256(json.dumps(dumped).encode()).hexdigest()
                self.store.keep(fingerprint, dumped)
                saved[name] = {"withheld": fingerprint}
            else:
                saved[name] = setting.kind.dump(value)
        return saved

    def place_of(self, kind: DataKind[Any], value: Any) -> int:
        if (key := (type(kind), value)) not in self._places:
            self._places[key] = len(self.data)
            self.data.append(self.encoded(kind, value))
        return self._places[key]

    def encoded(self, kind: DataKind[Any], value: Any) -> bytes:
        if not isinstance(value, Dataset):
            return _encoded(self.dumped(kind, value))
        if value.features.size < packing.MIN_NUMBERS:
            return _encoded_small(kind, value)
        known = _LARGE.setdefault(value, {})
        if type(kind) not in known:
            known[type(kind)] = _encoded(kind.dump(value))
        return known[type(kind)]

    def dumped(self, kind: DataKind[Any], value: Any) -> Any:
        if not (isinstance(value, Private) and value.is_private):
            return kind.dump(value)
        if self.include_corpus:
            value.require_present()
            return kind.dump(value)
        if not value.is_missing:
            self.store.keep(value.fingerprint, kind.dump(value))
        return kind.dump(value.withheld())


def read(path: Path, store: PrivateStore | None = None) -> Session:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES >> 20:,} MiB.")
        return loads(path.read_bytes(), store)
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path.name}: {error}") from error


def loads(data: bytes, store: PrivateStore | None = None) -> Session:
    """All of a saved file, or InputError: never a part of it.

    A corpus that is neither in the file nor in `store` is marked as missing.
    """
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError) as error:
        problem = "it is damaged, or not a .chalk file." if data else "it is empty."
        raise InputError(problem) from error
    if not isinstance(saved, dict) or saved.get("format") != "mlchalk":
        raise InputError("it is not a .chalk file.")
    version = _entry(saved, "version", int)
    if version > VERSION:
        raise InputError(f"a newer MLChalk saved it (format version {version}). Update MLChalk.")
    if version < 2:
        saved = _from_version_1(saved)
    reader = _Reader(_entry(saved, "data", list), store or PrivateStore())
    tabs = [reader.snapshot(tab) for tab in _entry(saved, "tabs", list)]
    scenes = tuple(reader.scene(scene) for scene in _entry(saved, "scenes", list))
    current = topics.load(_entry(saved, "current", str)).name
    questions = map(reader.question, _entry({"questions": []} | saved, "questions", list))
    return Session(current, {tab.topic: tab for tab in tabs}, scenes, tuple(questions))


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has each snapshot's data among its settings, and `look` in place of `view`.

    Its scenes' words have no formulas. One that stops before the end of its animation plays on.
    """
    data: list[Any] = []
    scenes = [_entry(scene, "snapshot", dict) for scene in _entry(saved, "scenes", list)]
    for snapshot in (*_entry(saved, "tabs", list), *scenes):
        snapshot["view"] = _entry(snapshot, "look", dict)
        settings = _entry(snapshot, "settings", dict)
        name, _ = topics.load(_entry(snapshot, "topic", str)).data or (None, None)
        if (value := settings.get(name)) is not None:
            if value not in data:
                data.append(value)
            settings[name] = {"data": data.index(value)}
    for scene in saved["scenes"]:
        scene |= {key: escaped(_entry(scene, key, str)) for key in ("title", "question")}
        scene["play"] = scene["snapshot"]["view"].get("step") is not None
    return saved | {"data": data}


def _entry(saved: object, key: str, kind: type[T]) -> T:
    value = saved.get(key) if isinstance(saved, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"it is damaged: {quoted(key)} is missing or of the wrong kind.")
    return value


def _names(saved: object, key: str) -> tuple[str, ...]:
    return tuple(_entry({key: name}, key, str) for name in _entry(saved, key, list))


def _line(saved: object) -> Line:
    return Line(
        _entry(saved, "text", str), _entry(saved, "block", str), _entry(saved, "waits", bool)
    )


class _Reader:
    def __init__(self, data: list[Any], store: PrivateStore) -> None:
        self.data, self.store = data, store
        self._parsed: dict[tuple[DataKind[Any], int], Any] = {}

    def scene(self, saved: Any) -> Scene:
        """Only the title must be there. Any other field that is left out has its default."""
        title = _entry(saved, "title", str)
        fields: dict[str, Any] = {}
        for key in (key for key, value in saved.items() if value is not None):
            match key:
                case "question" | "answer" | "notes":
                    fields[key] = _entry(saved, key, str)
                case "hold_back" | "play" | "sentence":
                    fields[key] = _entry(saved, key, bool)
                case "controls" | "plots" | "hidden_layers" | "hidden_legend" | "captions":
                    fields[key] = _names(saved, key)
                case "lines":
                    fields[key] = tuple(map(_line, _entry(saved, key, list)))
                case "snapshot" | "beside":
                    fields[key] = self.snapshot(_entry(saved, key, dict))
        scene = Scene(fields.pop("snapshot", None), title, **fields)
        if scene.beside and not (scene.snapshot and scene.snapshot.topic == scene.beside.topic):
            raise InputError("it is damaged: the two sides of a scene are not of one topic.")
        declared = scene.snapshot.state.declared() if scene.snapshot else {}
        if any(name not in declared for name in scene.controls):
            raise InputError("it is damaged: a scene shows a control that its topic does not have.")
        return scene

    def question(self, saved: Any) -> OwnQuestion:
        snapshot = self.snapshot(_entry(saved, "snapshot", dict))
        output = _entry(saved, "output", str)
        if output not in topics.load(snapshot.topic).result.outputs():
            raise InputError(f"a question asks for {quoted(output)}, which its topic lacks.")
        return OwnQuestion(snapshot, output, QuestionText().changed(_entry(saved, "text", dict)))

    def snapshot(self, saved: Any) -> Snapshot:
        topic = topics.load(_entry(saved, "topic", str))
        state = self.state(topic, _entry(saved, "settings", dict))
        example = next((e.name for e in topic.examples if e.name == saved.get("example")), None)
        view = _entry(saved, "view", dict)
        step, selected = (
            None if view.get(key) is None else Integer(0, 10**9).parse(view[key])
            for key in ("step", "selected")
        )
        camera = ListOf(Number(-1e305, 1e305), 0, 16)
        cameras = {plot: camera.parse(c) for plot, c in _entry(view, "cameras", dict).items()}
        as_loaded = (
            self.state(topic, _entry(saved, "as_loaded", dict)) if "as_loaded" in saved else None
        )
        return Snapshot(topic.name, state, example, ViewState(step, selected, cameras), as_loaded)

    def state(self, topic: Topic[Any, Any], saved: dict[str, Any]) -> Settings:
        settings = {}
        for name, value in saved.items():
            if (kind := topic.data_kinds.get(name)) and value is not None:
                settings[name] = self.data_at(kind, _entry(value, "data", int))
            elif not (isinstance(value, dict) and "withheld" in value):
                settings[name] = value
            elif (found := self.store.find(_entry(value, "withheld", str))) is not None:
                settings[name] = found
        state: Settings = topic.state().changed(settings)
        return state

    def data_at(self, kind: DataKind[Any], place: int) -> Any:
        if not 0 <= place < len(self.data):
            raise InputError("it is damaged: a tab refers to data that is not there.")
        if (kind, place) not in self._parsed:
            value = kind.parse(self.data[place])
            if isinstance(value, Private) and value.is_missing:
                value = self.restored(kind, value)
            self._parsed[kind, place] = value
        return self._parsed[kind, place]

    def restored(self, kind: DataKind[Any], missing: Private) -> Any:
        """If this computer's copy is absent or damaged, the data stays missing and is asked for."""
        try:
            return kind.parse(self.store.find(missing.fingerprint))
        except InputError:
            return missing
