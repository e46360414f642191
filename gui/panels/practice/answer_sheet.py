"""A problem's parts, each with its blank, in step with the figure. It gives no verdict itself."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course.attempts import formula_lines
from mlchalk.engine.formula.spelling import FormulaError
from mlchalk.engine.grading.formula_blank import FormulaBlank
from mlchalk.engine.grading.practice import PracticeProblem, letter
from mlchalk.engine.output import problem_text, question_text
from mlchalk.engine.output.problem_text import Passage
from mlchalk.gui.panels.course.editors import TextEditor
from mlchalk.gui.panels.verdict_box import VerdictBox
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, set_names
from mlchalk.gui.widgets.keys import native
from mlchalk.gui.widgets.later import call_later
from mlchalk.gui.widgets.typeset_label import pixmap_of

from .passages import PassageLabel, Typesetter
from .problem_view import ProblemView, scrolling


class PartBox(QWidget):
    """One part. Its hints and its solution are hidden until they are asked for."""

    def __init__(self, drawn: PracticeProblem, index: int, text: str, setter: Typesetter) -> None:
        super().__init__()
        self.blank, name = drawn.blanks[index], letter(index)
        self.asks = PassageLabel(f"asks-{name}", problem_text.asks(drawn, index), setter)
        self.editor = TextEditor(self.blank.form, text, 52 if self.blank.form == "formula" else 34)
        self.field, self.verdict = self.editor.field, VerdictBox()
        tip = native("Shift+Enter starts a new line")
        set_names(self.field, f"answer-{name}", f"Your answer to part {name}", tip)
        self.hints = [
            PassageLabel(f"hint-{name}-{number}", Passage(f"Hint {number}.", (hint,)), setter)
            for number, hint in enumerate(drawn.problem.parts[index].hints, 1)
        ]
        solution = problem_text.solution(drawn, index)
        self.solution = PassageLabel(f"solution-{name}", solution, setter)
        self.setLayout(
            column(self.asks, self.editor, self.verdict, *self.hints, self.solution, gap=4)
        )
        for hidden in (*self.hints, self.solution):
            hidden.hide()
        self.previewer, self._style = Worker(self), Style()
        self.editor.edited.connect(self._preview)
        self.asks.typeset.connect(self._preview)  # the width or the style has changed

    def restyle(self, style: Style) -> None:
        self._style = style

    def _preview(self) -> None:
        """Show a formula as it is understood, or what stops any answer from being read."""
        blank, text, ratio = self.blank, self.editor.text(), self.devicePixelRatioF()
        page = {
            "width": max(150, self.width()),
            "size": 15 * self._style.scale,
            "palette": dict(self._style.palette),
        }

        def typeset() -> bytes | str:
            try:
                if text.strip() and isinstance(blank, FormulaBlank):
                    lines = formula_lines(blank.formula, text)
                    return question_text.formula_picture(lines, None, page, 72 * ratio)
                if text.strip() and not self.verdict.message:
                    blank.read(text)
            except InputError as error:
                return error.problem if isinstance(error, FormulaError) else str(error)
            return ""

        def show(made: bytes | str) -> None:
            if isinstance(made, str):
                self.editor.show_problem("" if self.verdict.message else made)
            else:
                self.editor.show_preview(pixmap_of(made, ratio))

        self.previewer.submit(typeset, show, self.editor.show_problem)


class AnswerSheet(QWidget):
    """The column of parts. `view` shows what the problem gives, and the caller places it.

    With `holds_view` it stands above the parts instead, which leaves the tab's picture in sight.
    """

    edited = Signal(int)
    submitted = Signal(int)
    moved = Signal()  # to another part

    def __init__(
        self,
        drawn: PracticeProblem,
        title: str,
        answers: list[str] | None = None,
        *,
        holds_view: bool = False,
    ) -> None:
        super().__init__()
        self.drawn, self.current = drawn, 0
        self._typesetter = Typesetter(self)
        self.view = ProblemView(drawn, title, self._typesetter, is_narrow=holds_view)
        texts = answers or [""] * len(drawn.blanks)
        self.boxes = [PartBox(drawn, i, text, self._typesetter) for i, text in enumerate(texts)]
        self._scroll = scrolling(
            *([self.view] if holds_view else []), *self.boxes, margin=12, gap=14
        )
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setLayout(column(self._scroll))
        self._in_sight: QWidget | None = None
        self._scroll.verticalScrollBar().rangeChanged.connect(self._keep_in_sight)
        self._scroll.verticalScrollBar().actionTriggered.connect(
            lambda: self.bring_into_sight(None)
        )
        for index, box in enumerate(self.boxes):
            box.editor.edited.connect(partial(self._edited, index))
            box.editor.submitted.connect(partial(self.submitted.emit, index))
            box.field.installEventFilter(self)
            if self.view.plot:
                self.view.plot.show_answer(index, texts[index])
        if self.view.plot:
            self.view.plot.written.connect(self._write)
        self._choose_tool()

    @property
    def answers(self) -> list[str]:
        return [box.editor.text() for box in self.boxes]

    @property
    def busy(self) -> bool:
        return self._typesetter.busy or any(box.previewer.running for box in self.boxes)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._move_to([box.field for box in self.boxes].index(watched))  # type: ignore[arg-type]
        return False

    def _move_to(self, index: int) -> None:
        if index != self.current:
            self.current = index
            self._choose_tool()
            self.bring_into_sight(self.boxes[index].editor)
            self.moved.emit()

    def focus_part(self, index: int) -> None:
        self._move_to(index)
        self.boxes[index].field.setFocus()

    def switch_focus(self) -> None:
        """Take the keyboard from the blanks to the figure, or back."""
        if (plot := self.view.plot) and plot.isVisible() and not plot.hasFocus():
            plot.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.focus_part(self.current)

    def _choose_tool(self) -> None:
        """The figure answers the current part if it can, and otherwise the nearest one it can."""
        if plot := self.view.plot:
            usable = [i for i in plot.tools if not self.boxes[i].field.isReadOnly()]
            plot.use(min(usable, key=lambda i: abs(i - self.current - 0.1), default=None))

    def _write(self, index: int, text: str) -> None:
        self._move_to(index)
        self.boxes[index].field.setPlainText(text)
        self.boxes[index].field.moveCursor(QTextCursor.MoveOperation.End)

    def _edited(self, index: int) -> None:
        if self.view.plot:
            self.view.plot.show_answer(index, self.answers[index])
        self.edited.emit(index)

    def close_part(self, index: int) -> None:
        """Keep its answer as it is."""
        self.boxes[index].field.setReadOnly(True)
        self.boxes[index].field.setPlaceholderText("")
        self._choose_tool()

    def show_solution(self, index: int) -> None:
        self.boxes[index].solution.show()
        self.close_part(index)
        if self.view.plot:
            self.view.plot.show_right(index)

    def bring_into_sight(self, widget: QWidget | None) -> None:
        """Scroll to it, and again as things are typeset, until the user scrolls."""
        self._in_sight = widget
        call_later(0, self, self._keep_in_sight)

    def _keep_in_sight(self) -> None:
        if self._in_sight:
            self._scroll.ensureWidgetVisible(self._in_sight, 0, 12)

    def shut(self) -> None:
        self._typesetter.shut()
        for box in self.boxes:
            box.verdict.clear()
            box.previewer.close()
