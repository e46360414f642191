"""A paper's questions by number, which takes the place of the list of topics."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from mlchalk.engine.course import PAPERS, questions
from mlchalk.engine.course.questions import Question
from mlchalk.engine.output import lectures
from mlchalk.gui.session.answer_book import AnswerBook
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import ToolButton, button, column, label, row, set_names


def progress_mark(verdicts: list[str]) -> str:
    """✓ if every part is right, ✗ if any is wrong, and ◐ if some are right and the rest untried."""
    if all(verdict == "correct" for verdict in verdicts):
        return "✓"
    if any(verdict not in ("", "correct") for verdict in verdicts):
        return "✗"
    return "◐" if any(verdicts) else ""


class QuestionList(QWidget):
    chosen = Signal(object)  # a Question
    entered = Signal()  # by a click or Enter, where the arrow keys only browse
    closed = Signal()

    def __init__(self, book: AnswerBook, open_lecture: Callable[[str], object]) -> None:
        super().__init__()
        self._book, self._paper, self._style = book, "", Style()
        self._title, self.score = label(role="heading"), label(role="muted")
        back = ToolButton("back-to-topics", "‹ Topics", "Leave the questions")
        back.clicked.connect(self.closed)
        self.list = QListWidget()
        set_names(self.list, "questions", "Questions", "")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(
            lambda index: self.chosen.emit(questions.paper(self._paper)[index])
        )
        self.list.itemClicked.connect(self.entered)
        self.list.itemActivated.connect(self.entered)
        lecture = self._lecture = button(
            "lecture",
            "Open its lecture",
            "Replace the scenes by the ready lecture",
            lambda: open_lecture(self._paper),
        )
        top, bottom = row(back, None, self._title, margin=8), column(self.score, lecture, gap=4)
        bottom.setContentsMargins(8, 4, 8, 0)
        self.setLayout(column(top, (self.list, 1), bottom, gap=0))

    def restyle(self, style: Style) -> None:
        self._style = style
        for index in range(self.list.count()):
            self.list.item(index).setSizeHint(QSize(0, style.px(27)))

    def show_question(self, current: Question) -> None:
        self._paper, listed = current.paper, questions.paper(current.paper)
        self._title.setText(PAPERS[current.paper])
        self._lecture.setVisible(current.paper in lectures.TITLES)
        self.list.blockSignals(True)
        while self.list.count() != len(listed):
            if self.list.count() < len(listed):
                QListWidgetItem(self.list)
            else:
                self.list.takeItem(0)
        done = 0
        for index, question in enumerate(listed):
            mark = progress_mark([self._book.get(part.name).verdict for part in question.parts])
            done += mark == "✓"
            item = self.list.item(index)
            item.setText(
                f"{question.number} {mark}  {question.title}"
                if mark
                else f"{question.number}  {question.title}"
            )
            item.setToolTip(", ".join(filter(None, (question.title, question.worth))))
        self.list.setCurrentRow(listed.index(current))
        self.list.blockSignals(False)
        self.score.setText(f"{done} of {len(listed)} answered")
        self.restyle(self._style)
