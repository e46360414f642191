"""One package for each topic, whose module `tab` holds a `View` subclass called `Tab`."""

from importlib import import_module
from typing import Any

from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.topics import module_name

from .view import View


def make_view(topic: Topic[Any, Any], state: Settings) -> View[Any, Any]:
    view: View[Any, Any] = import_module(f".{module_name(topic.name)}.tab", __name__).Tab(
        topic, state
    )
    return view
