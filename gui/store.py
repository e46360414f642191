"""The only writer of a tab's state, and its history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.saved import Snapshot
from engine.topic import Topic

_HISTORY = 500


class _Change(QUndoCommand):
    def __init__(self, store: "Store", after: Snapshot, afresh: bool) -> None:
        super().__init__()
        self.store, self.before, self.after, self.afresh = store, store.now, after, afresh
        self.epoch = store.epoch

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or other.epoch != self.epoch:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self.store.move_to(self.after, self.afresh)

    def undo(self) -> None:
        self.store.move_to(self.before, self.afresh)


class Store(QObject):
    changed = Signal(bool)  # whether it is a new picture, and not an adjustment of the last

    def __init__(self, topic: Topic[Any, Any], start: Snapshot, parent: QObject) -> None:
        super().__init__(parent)
        self.topic, self.now = topic, start
        self.history = QUndoStack(self, undoLimit=_HISTORY)
        self.epoch = 0  # changes within one gesture share an epoch, and are one step to undo
        self.in_gesture = False

    @property
    def state(self) -> Any:
        return self.now.state

    def set_gesture(self, active: bool) -> None:
        self.in_gesture = active
        self.epoch += active

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Raises InputError, and changes nothing, if the changes are not valid."""
        state = self.state.changed(changes)
        if state != self.state:
            self._push(replace(self.now, state=state), afresh=False)

    def choose(self, example: str | None) -> None:
        name = self.topic.example(example).name
        self.load(Snapshot(self.topic.name, self.topic.start(name, self.state), name))

    def adopt(self, data: object) -> None:
        self.load(Snapshot(self.topic.name, self.topic.with_data(self.state, data)))

    def load(self, snapshot: Snapshot) -> None:
        if snapshot == self.now:
            self.changed.emit(True)
        else:
            self._push(snapshot, afresh=True)

    def undo(self) -> None:
        self.epoch += 1
        self.history.undo()

    def redo(self) -> None:
        self.epoch += 1
        self.history.redo()

    def _push(self, snapshot: Snapshot, *, afresh: bool) -> None:
        self.epoch += not self.in_gesture
        self.history.push(_Change(self, snapshot, afresh))

    def move_to(self, snapshot: Snapshot, afresh: bool) -> None:
        """Without a step to undo."""
        self.now = snapshot
        self.changed.emit(afresh)
