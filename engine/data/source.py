"""Settings that hold a user's data, and so can be loaded from a file."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar, runtime_checkable

from ..kinds import Kind
from ..tables import Table

if TYPE_CHECKING:
    from .sheet import Sheet

T = TypeVar("T")


@dataclass(frozen=True)
class Columns:
    """A choice of columns, each by name or by number from 1. What is left out has a default."""

    features: tuple[str, ...] = ()
    label: str | None = None
    positive: str | None = None


@runtime_checkable
class Linked(Protocol):
    """Data whose texts stay out of saved files, and are found again by a fingerprint."""

    @property
    def fingerprint(self) -> str: ...
    @property
    def has_texts(self) -> bool: ...


class DataKind(Kind[T]):
    @abstractmethod
    def load(self, path: Path, columns: Columns) -> T: ...

    @abstractmethod
    def table(self, value: T) -> Table:
        """The data, for export."""

    def relinked(self, value: T, path: Path) -> T:
        """`value` as saved, with whatever a saved file leaves out restored from `path`."""
        return value


class TableKind(DataKind[T]):
    """Data made from some columns of a table."""

    feature_counts: range
    label_kind: str | None  # "classes", "number", or None where there is no label

    @abstractmethod
    def from_sheet(self, sheet: "Sheet", columns: Columns) -> T: ...

    def load(self, path: Path, columns: Columns) -> T:
        from .sheet import read_sheet

        return self.from_sheet(read_sheet(path), columns)
