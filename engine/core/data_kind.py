"""Settings that hold a user's data, and so can be loaded from a file."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar, runtime_checkable

from .kinds import Kind
from .tables import Table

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
