"""A box to type a message in, which shades each token by its weight."""

import re
from collections.abc import Mapping

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from mlchalk.engine.data.corpus.bag_of_words import tokens
from mlchalk.gui.theme.style import Style

from .buttons import set_names

_PAUSE_MS = 800  # typing without a pause this long is one step to undo


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, box: "MessageBox") -> None:
        super().__init__(box.document())
        self.theme = Style()
        self.weights: Mapping[str, float] | None = None
        self.lowered = False
        self.largest = 1.0

    def highlightBlock(self, text: str) -> None:
        if self.weights is None:
            return
        # Qt counts a character outside the basic plane, such as an emoji, as two.
        places, end = re.sub("[\U00010000-\U0010ffff]", "##", text), 0
        for token, place in zip(tokens(text), tokens(places), strict=True):
            start = places.index(place, end)
            end = start + len(place)
            self.setFormat(start, len(place), self._format(token, self.weights))

    def _format(self, token: str, weights: Mapping[str, float]) -> QTextCharFormat:
        made, weight = QTextCharFormat(), weights.get(token.lower() if self.lowered else token)
        if weight is None:
            made.setForeground(self.theme.colour("muted"))
        else:
            role = "cool" if weight > 0 else "warm" if weight < 0 else "muted"
            made.setBackground(self.theme.colour(role, 0.14 + 0.4 * abs(weight) / self.largest))
        return made


class MessageBox(QPlainTextEdit):
    typed = Signal(str)
    gesture = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        set_names(self, "message", "Message", "Type or paste a message to score it")
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._highlighter = _Highlighter(self)
        self._text = self._plain = ""  # as given, and as Qt has tidied it
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.gesture.emit(False))
        self.textChanged.connect(self._changed)

    def restyle(self, style: Style) -> None:
        self.setStyleSheet(f"QPlainTextEdit {{ font-size: {style.px(15)}px; }}")
        self._highlighter.theme = style
        self._reshade()

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.blockSignals(True)
            self.setPlainText(text)
            self._plain = self.toPlainText()
            self.blockSignals(False)

    def shade(self, weights: Mapping[str, float] | None, lowered: bool) -> None:
        """Shade each token by its weight, or grey it if it has none. None gives plain text."""
        if (weights, lowered) != (self._highlighter.weights, self._highlighter.lowered):
            self._highlighter.weights, self._highlighter.lowered = weights, lowered
            self._highlighter.largest = max(map(abs, (weights or {}).values()), default=0) or 1
            self._reshade()

    def _reshade(self) -> None:
        self.blockSignals(True)
        self._highlighter.rehighlight()
        self.blockSignals(False)

    def _changed(self) -> None:
        if self.toPlainText() == self._plain:  # Qt also signals when only the shading changes
            return
        if not self._pause.isActive():
            self.gesture.emit(True)
        self._pause.start()
        self._text = self._plain = self.toPlainText()
        self.typed.emit(self._text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._pause.stop()
            self.gesture.emit(False)
