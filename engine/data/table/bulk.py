"""Reading a large text of mostly numbers in bulk, once its first and last lines show its layout."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.decoding import decode

from . import cells
from .by_column import Column, as_text
from .delimited import Line
from .limits import MAX_CELLS, MAX_ROWS, require_few_numbers

MIN_BYTES = 2**19  # a smaller file is read cell by cell
_END_BYTES = 50_000
_BLOCK_CELLS = 200_000
_SWAPPED_MARKS = str.maketrans(",.", ".,")


def ends(data: bytes) -> bytes | None:
    """The text with its middle lines emptied, or None if it does not suit reading in bulk."""
    if len(data) < MIN_BYTES or b"\0" in data[:1000]:
        return None
    start, end = _END_BYTES, len(data) - _END_BYTES
    for _ in range(4):  # however long the lines are, each end has a few
        start, end = data.find(b"\n", start + 1), data.rfind(b"\n", 0, max(end, 0))
        if not 0 < start < end:
            return None
    if (middle := data.count(b"\n", start, end)) > 2 * MAX_ROWS:  # every other line may be blank
        raise InputError(f"it is past the limit of {MAX_ROWS:,} rows.")
    if b'"' in data and any(line.count(b'"') % 2 for line in io.BytesIO(data)):
        return None
    return data[:start] + b"\n" * middle + data[end:]


@dataclass(frozen=True)
class Bulk:
    """A whole text, and how to split some of its lines into cells."""

    data: bytes
    separator: str
    split: Callable[[str], list[Line]]

    def read(self, sample: list[Line], names: list[str]) -> tuple[list[Column], list[int]]:
        """The columns, and each row's line number, from the first to the last of `sample`."""
        first, last, width = sample[0][0], sample[-1][0], len(names)
        count = sum(1 for _ in self._lines(first, last))
        require_few_numbers(count, width)
        reader = _Reader(self, [row for _, row in sample], names, count)
        numbers: list[int] = []
        lines = self._lines(first, last)
        while block := list(islice(lines, 1 + _BLOCK_CELLS // width)):
            checkpoint(len(numbers) / count)
            numbers += reader.add(block, len(numbers))
        return reader.columns(len(numbers)), numbers

    @property
    def comment_count(self) -> int:
        return sum(map(_is_comment, io.BytesIO(self.data)))

    def _lines(self, first: int, last: int) -> Iterator[tuple[int, bytes]]:
        for number, line in islice(enumerate(io.BytesIO(self.data), 1), first - 1, last):
            if line.strip(b" \t\r\n,;") and not _is_comment(line):
                yield number, line


def _is_comment(line: bytes) -> bool:
    start = line[:40].decode(errors="ignore").lstrip("\ufeff ")
    return cells.starts_comment(re.split(r"[\s,;|]", start, maxsplit=1)[0])


class _Reader:
    """It fills a matrix (columns, rows). In a column of words, each word is held as a code."""

    def __init__(self, bulk: Bulk, sample: list[list[str]], names: list[str], count: int) -> None:
        self.bulk, self.names = bulk, names
        written = [cell for row in sample for cell in row]
        decimal, grouping = cells.evidence(written)
        is_doubtful = (
            not decimal and bulk.separator in ";\t" and any(map(cells.doubtful_mark, written))
        )
        self.has_commas = decimal == {","}
        self.worded = [
            j
            for j, column in enumerate(zip(*sample, strict=True))
            if grouping or len(decimal) > 1 or is_doubtful or not _is_numeric(column)
        ]
        self.codes: dict[str, int] = {}
        self.strays: dict[int, dict[int, str]] = {}  # among numbers, by column and then row
        self.count = count
        self._require_little_text("")
        self.matrix = np.empty((len(names), count))

    def _require_little_text(self, cause: str) -> None:
        if (len(self.worded) + len(self.strays)) * self.count > MAX_CELLS:
            raise InputError(
                f"{cause}it is past the limit of {MAX_CELLS:,} cells in columns that hold anything "
                "but plain numbers."
            )

    def _code(self, word: str) -> int:
        return self.codes.setdefault(word, len(self.codes))

    def add(self, block: list[tuple[int, bytes]], start: int) -> list[int]:
        """Read these lines into the rows from `start` on, and give the numbers of those kept."""
        text = decode(b"".join(line.replace(b"\r", b"") for _, line in block))
        numbers = [number for number, _ in block]
        values = None if self.has_commas else self._all_at_once(text.lstrip("\ufeff"))
        if values is None or values.shape != (len(block), len(self.names)):
            rows = [(numbers[place - 1], row) for place, row in self.bulk.split(text)]
            numbers = [number for number, _ in rows]
            values = np.array([self._row(line, i) for i, line in enumerate(rows, start)])
        self.matrix[:, start : start + len(numbers)] = values.T
        return numbers

    def _all_at_once(self, text: str) -> Array | None:
        try:
            return np.loadtxt(
                text.split("\n"),
                delimiter=self.bulk.separator.strip(" ") or None,
                converters=dict.fromkeys(self.worded, self._code),
                quotechar='"',
                comments=None,
                ndmin=2,
            )
        except ValueError:
            return None

    def _row(self, line: Line, index: int) -> list[float]:
        number, row = line
        width = len(self.names)
        if cells.used_width(row) > width:
            raise too_long(line, width, self.bulk.separator)
        if row == self.names:
            raise repeated_header(number)
        row = [*row[:width], *[""] * (width - len(row))]
        texts = [cell.translate(_SWAPPED_MARKS) for cell in row] if self.has_commas else row.copy()
        for j in self.worded:
            texts[j] = str(self._code(row[j]))
        values = []
        for j, text in enumerate(texts):
            try:
                values.append(float(text))
            except ValueError:
                values.append(np.nan)
                if not cells.is_missing(text):
                    self.strays.setdefault(j, {})[index] = row[j]
                    self._require_little_text(f"row {number} has {quoted(row[j])}, and so ")
        return values

    def columns(self, count: int) -> list[Column]:
        columns: list[Column] = list(self.matrix[:, :count])
        words = [cells.unquoted(word.strip().strip('"')) for word in self.codes]
        for j in self.worded:
            columns[j] = [words[code] for code in self.matrix[j, :count].astype(int).tolist()]
        for j, strays in self.strays.items():
            columns[j] = [strays.get(i, text) for i, text in enumerate(as_text(columns[j]))]
        return columns


def _is_numeric(column: tuple[str, ...]) -> bool:
    return any(column) and all(cells.is_number(cell) or cells.is_missing(cell) for cell in column)


def too_long(line: Line, width: int, separator: str) -> InputError:
    number, row = line
    return InputError(
        f"row {number} has {cells.used_width(row)} cells where the table has {width}: "
        f"{quoted((separator or ' ').join(row))}."
    )


def repeated_header(number: int) -> InputError:
    return InputError(f"row {number} repeats the header. Delete that row.")
