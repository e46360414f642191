"""Weka's ARFF format: named attributes, and then rows that are dense or sparse.

SciPy reads the attributes. It cannot read rows that are sparse, or that hold text.
"""

import csv
import io
import re
from typing import Any

import numpy as np

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.decoding import decode

from .bulk import too_long
from .by_column import ByColumn, Column
from .cells import is_missing, unquoted
from .limits import require_few_numbers
from .sheet import Sheet

_START = re.compile(r"(\s*+%[^\r\n]*+)*+\s*@(relation|attribute)\s", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_TEXT_TYPE = re.compile(r"\s(string|date(\s+[\"'y].*)?)$", re.IGNORECASE)
_QUOTED = r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\""
_SPARSE_ENTRY = re.compile(rf"([0-9]{{1,9}})\s+({_QUOTED}|[^,}}]+)")


def is_arff(start: str) -> bool:
    return bool(_START.match(start))


def arff_sheet(data: bytes, name: str) -> Sheet:
    """The label is the attribute called class, if there is one."""
    text = decode(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not (mark := _DATA.search(text)):
        raise InputError("it is ARFF, but has no @data line.")
    names, nominal, texts = _attributes(text[: mark.start()])
    numbered = enumerate(text[mark.end() :].split("\n"), text.count("\n", 0, mark.end()) + 1)
    lines = [(n, row) for n, line in numbered if (row := line.strip()) and row[0] != "%"]
    if not lines:
        raise InputError("it is empty, but for a header.")
    require_few_numbers(len(lines), len(names))
    # What a sparse row leaves out is 0, or a nominal attribute's first value.
    words = {j: [nominal.get(j, "")] * len(lines) for j in (*nominal, *texts)}
    matrix = np.zeros((len(names), len(lines)))
    for i, (number, line) in enumerate(lines):
        checkpoint(i / len(lines))
        entries = _entries(line, number, len(names))
        for j in words.keys() & entries.keys():
            words[j][i] = entries.pop(j)
        try:
            values = list(map(float, entries.values()))
        except ValueError:
            values = [_number(cell, number, names[j]) for j, cell in entries.items()]
        matrix[list(entries), i] = values
    columns: list[Column] = [words.get(j, numbers) for j, numbers in enumerate(matrix)]
    labels = [j for j, each in enumerate(names) if each.lower().strip("@") == "class"]
    return Sheet(
        name,
        names,
        ByColumn(columns),
        [number for number, _ in lines],
        label=next(iter(labels), None),
        nominal=frozenset(nominal),
    )


def _attributes(header: str) -> tuple[tuple[str, ...], dict[int, str], list[int]]:
    """The names, each nominal attribute's first value, and which attributes are text or dates."""
    from scipy.io.arff import loadarff

    lines = [line.strip() for line in header.split("\n")]
    lines = [
        re.sub(r"\s+%[^'\"}]*$", "", line) for line in lines if line.lower().startswith("@attr")
    ]
    texts = [j for j, line in enumerate(lines) if _TEXT_TYPE.search(line)]
    lines = [_TEXT_TYPE.sub(" numeric", line).replace('"', "'") for line in lines]
    lines = [re.sub(r"(?<=\S)\{", " {", line, count=1) for line in lines]
    meta: Any
    try:
        _, meta = loadarff(io.StringIO("\n".join(["@relation table", *lines, "@data", ""])))
    except (OSError, ValueError, NotImplementedError, StopIteration, csv.Error) as error:
        raise InputError(f"its ARFF attributes cannot be read: {quoted(error, 120)}.") from error
    if not lines or len(meta.names()) != len(lines) or "relational" in meta.types():
        raise InputError("its ARFF attributes must have different names, and none be relational.")
    nominal = {
        j: _plain(meta[name][1][0]) for j, name in enumerate(meta) if meta[name][0] == "nominal"
    }
    return tuple(map(unquoted, meta.names())), nominal, texts


def _entries(line: str, number: int, width: int) -> dict[int, str]:
    """The text of each value on a line, by its attribute's index. A weighted row is refused."""
    if re.search(r",\s*\{[-+.\deE\s]+\}$", line[-40:]):
        raise InputError(f"row {number} has a weight, and examples cannot be weighted here.")
    if line.startswith("{"):
        found = _SPARSE_ENTRY.findall(line)
        if not line.endswith("}") or _SPARSE_ENTRY.sub("", line).strip("{}, \t"):
            raise InputError(f"row {number} should be like {{0 1.5, 3 yes}}: {quoted(line)}.")
        entries = {int(index): _plain(cell) for index, cell in found}
        if (last := max(entries, default=0)) >= width:
            raise InputError(f"row {number} has index {last}, past the {width:,} attributes.")
        return entries
    quote = "'" if '"' not in line or re.search(r"(^|[,\s])'", line) else '"'
    separator = "," if "," in line else "\t" if "\t" in line else " "
    options: dict[str, Any] = {"quotechar": quote, "skipinitialspace": True}
    written = line.rstrip(",").replace("\\n", " ").replace("\\r", " ").replace("\\t", " ")
    row = next(csv.reader([written], delimiter=separator, escapechar="\\", **options))
    if len(row) != width:
        raise too_long((number, row), width, separator)
    return dict(enumerate(map(str.strip, row)))


def _plain(cell: str) -> str:
    cell = cell.strip()
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell


def _number(cell: str, row: int, name: str) -> float:
    try:
        return float(cell)
    except ValueError:
        if is_missing(cell):
            return np.nan
        raise InputError(f"row {row}, {quoted(name)}: {quoted(cell)} is not a number.") from None
