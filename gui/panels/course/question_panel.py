"""One part of a question: its statement, the answer, the verdict, hints and the solution."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QTabBar, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course import attempts
from mlchalk.engine.course.questions import Numbers, Part, Question
from mlchalk.engine.formula.spelling import FormulaError
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output import question_text
from mlchalk.gui.panels.page import Page
from mlchalk.gui.panels.verdict_box import VerdictBox
from mlchalk.gui.session.answer_book import AnswerBook
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import button, column, label, row, widget_of
from mlchalk.gui.widgets.later import call_later
from mlchalk.gui.widgets.typeset_label import TypesetLabel, pixmap_of

from .editors import TextEditor, make_editor
from .question_list import progress_mark

_SAVE_MS = 400
_MARGIN = 12
_ENTRY_MARK_WIDTH = 58  # beside a step or an option, for its letter


class QuestionPanel(QWidget):
    part_chosen = Signal(object)
    next_wanted = Signal()
    picture_wanted = Signal()
    edited = Signal()
    judged = Signal(object)
    saved = Signal()

    def __init__(self, question: Question, part: Part, page: Page, book: AnswerBook) -> None:
        super().__init__()
        self.question, self.part, self._page, self._book = question, part, page, book
        self._attempt, self._style = book.get(part.name), page.theme
        self._typeset_for: object = None
        self._found: Diagnosis | None = None  # on the answer as it now stands
        self._is_waiting = False  # to check, once the tab's present task is done
        page.tasks.busy_changed.connect(self._check_if_waiting, Qt.ConnectionType.QueuedConnection)
        self._typesetter, self._previewer = Worker(self), Worker(self)
        self._save_soon = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._save_soon.timeout.connect(self.save)
        self.editor, self.verdict = make_editor(part, self._attempt.text), VerdictBox()
        self.editor.edited.connect(self._edited)
        self.editor.submitted.connect(self.check)
        self.editor.moved_to.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        self.verdict.judged.connect(self._judged)
        self.statement, self._symbols = TypesetLabel("statement"), TypesetLabel("symbols")
        self.hints = [TypesetLabel(f"hint-{number}") for number in range(1, len(part.hints) + 1)]
        self.solution, self.answer = TypesetLabel("solution"), label(role="heading", wrap=True)
        self._gate = self._build_gate()
        self._body = widget_of(
            column(
                self.statement,
                self.editor,
                self._symbols,
                *self.hints,
                self.solution,
                self.answer,
                gap=8,
            )
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(
            widget_of(column(self._gate, self._body, None, margin=_MARGIN), "sheet")
        )
        self.setLayout(column(self._build_header(), (self._scroll, 1), self._build_footer(), gap=0))
        for hidden in (self.solution, self.answer, *self.hints[self._attempt.hints :]):
            hidden.hide()
        self._symbols.setVisible(bool(part.symbols))
        self._set_gated(bool(self._spoiled()) and not self._attempt.text)

    def _build_header(self) -> QWidget:
        question = self.question
        title = label(f"{question.heading}: {question.title}", "heading", wrap=True)
        self.parts = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.parts.setObjectName("parts")
        self.parts.setAccessibleName("Parts of the question")
        for _ in question.parts:
            self.parts.addTab("")
        self.parts.setCurrentIndex(question.parts.index(self.part))
        self.parts.currentChanged.connect(
            lambda index: self.part_chosen.emit(question.parts[index])
        )
        header = column(row((title, 1), label(question.worth, "muted")), self.parts, gap=2)
        header.setContentsMargins(_MARGIN, 10, _MARGIN, 0 if question.parts[1:] else 8)
        made = widget_of(header)
        self.parts.setVisible(len(question.parts) > 1)
        return made

    def _spoiled(self) -> list[Part]:
        """The parts that are not yet right, up to the last one that this part gives away."""
        parts = self.question.parts
        count = next((i for i, each in enumerate(parts, 1) if each.name == self.part.gives_away), 0)
        return [each for each in parts[:count] if self._book.get(each.name).verdict != "correct"]

    def _build_gate(self) -> QWidget:
        earlier = " and ".join(f"“{part.label}”" for part in self._spoiled())
        note = label(
            f"This part gives away {earlier}, which you have not yet got right.", wrap=True
        )
        self._go_on = button("open-anyway", "Open it anyway", "Show this part", self._open_anyway)
        return widget_of(column(note, row(self._go_on, None), gap=10))

    def _build_footer(self) -> QWidget:
        self._hint = button(
            "course-hint", "Hint", "Each hint is stronger than the last", self._take_hint
        )
        self.picture = button(
            "show-picture",
            "Picture",
            "Reveal the tab's results and its Working",
            self.picture_wanted.emit,
        )
        self._check = button("course-check", "Check", "Judge your answer", self.check, primary=True)
        self._solve = button(
            "course-solution", "Solution", "Give the answer away", self._show_solution
        )
        go_on = button(
            "next-part", "Next ›", "Go to the next part or question", self.next_wanted.emit
        )
        helps = (self._check, self._hint, self.picture, self._solve)
        for each in helps:  # a click leaves the keyboard in the answer
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        buttons = row(*helps, None, go_on, gap=4)
        return widget_of(column(self.verdict, buttons, gap=8, margin=_MARGIN))

    def _set_gated(self, is_gated: bool) -> None:
        self._gate.setVisible(is_gated)
        self._body.setVisible(not is_gated)
        self._check.setEnabled(not is_gated)
        self._solve.setEnabled(not is_gated)
        self._update_buttons()

    def _open_anyway(self) -> None:
        self._set_gated(False)
        self.focus_answer()

    def focus_answer(self) -> None:
        (self._go_on if self._body.isHidden() else self.editor).setFocus()

    def disable(self, spent: QWidget) -> None:
        """Qt would pass the focus to the next button, where Space gives more away."""
        if spent.hasFocus():
            self.focus_answer()
        spent.setEnabled(False)

    def _follow(self) -> None:
        """Scroll to the step or the option that the keyboard is on."""
        if place := self.editor.current_place():
            sheet = self._scroll.widget()
            assert sheet is not None
            top = self.editor.mapTo(sheet, QPoint()).y() + place.top()
            half = place.height() // 2
            self._scroll.ensureVisible(0, top + half, 0, half + _MARGIN)

    @property
    def busy(self) -> bool:
        return bool(self._typesetter.running or self._previewer.running or self._is_waiting)

    # Typesetting.

    def restyle(self, style: Style) -> None:
        self._style = style
        self._typeset()

    def showEvent(self, event: QShowEvent) -> None:
        self._typeset()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._typeset()

    def _sheet(self, indent: int = 0) -> tuple[dict[str, Any], float]:
        """The page that Typst is given, and the pixels to each of its points."""
        width = self.width() - self._style.px(10 + indent) - 2 * _MARGIN
        sheet = {
            "width": max(150, width),
            "size": 15 * self._style.scale,
            "palette": dict(self._style.palette),
        }
        return sheet, self.devicePixelRatioF()

    def _typeset(self) -> None:
        if not self.isVisible() or self._sheet() == self._typeset_for:
            return
        self._typeset_for = self._sheet()
        part, entries = self.part, self.editor.entries
        hints = [f"*Hint {number}.* {hint}" for number, hint in enumerate(part.hints, 1)]
        blocks = [
            question_text.statement(self.question, part),
            question_text.SYMBOLS,
            *hints,
            f"*Solution.* {part.solution}",
        ]
        (sheet, ratio), (narrow, _) = self._sheet(), self._sheet(_ENTRY_MARK_WIDTH)

        def typeset() -> list[tuple[bytes, str]]:
            pictures = question_text.pictures(part, blocks, sheet, 72 * ratio)
            if entries:
                pictures += question_text.pictures(part, list(entries.values()), narrow, 72 * ratio)
            texts = [question_text.as_text(part, block) for block in (*blocks, *entries.values())]
            return list(zip(pictures, texts, strict=True))

        def show(made: list[tuple[bytes, str]]) -> None:
            shown: list[tuple[QPixmap, str]] = [(pixmap_of(png, ratio), text) for png, text in made]
            labels = (self.statement, self._symbols, *self.hints, self.solution)
            for widget, (pixmap, text) in zip(labels, shown, strict=False):
                widget.show_picture(pixmap, text)
            self.editor.show_entries(dict(zip(entries, shown[len(labels) :], strict=True)))
            self.editor.mark(self._found)
            self._preview()

        self._typesetter.submit(typeset, show, lambda why: self.verdict.set_text(why, "bad"))

    def _preview(self) -> None:
        editor, part, (sheet, ratio) = self.editor, self.part, self._sheet()
        if not isinstance(editor, TextEditor) or isinstance(part.answer, Numbers):
            return
        text, wrong_line = editor.text(), self._found.first_wrong_line if self._found else None

        def typeset() -> bytes | str:
            try:
                lines = attempts.understood(part, text) if text.strip() else []
            except InputError as error:
                return error.problem if isinstance(error, FormulaError) else str(error)
            marked = wrong_line if lines[1:] else None
            return question_text.formula_picture(lines, marked, sheet, 72 * ratio) if lines else ""

        def show(made: bytes | str) -> None:
            if isinstance(made, str):
                editor.show_problem(made)
            else:
                editor.show_preview(pixmap_of(made, ratio))

        self._previewer.submit(typeset, show, editor.show_problem)

    # Answering.

    def _edited(self) -> None:
        if self.editor.text() == self._attempt.text:
            return
        self._attempt, self._found = (
            self._attempt._replace(text=self.editor.text(), verdict=""),
            None,
        )
        self._is_waiting = False
        self._save_soon.start()
        self.verdict.clear()
        self.editor.mark(None)
        self._preview()
        self.edited.emit()

    def check(self) -> None:
        """A check takes over from an earlier one, and waits for other work, such as loading."""
        tasks = self._page.tasks
        if tasks.running and tasks.running.title == "Checking":
            tasks.cancel()
        self._is_waiting = bool(tasks.running and not tasks.running.monitor.cancelled)
        if self._is_waiting:
            self.verdict.set_text("Waiting for the tab…", "muted")
            return
        state = (
            self.part.state(self._page.store.state)
            if isinstance(self.part.answer, Numbers)
            else None
        )
        self.verdict.judge(
            self._page.tasks, partial(attempts.judge, self.part, self.editor.text(), state)
        )

    def _check_if_waiting(self) -> None:
        if self._is_waiting:
            self.check()

    def check_again(self) -> None:
        """Bring back the verdict on an answer that was judged before."""
        if self._attempt.verdict:
            self.check()

    def _judged(self, found: Diagnosis) -> None:
        self._attempt, self._found = self._attempt._replace(verdict=found.verdict), found
        self.save()
        self.editor.mark(found)
        self._preview()
        if found.verdict == "correct":
            self._reveal(self.solution)
        self.judged.emit(found)

    def _take_hint(self) -> None:
        self._reveal(self.hints[self._attempt.hints])
        self._attempt = self._attempt._replace(hints=self._attempt.hints + 1)
        self.save()

    def _show_solution(self) -> None:
        def task() -> Task[None]:
            state = self.part.state(self._page.store.state)
            right = yield partial(attempts.right_answer, self.part, state)
            if self.part.form in ("numbers", "proof", "choice"):
                self.answer.setText(f"The answer is {right[:400]}{'…' if right[400:] else '.'}")
                self._reveal(self.answer)

        self._reveal(self.solution)
        run_task(
            self._page.tasks, task(), lambda why: self.verdict.set_text(why, "bad"), "Computing"
        )
        self.picture_wanted.emit()

    def _reveal(self, widget: QWidget) -> None:
        widget.show()
        call_later(30, widget, lambda: self._scroll.ensureWidgetVisible(widget, 0, _MARGIN))

    def _update_buttons(self) -> None:
        if self._attempt.hints < len(self.hints) and not self._body.isHidden():
            self._hint.setEnabled(True)
        else:
            self.disable(self._hint)
        for index, part in enumerate(self.question.parts):
            attempt = self._book.get(part.name)
            self.parts.setTabText(index, f"{part.label} {progress_mark([attempt.verdict])}".strip())

    def save(self) -> None:
        self._save_soon.stop()
        self._book.put(self.part.name, self._attempt)
        self._update_buttons()
        self.saved.emit()

    def shut(self) -> None:
        self._is_waiting = False
        self.save()
        self.verdict.clear()
        self._typesetter.close()
        self._previewer.close()
