"""The Working panel: the lesson, typeset off the UI thread with the current numbers."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QTextBrowser, QWidget

from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.typeset import typeset
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, set_names
from mlchalk.gui.widgets.keys import native
from mlchalk.gui.widgets.typeset_label import image_of

_PAUSE_MS = 120  # between two typesettings, which leaves the cores to a drag


class _Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)


class WorkingPanel(QWidget):
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self)
        self.sheet = _Sheet()
        self._inputs: Callable[[], dict[str, Any]] | None = None
        self._style, self._is_stale = Style(), False
        self._shown: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._typeset)
        self._scroll = QScrollArea()
        self._scroll.setWidget(self.sheet)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setObjectName("lesson")
        self._scroll.setAccessibleName("The working, typeset")
        self.text = QTextBrowser()
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        set_names(self.text, "working-text", "The working, as text", "Select any part to copy it")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._scroll)
        self._stack.addWidget(self.text)
        self.setLayout(column(self._stack))
        self._scroll.setToolTip(
            native("Ctrl+T shows the working as text, to read aloud or to copy")
        )

    @property
    def busy(self) -> bool:
        return bool(self.worker.running) or (self._is_stale and self.isVisible())

    def toggle_text(self) -> None:
        self._stack.setCurrentIndex(1 - self._stack.currentIndex())
        (self.text if self._stack.currentIndex() else self._scroll).setFocus()
        self._refresh()

    def show_lesson(self, inputs: Callable[[], dict[str, Any]]) -> None:
        """`inputs` is called on the worker, and only if the panel is in sight."""
        self._inputs = inputs
        self._refresh()

    def restyle(self, style: Style) -> None:
        self._style = style
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """The picture is a few megabytes, and quickly made again."""
        self.worker.cancel()
        self.sheet.image, self._shown = QImage(), None

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._refresh()

    def _refresh(self) -> None:
        self._is_stale = self._inputs is not None
        if self.isVisible() and not self._pause.isActive() and not self.worker.running:
            self._pause.start(0)

    def _typeset(self) -> None:
        if not (self._is_stale and self._inputs and self.isVisible()):
            return
        self._is_stale = False
        inputs, ratio, as_text = (
            self._inputs,
            self.devicePixelRatioF(),
            bool(self._stack.currentIndex()),
        )
        page = {
            "width": max(150, self._scroll.viewport().width()),
            "size": 15 * self._style.scale,
            "palette": dict(self._style.palette),
        }

        def work() -> tuple[object, QImage | str | None]:
            given = inputs() | page
            key = (given, ratio, as_text)
            if key == self._shown:
                return key, None
            if as_text:
                return key, lesson_text(given)
            return key, image_of(typeset("panel", given, "png", 72 * ratio), ratio)

        self.worker.submit(work, self._show, self.failed.emit)

    def _show(self, made: tuple[object, QImage | str | None]) -> None:
        self._shown, page = made
        if isinstance(page, str):
            position = self.text.verticalScrollBar().value()
            self.text.setPlainText(page)
            self.text.verticalScrollBar().setValue(position)
        elif page is not None:
            self.sheet.image = page
            self.sheet.resize(page.deviceIndependentSize().toSize())
            self.sheet.update()
        self._pause.start(_PAUSE_MS)

    def shut(self) -> None:
        self._inputs = None
        self._pause.stop()
        self.worker.close()
