"""Keeps a result up to date with a store: quick parts on one lane, experiments on another."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.topic import Focus

from .store import Store
from .worker import Worker

_STAGE_SECONDS = 0.12  # how often a running experiment is redrawn
_PATIENCE_SECONDS = 0.012  # most of one frame
_COSTLY_SECONDS = 5.0  # nobody would want to wait so long a second time
_QUIET_MS = 100  # experiments wait for this long a pause in the changes


class Solver(QObject):
    updated = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.store = store
        self.result: Results[Any] | None = None  # may trail the state during a drag
        self.problem = ""  # why there is no result
        self.quick, self.slow = Worker(self, _PATIENCE_SECONDS), Worker(self)
        self.stopped = False
        self.step: int | None = None  # where the player is, or None at the end
        self._latest: Results[Any] | None = None
        self._epoch = -1
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._advance)
        self._seconds = 0.0  # that the user has waited for this picture
        store.changed.connect(self._restart_clock)

    def _restart_clock(self, is_new_picture: bool) -> None:
        if is_new_picture:
            self._seconds = 0.0

    @property
    def is_costly(self) -> bool:
        """Whether the result has taken a long time, as a long training does."""
        return self._seconds > _COSTLY_SECONDS

    @contextmanager
    def _timed(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        if (spent := time.perf_counter() - began) >= _STAGE_SECONDS:
            self._seconds += spent

    @property
    def busy(self) -> bool:
        return bool(self.quick.running or self.slow.running or self._quiet.isActive())

    def solve(self) -> None:
        state, self.stopped = self.store.state, False
        if self._epoch != self.store.epoch:
            self._epoch = self.store.epoch
            self.quick.cancel()
        self.slow.cancel()
        self._quiet.stop()
        self.quick.submit(
            partial(self._compute, state, self.step), self._solved, self._failed, "Computing"
        )

    def _compute(self, state: Any, step: int | None) -> Results[Any]:
        with self._timed():
            result: Results[Any] = self.store.topic.result(state, self._latest).compute_fast()
        result.compute_step(Focus.on(result, step).step)
        self._latest = result
        return result

    def _solved(self, result: Results[Any]) -> None:
        self.result, self.problem = result, ""
        if result.unfinished() and not self.quick.running:
            self._quiet.start()
        self.updated.emit()

    def _failed(self, message: str) -> None:
        self.result, self.problem = None, message
        self.updated.emit()

    def _advance(self) -> None:
        pending = self.result.unfinished() if self.result else []
        if not pending:
            return
        experiment = min(pending, key=lambda each: each.fraction)

        def run() -> None:
            with self._timed():
                until = time.perf_counter() + _STAGE_SECONDS
                while not experiment.done and time.perf_counter() < until:
                    checkpoint(experiment.fraction)
                    experiment.advance()

        self.slow.submit(run, self._advanced, self._failed, experiment.title)

    def _advanced(self, _: None) -> None:
        self._advance()
        self.updated.emit()

    def forget(self) -> None:
        """Carry no part over to the next result."""
        self.quick.close()
        self._latest = None

    def pause(self) -> None:
        """Leave experiments where they are, until the next `solve`."""
        self.slow.cancel()
        self._quiet.stop()

    def stop(self) -> None:
        """The user's Cancel."""
        self.pause()
        self.stopped = True
        if self.quick.running:
            self.quick.cancel()
            self._failed("Cancelled. Change a setting, undo, or press Resume.")

    def close(self) -> None:
        self.pause()
        self.quick.close()
        self.slow.close()
