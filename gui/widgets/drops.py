"""What has been dropped or pasted on a widget."""

from pathlib import Path

from PySide6.QtCore import QMimeData


def local_files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
