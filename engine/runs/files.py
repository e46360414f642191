"""Reading the arrays that a program saved: MATLAB workspaces, numpy files and delimited text."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.data import array_files
from mlchalk.engine.data.table import cells
from mlchalk.engine.data.table.grid import read_grid

from .stored import MAX_NUMBERS, MAX_SLICES, Stored, arrays_in, too_many_numbers

MAX_BYTES = 400 * 2**20  # of one file, packed or unpacked
MAX_FILES = 50
SUFFIXES = (*array_files.SUFFIXES, ".csv", ".tsv", ".txt")


def saving_lines(variables: Sequence[str]) -> dict[str, str]:
    """The line that saves these variables, in each language."""
    named = ", ".join(f"{name}={name}" for name in variables)
    listed = ", ".join(f"'{name}'" for name in variables)
    return {
        "Python": f'np.savez("run.npz", {named})',
        "MATLAB or Octave": f"save('run.mat', {listed}, '-v7')",
    }


def files_of(paths: Sequence[Path]) -> list[Path]:
    """The files themselves, with each folder replaced by the arrays' files in it."""
    files = []
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else []
        found = [f for f in inside if f.suffix.lower() in SUFFIXES and not f.name.startswith(".")]
        files += found if path.is_dir() else [path]
    if len(files) > MAX_FILES:
        raise InputError(f"A run can have {MAX_FILES} files at most, and this has {len(files):,}.")
    return files


def read_run(paths: Sequence[Path]) -> list[Stored]:
    """The arrays in these files and folders. A name that repeats gets its file's name too."""
    arrays: dict[str, Stored] = {}
    for path in files_of(paths):
        try:
            found = arrays_in(variables_of(path))
        except InputError as error:
            raise InputError(f"Cannot read {path.name}: {error}") from error
        except OSError as error:
            raise InputError(f"Cannot read {path.name}: {error.strerror or error}.") from error
        for each in found:
            each = each.part(f" in {path.name}", each.values) if each.name in arrays else each
            arrays[each.name] = each
        if sum(each.values.size for each in arrays.values()) > MAX_NUMBERS:
            raise too_many_numbers()
    return list(arrays.values())


def variables_of(path: Path) -> dict[str, Any]:
    if path.exists() and not path.is_file():
        raise InputError("it is not a regular file.")
    if path.stat().st_size > MAX_BYTES:
        raise array_files.TooLargeError(MAX_BYTES)
    data = path.read_bytes()
    variables = array_files.variables_in(data, path.name, MAX_BYTES)
    return _delimited(path.stem, data) if variables is None else variables


def _delimited(stem: str, data: bytes) -> dict[str, Any]:
    """One array, without its title, header and index. Named columns are arrays as well."""
    lines = [(number, row[: cells.used_width(row)]) for number, row in read_grid(data).lines]
    start = next((i for i, (_, row) in enumerate(lines) if _is_data(row)), len(lines))
    if start == len(lines):
        raise InputError("it has no rows of numbers.")
    header, lines = lines[start - 1][1] if start else [], lines[start:]
    for number, row in lines:
        if len(row) != len(lines[0][1]):
            raise InputError(
                f"row {number} has {len(row):,} cells, and the first has {len(lines[0][1]):,}."
            )
    skipped = int(len(header) == len(lines[0][1]) and not header[0])  # the index that pandas adds
    texts = [row[skipped:] for _, row in lines]
    try:
        values = np.array(texts, dtype=float)
    except ValueError:
        values = np.array([[_number(cell, n) for cell in row[skipped:]] for n, row in lines])
    variables = {stem: _rounded(stem, values, texts)}
    names = header[skipped:]
    if 1 < len(names) == values.shape[1] <= MAX_SLICES and not any(map(cells.is_number, names)):
        for j, name in enumerate(names):
            column = [row[j : j + 1] for row in texts]
            variables[f"{stem}.{name}"] = _rounded(f"{stem}.{name}", values[:, j : j + 1], column)
    return variables


def _is_data(row: list[str]) -> bool:
    """Whether a row is neither a title nor a header. pandas numbers its columns 0, 1, 2, …"""
    is_numbering = len(row) > 3 and row == list(map(str, range(len(row))))
    return bool(row) and not is_numbering and all(map(_is_number, row[:50]))


def _is_number(cell: str) -> bool:
    return cells.is_number(cell) or cell.lower() in ("nan", "inf", "-inf", "true", "false")


def _number(cell: str, row: int) -> float:
    if cells.is_number(cell):
        return cells.number(cell)
    if not _is_number(cell):
        raise InputError(f"row {row} has {quoted(cell)} where a number should be.")
    return float({"true": "1", "false": "0"}.get(cell.lower(), cell))


def _rounded(name: str, values: Any, texts: list[list[str]]) -> Stored:
    """Read the precision from the most digits and the finest place that were printed."""
    (stored,) = arrays_in({"values": values})
    places = np.argwhere(np.isfinite(values) & (values != np.round(values)))
    printed = [texts[i][j].replace(",", ".") for i, j in places[:: 1 + len(places) // 2000]]
    parts = [Decimal(text).as_tuple() for text in printed if not text.strip("0123456789.eE+-")]
    if not parts:
        return Stored(name, stored.values)
    digits, place = max(len(p.digits) for p in parts), min(int(p.exponent) for p in parts)
    return Stored(name, stored.values, stored.epsilon, 5 * 10.0**-digits, 10.0**place / 2)
