"""Words and maths that are typeset off the UI thread, and wrap to the widget's width."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlchalk.engine.output.typeset import typeset
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.typeset_label import image_of

Inputs = Callable[[], dict[str, Any]]
_PAUSE_MS = 100  # between two typesettings during a drag, which leaves the cores to it


class _Page(NamedTuple):
    made_from: object
    image: QImage
    ink_bottom: float  # where the last line that is seen ends


class TypesetText(QWidget):
    """It asks for the height of its text. Given less, it scrolls to the last line that is seen."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, name: str, size: float, *, follows: bool = True) -> None:
        """size: of the type, before scaling. follows: False starts at the top, and not the end."""
        super().__init__()
        self.setObjectName(name)
        self.type_size, self._follows = size, follows
        self.ratio = 0.0  # image pixels to one of the widget's, or 0 for the screen's own
        self.drop = 0.0  # the share of any spare height that goes above the text
        self._worker, self._style = Worker(self), Style()
        self._inputs: Inputs | None = None
        self._page = _Page(None, QImage(), 0)
        self._is_stale, self._scrolled, self._tallest = False, 0.0, 0
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._typeset)
        self._worker.busy_changed.connect(self._rest)
        self._is_urgent = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def busy(self) -> bool:
        return bool(self._worker.running) or (self._is_stale and self.isVisible())

    @property
    def image(self) -> QImage:
        return self._page.image

    @property
    def overflow(self) -> float:
        """By how many pixels the text is taller than the widget."""
        return max(0.0, self.image.deviceIndependentSize().height() - self.height())

    def clear(self) -> None:
        self._worker.cancel()
        self._inputs, self._is_stale = None, False
        self._page, self._tallest = _Page(None, QImage(), 0), 0
        self.updateGeometry()
        self.update()

    def set_inputs(self, inputs: Inputs, *, at_once: bool = True) -> None:
        """`inputs` is called on the worker, and gives the input of assets/pages/slide.typ."""
        self._inputs = inputs
        self._refresh(at_once=at_once)

    def restyle(self, style: Style) -> None:
        self._style, self._tallest = style, 0
        self._refresh()

    def sizeHint(self) -> QSize:
        """The height only grows while numbers change, so that the plots beside it do not jump."""
        return QSize(0, self._tallest)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._tallest = 0
            self._refresh()
        self._scroll_to_ink()

    def _refresh(self, *, at_once: bool = True) -> None:
        self._is_stale = self._inputs is not None
        self._is_urgent |= at_once
        if (at_once or not self._pause.isActive()) and not self._worker.running:
            self._pause.start(0)

    def _typeset(self) -> None:
        if not (self._is_stale and self._inputs and self.isVisible()):
            return
        self._is_stale = self._is_urgent = False
        inputs, shown, ratio = self._inputs, self._page, self.ratio or self.devicePixelRatioF()
        look = {
            "width": max(60, self.width()),
            "size": self.type_size * self._style.scale,
            "palette": dict(self._style.palette),
        }

        def work() -> _Page:
            given = look | inputs()
            if (given, ratio) == shown.made_from:
                return shown
            image = image_of(typeset("slide", given, "png", 72 * ratio), ratio)
            return _Page((given, ratio), image, _ink_bottom(image) / ratio)

        self._worker.submit(work, self._show, self.failed.emit)

    def _rest(self) -> None:
        if not self._worker.running:
            self._pause.start(0 if self._is_urgent else _PAUSE_MS)

    def _show(self, page: _Page) -> None:
        is_new, self._page = page is not self._page, page
        height = round(page.image.deviceIndependentSize().height())
        if height > self._tallest and not self._is_urgent:  # or else it is for an old width
            self._tallest = height
            self.updateGeometry()
        if is_new:
            self._scroll_to_ink()
            self.changed.emit()

    def _scroll_to_ink(self) -> None:
        wanted = self._page.ink_bottom + self._style.px(6) - self.height()
        self._scroll_to(wanted if self._follows else 0)

    def _scroll_to(self, top: float) -> None:
        self._scrolled = round(min(max(top, 0), self.overflow))
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_to(self._scrolled - self._style.px(event.angleDelta().y() / 3))

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.image.deviceIndependentSize().height()
        spare = max(0, self.height() - max(height, self._tallest))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QPointF(0, round(self.drop * spare) - self._scrolled), self.image)
            if self.overflow > 1:
                share, thickness = self.height() / height, self._style.px(2)
                bar = QRectF(0, self._scrolled * share, thickness, self.height() * share)
                bar.moveRight(self.width())
                painter.fillRect(bar, self._style.colour("line"))

    def shut(self) -> None:
        self.clear()
        self._pause.stop()
        self._worker.close()


def _ink_bottom(image: QImage) -> int:
    """The number of rows down to the last one that is not all background."""
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    # The last row and column may be only partly covered by the page.
    inked = np.flatnonzero((pixels[:-1, :-1] != pixels[0, 0]).any(axis=1))
    return int(inked[-1]) + 1 if len(inked) else 0
