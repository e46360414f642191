"""Jobs that alternate between the UI thread, where widgets draw, and a worker.

An errand is a generator. It yields a function to have it run on the worker, and is sent its value.
"""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint

from .worker import Worker

T = TypeVar("T")
Task = Generator[Callable[[], Any], Any, T]


def progress(fraction: float) -> Callable[[], None]:
    """Yield this between pieces of drawing: it lets the window breathe, and the user cancel."""
    return lambda: checkpoint(fraction)


def run_task_now(task: Task[T]) -> T:
    value = None
    while True:
        try:
            value = task.send(value)()
        except StopIteration as end:
            result: T = end.value
            return result


def run_task(
    worker: Worker, task: Task[object], failed: Callable[[str], object], title: str
) -> None:
    def resume(value: object) -> None:
        try:
            worker.submit(task.send(value), resume, failed, title)
        except StopIteration:
            pass
        except InputError as error:
            failed(str(error))

    if worker.running and not worker.running.monitor.cancelled:
        failed(f"{worker.running.title} is still under way: wait for it, or cancel it.")
    else:
        resume(None)
