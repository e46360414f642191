"""Reading the arrays that a program saved: MATLAB workspaces, numpy files and delimited text."""

import io
import warnings
import zipfile
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import load_npz

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.data.table import cells
from mlchalk.engine.data.table.grid import read_grid

from .mat_file import TooLargeError, read_mat
from .stored import MAX_NUMBERS, MAX_SLICES, Stored, arrays_in, too_many_numbers

MAX_BYTES = 400 * 2**20  # of one file, packed or unpacked
MAX_FILES = 50
SUFFIXES = (".mat", ".npz", ".npy", ".csv", ".tsv", ".txt")
_HOW_TO_SAVE_MAT = "In MATLAB or Octave, add '-v7', as in save('run.mat', 'X', 'y', 'w', '-v7')."
_UNREADABLE = {
    b"MATLAB 7": f"it is in MATLAB's v7.3 format. {_HOW_TO_SAVE_MAT}",
    b"\x89HDF": f"it is an HDF5 file. {_HOW_TO_SAVE_MAT}",
    b"# Created by Octave": f"it is in Octave's text format. {_HOW_TO_SAVE_MAT}",
    b"# name:": f"it is in Octave's text format. {_HOW_TO_SAVE_MAT}",
    b"Octave-1": f"it is in Octave's binary format. {_HOW_TO_SAVE_MAT}",
    b"\x80": "it is a pickle, and opening one can run code. Save the arrays with np.savez.",
}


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
            found = arrays_in(_variables(path))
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


def _variables(path: Path) -> dict[str, Any]:
    if path.exists() and not path.is_file():
        raise InputError("it is not a regular file.")
    _require_small(path.stat().st_size)
    data = path.read_bytes()
    for start, reason in _UNREADABLE.items():
        if data.startswith(start):
            raise InputError(reason)
    is_numpy = data.startswith(b"\x93NUMPY") or path.suffix.lower() == ".npz"
    if path.suffix.lower() == ".mat" and b"\0" in data[:4]:
        raise InputError(f"it is in MATLAB's version 4 format. {_HOW_TO_SAVE_MAT}")
    if not is_numpy and not data.startswith(b"MATLAB 5"):
        return _delimited(path.stem, data)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _numpy(path.stem, data) if is_numpy else read_mat(data, MAX_BYTES)
    except InputError:
        raise
    except TooLargeError:
        raise _too_large() from None
    except Exception as error:  # the readers raise a dozen kinds, and each means the same
        raise InputError("it is damaged or only partly written. Save it again.") from error


def _require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise _too_large()


def _too_large() -> InputError:
    return InputError(
        f"it holds more than the limit of {MAX_BYTES >> 20} MiB. Save only the features, the "
        "labels and the results."
    )


def _numpy(stem: str, data: bytes) -> dict[str, Any]:
    if data.startswith(b"\x93NUMPY"):
        return _npy(stem, data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    variables: dict[str, Any] = {}
    _require_small(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        variables |= _npy(name.removesuffix(".npy"), archive.read(name))
    if {"format", "shape", "data", "indices", "indptr"} <= variables.keys():
        return {stem: load_npz(io.BytesIO(data))}
    return variables


def _npy(name: str, data: bytes) -> dict[str, Any]:
    if b"'|O'" in data[:128]:
        raise InputError(
            f"{quoted(name)} was saved as a pickle, and opening one can run code. Save it as a "
            "plain array of numbers: use .toarray() on a sparse matrix, and np.array on a list "
            "whose items have one shape."
        )
    return {name: np.load(io.BytesIO(data), allow_pickle=False)}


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
