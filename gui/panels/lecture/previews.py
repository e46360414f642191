"""Small pictures of scenes, drawn on a hidden slide."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlchalk.engine.output.reveals import Reveal
from mlchalk.engine.output.session import Scene
from mlchalk.gui.theme.style import Style

from .slide import Slide, hidden_slide

_HEIGHT = 744  # the least at which a slide is laid out as on any larger screen
_PATIENCE_MS = 2500  # with an experiment that is still running


class Previewer(QObject):
    """Draws one scene at a time. A new request replaces the one in hand."""

    def __init__(self, parent: QObject, must_wait: Callable[[], bool] = lambda: False) -> None:
        """must_wait: whether the UI thread is needed for something else, such as a drag."""
        super().__init__(parent)
        self._must_wait = must_wait
        self._slide: Slide | None = None
        self._look = (16 / 9, False)
        self._wanted: tuple[Scene, Reveal] | None = None
        self._done: Callable[[Slide], object] = lambda _: None
        self._timer, self._clock, self._calm_ticks = QTimer(self), QElapsedTimer(), 0
        self._timer.timeout.connect(self._tick)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def set_look(self, screen: QSize, dark: bool) -> None:
        """Draw as on a screen of this shape."""
        look = (min(max(screen.width() / max(screen.height(), 1), 4 / 3), 2.4), dark)
        if look != self._look:
            self._look = look
            self.shut()

    def request(
        self, scene: Scene, reveal: Reveal, done: Callable[[Slide], object], delay_ms: int = 0
    ) -> None:
        """Call `done` with the slide, once it shows `scene`."""
        self._wanted, self._done = (scene, reveal), done
        self._timer.start(delay_ms)

    def _tick(self) -> None:
        self._timer.setInterval(15)
        if self._must_wait():
            return
        if self._slide is None:
            aspect, dark = self._look
            size = round(_HEIGHT * aspect), _HEIGHT
            self._slide = hidden_slide(size, dark=dark, for_export=False)
        slide = self._slide
        if self._wanted:
            slide.show_scene(*self._wanted)
            self._wanted, self._calm_ticks = None, 0
            self._clock.start()
        is_ready = slide.is_drawn if self._clock.elapsed() > _PATIENCE_MS else not slide.busy
        self._calm_ticks = self._calm_ticks + 1 if is_ready else 0
        if self._calm_ticks >= 3:
            self._timer.stop()
            self._done(slide)
            if not self.busy:
                for area in slide.areas:
                    area.solver.pause()

    def shut(self) -> None:
        """Drop the request and free the slide. A later request makes another."""
        self._timer.stop()
        if self._slide:
            self._slide.shut()
            self._slide.deleteLater()
            self._slide = None


class Picture(QWidget):
    """An image in a frame, as large as fits. With no image it shows a few words."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.image, self._scaled, self._words, self._style = QImage(), QImage(), "", Style()
        self.setMinimumSize(160, 90)

    def restyle(self, style: Style) -> None:
        self._style = style

    def show_image(self, image: QImage | None, words: str = "") -> None:
        self.image, self._scaled, self._words = image or QImage(), QImage(), words
        self.update()

    @property
    def frame(self) -> QRect:
        shape = QSize(16, 9) if self.image.isNull() else self.image.size()
        size = shape.scaled(self.size() - QSize(2, 2), Qt.AspectRatioMode.KeepAspectRatio)
        return QRect((self.width() - size.width()) // 2, 1, size.width(), size.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.frame
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.setPen(self._style.colour("muted"))
                painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, self._words)
            else:
                if self._scaled.size() != (size := frame.size() * self.devicePixelRatioF()):
                    smooth = Qt.TransformationMode.SmoothTransformation
                    self._scaled = self.image.scaled(size, mode=smooth)
                painter.drawImage(frame, self._scaled)
            painter.setPen(self._style.colour("line"))
            painter.drawRect(QRectF(frame).adjusted(-1, -1, 0, 0))
