"""Work off the UI thread: one job running and one waiting."""

import gc
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Cancelled, Monitor

T = TypeVar("T")


@dataclass
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    title: str
    monitor: Monitor = field(default_factory=Monitor)
    thread: threading.Thread | None = None


class Worker(QObject):
    """A newer job replaces the waiting one, but lets the running one finish and be shown:
    dropping that too would freeze the picture for a whole drag.
    """

    busy_changed = Signal()
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self._waiting: Job | None = None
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

    def cancel(self) -> None:
        """Nothing submitted so far will be delivered."""
        self._waiting = None
        if self.running:
            self.running.monitor.cancelled = True

    def close(self) -> None:
        self.cancel()
        if self.running and self.running.thread:
            self.running.thread.join()

    def _start_next(self) -> None:
        job = self.running = self._waiting
        self._waiting = None
        if job:
            job.thread = threading.Thread(target=self._run, args=(job,), name="mlchalk")
            job.thread.start()

    def _run(self, job: Job) -> None:
        value = error = None
        try:
            with job.monitor.watching():
                value = job.work()
        except Exception as raised:
            error = raised
        self._finished.emit(job, [value], error)

    def _deliver(self, job: Job, boxed: list[Any], error: Exception | None) -> None:
        if job.thread:
            job.thread.join()
        self._start_next()
        try:
            if job.monitor.cancelled or isinstance(error, Cancelled):
                return
            if error is None:
                job.done(boxed[0])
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
