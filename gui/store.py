"""The only writer of a tab's state, and its history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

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
    """An exercise or a presented scene can *borrow* the tab. The user's own work and history are
    set aside until it is given back, so they are never overwritten, nor an answer undone into view.
    """

    changed = Signal(bool)  # whether it is a new picture, and not an adjustment of the last
    given_back = Signal()

    def __init__(self, topic: Topic[Any, Any], start: Snapshot, parent: QObject) -> None:
        super().__init__(parent)
        self.topic, self.now = topic, start
        self.set_aside: Snapshot | None = None
        self._starts = [start]  # where each history in use begins
        self._own, self._borrowed = (QUndoStack(self, undoLimit=_HISTORY) for _ in range(2))
        self.histories = QUndoGroup(self)
        for history in (self._own, self._borrowed):
            self.histories.addStack(history)
        self.histories.setActiveStack(self._own)
        self.epoch = 0  # changes within one gesture share an epoch, and are one step to undo
        self.in_gesture = False

    @property
    def state(self) -> Any:
        return self.now.state

    @property
    def history(self) -> QUndoStack:
        return self._borrowed if self.set_aside else self._own

    def set_gesture(self, active: bool) -> None:
        self.in_gesture = active
        self.epoch += active

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Raises InputError, and changes nothing, if the changes are not valid."""
        state = self.state.changed(changes)
        if state != self.state:
            self._push(replace(self.now, state=state), afresh=False)

    def choose(self, example: str | None) -> None:
        self.give_back()
        name = self.topic.example(example).name
        self.load(Snapshot(self.topic.name, self.topic.start(name, self.state), name))

    def adopt(self, data: object) -> None:
        self.give_back()
        self.load(Snapshot(self.topic.name, self.topic.with_data(self.state, data)))

    def load(self, snapshot: Snapshot) -> None:
        self.give_back()
        self._show(snapshot)

    def reset(self) -> None:
        """Back to the exercise or scene, or the example, or else the data as it was loaded."""
        if self.set_aside:
            self._show(self._starts[-1])
        elif self.now.example:
            self.choose(self.now.example)
        else:
            done = (self._own.command(index) for index in reversed(range(self._own.index())))
            loads = (each.after for each in done if isinstance(each, _Change) and each.afresh)
            self._show(next(loads, self._starts[0]))

    def borrow(self, snapshot: Snapshot) -> None:
        if self.set_aside:
            self.given_back.emit()
        self.set_aside = self.set_aside or self.now
        self._starts[1:] = [snapshot]
        self._borrowed.clear()
        self._switch(snapshot)

    def give_back(self) -> None:
        if own := self.set_aside:
            self.set_aside = None
            self.given_back.emit()
            self._switch(own)

    def _switch(self, snapshot: Snapshot) -> None:
        self.histories.setActiveStack(self.history)
        self.epoch += 1
        self.move_to(snapshot, afresh=True)

    def undo(self) -> None:
        self.epoch += 1
        self.history.undo()

    def redo(self) -> None:
        self.epoch += 1
        self.history.redo()

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot == self.now:
            self.changed.emit(True)
        else:
            self._push(snapshot, afresh=True)

    def _push(self, snapshot: Snapshot, *, afresh: bool) -> None:
        self.epoch += not self.in_gesture
        self.history.push(_Change(self, snapshot, afresh))

    def move_to(self, snapshot: Snapshot, afresh: bool) -> None:
        """Without a step to undo."""
        self.now = snapshot
        self.changed.emit(afresh)
