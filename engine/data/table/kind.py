"""The base of every setting that is loaded from the columns of a table."""

from abc import abstractmethod
from pathlib import Path
from typing import TypeVar

from mlchalk.engine.core.data_kind import Columns, DataKind

from .columns import Needs
from .files import read_sheet
from .sheet import Sheet

T = TypeVar("T")


class TableKind(DataKind[T]):
    needs: Needs

    @abstractmethod
    def from_sheet(self, sheet: Sheet, columns: Columns) -> T: ...

    def load(self, path: Path, columns: Columns) -> T:
        return self.from_sheet(read_sheet(path, columns), columns)
