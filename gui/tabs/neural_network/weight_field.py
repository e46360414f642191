"""The small field, over the diagram, in which one weight is typed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from mlchalk.engine.core import numerals
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Number
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.widgets.buttons import set_names, set_property

_TIP = "Type the weight and press Enter. Escape leaves it as it is."


class WeightField(QLineEdit):
    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self._accept: Callable[[float], object] | None = None
        set_names(self, "weight", "Weight", _TIP)
        self.hide()

    def ask(self, pixel: Array, value: float, accept: Callable[[float], object]) -> None:
        """Open at a pixel, and call `accept` with the number that is entered."""
        self._accept = accept
        self.resize(self._plot.theme.px(84), self.sizeHint().height())
        left = min(max(0, round(pixel[0]) - self.width() // 2), self._plot.width() - self.width())
        self.move(left, round(pixel[1]) - self.height() // 2)
        self.setText(numerals.plain(value, 6))
        self.setToolTip(_TIP)
        set_property(self, "invalid", False)
        self.show()
        self.selectAll()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._accept:
            try:
                value = Number().parse(self.text())
            except InputError as error:
                set_property(self, "invalid", True)
                self.setToolTip(str(error))
                return
            self._close()
            self._accept(value)
        elif event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            super().keyPressEvent(event)

    def _close(self) -> None:
        self._plot.setFocus()
        self.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()
