"""What a problem gives: its text, its table and its figure, large."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from mlchalk.engine import topics
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.output.math_text import plain
from mlchalk.engine.output.problem_text import Passage
from mlchalk.gui.widgets.buttons import column, label, row, widget_of

from .figure import FigurePlot
from .passages import PassageLabel, Typesetter


def title_of(topic: str, kind: str) -> str:
    return f"{topics.CATALOGUE[topic].title}: {topics.load(topic).problem_kind(kind).title}"


def scrolling(*items: QWidget, margin: int = 0, gap: int = 6) -> QScrollArea:
    """A white column of these widgets, which scrolls when they are too tall."""
    scroll = QScrollArea(widgetResizable=True)
    scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroll.setWidget(widget_of(column(*items, None, margin=margin, gap=gap), "sheet"))
    return scroll


class ProblemView(QWidget):
    def __init__(
        self, drawn: PracticeProblem, title: str, typesetter: Typesetter, *, is_narrow: bool = False
    ) -> None:
        """A view that `is_narrow` stands above the parts, and scrolls with them."""
        super().__init__()
        problem, table = drawn.problem, drawn.problem.given
        self.plot = FigurePlot(drawn) if problem.figure else None
        # A tall and narrow table stands beside the figure, where it takes none of its height.
        is_beside = bool(self.plot and table and len(table.rows) > 2 and len(table.header) < 5)
        passage = Passage(texts=(problem.text,), table=None if is_beside else table)
        self._is_narrow, size = is_narrow, 15 if is_narrow else 17 if self.plot else 19
        self.statement = PassageLabel("statement", passage, typesetter, size)
        self.statement.typeset.connect(self._share_height)
        self._text = scrolling(self.statement)
        self._title = label(title)
        self._title.setObjectName("title")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.note = label(role="muted", wrap=True)  # in the place of a figure
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        below = row((self.plot or self.note, 5))
        if table and is_beside:
            given = PassageLabel("given", Passage(table=table), typesetter, 16)
            below.addWidget(scrolling(given), 2 if len(plain("".join(table.header))) < 20 else 4)
        self._below = widget_of(below)
        self.setLayout(column(self._title, self._text, (self._below, 1)))
        if self.plot:
            self.setFocusProxy(self.plot)
        self.make_room(is_narrow)

    def make_room(self, is_wanted: bool) -> None:
        """Keep only the text, so that the tab's picture fits under it; or take the room back."""
        self._below.setHidden(is_wanted)
        policy = QSizePolicy.Policy.Fixed if is_wanted else QSizePolicy.Policy.Preferred
        self.setSizePolicy(QSizePolicy.Policy.Preferred, policy)
        self._share_height()

    def _share_height(self) -> None:
        whole = self.parentWidget() or self
        share = 0.25 if self._below.isHidden() else 0.42 if self.plot else 0.8
        wanted = self.statement.sizeHint().height() + 8
        most = wanted if self._is_narrow else round(share * whole.height())
        self._text.setFixedHeight(min(wanted, most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()
