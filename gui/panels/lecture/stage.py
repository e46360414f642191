"""All that the audience sees: the slide, and over it the ink, the overview and the blank screen."""

from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from mlchalk.gui.theme import stylesheet
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import label
from mlchalk.gui.widgets.code_view import CodeView

from .ink import Ink
from .overview import Overview
from .slide import Slide

_LONGEST_TURN_MS, _NOTICE_MS = 500, 4000


class Stage(QWidget):
    changed = Signal()

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.slide = Slide(style)
        self.slide.setParent(self)
        self.ink, self.overview = Ink(self), Overview(self, shows_answers=False)
        self._blank = QWidget(self, styleSheet="background: black", visible=False)
        self._blank.setCursor(Qt.CursorShape.BlankCursor)
        self.code: CodeView | None = None
        self.notice = label()
        self.notice.setParent(self)
        self.notice.setStyleSheet("color: white; background: #353e4c; border-radius: 6px")
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.notice.hide()
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self.notice.hide)
        self._turning, self._clock, self._calm_ticks = QTimer(self, interval=8), QElapsedTimer(), 0
        self._turning.timeout.connect(self._finish_turn)
        self.slide.changed.connect(self.changed)
        self.ink.changed.connect(self.changed)
        self.set_style(style)

    @property
    def busy(self) -> bool:
        return self.slide.busy or self._turning.isActive() or self.overview.busy

    @property
    def is_blank(self) -> bool:
        return not self._blank.isHidden()

    def set_style(self, style: Style) -> None:
        stylesheet.apply(self, style)
        self.slide.set_style(style)
        self.ink.restyle(style)
        self.overview.restyle(style)
        if self.code:
            self.code.restyle(style)
        self.notice.setMargin(style.px(8))

    def set_blank(self, is_blank: bool) -> None:
        self._blank.setVisible(is_blank)
        self.changed.emit()

    def show_code(self, source: str) -> None:
        """Cover the slide with Python, or with "" take it away."""
        if self.code:
            self.code.hide()
            self.code.deleteLater()
        self.code = CodeView(source) if source else None
        if self.code:
            self.code.setParent(self)
            self.code.restyle(self.slide.theme)
            self.code.setGeometry(self.rect())
            self.code.stackUnder(self.ink)
            self.code.show()
        self.changed.emit()

    def tell(self, text: str, *, stays: bool = False) -> None:
        """Show a notice at the foot of the screen for a few seconds, or with "" take it away."""
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        self._place_notice()
        self._notice_timer.stop()
        if not stays:
            self._notice_timer.start()

    def _place_notice(self) -> None:
        self.notice.adjustSize()
        box = self.notice.rect()
        box.moveCenter(self.rect().center())
        box.moveBottom(self.height() - box.height() // 2)
        self.notice.setGeometry(box)

    def turn_to(self, scene: int | None) -> None:
        """Hold the old picture until the new slide is drawn, so that it does not come in pieces."""
        self.setUpdatesEnabled(False)
        self.ink.turn_to(scene)
        self._calm_ticks = 0
        self._clock.start()
        self._turning.start()

    def _finish_turn(self) -> None:
        self._calm_ticks = self._calm_ticks + 1 if self.slide.is_drawn else 0
        if self._calm_ticks >= 3 or self._clock.elapsed() > _LONGEST_TURN_MS:
            self._turning.stop()
            self.setUpdatesEnabled(True)
            self.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for sheet in (self.slide, self.ink, self.overview, self._blank):
            sheet.setGeometry(self.rect())
        self._place_notice()

    def clear(self) -> None:
        self.slide.release()
        self.ink.take_up("")
        self.ink.erase(everywhere=True)
        self.overview.hide()
        self.set_blank(False)
        self.show_code("")
        self.tell("")

    def shut(self) -> None:
        self._turning.stop()
        self.overview.shut()
        self.slide.shut()
