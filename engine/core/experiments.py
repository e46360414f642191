"""Experiments that are sometimes too small to be worth waiting for."""

from collections.abc import Iterator
from typing import TypeVar

from .progress import Experiment

T = TypeVar("T")


def experiment(title: str, stages: Iterator[tuple[float, T]], *, at_once: bool) -> Experiment[T]:
    """An experiment that, if `at_once`, has already run, so that it keeps up with a drag."""
    made = Experiment(title, stages)
    if at_once:
        made.finish()
    return made
