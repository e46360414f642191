"""Work off the UI thread: one job running and one waiting."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Cancelled, Monitor

T = TypeVar("T")
# Threads are made as they are needed, and reused. The limit is more than all workers together.
_THREADS = ThreadPoolExecutor(max_workers=500, thread_name_prefix="mlchalk")


@dataclass
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    title: str
    monitor: Monitor = field(default_factory=Monitor)
    future: Future[Any] = field(init=False)  # from when it starts

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for a running job to end, and return whether it has."""
        return bool(wait([self.future], seconds).done)


class Worker(QObject):
    """A newer job replaces the waiting one, but lets the running one finish and be shown:
    dropping that too would freeze the picture for a whole drag.

    patience: how many seconds the UI thread waits for a job, before it goes back to painting. The
    two share one interpreter, so a quick job and one repaint cost less than taking turns.
    """

    busy_changed = Signal()
    _started = Signal(object)
    _finished = Signal(object)

    def __init__(self, parent: QObject, patience: float = 0) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self._waiting: Job | None = None
        self._patience = patience
        self._started.connect(self._await, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[str], object],
        title: str = "",
    ) -> None:
        """Run `work`, then on the UI thread `done` with its value, or `failed` with a message."""
        self._waiting = Job(work, done, failed, title)
        if self.running is None:
            self._start_next()
            self.busy_changed.emit()
            if self._patience:
                self._started.emit(self.running)

    def cancel(self) -> None:
        """Nothing submitted so far will be delivered."""
        self._waiting = None
        if self.running:
            self.running.monitor.cancelled = True

    def close(self) -> None:
        self.cancel()
        if self.running:
            self.running.wait()

    def _start_next(self) -> None:
        job = self.running = self._waiting
        self._waiting = None
        if job:
            job.future = _THREADS.submit(self._run, job)

    def _run(self, job: Job) -> Any:
        try:
            with job.monitor.watching():
                return job.work()
        finally:
            self._finished.emit(job)

    def _await(self, job: Job) -> None:
        if job.wait(self._patience):
            self._deliver(job)

    def _deliver(self, job: Job) -> None:
        if job is not self.running:  # it was waited for, and so has been delivered
            return
        error = job.future.exception()
        self._start_next()
        try:
            if job.monitor.cancelled or isinstance(error, Cancelled):
                return
            if error is None:
                job.done(job.future.result())
            elif isinstance(error, InputError):
                job.failed(str(error))
            else:
                job.failed("This could not be done, through a fault in MLChalk. Your work is safe.")
                raise error
        finally:
            self.busy_changed.emit()
            collect_garbage()


def collect_garbage() -> None:
    """Python's collector is off, since it would destroy Qt objects on whichever thread it ran."""
    counts, thresholds = gc.get_count(), (2000, 10, 50)
    if counts[0] > thresholds[0]:
        gc.collect(2 if counts[2] > thresholds[2] else 1 if counts[1] > thresholds[1] else 0)
