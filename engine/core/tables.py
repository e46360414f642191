"""Tables of numbers, for the Numbers panel, the command line, reports and export."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, overload

Row = Sequence[Any]


@dataclass(frozen=True)
class Table:
    """Cells are raw values; they are rounded to `digits` only when shown."""

    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    digits: int = 6
    given: bool = False  # part of the question, so it stays when answers are concealed
    linked: bool = False  # row i is the view's selectable item i
    notable: tuple[str, Sequence[int]] | None = None  # the rows that a report keeps, with a name

    @classmethod
    def of_columns(cls, title: str, columns: Mapping[str, Any], **options: Any) -> Self:
        """A table from equally long columns, whose rows are put together only when read."""
        cells = list(columns.values())
        rows = Rows(len(cells[0]), lambda index: [column[index] for column in cells])
        return cls(title, list(columns), rows, **options)


@dataclass(frozen=True)
class Rows(Sequence[Row]):
    """Rows made on demand, so that a long table costs only what is in view."""

    length: int
    make: Callable[[int], Row]

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Row]:
        return map(self.make, range(self.length))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(self.length)[index]
        return self.make(chosen) if isinstance(chosen, int) else [self.make(i) for i in chosen]
