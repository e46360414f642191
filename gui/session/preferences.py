"""What the app keeps on this computer: preferences, recent files, and where corpora were found."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_RECENT = 8


class Preferences:
    def __init__(self, folder: Path | None = None) -> None:
        standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
        self.folder = folder or Path(os.environ.get("MLCHALK_HOME") or standard)
        self._settings = QSettings(str(self.folder / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default))

    def set(self, key: str, value: object) -> None:
        """An empty value removes the key."""
        if value:
            self._settings.setValue(key, str(value))
        else:
            self._settings.remove(key)
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.get("recent").splitlines()]

    def add_recent(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent if other != path)]
        self.set("recent", "\n".join(map(str, paths[:_RECENT])))
