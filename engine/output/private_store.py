"""What a saved file leaves out, kept on this computer: the word counts of each opened corpus."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from mlchalk.engine.core.errors import InputError

from .writing import write_file


def app_folder() -> Path:
    """Where MLChalk keeps its preferences, recovery files and private data."""
    standard = user_data_path("MLChalk", appauthor=False, roaming=True) / "MLChalk"
    return Path(os.environ.get("MLCHALK_HOME") or standard)


def write_private(path: Path, value: Any) -> None:
    """Write JSON in a folder of the app's own. Raises InputError if it cannot be kept."""
    with contextlib.suppress(OSError):  # the write reports a folder that cannot be made
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_file(path, json.dumps(value).encode())


def erase(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot erase {path.name}: {error.strerror}.") from error


class PrivateStore:
    """JSON values, each under a SHA-256 fingerprint that determines it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or app_folder()) / "private"

    def _path(self, fingerprint: str) -> Path:
        if not re.fullmatch("[0-9a-f]{64}", fingerprint):
            raise InputError("it is damaged: a fingerprint is not one.")
        return self.folder / f"{fingerprint}.json"

    def keep(self, fingerprint: str, value: Any) -> None:
        """Raises InputError if the value cannot be kept."""
        path, data = self._path(fingerprint), json.dumps(value).encode()
        with contextlib.suppress(OSError):  # the write reports a folder that cannot be made
            if path.exists() and path.stat().st_size == len(data):
                return
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        write_file(path, data)

    def find(self, fingerprint: str) -> Any:
        """The value, or None if this computer does not have it."""
        path = self._path(fingerprint)
        try:
            return json.loads(path.read_bytes())
        except (OSError, ValueError):
            return None
