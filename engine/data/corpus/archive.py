"""The files in a folder or a zip, listed within limits and without the systems' litter.

A zip is read in place. Nothing is read until it is asked for.
"""

import os
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint

MAX_FILES = 130_000  # macOS zips a second, hidden file for each one
MAX_UNPACKED = 256 * 2**20
_LITTER = re.compile(
    r"\.[^.].*|__macosx|(eh)?thumbs\.db|desktop\.ini|icon\r|~\$.*|.*~|.*zone\.identifier"
    r"|\$recycle\.bin|system volume information|__pycache__",
    re.IGNORECASE | re.DOTALL,
)
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


class File(NamedTuple):
    parts: tuple[str, ...]  # the folders it is in, then its name
    size: int
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.parts[-1]


@contextmanager
def listed(path: Path) -> Iterator[list[File]]:
    """What a folder or a zip holds. Any other file, a workbook included, is a list of itself."""
    try:
        if path.is_dir():
            yield _in_folder(path)
        elif not path.is_file():
            raise InputError(f"Cannot read {path.name}: there is no such file or folder.")
        elif not _is_zip(path):
            yield [_on_disk(path, (path.name,))]
        else:
            _refuse_crowded(path)
            with _opened(path) as archive:
                is_workbook = _WORKBOOK_PARTS.intersection(archive.namelist())
                yield [_on_disk(path, (path.name,))] if is_workbook else _in_zip(archive)
    except OSError as error:
        name = Path(error.filename or path).name
        raise InputError(f"Cannot read {name}: {error.strerror or 'it is damaged'}.") from error


def require_small_enough(name: str, files: list[File]) -> None:
    size = sum(file.size for file in files)
    if size > MAX_UNPACKED:
        raise InputError(
            f"Unpacked, {name} takes {size >> 20:,} MiB: the limit is {MAX_UNPACKED >> 20} MiB."
        )


def _too_many(path: Path) -> InputError:
    return InputError(
        f"{path.name} holds more files than the limit of {MAX_FILES:,}. Open a smaller part."
    )


def _on_disk(path: Path, parts: tuple[str, ...]) -> File:
    return File(parts, path.stat().st_size, path.read_bytes)


def _in_folder(root: Path) -> list[File]:
    found: list[tuple[tuple[str, ...], os.DirEntry[str]]] = []
    waiting: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    visited, count = set(), 0
    while waiting:
        checkpoint()
        folder, parts = waiting.pop()
        if (real := folder.resolve()) in visited:  # links can make loops
            continue
        visited.add(real)
        with os.scandir(folder) as entries:
            for entry in entries:
                if (count := count + 1) > MAX_FILES:
                    raise _too_many(root)
                if _LITTER.fullmatch(entry.name):
                    continue
                if entry.is_dir():
                    waiting.append((Path(entry), (*parts, entry.name)))
                elif entry.is_file():
                    found.append(((*parts, entry.name), entry))
    return [File(parts, e.stat().st_size, partial(_read_file, e.path)) for parts, e in found]


def _read_file(path: str) -> bytes:
    return Path(path).read_bytes()


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _refuse_crowded(path: Path) -> None:
    """Opening a zip reads its whole directory, so ask its last record how large that is."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 66_000))
        tail = file.read()
    for mark, layout in ((b"PK\x06\x06", "<32xQQ"), (b"PK\x05\x06", "<10xHI")):
        at = tail.rfind(mark)
        if 0 <= at <= len(tail) - struct.calcsize(layout):
            count, size = struct.unpack_from(layout, tail, at)
            if count > MAX_FILES or size > 200 * MAX_FILES:
                raise _too_many(path)
            return


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"{path.name} is a damaged zip. Download or make it again.") from error


def _in_zip(archive: zipfile.ZipFile) -> list[File]:
    files = []
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if parts and not name.endswith("/") and not any(map(_LITTER.fullmatch, parts)):
            files.append(File(parts, member.file_size, partial(_unpack, archive, member)))
    return files


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    name = quoted(member.filename)
    if member.flag_bits & 1:
        raise InputError(f"{name} is locked with a password. Unzip it, and open the folder.")
    # The other methods unpack without bound, whatever size the zip declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} is packed in an unusual way. Unzip it, and open the folder.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise InputError(f"{name} is damaged in the zip. Download or make it again.") from error
