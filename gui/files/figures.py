"""A tab's plots drawn away from the window, on white, for files and the clipboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QLayout, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.tabs import make_view
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.banner import Banner

Size = tuple[int, int]


class Figure:
    """Laid out at a natural size and then scaled, so that lines and type keep in proportion."""

    def __init__(
        self, snapshot: Snapshot, result: Results[Any], *, concealed: bool = False
    ) -> None:
        self.snapshot, self.result, self.concealed = snapshot, result, concealed
        self.topic = topics.load(snapshot.topic)
        self.view = make_view(self.topic, snapshot.state)
        self.view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.view.set_style(Style())
        self.caption: Banner | None = None
        self._only: str | None = None
        self._size = QSizeF(800, 500)
        for plot in self.view.plots.values():
            plot.is_exporting = True
        self.go_to(snapshot.view_state.step, is_new_picture=True)
        self.names = list(self.view.shown_plots())

    def frame(self, plot: str | None, shape: Size, area: float = 0) -> None:
        """Show one plot, or all, in a frame of this shape and about `area` natural pixels."""
        if plot is not None and plot not in self.names:
            raise InputError(
                f"No plot called {quoted(plot)} is on show: try {', '.join(self.names)}."
            )
        area = area or (560 * 420 if plot or len(self.names) == 1 else 900 * 520)
        self._only, self._size = plot, QSizeF(*shape) * (area / (shape[0] * shape[1])) ** 0.5
        self.go_to(self.snapshot.view_state.step, is_new_picture=True)

    def go_to(self, step: int | None, *, is_new_picture: bool = False) -> None:
        focus = Focus.on(self.result, step, self.snapshot.view_state.selected)
        self.view.present(
            self.snapshot.state,
            self.result,
            focus,
            concealed=self.concealed,
            is_new_picture=is_new_picture,
        )
        if self.caption:
            self.caption.set_text(self.topic.sentence(self.result, focus))
        for name, plot in self.view.plots.items():
            plot.set_camera(self.snapshot.view_state.cameras.get(name, ()))

    def _boxes(self) -> dict[str, QRectF]:
        """Lay the plots out, and say where each goes."""
        view, top = self.view, self.caption.height() + 6 if self.caption else 0
        room = QRectF(QPoint(), self._size).adjusted(8, 6 + top, -8, -6)
        plots = view.shown_plots().values()
        for child in view.findChildren(QWidget):
            if not any(
                child is plot or child.isAncestorOf(plot) or plot.isAncestorOf(child)
                for plot in plots
            ):
                child.hide()
        view.setFixedSize(room.size().toSize())
        view.show()
        for layout in view.findChildren(QLayout):
            layout.invalidate()
            layout.activate()
        if self._only:
            view.plots[self._only].resize(room.size().toSize())
            return {self._only: QRectF(room.topLeft(), view.plots[self._only].size())}
        return {
            name: QRectF(plot.mapTo(view, QPoint()), plot.size()).translated(room.topLeft())
            for name, plot in view.shown_plots().items()
        }

    def _paint(self, device: QPaintDevice, width: float) -> None:
        with QPainter(device) as painter:
            painter.scale(width / self._size.width(), width / self._size.width())
            painter.fillRect(
                QRectF(QPoint(), self._size).adjusted(0, 0, 1, 1), Qt.GlobalColor.white
            )
            if self.caption:
                self.caption.resize(round(self._size.width()) - 16, 0)
                self.caption.render(painter, QPoint(8, 6))
            for name, box in self._boxes().items():
                plot = self.view.plots[name]
                plot.legend.rows *= plot.steady
                plot.flush()
                plot.scene().render(painter, box, QRectF(QPoint(), box.size()))

    def image(self, size: Size) -> QImage:
        image = QImage(*size, QImage.Format.Format_RGB32)
        self._paint(image, size[0])
        return image

    def file(self, suffix: str, size: Size) -> bytes:
        """The contents of a .svg or a .pdf."""
        out = QBuffer()
        out.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(out)
            drawing.setSize(QSize(*size))
            drawing.setResolution(96)
            drawing.setViewBox(QRectF(QPoint(), self._size))
            drawing.setTitle(topics.CATALOGUE[self.topic.name].title)
            drawing.setDescription("")
            self._paint(drawing, self._size.width())
        else:
            writer = pdf_writer(out, size)
            self._paint(writer, writer.width())
        return bytes(out.data().data())


@contextmanager
def figure_of(
    snapshot: Snapshot, result: Results[Any], *, concealed: bool = False
) -> Iterator[Figure]:
    figure = Figure(snapshot, result, concealed=concealed)
    try:
        yield figure
    finally:
        shiboken6.delete(figure.view)


def png(image: QImage) -> bytes:
    out = QBuffer()
    image.save(out, "PNG")  # type: ignore[call-overload]
    return bytes(out.data().data())


def pdf_writer(out: QBuffer, size: Size) -> QPdfWriter:
    """A writer whose pages are `size` pixels, with no margins."""
    writer, exact = QPdfWriter(out), QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(*size) * 0.75, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    return writer


def pillow_image(image: QImage) -> Any:
    from PIL import Image

    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    size = image.width(), image.height()
    return Image.frombytes("RGBX", size, bytes(image.constBits())).convert("RGB")
