"""Saying why MLChalk could not start, when there is no terminal to say it in."""

import sys

from .system_libraries import obstacle


def show_failure(message: str, details: str = "") -> None:
    """Show a box and wait until it is closed. If Qt cannot start, only stderr is left."""
    print(f"mlchalk: {message}\n{details}".rstrip(), file=sys.stderr)
    if obstacle(headless=False):
        return
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    from mlchalk.gui.session.application import application

    application()
    box = QMessageBox(QMessageBox.Icon.Critical, "MLChalk could not start", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    box.exec()
