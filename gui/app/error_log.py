"""An unexpected exception is logged and shown, and the work is kept."""

import contextlib
import platform
import sys
import traceback
from datetime import datetime
from types import TracebackType

from PySide6.QtWidgets import QApplication, QPlainTextEdit

from mlchalk.engine import __version__
from mlchalk.gui.widgets.buttons import button, label, set_names
from mlchalk.gui.widgets.dialog import Dialog

from .window import Window

_MAX_LOG_BYTES = 2**20


def watch(window: Window) -> None:
    details = QPlainTextEdit(readOnly=True)
    set_names(details, "details", "Details", "What went wrong, for a bug report")
    log, dialog = window.preferences.folder / "faults.log", Dialog(window, "Something went wrong")
    copy = button(
        "copy-details",
        "Copy the details",
        "Copy them for a bug report",
        lambda: QApplication.clipboard().setText(details.toPlainText()),
    )
    message = f"MLChalk met a fault of its own. Your work is safe. The details are logged in {log}."
    dialog.fill(label(message, wrap=True), details, buttons=(copy,))

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, KeyboardInterrupt):
            window.close()
            return
        heading = (
            f"MLChalk {__version__}, {platform.platform()}, {datetime.now():%Y-%m-%d %H:%M:%S}\n"
        )
        text = heading + "".join(traceback.format_exception(kind, error, trace))
        with contextlib.suppress(OSError):
            is_full = log.exists() and log.stat().st_size > _MAX_LOG_BYTES
            with log.open("w" if is_full else "a", encoding="utf-8") as file:
                file.write(text)
        # A fault in painting repeats with every frame; the first report stays.
        if not dialog.isVisible():
            details.setPlainText(text)
            dialog.open_styled(window.workspace.theme, 620, 380, once=False)
            window.documents.keep()

    sys.excepthook = report
