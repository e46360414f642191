"""The base of every setting that is loaded from the columns of a table."""

from abc import abstractmethod
from pathlib import Path
from typing import TypeVar

from mlchalk.engine.core.data_kind import Columns, DataKind
from mlchalk.engine.data.dataset import Dataset

from .columns import Needs
from .files import read_sheet, read_test_sheet
from .selection import with_test_sheet
from .sheet import Sheet
from .transposing import TRANSPOSED

T = TypeVar("T")


class TableKind(DataKind[T]):
    needs: Needs

    @abstractmethod
    def from_sheet(self, sheet: Sheet, columns: Columns) -> T: ...

    def load(self, path: Path, columns: Columns) -> T:
        return self.from_sheet(read_sheet(path, columns), columns)

    def with_test_file(self, value: Dataset, path: Path, labels: Path | None = None) -> T:
        """Data that is already loaded, with the examples in `path` as its test part."""
        transposed = TRANSPOSED in value.origin.split("; ")
        options = Columns(transposed=transposed, test=path, test_label_file=labels)
        sheet = read_test_sheet(options, value.feature_names)
        return self.parse(with_test_sheet(value, sheet, self.needs))
