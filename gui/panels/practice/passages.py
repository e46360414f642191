"""Labels that keep a passage typeset to their own width."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from shiboken6 import isValid

from mlchalk.engine.output import problem_text
from mlchalk.engine.output.problem_text import Passage
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.typeset_label import TypesetLabel, pixmap_of

_LEAST_WIDTH = 120


class Typesetter(QObject):
    """Typesets all its labels that are in sight and out of date, together and on a worker."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.labels: list[PassageLabel] = []
        self._worker = Worker(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._typeset)

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or bool(self._worker.running)

    def request(self) -> None:
        self._soon.start()

    def _typeset(self) -> None:
        self.labels = [each for each in self.labels if isValid(each)]
        stale = [each for each in self.labels if each.isVisible() and each.wanted != each.made]
        if not stale:
            return
        wanted = [each.wanted for each in stale]
        palette, ratio = stale[0].theme.palette, stale[0].devicePixelRatioF()
        pages = [page[:3] for page in wanted]

        def typeset() -> list[tuple[bytes, str]]:
            texts = (problem_text.as_text(passage) for passage, *_ in pages)
            return list(zip(problem_text.pictures(pages, palette, 72 * ratio), texts, strict=True))

        def show(made: list[tuple[bytes, str]]) -> None:
            for each, page, (png, text) in zip(stale, wanted, made, strict=True):
                if isValid(each):
                    each.made = page
                    each.show_picture(pixmap_of(png, ratio), text)
                    each.typeset.emit()
            self.request()  # a label may have changed meanwhile

        def refuse(why: str) -> None:
            for each in filter(isValid, stale):
                each.show_text(why)

        self._worker.submit(typeset, show, refuse)

    def shut(self) -> None:
        self.labels = []
        self._soon.stop()
        self._worker.close()


class PassageLabel(TypesetLabel):
    """While it is hidden it holds no picture and no text, so it gives nothing away."""

    typeset = Signal()

    def __init__(
        self, name: str, passage: Passage, typesetter: Typesetter, size: float = 15
    ) -> None:
        super().__init__(name)
        self.passage, self.theme, self._size = passage, Style(), size
        self.made: object = None  # what its picture was made for
        self._typesetter = typesetter
        typesetter.labels.append(self)

    @property
    def wanted(self) -> tuple[Passage, float, float, Style]:
        width = max(_LEAST_WIDTH, self.width())
        return self.passage, width, self._size * self.theme.scale, self.theme

    def set_passage(self, passage: Passage) -> None:
        self.passage = passage
        self._typesetter.request()

    def show_text(self, text: str) -> None:
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setText(text)
        self.setAccessibleName(text)
        self.typeset.emit()

    def restyle(self, style: Style) -> None:
        self.theme = style
        self._typesetter.request()

    def showEvent(self, event: QShowEvent) -> None:
        self._typesetter.request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._typesetter.request()
