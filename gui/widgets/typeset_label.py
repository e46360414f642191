"""A label that shows a picture of typeset text, and reads as that text to a screen reader."""

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QSizePolicy


def pixmap_of(png: bytes, ratio: float) -> QPixmap:
    pixmap = QPixmap()
    pixmap.loadFromData(png)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


class TypesetLabel(QLabel):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        # The picture is made to fit the column, and must not hold the column at its old width.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_picture(self, pixmap: QPixmap, text: str) -> None:
        self.setPixmap(pixmap)
        self.setAccessibleName(text)
