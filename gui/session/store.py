"""The only writer of a tab's state, and its history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from mlchalk.engine.core.data_kind import Private
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.output.session import Snapshot

_MAX_STEPS = 500


class Step(NamedTuple):
    snapshot: Snapshot
    is_new_picture: bool  # it is a new picture, and not an adjustment of the last
    epoch: int = -1


class History:
    """Not a QUndoStack, which under PySide keeps every command it was ever given alive."""

    def __init__(self, start: Snapshot) -> None:
        self.start = start
        self.steps, self.index = [Step(start, True)], 0

    @property
    def can_undo(self) -> bool:
        return self.index > 0

    @property
    def can_redo(self) -> bool:
        return self.index + 1 < len(self.steps)

    def push(self, step: Step) -> None:
        """Steps of one epoch become one."""
        del self.steps[self.index + 1 :]
        if self.steps[-1].epoch == step.epoch:
            step = step._replace(is_new_picture=self.steps.pop().is_new_picture)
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
    displaced = Signal(object)  # the user's work, as an example, a scene or new data replaces it

    def __init__(self, topic: Topic[Any, Any], start: Snapshot, parent: QObject) -> None:
        super().__init__(parent)
        self.topic = topic
        self.history = self._own = History(_with_origin(start))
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

    def data_in(self, snapshot: Snapshot) -> Any:
        """The snapshot's data set, or None if this topic takes none."""
        data = self.topic.data_in_use(snapshot.state)
        return data and getattr(snapshot.state, data[0])

    def set_gesture(self, active: bool) -> None:
        self.in_gesture = active
        self.epoch += active

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Raises InputError, and changes nothing, if the changes are not valid."""
        state = self.state.changed(changes)
        if state != self.state:
            self._push(replace(self.now, state=state), is_new_picture=False)

    def swap(self, snapshot: Snapshot) -> None:
        """Put an equal state, or another look, in place of the present one: no step to undo."""
        steps, index = self.history.steps, self.history.index
        steps[index] = steps[index]._replace(snapshot=snapshot)
        self.changed.emit(False)

    def swap_set_aside(self, snapshot: Snapshot) -> None:
        """As `swap`, for the user's own work while the tab is borrowed."""
        steps, index = self._own.steps, self._own.index
        steps[index] = steps[index]._replace(snapshot=snapshot)

    def choose(self, example: str | None) -> None:
        self.give_back()
        self.replace_work(self._example(example))

    def adopt(self, data: object) -> None:
        """Start again on new data."""
        self.give_back()
        now, old = self.now, self.data_in(self.now)
        new = Snapshot(now.topic, self.topic.with_data(now.state, data))
        in_use = self.topic.data_in_use(now.state)
        assert in_use is not None
        # Generated points that were never edited can be generated again.
        is_generated = now.state == now.as_loaded and getattr(old, "origin", None) == ""
        is_alike = old is not None and type(old) is type(data)
        if is_generated or (is_alike and in_use[1].is_same_source(old, data)):
            self.load(new)
        else:
            self.replace_work(new)

    def try_out(self, data: object) -> None:
        """Put new data on a borrowed tab, and leave the user's own work as it is."""
        state = self.topic.with_data(self.state, data)
        self._push(Snapshot(self.topic.name, state), is_new_picture=True)

    def replace_work(self, snapshot: Snapshot) -> None:
        """Load `snapshot`, and first offer up whatever the user had changed, to be kept."""
        self.give_back()
        now, data = self.now, self.data_in(self.now)
        kept = [getattr(snapshot.state, name) for name in self.topic.data_kinds]
        is_changed = (
            now.example is None
            or now.state != self._example(now.example).state
            or (is_private(data) and data not in kept)  # examples run on a corpus
        )
        self.load(snapshot)
        if is_changed and now.state != snapshot.state:
            self.displaced.emit(now)

    def load(self, snapshot: Snapshot) -> None:
        self.give_back()
        self._push(_with_origin(snapshot), is_new_picture=True)

    def reset(self) -> None:
        """Back to the example, or else to the data, exercise or scene as it was loaded.

        Points that were placed or moved since then are offered up to be kept.
        """
        now = self.now
        if self.set_aside:
            self._push(self.history.start, is_new_picture=True)
            return
        as_loaded = Snapshot(now.topic, now.as_loaded or now.state)
        start = self._example(now.example) if now.example else as_loaded
        if self.data_in(start) == self.data_in(now):
            self.load(start)
        else:
            self.replace_work(start)

    def _example(self, example: str | None) -> Snapshot:
        name = self.topic.example(example).name
        return Snapshot(self.topic.name, self.topic.start(name, self.state), name)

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
        self.changed.emit(crossed.is_new_picture)

    def _push(self, snapshot: Snapshot, *, is_new_picture: bool) -> None:
        if snapshot != self.now:
            self.epoch += not self.in_gesture
            self.history.push(Step(snapshot, is_new_picture, self.epoch))
        self.changed.emit(is_new_picture)


def is_private(data: object) -> bool:
    """Whether the data is a corpus that the user opened."""
    return isinstance(data, Private) and data.is_private


def _with_origin(snapshot: Snapshot) -> Snapshot:
    """Own data remembers the state that it was loaded in."""
    if snapshot.example or snapshot.as_loaded:
        return snapshot
    return replace(snapshot, as_loaded=snapshot.state)
