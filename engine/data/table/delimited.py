"""Splitting delimited text into rows, so that a stray quote never swallows the rows after it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mlchalk.engine.core.errors import InputError

Line = tuple[int, list[str]]  # its number in the file, and its cells
_SAMPLE = 2000


def label_values(rows: Iterable[list[str]]) -> dict[int, set[str]]:
    """The values of each column that has only a few short ones. The last column is also −1."""
    seen: dict[int, Counter[str]] = {}
    for row in rows:
        for column in (*range(min(len(row), 20)), -1) if len(row) > 1 else ():
            seen.setdefault(column, Counter())[row[column].strip().casefold()] += 1
    labels = {}
    for column, counts in seen.items():
        common = {value: n for value, n in counts.most_common(5) if 0 < len(value) < 30}
        if len(counts) <= 3 + counts.total() / 4 and 2 * sum(common.values()) > counts.total():
            labels[column] = set(common)
    return labels


def has_label(cells: list[str], labels: dict[int, set[str]]) -> bool:
    """Whether a row has a known label where the table keeps its labels."""
    return len(cells) > 1 and any(
        column < len(cells) and cells[column].strip().casefold() in values
        for column, values in labels.items()
    )


def delimited_rows(text: str, separator: str) -> Iterator[Line]:
    """A row whose quotes do not pair up properly is read with its quotes as ordinary characters."""
    lines = io.StringIO(text, None).readlines()
    labels: dict[int, set[str]] | None = None
    start = 0
    while start < len(lines):
        offset = start
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))),
            delimiter=separator,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for row in reader:
                end = offset + reader.line_num
                if end > start + 1:
                    labels = labels if labels is not None else _labels_of(lines, separator)
                    if _swallows_rows(lines[start:end], separator, labels, start + 1):
                        break
                yield start + 1, row
                start = end
            else:
                return
        except csv.Error:
            pass
        yield start + 1, _unquoted(lines[start], separator)
        start += 1


def _unquoted(line: str, separator: str) -> list[str]:
    cells = line.rstrip("\n").split(separator)
    return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]


def _labels_of(lines: list[str], separator: str) -> dict[int, set[str]]:
    """From the rows before the first quoted line break, or from the sample's lines if too few."""
    rows = list(csv.reader(lines[:_SAMPLE], delimiter=separator, skipinitialspace=True))
    return (
        label_values(rows)
        if len(rows) > 3
        else label_values(_unquoted(line, separator) for line in lines[:_SAMPLE])
    )


def _swallows_rows(
    lines: list[str], separator: str, labels: dict[int, set[str]], number: int
) -> bool:
    """Whether the `lines` that a quoted cell spans, from row `number` on, are really rows."""
    first, *later = [line for line in lines if line.strip()]
    if separator == "\t" and any("\t" in line for line in later[:-1]):
        return True
    # The labels before the opening quote and after the closing one belong to the real row.
    inside = [*later[:-1], later[-1].rpartition('"')[0]]
    like_rows = sum(has_label(_unquoted(line, separator), labels) for line in inside)
    like_rows += has_label(_unquoted(first.rpartition('"')[2], separator), labels)
    if like_rows >= len(later):
        return True
    if 2 * like_rows > len(later):
        raise InputError(
            f"a quote opens in row {number} and takes in lines that look like rows. "
            "Close that quote, or remove it."
        )
    return False
