"""Writing a file whole or not at all."""

from pathlib import Path

from PySide6.QtCore import QSaveFile

from mlchalk.engine.core.errors import InputError


def write_file(path: Path, data: bytes) -> None:
    file = QSaveFile(str(path))
    if not (
        file.open(QSaveFile.OpenModeFlag.WriteOnly)
        and file.write(data) == len(data)
        and file.commit()
    ):
        raise InputError(
            f"Cannot write {path.name}: {file.errorString().rstrip('.')}. Nothing was changed."
        )
