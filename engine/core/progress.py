"""Progress and cancellation for long work, without the maths knowing who is watching."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


class Cancelled(Exception):  # noqa: N818 - a request, not an error
    """Raised from `checkpoint` in work that is no longer wanted."""


@dataclass
class Monitor:
    fraction: float | None = None
    cancelled: bool = False
    outer: "Monitor | None" = None  # within an experiment's stage, the monitor of the whole job
    span: tuple[float, float] = (0.0, 1.0)  # of the whole job, the portion that is under way

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _MONITOR.set(self)
        try:
            yield
        finally:
            _MONITOR.reset(token)


_MONITOR: ContextVar[Monitor | None] = ContextVar("monitor", default=None)


def checkpoint(fraction: float | None = None) -> None:
    """Call this at least every 50 ms in a loop that can be long, with the share done if known."""
    monitor = _MONITOR.get()
    if monitor is None:
        return
    if monitor.cancelled:
        raise Cancelled
    if fraction is not None:
        start, end = monitor.span
        monitor.fraction = start + fraction * (end - start)


@contextmanager
def portion(start: float, end: float) -> Iterator[None]:
    """Within this, the shares that `checkpoint` is given run from `start` to `end` of the work."""
    monitor = _MONITOR.get() or Monitor()
    low, high = outer = monitor.span
    monitor.span = (low + start * (high - low), low + end * (high - low))
    try:
        checkpoint(0)
        yield
    finally:
        monitor.span = outer


@contextmanager
def interruptible() -> Iterator[None]:
    """Within an experiment's stage, let `checkpoint` raise. The stage must catch it and yield."""
    monitor = _MONITOR.get()
    with ((monitor and monitor.outer) or Monitor()).watching():
        yield


class Experiment(Generic[T]):
    """Slow work that fills in as it runs, and never holds up a drag.

    `stages` yields (share done, the result so far) about every 20 ms. Each result must be a
    new object, since another thread draws it. Give the generator plain values, not the state.
    """

    def __init__(self, title: str, stages: Iterator[tuple[float, T]]) -> None:
        self.title = title
        self.fraction = 0.0
        self.so_far: T | None = None
        self.done = False
        self._stages = stages

    def advance(self) -> None:
        # A cancellation inside the generator would end it for good; it is paused between stages.
        with Monitor(outer=_MONITOR.get()).watching():
            stage = next(self._stages, None)
        if stage is None:
            self.done = True
        else:
            self.fraction, self.so_far = stage

    def finish(self) -> T:
        while not self.done:
            checkpoint(self.fraction)
            self.advance()
        assert self.so_far is not None, "an experiment yields at least once"
        return self.so_far


def experiment(title: str, stages: Iterator[tuple[float, T]], *, at_once: bool) -> Experiment[T]:
    """An experiment that, if `at_once`, has already run, so that it keeps up with a drag."""
    made = Experiment(title, stages)
    if at_once:
        made.finish()
    return made
