"""Work that something else took the place of, kept for File ▸ Earlier work.

There are two kinds: one tab's settings and data, replaced by an example, a scene or other data; and
a whole `.chalk` file, replaced by an export or by Save As.
"""

import contextlib
import hashlib
import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.writing import real_path, write_files

MAX_CHANGED_EXAMPLES = 30  # own data and replaced files are kept for good


class Archived(NamedTuple):
    path: Path
    kind: str  # "data", "example" or "file"
    title: str
    time: float

    @property
    def label(self) -> str:
        return f"{self.title}, {datetime.fromtimestamp(self.time):%d %b %Y, %H:%M}"


class Archive:
    def __init__(self, app_folder: Path) -> None:
        self._folder = app_folder / "earlier"

    def add(self, data: bytes, kind: str, title: str) -> None:
        """Keep the bytes of a `.chalk` file, once. Raises InputError if they cannot be kept."""
        path = self._folder / f"{hashlib.sha256(data).hexdigest()[:32]}.chalk"
        with contextlib.suppress(OSError):  # the write reports a folder that cannot be made
            self._folder.mkdir(parents=True, exist_ok=True)
        details = json.dumps({"kind": kind, "title": title}).encode()
        write_files({path: data, path.with_suffix(".json"): details})
        for old in [each for each in self.entries() if each.kind == "example"][
            MAX_CHANGED_EXAMPLES:
        ]:
            old.path.unlink(missing_ok=True)
            old.path.with_suffix(".json").unlink(missing_ok=True)

    def keep_file(self, path: Path) -> None:
        """Call this before replacing `path`. If it is a `.chalk` file, a copy is kept."""
        if chalk_file.is_saved_file(path) or chalk_file.is_saved_file(real_path(path)):
            with contextlib.suppress(OSError):
                self.add(path.read_bytes(), "file", f"{path.name}, before it was replaced")

    def entries(self) -> list[Archived]:
        """The latest first."""
        found = []
        for path in self._folder.glob("*.chalk"):
            with contextlib.suppress(OSError):
                try:
                    details = json.loads(path.with_suffix(".json").read_bytes())
                    kind, title = str(details["kind"]), str(details["title"])
                except (OSError, ValueError, KeyError, TypeError):
                    kind, title = "file", "Earlier work"
                found.append(Archived(path, kind, title, path.stat().st_mtime))
        return sorted(found, key=lambda entry: -entry.time)
