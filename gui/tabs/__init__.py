"""One module a topic, named like its package in the engine, with a `View` subclass called `Tab`."""

from importlib import import_module
from typing import Any

from engine.settings import Settings
from engine.topic import Topic
from engine.topics import module_name

from ..view import View


def make_view(topic: Topic[Any, Any], state: Settings) -> View[Any, Any]:
    view: View[Any, Any] = import_module(f".{module_name(topic.name)}", __name__).Tab(topic, state)
    return view
