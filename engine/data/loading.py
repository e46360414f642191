"""Putting a data file into a state, for the command line and the library alike."""

from pathlib import Path
from typing import Any, TypeVar

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import ChoiceError, InputError
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic

from .dataset_kind import DatasetKind
from .table.kind import TableKind

S = TypeVar("S", bound=Settings)


def takes_test_set(topic: Topic[Any, Any]) -> bool:
    return "hold_out" in topic.state.declared()


def prepare(
    topic: Topic[S, Any],
    state: S,
    data: Path | None = None,
    columns: Columns | None = None,
    *,
    standardise: bool = False,
) -> S:
    columns = columns or Columns()
    tests_only = Columns(
        test=columns.test, test_label_file=columns.test and columns.test_label_file
    )
    if data is None and columns != tests_only:
        raise ChoiceError("Columns and labels are chosen from a file of data: give it", "--data")
    if data is None and not (standardise or columns.test):
        return state
    if (in_use := topic.data_in_use(state)) is None:
        raise InputError(f"{topic.name} takes no data.")
    name, kind = in_use
    if data is not None and len(topic.data_kinds) > 1:
        from .source import Source

        kind = Source(data).kind_among(topic.data_kinds.values(), columns)
    if columns.test and not (kind.holds_messages or takes_test_set(topic)):
        raise InputError(f"{topic.name} has no test error, so it takes no test file.")
    value = getattr(state, name) if data is None else kind.load(data, columns)
    if data is None and columns.test:
        if not isinstance(kind, TableKind) or value is None:
            raise ChoiceError("This test file needs a file of training data: give it", "--data")
        value = kind.with_test_file(value, columns.test, columns.test_label_file)
        if not standardise:
            return state.changed({name: value})
    if standardise:
        if not isinstance(kind, DatasetKind):
            raise InputError(f"{topic.name} has no points to standardise.")
        value = value.standardised()
    return topic.with_data(state, value)
