"""The variables in a MATLAB or numpy file, read without running anything or trusting its sizes."""

import io
import warnings
import zipfile
from pathlib import PurePath
from typing import Any

import numpy as np

from mlchalk.engine.core.errors import InputError, quoted

SUFFIXES = (".mat", ".npz", ".npy")
_HOW_TO_SAVE_MAT = "In MATLAB or Octave, add '-v7', as in save('name.mat', 'X', 'y', '-v7')."
_UNREADABLE = {
    b"MATLAB 7": f"it is in MATLAB's v7.3 format. {_HOW_TO_SAVE_MAT}",
    b"\x89HDF": f"it is an HDF5 file. {_HOW_TO_SAVE_MAT}",
    b"# Created by Octave": f"it is in Octave's text format. {_HOW_TO_SAVE_MAT}",
    b"# name:": f"it is in Octave's text format. {_HOW_TO_SAVE_MAT}",
    b"Octave-1": f"it is in Octave's binary format. {_HOW_TO_SAVE_MAT}",
    **{
        bytes([0x80, protocol]): (
            "it is a pickle, and opening one can run code. Save the arrays with np.savez."
        )
        for protocol in range(2, 6)
    },
}


class TooLargeError(InputError):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(
            f"it holds more than the limit of {max_bytes >> 20:,} MiB. Save only the arrays that "
            "are needed."
        )


def variables_in(data: bytes, name: str, max_bytes: int) -> dict[str, Any] | None:
    """The variables by name, or None for another sort of file. A lone array has the file's name."""
    for start, reason in _UNREADABLE.items():
        if data.startswith(start):
            raise InputError(reason)
    path = PurePath(name)
    is_numpy = data.startswith(b"\x93NUMPY") or path.suffix.lower() == ".npz" or is_npz(data)
    is_version_4 = path.suffix.lower() == ".mat" and b"\0" in data[:4]
    if not (is_numpy or is_version_4 or data.startswith(b"MATLAB 5")):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            if is_numpy:
                return _numpy(path.stem, data, max_bytes)
            from .mat_file import read_mat, read_version_4

            return read_version_4(data) if is_version_4 else read_mat(data, max_bytes)
    except InputError:
        raise
    except OverflowError:
        raise TooLargeError(max_bytes) from None
    except Exception as error:  # the readers raise a dozen kinds, and each means the same
        raise InputError("it is damaged or only partly written. Save it again.") from error


def is_npz(start: bytes) -> bool:
    """Whether these are the first bytes of a zip whose first member is a numpy array."""
    name = start[30 : 30 + int.from_bytes(start[26:28], "little")]
    return start.startswith(b"PK\x03\x04") and name.endswith(b".npy")


def _numpy(stem: str, data: bytes, max_bytes: int) -> dict[str, Any]:
    if data.startswith(b"\x93NUMPY"):
        return _npy(stem, data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > max_bytes:
        raise TooLargeError(max_bytes)
    variables: dict[str, Any] = {}
    for member in archive.infolist():
        # The other methods unpack without bound, whatever size the zip declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is packed in an unusual way. Save it with np.savez.")
        with archive.open(member) as file:
            variables |= _npy(member.filename.removesuffix(".npy"), file.read(member.file_size + 1))
    if {"format", "shape", "data", "indices", "indptr"} <= variables.keys():
        from scipy.sparse import load_npz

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


def require_sound(name: str, matrix: Any) -> None:
    """SciPy would crash the process on a sparse matrix whose indices are out of range."""
    try:
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
            if (np.diff(matrix.indptr) < 0).any():
                raise ValueError
    except ValueError as error:
        raise InputError(f"the sparse matrix {quoted(name)} is damaged.") from error
