"""One line of text on a plot. Laying it out costs more than drawing it, so layouts are kept."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_ROOM_ON_THE_LEFT = {LEFT: 0.0, CENTRE: 0.5, RIGHT: 1.0}  # as a share of the spare room


class Line(NamedTuple):
    """A line of text that has been laid out. Its size is in pixels."""

    glyphs: QStaticText
    font: QFont
    width: float
    height: float

    def draw(self, painter: QPainter, box: QRectF, align: Qt.AlignmentFlag = CENTRE) -> None:
        """Draw it halfway up `box`, which it may overflow."""
        left = box.left() + _ROOM_ON_THE_LEFT[align] * (box.width() - self.width)
        painter.setFont(self.font)
        painter.drawStaticText(QPointF(left, box.center().y() - self.height / 2), self.glyphs)


@lru_cache(maxsize=600)
def laid_out(text: str, font: QFont) -> Line:
    glyphs, metrics = QStaticText(text), QFontMetricsF(font)
    glyphs.setTextFormat(Qt.TextFormat.PlainText)
    return Line(glyphs, QFont(font), metrics.horizontalAdvance(text), metrics.height())


def write(painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str, font: QFont) -> None:
    """Draw one line of text in `box`, shrinking the font and then shortening the text to fit."""
    line, smallest, room = laid_out(text, font), 0.75 * font.pixelSize(), box.width()
    while line.width > room and line.font.pixelSize() > smallest:
        smaller = QFont(line.font)
        smaller.setPixelSize(smaller.pixelSize() - 1)
        line = laid_out(text, smaller)
    if line.width > room + 1:
        text = QFontMetricsF(line.font).elidedText(text, Qt.TextElideMode.ElideRight, room + 1)
        line = laid_out(text, line.font)
    line.draw(painter, box, align)
