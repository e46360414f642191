"""Text in a box of fixed height, so that the plots beneath never jump."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlchalk.gui.theme.style import Style

_TEXT_FLAGS = int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextWordWrap)


class Banner(QWidget):
    """Shows a message, in a smaller font if it is long. A boxed banner is red for a problem."""

    def __init__(self, name: str, size: float, height: int, *, boxed: bool = True) -> None:
        super().__init__()
        self.setObjectName(name)
        self.text, self.is_problem = "", False
        self._size, self._height, self._boxed = size, height, boxed
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.restyle(Style())

    def restyle(self, style: Style) -> None:
        self._style = style
        self.setFixedHeight(style.px(self._height))
        self.update()

    def set_text(self, text: str, *, problem: bool = False) -> None:
        """Replace the message."""
        if (text, problem) != (self.text, self.is_problem):
            self.text, self.is_problem = text, problem
            self.setAccessibleName(text)
            self.update()

    def fitted(self) -> tuple[QRect, QFont]:
        """Return the rectangle for the text, and the largest font in which the text fits it."""
        inset = self._style.px(12) if self._boxed else 2
        box, font = self.rect().adjusted(inset, 1, -inset // 2, -1), self._style.font(self._size)
        while (
            font.pixelSize() > 9
            and QFontMetrics(font).boundingRect(box, _TEXT_FLAGS, self.text).height() > box.height()
        ):
            font.setPixelSize(font.pixelSize() - 1)
        return box, font

    def paintEvent(self, event: QPaintEvent) -> None:
        style = self._style
        with QPainter(self) as painter:
            if self._boxed:
                painter.fillRect(self.rect(), style.colour("alarm" if self.is_problem else "tint"))
                edge = QRectF(0, 0, style.px(3), self.height())
                painter.fillRect(edge, style.colour("bad" if self.is_problem else "accent"))
            box, font = self.fitted()
            painter.setFont(font)
            painter.setPen(
                style.colour("bad" if self.is_problem else "ink" if self._boxed else "muted")
            )
            painter.drawText(box, _TEXT_FLAGS, self.text)
