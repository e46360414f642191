"""A file or some pasted text, to be read in whichever way the user chooses in a preview."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mlchalk.engine.core.data_kind import Columns, DataKind
from mlchalk.engine.core.errors import InputError

from . import archive
from .corpus import reader
from .corpus.from_table import message_columns
from .either import holds_messages
from .table.files import completed, table_among
from .table.kind import TableKind
from .table.sheet import Sheet
from .table.suggestion import suggest


class Reading(NamedTuple):
    """A table as it was read, and the columns that it seems to be meant for."""

    sheet: Sheet
    features: list[int]
    label: int | None
    positive: str | None = None
    is_plain: bool = False  # whether it has only messages marked spam or ham, so nothing to choose


class Source:
    def __init__(self, origin: Path | str) -> None:
        """`origin` is a file's path, or the text itself."""
        self.origin = origin
        self.name = reader.corpus_name(origin) if isinstance(origin, Path) else "the pasted table"
        self._table: dict[bool, Sheet] = {}  # the one last read, by whether it is transposed

    @contextmanager
    def _files(self) -> Iterator[list[archive.File]]:
        if isinstance(self.origin, str):
            yield [archive.in_memory(self.name, self.origin.encode(errors="replace"))]
        else:
            with archive.listed(reader.corpus_root(self.origin)) as files:
                yield files

    def is_corpus(self, columns: Columns) -> bool:
        with self._files() as files:
            return not columns.transposed and holds_messages(files, columns)

    def kind_among(self, kinds: Collection[DataKind[Any]], columns: Columns) -> DataKind[Any]:
        """Of a topic's kinds of data, the one that suits what is here."""
        for kind in kinds:
            if self.name.lower().endswith(kind.suffixes):
                return kind
        others = {kind.holds_messages: kind for kind in kinds if not kind.suffixes}
        return others[self.is_corpus(columns)] if len(others) == 2 else others.popitem()[1]

    def read(self, kind: DataKind[Any], columns: Columns) -> Reading | None:
        """Pictures, and folders of messages, have no table to show."""
        if kind.suffixes:
            return None
        if isinstance(kind, TableKind):
            if (turned := columns.transposed) not in self._table:
                with self._files() as files:
                    self._table = {turned: table_among(self.name, files, transposed=turned)}
            table = completed(self._table[turned], columns)
            return Reading(table, *suggest(table, kind.needs))
        with self._files() as files:
            sheet = reader.message_sheet(self.name, files, columns)
        return None if sheet is None else Reading(sheet, *message_columns(sheet))

    def load(self, kind: DataKind[Any], sheet: Sheet | None, columns: Columns) -> Any:
        """The data in the chosen columns of a sheet that `read` gave."""
        if isinstance(kind, TableKind) and sheet is not None:
            data = kind.from_sheet(sheet, columns)
            _ = data.best_columns, data.typical, data.is_badly_scaled  # or the window would wait
            return data
        if kind.suffixes:
            return kind.load(Path(self.origin), columns)
        with self._files() as files:
            corpus = reader.corpus_of(self.name, files, columns)
        kind.dump(corpus)  # here, where there is time, so that saving finds it ready
        return corpus


def roles(paths: list[Path]) -> tuple[Path, Columns]:
    """Which of several files that are opened together is the data, and what the others are.

    A name with “test” in it marks the test set, and of two files the smaller holds the labels.
    """
    by_size = sorted(paths, key=lambda path: -path.stat().st_size if path.exists() else 0)
    tests = [path for path in by_size if "test" in path.name.lower() or path.suffix == ".t"]
    train = [path for path in by_size if path not in tests]
    train, tests = (train, tests) if train else (tests, [])
    if len(train) > 2 or len(tests) > 2:
        raise InputError(
            f"{len(paths)} files are too many. Give the data, with any labels and any test set."
        )
    others: list[Path | None] = [*tests, None, None]
    columns = Columns(test=others[0], test_label_file=others[1])
    return train[0], replace(columns, label_file=train[1] if train[1:] else None)
