"""Settings that hold a user's data, and so can be loaded from a file."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar, runtime_checkable

from .errors import InputError
from .kinds import Kind
from .tables import Table

T = TypeVar("T")


@dataclass(frozen=True)
class Columns:
    """How to read a table: which columns, each by name or by number from 1, and which other files.

    What is left out has a default.
    """

    features: tuple[str, ...] = ()
    label: str | None = None
    positive: str | None = None
    header: bool | None = None  # whether the first row names the columns; None is a guess
    transposed: bool = False  # whether each example is a column of the file
    label_file: Path | None = None
    test: Path | None = None
    test_label_file: Path | None = None

    @classmethod
    def of(
        cls,
        features: Any = None,
        label: Any = None,
        positive: Any = None,
        header: bool | None = None,
        **others: Any,
    ) -> Self:
        """From names or numbers. The features are a list, or one text with commas."""
        if others:
            raise InputError(
                f"Columns are chosen by features, label and positive, not {', '.join(others)}."
            )
        names = features.split(",") if features and isinstance(features, str) else features or ()
        label, positive = (None if each is None else str(each) for each in (label, positive))
        return cls(tuple(str(name).strip() for name in names), label, positive, header)

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.label_file, self.test, self.test_label_file) if path]

    def saved(self) -> dict[str, Any]:
        """The choice of columns alone, for a saved file holds no path."""
        saved = {"features": self.features, "label": self.label, "positive": self.positive}
        return saved if self.header is None else {**saved, "header": self.header}


@runtime_checkable
class Private(Protocol):
    """Data that stays out of saved files, which hold only its fingerprint: an opened corpus."""

    @property
    def fingerprint(self) -> str: ...
    @property
    def is_private(self) -> bool: ...
    @property
    def is_missing(self) -> bool: ...
    @property
    def has_texts(self) -> bool: ...

    def withheld(self) -> Self:
        """A stand-in that identifies the data and holds none of it."""

    def require_present(self) -> None:
        """Raise InputError, asking for the data, if this is only a stand-in."""


class DataKind(Kind[T]):
    holds_messages = False  # a corpus, and not a table of features
    suffixes: tuple[str, ...] = ()  # if there are any, it reads just the files that have one

    def holds(self, value: object) -> bool:
        """Whether `value` is data of this kind's sort, for a topic that takes two sorts."""
        return isinstance(value, Private) == self.holds_messages

    @abstractmethod
    def load(self, path: Path, columns: Columns) -> T: ...

    @abstractmethod
    def table(self, value: T) -> Table:
        """The data, for export."""

    def is_same_source(self, first: T, second: T) -> bool:
        """Whether replacing one by the other loses nothing."""
        return first == second

    def relinked(self, value: T, path: Path) -> T:
        """`value` as saved, with whatever a saved file leaves out restored from `path`."""
        return value
