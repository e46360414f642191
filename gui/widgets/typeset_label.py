"""A label that shows a picture of typeset text, and reads as that text to a screen reader."""

import io

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QSizePolicy


def pixmap_of(png: bytes, ratio: float) -> QPixmap:
    pixmap = QPixmap()
    pixmap.loadFromData(png)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def image_of(png: bytes, ratio: float) -> QImage:
    """An opaque image, for a worker.

    `QImage.fromData` would hold up the UI thread. `QImageReader` can deadlock with it: it waits for
    the interpreter while it holds a lock that the style sheet needs for its icons.
    """
    from PIL import Image

    with Image.open(io.BytesIO(png), formats=["PNG"]) as opened:
        pixels, (width, height) = opened.tobytes("raw", "BGRA"), opened.size
    image = QImage(pixels, width, height, 4 * width, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    return image


class TypesetLabel(QLabel):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        # The picture is made to fit the column, and must not hold the column at its old width.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_picture(self, pixmap: QPixmap, text: str) -> None:
        self.setPixmap(pixmap)
        self.setAccessibleName(text)
