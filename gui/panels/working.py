"""The Working panel: the lesson, typeset off the UI thread with the current numbers."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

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

_DELAY_MS = 10  # before a typesetting, so that the plots are painted first
_PAUSE_MS = 120  # between two typesettings, which leaves the cores to a drag
_BAND_STEP = 4  # pixels: a multiple is a whole number of the screen's own, at any usual scale


class _Band(NamedTuple):
    """A strip across the lesson, in pixels."""

    top: int
    height: int


class _Sheet(QWidget):
    """Shows the whole lesson, and over it any newer picture of one band."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.patch: tuple[_Band, QImage] | None = None

    def show_picture(self, image: QImage, band: _Band | None = None) -> None:
        self.patch = (band, image) if band else None
        if band is None:
            self.image = image
            if not image.isNull():
                self.resize(image.deviceIndependentSize().toSize())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)
            if self.patch:
                painter.drawImage(0, self.patch[0].top, self.patch[1])


class WorkingPanel(QWidget):
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self)
        self.sheet = _Sheet()
        self._inputs: Callable[[], dict[str, Any]] | None = None
        self._style, self._is_stale, self._in_gesture = Style(), False, False
        self._shown: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._typeset)
        self._scroll = QScrollArea()
        self._scroll.setWidget(self.sheet)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setObjectName("lesson")
        self._scroll.setAccessibleName("The working, typeset")
        self._scroll.verticalScrollBar().valueChanged.connect(self._complete)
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

    @property
    def shows_text(self) -> bool:
        return bool(self._stack.currentIndex())

    def toggle_text(self) -> None:
        self._stack.setCurrentIndex(1 - self._stack.currentIndex())
        (self.text if self._stack.currentIndex() else self._scroll).setFocus()
        self._refresh()

    def show_lesson(self, inputs: Callable[[], dict[str, Any]]) -> None:
        """`inputs` is called on the worker, and only if the panel is in sight."""
        self._inputs = inputs
        self._refresh()

    def set_gesture(self, active: bool) -> None:
        """During a drag only the part in sight is drawn, which takes a fraction of the time."""
        self._in_gesture = active
        self._complete()

    def _complete(self) -> None:
        if self.sheet.patch:
            self._refresh()

    def _band_in_sight(self) -> _Band:
        top = self._scroll.verticalScrollBar().value() // _BAND_STEP * _BAND_STEP
        return _Band(top, self._scroll.viewport().height() + _BAND_STEP)

    def restyle(self, style: Style) -> None:
        self._style = style
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """The picture is a few megabytes, and quickly made again."""
        self.worker.cancel()
        self.sheet.show_picture(QImage())
        self._shown = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._refresh()

    def _refresh(self) -> None:
        self._is_stale = self._inputs is not None
        if self.isVisible() and not self._pause.isActive() and not self.worker.running:
            self._pause.start(_DELAY_MS)

    def _typeset(self) -> None:
        if not (self._is_stale and self._inputs and self.isVisible()):
            return
        self._is_stale = False
        inputs, ratio, as_text = (
            self._inputs,
            self.devicePixelRatioF(),
            self.shows_text,
        )
        has_whole = not (as_text or self.sheet.image.isNull())
        band = self._band_in_sight() if self._in_gesture and has_whole else None
        page = {
            "band": band,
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

        self.worker.submit(work, partial(self._show, band), self.failed.emit)

    def _show(self, band: _Band | None, made: tuple[object, QImage | str | None]) -> None:
        self._shown, page = made
        if isinstance(page, str):
            position = self.text.verticalScrollBar().value()
            self.text.setPlainText(page)
            self.text.verticalScrollBar().setValue(position)
        elif page is not None:
            self.sheet.show_picture(page, band)
            if band and not (self._in_gesture and band == self._band_in_sight()):
                self._is_stale = True
        self._pause.start(_PAUSE_MS)

    def shut(self) -> None:
        self._inputs = None
        self._pause.stop()
        self.worker.close()
