"""The only writer of a tab's state, and its history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from mlchalk.engine.core.topic import Topic
from mlchalk.engine.output.chalk_file import Snapshot

_MAX_STEPS = 500


class Step(NamedTuple):
    snapshot: Snapshot
    afresh: bool  # a new picture, and not an adjustment of the last
    epoch: int = -1


class History:
    """Not a QUndoStack, which under PySide keeps every command it was ever given alive."""

    def __init__(self, start: Snapshot) -> None:
        self.steps, self.index = [Step(start, True)], 0

    @property
    def can_undo(self) -> bool:
        return self.index > 0

    @property
    def can_redo(self) -> bool:
        return self.index + 1 < len(self.steps)

    @property
    def origin(self) -> Snapshot:
        """How the picture on show began."""
        done = self.steps[self.index :: -1]
        return next((step for step in done if step.afresh), done[-1]).snapshot

    def push(self, step: Step) -> None:
        """Steps of one epoch become one."""
        del self.steps[self.index + 1 :]
        if self.steps[-1].epoch == step.epoch:
            step = step._replace(afresh=self.steps.pop().afresh)
        self.steps = [*self.steps[-_MAX_STEPS:], step]
        self.index = len(self.steps) - 1

    def clear(self) -> None:
        self.steps, self.index = [self.steps[self.index]._replace(epoch=-1)], 0


class Store(QObject):
    """An exercise or a presented scene can *borrow* the tab. The user's own work and history are
    set aside until it is given back, so they are never overwritten, nor an answer undone into view.
    """

    changed = Signal(bool)  # whether it is a new picture
    given_back = Signal()

    def __init__(self, topic: Topic[Any, Any], start: Snapshot, parent: QObject) -> None:
        super().__init__(parent)
        self.topic = topic
        self.history = self._own = History(start)
        self.epoch = 0  # changes within one gesture share an epoch
        self.in_gesture = False

    @property
    def now(self) -> Snapshot:
        return self.history.steps[self.history.index].snapshot

    @property
    def state(self) -> Any:
        return self.now.state

    @property
    def set_aside(self) -> Snapshot | None:
        return None if self.history is self._own else self._own.steps[self._own.index].snapshot

    def set_gesture(self, active: bool) -> None:
        self.in_gesture = active
        self.epoch += active

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Raises InputError, and changes nothing, if the changes are not valid."""
        state = self.state.changed(changes)
        if state != self.state:
            self._push(replace(self.now, state=state), afresh=False)

    def swap(self, snapshot: Snapshot) -> None:
        """Put an equal state, or another look, in place of the present one: no step to undo."""
        steps, index = self.history.steps, self.history.index
        steps[index] = steps[index]._replace(snapshot=snapshot)
        self.changed.emit(False)

    def choose(self, example: str | None) -> None:
        self.give_back()
        name = self.topic.example(example).name
        self.load(Snapshot(self.topic.name, self.topic.start(name, self.state), name))

    def adopt(self, data: object) -> None:
        self.give_back()
        self.load(Snapshot(self.topic.name, self.topic.with_data(self.state, data)))

    def load(self, snapshot: Snapshot) -> None:
        self.give_back()
        self._push(snapshot, afresh=True)

    def reset(self) -> None:
        """Back to the example, or else to the data, exercise or scene as it was loaded."""
        if self.now.example and not self.set_aside:
            self.choose(self.now.example)
        else:
            self._push(self.history.origin, afresh=True)

    def borrow(self, snapshot: Snapshot) -> None:
        self._switch(History(snapshot))

    def give_back(self) -> None:
        if self.set_aside:
            self._switch(self._own)

    def undo(self) -> None:
        if self.history.can_undo:
            self._move(-1)

    def redo(self) -> None:
        if self.history.can_redo:
            self._move(1)

    def _switch(self, history: History) -> None:
        if self.set_aside:
            self.given_back.emit()
        self.history = history
        self.epoch += 1
        self.changed.emit(True)

    def _move(self, by: int) -> None:
        history = self.history
        crossed = history.steps[max(history.index, history.index + by)]
        history.index += by
        self.epoch += 1
        self.changed.emit(crossed.afresh)

    def _push(self, snapshot: Snapshot, *, afresh: bool) -> None:
        if snapshot != self.now:
            self.epoch += not self.in_gesture
            self.history.push(Step(snapshot, afresh, self.epoch))
        self.changed.emit(afresh)
