"""Writing files whole or not at all, and never over an input."""

import contextlib
import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlchalk.engine.core.errors import InputError


def write_file(path: Path, data: bytes) -> None:
    write_files({path: data})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write all the files, or raise InputError and leave every one as it was."""
    drafts: dict[Path, Path] = {}
    replaced: dict[Path, bytes | None] = {}
    path = Path()
    try:
        for path, data in contents.items():
            target = path.resolve()  # a link keeps pointing at the file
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
    """Raise InputError if `target` is one of the `inputs` under any name, or a file inside one."""
    if not os.path.exists(target):  # noqa: PTH110 - unlike Path.exists, it never raises
        return
    for source in inputs:
        for place in (target, *target.resolve().parents):
            with contextlib.suppress(OSError):
                if place.samefile(source):
                    what = "an input" if place is target else f"part of the input {source.name}"
                    raise InputError(
                        f"{target.name} is {what}, so it was not overwritten. Choose another name."
                    )
