"""Setting the process up for Qt, whether for the window or for drawing without one."""

import gc
import os
import sys

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from . import memory


class Application(QApplication):
    """macOS gives a double-clicked file to the application as an event, and not as an argument."""

    file_requested = Signal(str)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_requested.emit(event.file())
            return True
        return super().event(event)


def application(*, headless: bool = False) -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    # Windows' own platform needs no display, and its offscreen one has no fonts.
    if headless and sys.platform != "win32":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    # A worker in pure Python holds the interpreter this long before a repaint gets its turn.
    sys.setswitchinterval(2e-4)
    gc.disable()  # see `worker.collect_garbage`
    memory.stop_reading_sources()
    memory.share_one_heap()
    app = Application(["mlchalk"])
    app.setOrganizationName("MLChalk")
    app.setApplicationName("MLChalk")
    app.setStyle("Fusion")
    return app
