"""Putting a data file into a state, for the command line and the library alike."""

from pathlib import Path
from typing import Any, TypeVar

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic

from .dataset_kind import DatasetKind

S = TypeVar("S", bound=Settings)


def prepare(
    topic: Topic[S, Any],
    state: S,
    data: Path | None = None,
    columns: Columns | None = None,
    *,
    standardise: bool = False,
) -> S:
    if data is None and columns not in (None, Columns()):
        raise InputError("Columns, label files and test files go with a file of data: add --data.")
    if data is None and not standardise:
        return state
    if (in_use := topic.data_in_use(state)) is None:
        raise InputError(f"{topic.name} takes no data.")
    name, kind = in_use
    if data is not None and len(topic.data_kinds) > 1:
        from .either import kind_for

        kind = kind_for(topic, data, columns or Columns())
    value = getattr(state, name) if data is None else kind.load(data, columns or Columns())
    if standardise:
        if not isinstance(kind, DatasetKind):
            raise InputError(f"{topic.name} has no points to standardise.")
        value = value.standardised()
    return topic.with_data(state, value)
