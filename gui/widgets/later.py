"""Calling a function on a later turn of the event loop."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def call_later(milliseconds: int, owner: QObject, function: Callable[[], object]) -> None:
    """It is not called if `owner` is deleted first. `QTimer.singleShot` would then leak it."""
    timer = QTimer(owner, singleShot=True)
    timer.timeout.connect(function)
    timer.timeout.connect(timer.deleteLater)
    timer.start(milliseconds)
