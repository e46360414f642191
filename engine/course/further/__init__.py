"""The symbols and experiments of the further questions, in one module for each topic.

A module declares `NOTATIONS` as `course.notation` does, and may declare `EXPERIMENTS` as
`course.at_work` does.
"""

from importlib import import_module
from types import ModuleType

from mlchalk.engine.topics import module_name


def of(topic: str) -> ModuleType:
    return import_module(f".{module_name(topic)}", __name__)
