"""A file's cells, from delimited or aligned text, or a workbook."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.decoding import decode

from . import bulk
from .cells import is_missing, is_number, number_text
from .delimited import Line, delimited_rows, label_values
from .limits import MAX_CELLS, MAX_ROWS, MAX_TEXT_BYTES

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MIN_BYTES = 3  # two cells and a separator
_SAMPLE = 200
_SPACES = " "
_SEPARATORS = ("\t", ";", "|", ",", _SPACES)
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_DOCUMENTS = {
    "PDF": re.compile(r"%PDF-"),
    "rich text": re.compile(r"\{\\rtf"),
    "HTML or XML": re.compile(r"\s*<(!doctype|\?xml|html|table)\b", re.IGNORECASE),
    "JSON": re.compile(r'\s*\[?\s*\{\s*"[^"]*"\s*:'),
}
_RULE = re.compile(r"(?=.*[-=]{3})[-=:+\s]*|```\w*\s*")  # a ruled line, or a Markdown fence
_WORD = re.compile(r'"([^"]*)"|(\S+)')
csv.field_size_limit(MAX_TEXT_BYTES)


@dataclass
class Grid:
    lines: list[Line]  # none is empty
    separator: str = ""  # none in a workbook
    notes: list[str] = field(default_factory=list)
    whole: bulk.Bulk | None = None  # set if `lines` has only the two ends of a large text


def read_large_grid(data: bytes) -> Grid:
    """Like `read_grid`, but most of a large text of numbers is left to be read in bulk."""
    ends = None if data.startswith(_WORKBOOKS) else bulk.ends(data)
    if ends is None:
        return read_grid(data)
    grid = read_grid(ends)
    if not grid.lines or not any(
        map(is_number, grid.lines[-1][1] + grid.lines[len(grid.lines) // 2][1])
    ):
        return read_grid(data)
    split = partial(_split, separator=grid.separator)
    return replace(grid, whole=bulk.Bulk(data, grid.separator, split))


def read_grid(data: bytes) -> Grid:
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"it is larger than the limit of {MAX_TEXT_BYTES >> 20} MiB for a table that is not "
            "plain text with mostly numbers."
        )
    if data.startswith(_WORKBOOKS):
        return _workbook(data)
    if len(data) < _MIN_BYTES:
        return Grid([])
    text = decode(data).lstrip("\ufeff").removesuffix("\x1a")
    _refuse_other_formats(text[:5000])
    if hint := _HINT.match(text):
        return Grid(_split("\n" + text[hint.end() :], hint[1]), hint[1])
    filled = (line for line in io.StringIO(text[:200_000], None) if line.strip(" \t\n,;"))
    sample = list(islice((line for line in filled if not line.startswith("#")), _SAMPLE))
    separator = max(_SEPARATORS, key=lambda each: _plausibility("".join(sample), each))
    if separator == _SPACES:
        between = (each for each in _SEPARATORS[:-1] if _parts_labels_from_phrases(sample, each))
        separator = next(between, _SPACES)
    elif separator == "\t" and _is_padded(sample):
        separator = _SPACES
    return Grid(_split(text, separator), separator)


def _parts_labels_from_phrases(sample: list[str], separator: str) -> bool:
    """Whether rows such as “spam,win 5 pounds” only look aligned, for having equally many words."""
    words = [word for line in sample for word in line.split() if separator in word[:-1]]
    if 2 * sum(map(is_number, words)) > len(sample):  # it is a decimal comma
        return False
    rows = [cells for _, cells in _split("".join(sample), separator)]
    if len({len(row) for row in rows}) != 1:
        return False
    phrases = {
        place
        for place, column in enumerate(zip(*rows, strict=True))
        if 2 * sum(map(_is_phrase, column)) > len(rows)
    }
    return bool(phrases and label_values(rows).keys() - phrases - {-1})


def _is_phrase(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and not all(is_number(word) or is_missing(word) for word in words)


def _is_padded(sample: list[str]) -> bool:
    """Whether a few rows of numbers are too long only for an extra tab, put in to line them up."""
    rows = [line.split() for line in sample]
    widths = Counter(line.rstrip().count("\t") + 1 for line in sample)
    is_even = {len(row) for row in rows} == {widths.most_common(1)[0][0]} if rows else False
    return is_even and len(widths) > 1 and all(is_number(cell) for row in rows for cell in row)


def _refuse_other_formats(start: str) -> None:
    remedy = "Use a workbook, .mat, .npy or .npz, or CSV, TSV, ARFF or LIBSVM saved as UTF-8."
    for name, opening in _DOCUMENTS.items():
        if opening.match(start):
            raise InputError(f"it is {name}, not a table. {remedy}")
    if 50 * len(_CONTROL.findall(start)) > len(start):
        raise InputError(f"it is not a table. {remedy}")


def _plausibility(sample: str, separator: str) -> float:
    """Rows should be equally wide, and the pieces numbers if they can be."""
    try:
        rows = [cells for _, cells in _split(sample, separator)]
    except InputError:  # a quote that is in doubt shows that this separator makes rows
        return 1
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    cells = [cell for row in rows for cell in row if cell]
    numeric = sum(is_number(cell) and not cell.endswith(",") for cell in cells) / len(cells)
    return max(widths.values()) / len(rows) + numeric - (0.2 if separator == _SPACES else 0)


def _split(text: str, separator: str) -> list[Line]:
    return _bounded(_aligned(text) if separator == _SPACES else delimited_rows(text, separator))


def _aligned(text: str) -> Iterator[Line]:
    """Cells are split at any space, or at runs of two or more where names or labels hold one."""
    sample = [line.strip() for line in islice(io.StringIO(text, None), _SAMPLE) if line.strip()]

    def agreement(pattern: str) -> int:
        widths = Counter(len(re.split(pattern, line)) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    is_wide = agreement(r"\s{2,}") > agreement(r"\s+") and '"' not in text[:10_000]
    for number, line in enumerate(io.StringIO(text, None), 1):
        line = re.sub(r"^#\s+", "#", line.strip())
        if re.fullmatch(r"\[+[-+.\de\s]+\]+", line):  # a row as numpy prints it
            line = line.strip("[] ")
        yield (
            number,
            re.split(r"\s{2,}", line) if is_wide else list(map("".join, _WORD.findall(line))),
        )


def _bounded(lines: Iterable[Line]) -> list[Line]:
    """Without empty rows or ruled lines, and refusing as soon as a limit is passed."""
    kept: list[Line] = []
    count = 0
    for number, row in lines:
        count += len(row)
        if number % 2000 == 0:
            checkpoint()
        if len(kept) > MAX_ROWS or count > MAX_CELLS:
            raise InputError(f"it is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
        if "".join(row).strip() and not _RULE.fullmatch(" ".join(row)):
            kept.append((number, [cell.strip() for cell in row]))
    return kept


def _workbook(data: bytes) -> Grid:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetVisibleEnum,
    )

    try:
        if data.startswith(b"PK"):
            _refuse_oversized(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        ]
        for name in names:
            try:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                merged = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
            rows = sheet.to_python(skip_empty_area=False)
            for (top, left), (bottom, right) in merged:
                if left == right and top < len(rows) and left < len(rows[top]):
                    for row in rows[top + 1 : bottom + 1]:  # one label, merged down its rows
                        row[left] = rows[top][left]
            lines = _bounded((n, list(map(_cell_text, row))) for n, row in enumerate(rows, 1))
            if sum(sum(map(bool, cells)) > 1 for _, cells in lines) > 1:
                return Grid(lines, notes=[f"sheet “{name}” of {len(names)}"] * (len(names) > 1))
    except InputError:
        raise
    except (CalamineError, *_DAMAGED) as error:
        raise InputError(
            "it is damaged, locked, or not a workbook. Unzip a zipped table first."
        ) from error
    return Grid([])


def _refuse_oversized(archive: zipfile.ZipFile) -> None:
    """The workbook reader unpacks everything, and holds every cell up to the last one used."""
    if sum(member.file_size for member in archive.infolist()) > MAX_TEXT_BYTES:
        raise InputError(f"unpacked, it is larger than the limit of {MAX_TEXT_BYTES >> 20} MiB.")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            filled = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*[^/]>', archive.read(name))
            letters = max((column for column, _ in filled), key=lambda c: (len(c), c), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            if width * max((int(row) for _, row in filled), default=0) > MAX_CELLS:
                raise InputError(f"a sheet reaches past the limit of {MAX_CELLS:,} cells.")


def _cell_text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else str(value)
