"""Jobs that alternate between the UI thread, where widgets draw, and a worker.

An errand is a generator. It yields a function to have it run on the worker, and is sent its value.
"""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from engine.errors import InputError
from engine.progress import checkpoint

from .worker import Lane

T = TypeVar("T")
Errand = Generator[Callable[[], Any], Any, T]


def progress(fraction: float) -> Callable[[], None]:
    """Yield this between pieces of drawing: it lets the window breathe, and the user cancel."""
    return lambda: checkpoint(fraction)


def run_now(errand: Errand[T]) -> T:
    value = None
    while True:
        try:
            value = errand.send(value)()
        except StopIteration as end:
            result: T = end.value
            return result


def run_on(lane: Lane, errand: Errand[object], failed: Callable[[str], object], title: str) -> None:
    def resume(value: object) -> None:
        try:
            lane.submit(errand.send(value), resume, failed, title)
        except StopIteration:
            pass
        except InputError as error:
            failed(str(error))

    if lane.running and not lane.running.monitor.cancelled:
        failed(f"{lane.running.title} is still under way: wait for it, or cancel it.")
    else:
        resume(None)
