"""The files in a folder, a zip or a tar, listed within limits and without the systems' litter.

A zip is read in place. Nothing is read until it is asked for.
"""

import io
import os
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint

from . import compression
from .array_files import is_npz

MAX_FILES = 130_000  # macOS zips a second, hidden file for each one
MAX_UNPACKED = 256 * 2**20
_LITTER = re.compile(
    r"\.[^.].*|__macosx|(eh)?thumbs\.db|desktop\.ini|icon\r|~\$.*|.*~|.*zone\.identifier"
    r"|\$recycle\.bin|system volume information|__pycache__",
    re.IGNORECASE | re.DOTALL,
)
_ABOUT = re.compile(r"(read_?me|licen[cs]e|index)\b.*|.*\.(md|names|pdf|html|py|ipynb|chalk)", re.I)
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
    """What a folder or an archive holds. Any other file, a workbook too, is a list of itself."""
    try:
        if path.is_dir():
            yield _in_folder(path)
        elif not path.exists():
            raise InputError(f"Cannot read {path.name}: there is no such file or folder.")
        elif not path.is_file() or _is_packed(start := _start(path)):  # a pipe is read only once
            yield _in_stream(path)
        elif not start.startswith((b"PK\x03\x04", b"PK\x05\x06")) or _is_arrays(path, start):
            yield [_on_disk(path, (path.name,))]
        else:
            _refuse_crowded(path)
            with _opened(path) as archive:
                is_workbook = _WORKBOOK_PARTS.intersection(archive.namelist())
                yield [_on_disk(path, (path.name,))] if is_workbook else _in_zip(archive)
    except OSError as error:
        name = Path(error.filename or path).name
        raise InputError(f"Cannot read {name}: {error.strerror or 'it is damaged'}.") from error


def tables_among(files: list[File]) -> list[File]:
    """The one table among `files`, or a pair named for training and testing, or else none."""
    tables = [file for file in files if len(files) == 1 or not _ABOUT.fullmatch(file.name)]
    pair = [[f for f in tables if word in f.name.lower()] for word in ("train", "test")]
    if len(pair[0]) == len(pair[1]) == 1 and pair[0] != pair[1]:
        return pair[0] + pair[1]
    return tables if len(tables) == 1 else []


def passed_over(files: list[File]) -> list[str]:
    """A note on files that are not read, if there are any."""
    if not files:
        return []
    others = f" and {counted(len(files) - 1, 'other file')}" if len(files) > 1 else ""
    return [f"{quoted(files[0].name, 30)}{others} passed over"]


def in_memory(name: str, content: bytes) -> File:
    return File((name,), len(content), lambda: content)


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


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def _is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:157]


def _is_packed(start: bytes) -> bool:
    return compression.is_compressed(start) or _is_tar(start)


def _is_arrays(path: Path, start: bytes) -> bool:
    return path.suffix.lower() == ".npz" or is_npz(start)


def _in_stream(path: Path) -> list[File]:
    """What cannot be read in place is unpacked into memory."""
    if path.stat().st_size > compression.MAX_BYTES:
        raise compression.too_large(path.name)
    with path.open("rb") as file:
        data = file.read(compression.MAX_BYTES + 1)
    if len(data) > compression.MAX_BYTES:
        raise compression.too_large(path.name)
    data = compression.decompressed(data, path.name)
    if not _is_tar(data):
        return [in_memory(path.name, data)]
    files = []
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
            for count, member in enumerate(archive, 1):
                checkpoint()
                if count > MAX_FILES:
                    raise _too_many(path)
                if member.isfile() and not member.issparse() and (parts := _parts(member.name)):
                    content = memoryview(data)[member.offset_data :][: member.size]
                    files.append(File(parts, member.size, content.tobytes))
    except tarfile.TarError as error:
        raise InputError(f"{path.name} is a damaged tar. Download or make it again.") from error
    return files


def _parts(name: str) -> tuple[str, ...]:
    """The folders and the name of an archive's member, or nothing if it is litter."""
    parts = tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
    return () if any(map(_LITTER.fullmatch, parts)) else parts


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
        if (parts := _parts(member.filename)) and not member.filename.endswith(("/", "\\")):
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
