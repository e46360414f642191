"""Writing files whole or not at all, and never over an input."""

import contextlib
import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlchalk.engine.core.errors import InputError


def real_path(path: Path) -> Path:
    """Where writing to `path` would go. Unlike `Path.resolve`, it accepts a loop of links."""
    return Path(os.path.realpath(path))


def write_file(path: Path, data: bytes) -> None:
    write_files({path: data})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write all the files, or raise InputError and leave every one as it was."""
    drafts: dict[Path, Path] = {}
    replaced: dict[Path, bytes | None] = {}
    path = Path()
    try:
        for path, data in contents.items():
            target = real_path(path)  # a link keeps pointing at the file
            drafts[target] = target.with_name(f".{uuid.uuid4().hex}.tmp")
            _write_draft(drafts[target], data, target)
        for path, draft in drafts.items():
            old = path.read_bytes() if len(drafts) > 1 and path.exists() else None
            draft.replace(path)
            replaced[path] = old
    except OSError as error:
        for done, old in replaced.items():
            if old is None:
                done.unlink()
            else:
                write_file(done, old)
        raise InputError(
            f"Cannot write {path.name}: {error.strerror}. Nothing was changed."
        ) from error
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _write_draft(draft: Path, data: bytes, target: Path) -> None:
    if target.exists() and not target.is_file():
        raise OSError(errno.EISDIR, "it is a folder or a device")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def refuse_to_overwrite(target: Path, inputs: Iterable[Path]) -> None:
    """Raise InputError if `target` is one of the `inputs` under any name, or is inside one.

    A folder among the `inputs` is read whole, so even a new file would change that input.
    """
    real, folder = real_path(target), real_path(target.parent)
    for source in inputs:
        if _is_same_file(real, source):
            raise InputError(
                f"{target.name} is an input, so it was not overwritten. Choose another name."
            )
        if any(_is_same_file(each, source) for each in (*real.parents, folder, *folder.parents)):
            raise InputError(
                f"{target.name} would be among the input messages in {source.name}, so it was "
                "not written. Choose another folder."
            )


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False
