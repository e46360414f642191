"""The answer grid: written with the right answers, and read back with a class's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError, listed, quoted
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.decoding import decode
from mlchalk.engine.data.table.delimited import Line, delimited_rows
from mlchalk.engine.data.table.grid import read_grid
from mlchalk.engine.grading.blanks import Blank
from mlchalk.engine.grading.practice import MAX_VARIANTS, WorksheetOptions
from mlchalk.engine.output.table_formats import table_file

from . import content
from .variants import Variant

MAX_STUDENTS, _MAX_BYTES = 5000, 20 << 20
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_STUDENT = ("student", "students", "studentid", "studentnumber", "studentname", "id", "name")
_RULE = re.compile(r"[-=:]*|```\w*")  # an empty or ruled line, or a Markdown fence
_VARIANT = re.compile(r"(?:variant)?\W*(\d{1,9})(?:\.0+)?(?:[\W_]*([a-z][a-z\d\s]*))?\W*")


class Row(NamedTuple):
    """One student's line of the file."""

    line: int
    student: str
    variant: str  # as it was typed
    cells: dict[str, str]  # the others, by their headings
    surplus: int  # how many more cells it has than there are headings, or fewer if negative

    def number_and_code(self) -> tuple[int, str] | None:
        """None if no variant is given. The code is empty if it was left out."""
        if not self.variant.strip(" -–—"):
            return None
        match = _VARIANT.fullmatch(unicodedata.normalize("NFKC", self.variant).casefold())
        if not match or not 1 <= int(match[1]) <= MAX_VARIANTS:
            raise InputError(
                f"Row {self.line} has the variant {quoted(self.variant)}. Type it as it is "
                "printed on the sheet, such as 7-K3F9."
            )
        return int(match[1]), "".join((match[2] or "").upper().split())


def key(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    rows = [
        [
            variant.name,
            *(cell_for(drawn.blanks[index]) for drawn, index in variant.columns.values()),
        ]
        for variant in variants
    ]
    return table_file(Table("Key", ["variant", *variants[0].columns], rows), ".csv")


def cell_for(blank: Blank) -> str:
    """In brackets, if a spreadsheet would take it for a date or a formula."""
    text = content.typed(blank, blank.right)
    is_number = re.fullmatch(r"-?[\d.]+", text)
    return f"({text})" if not is_number and re.match(r"[-+=]|\d+/\d+$", text) else text


def column_key(heading: str) -> str:
    """The same for Q2b, q2 (b) and 2.b."""
    bare = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
    return re.sub(r"^(?:q|question|problem)(?=\d)", "", bare)


def read_answers(path: Path) -> list[Row]:
    """The rows under the header, which is the first row that has `variant` in it."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise InputError(f"it is larger than the limit of {_MAX_BYTES >> 20} MiB.")
        return _rows(_lines(data, is_workbook=path.suffix.lower() in _WORKBOOKS))
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot mark {path.name}: {error}") from error


def _is_header(cells: Sequence[str]) -> bool:
    return "variant" in map(column_key, cells) and sum(map(bool, cells)) > 1


def _lines(data: bytes, *, is_workbook: bool) -> list[Line]:
    """From the header on. Answers are full of commas, so the header decides the separator."""
    if is_workbook:
        # That reader writes 1.234 as 1.2340, which here would claim one more digit.
        padded = re.compile(r"^(-?[1-9]\d{0,2}\.\d{3})0$")
        lines = [(n, [padded.sub(r"\1", c) for c in row]) for n, row in read_grid(data).lines]
    else:
        text = decode(data).lstrip("\ufeff").removesuffix("\x1a")
        separator = next(
            (
                separator
                for line in text.splitlines()[:100]
                for separator in ",;\t|"
                if _is_header(line.split(separator))
            ),
            ",",
        )
        lines = list(delimited_rows(text, separator))
    lines = [(number, [cell.strip() for cell in cells]) for number, cells in lines]
    lines = [line for line in lines if not _RULE.fullmatch("".join(line[1]))]
    for place, (_, cells) in enumerate(lines):
        if _is_header(cells):
            return lines[place:]
    raise InputError(
        "no row names a column “variant”. Use the key grid's columns, and one called “student”."
        if lines
        else "it is empty."
    )


def _rows(lines: list[Line]) -> list[Row]:
    (_, header), *body = lines
    keys = list(map(column_key, header))
    if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise InputError(f"it has two columns called {quoted(header[keys.index(twice[0])])}.")
    student = next((keys.index(name) for name in _STUDENT if name in keys), None)
    if student is None:
        raise InputError(f"it has no column “student”, only {listed(header)}.")
    body = [(number, cells) for number, cells in body if cells != header]
    if not 0 < len(body) <= MAX_STUDENTS:
        raise InputError(f"it has {len(body):,} students, and 1 to {MAX_STUDENTS:,} are allowed.")
    variant, width = keys.index("variant"), max(i for i, key in enumerate(keys) if key) + 1
    rows = []
    for number, cells in body:
        filled = cells + [""] * (width - len(cells))
        others = {
            header[i]: filled[i] for i in range(width) if keys[i] and i not in (student, variant)
        }
        surplus = len(cells) - width if any(cells[width:]) else min(0, len(cells) - width)
        rows.append(Row(number, filled[student], filled[variant], others, surplus))
    return rows
