"""Putting a data file into a state, for the command line and the library alike."""

from pathlib import Path
from typing import Any, TypeVar

from .data.point_kind import PointData
from .data.source import Columns
from .errors import InputError
from .settings import Settings
from .topic import Topic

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
        raise InputError("--features, --label and --positive choose from a file: add --data.")
    if data is None and not standardise:
        return state
    if topic.data is None:
        raise InputError(f"{topic.name} takes no data.")
    name, kind = topic.data
    value = getattr(state, name) if data is None else kind.load(data, columns or Columns())
    if standardise:
        if not isinstance(kind, PointData):
            raise InputError(f"{topic.name} has no points to standardise.")
        value = value.standardised(kind.feature_columns)
    return topic.with_data(state, value)
