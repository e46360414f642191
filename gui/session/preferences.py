"""What the app keeps on this computer: preferences, recent files, and where corpora were found."""

from pathlib import Path

from PySide6.QtCore import QSettings

from mlchalk.engine.output.private_store import PrivateStore, app_folder
from mlchalk.engine.output.writing import real_path

_RECENT = 8
_INPUTS = 200


class Preferences:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or app_folder()
        self.private_store = PrivateStore(self.folder)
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

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that data was last opened from. No command may write over one."""
        return [Path(line) for line in self.get("inputs").splitlines()]

    def add_inputs(self, new: list[Path]) -> None:
        paths = dict.fromkeys([*map(real_path, new), *self.inputs])
        self.set("inputs", "\n".join(map(str, list(paths)[:_INPUTS])))
