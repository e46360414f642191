"""Practice on one problem: verdicts, hints that get stronger, solutions, and then the picture."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from mlchalk.engine.grading.practice import PracticeProblem, letter
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.gui.panels.page import Page
from mlchalk.gui.widgets.buttons import button, column, row

from .answer_sheet import AnswerSheet

_COVERED = "Work this on paper. The tab's picture comes back when every part is done."


class ProblemPanel(QWidget):
    """It stands beside a borrowed and concealed tab, whose picture its view may cover."""

    tried = Signal(int, object)  # a part's index, and its verdict or None for giving up

    def __init__(self, drawn: PracticeProblem, title: str, page: Page, *, covers_tab: bool) -> None:
        super().__init__()
        self.drawn, self._page, self._covers_tab = drawn, page, covers_tab
        self.sheet = AnswerSheet(drawn, title, holds_view=not covers_tab)
        self.sheet.view.note.setText(_COVERED)
        self._done: set[int] = set()  # the parts that are right, or whose solution is shown
        self.sheet.edited.connect(self._edited)
        self.sheet.submitted.connect(self._check)
        self.sheet.moved.connect(self._update_buttons)
        for index, box in enumerate(self.sheet.boxes):
            box.verdict.judged.connect(partial(self._judged, index))
        self._check_button = button(
            "practice-check",
            "Check",
            "Judge your answer to this part (Enter)",
            lambda: self._check(self.sheet.current),
            primary=True,
        )
        self._hint = button("hint", "Hint", "Each hint is stronger than the last", self._take_hint)
        self._solve = button("solution", "Solution", "Give this part's answer away", self._give_up)
        self.picture = button(
            "practice-picture", "Tab's picture", "Show this problem on the tab", self._show_picture
        )
        self.picture.setCheckable(True)
        buttons = (self._check_button, self._hint, self._solve, self.picture)
        for each in buttons:  # a click leaves the keyboard in the answer
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        end = button(
            "end-practice", "End", "Go back to your own work on this tab", page.store.give_back
        )
        self.header = column(margin=8)
        footer = row(*buttons, None, end, gap=4, margin=8)
        self.setLayout(column(self.header, (self.sheet, 1), footer, gap=0))
        self.picture.setVisible(covers_tab)
        self._update_buttons()

    @property
    def is_finished(self) -> bool:
        return len(self._done) == len(self.sheet.boxes)

    @property
    def _first_open(self) -> int:
        return min(set(range(len(self.sheet.boxes) + 1)) - self._done)

    @property
    def _to_solve(self) -> int:
        """A solution uses the earlier answers, so it waits until those parts are done."""
        return min(self.sheet.current, self._first_open)

    def _edited(self, index: int) -> None:
        """Later verdicts may rest on this answer, so they go too, unless their parts are closed."""
        for later, box in enumerate(self.sheet.boxes[index:], index):
            if not box.field.isReadOnly():
                box.verdict.clear()
                self._done.discard(later)
        self._update_buttons()

    def _check(self, index: int) -> None:
        box = self.sheet.boxes[index]
        if box.field.isReadOnly():
            self._go_on(index)
        elif not box.editor.text().strip():
            box.verdict.set_text("Give an answer first.", "muted")
        else:
            box.editor.problem.hide()
            box.verdict.judge(
                self._page.tasks, partial(self.drawn.judge, index, self.sheet.answers)
            )
            self.sheet.bring_into_sight(box.verdict)

    def _judged(self, index: int, found: Diagnosis) -> None:
        if found.verdict != "undecided":
            self.tried.emit(index, found)
        if found.verdict == "correct":
            self._done.add(index)
            if not found.is_carried:
                self.sheet.close_part(index)
            self._go_on(index)
            self._finish_if_done()

    def _go_on(self, index: int) -> None:
        count = len(self.sheet.boxes)
        later = ((index + step) % count for step in range(1, count))
        if index == self.sheet.current:
            self.sheet.focus_part(next((i for i in later if i not in self._done), index))

    def _take_hint(self) -> None:
        hint = next(each for each in self.sheet.boxes[self.sheet.current].hints if each.isHidden())
        hint.show()
        self.sheet.bring_into_sight(hint)
        self._update_buttons()

    def _give_up(self) -> None:
        index = self._to_solve
        if index not in self._done:
            self.tried.emit(index, None)
        self._done.add(index)
        self.sheet.show_solution(index)
        self._go_on(index)
        self.sheet.bring_into_sight(self.sheet.boxes[index].solution)
        self._finish_if_done()

    def _finish_if_done(self) -> None:
        """Until now, one part's solution or the tab's results could give another part away."""
        if self.is_finished and self._page.plot_area.concealed:
            for index in range(len(self.sheet.boxes)):
                self.sheet.show_solution(index)
            self.sheet.view.note.clear()
            self._page.store.reset()
            self._page.plot_area.conceal(False)
            if self._covers_tab and self.sheet.view.plot is None:
                self.picture.setChecked(True)
                self._show_picture()
        self._update_buttons()

    def _show_picture(self) -> None:
        is_shown = self.picture.isChecked()
        self.sheet.view.make_room(is_shown)
        self._page.plot_area.setVisible(is_shown)

    def _update_buttons(self) -> None:
        boxes, current = self.sheet.boxes, self.sheet.current
        is_open = not boxes[current].field.isReadOnly()
        self._enable(self._check_button, is_open)
        self._enable(self._hint, is_open and any(h.isHidden() for h in boxes[current].hints))
        self._enable(self._solve, boxes[self._to_solve].solution.isHidden())
        self._enable(self.picture, self.is_finished)
        if boxes[1:]:
            self._check_button.setText(f"Check ({letter(current)})")
            self._solve.setText(f"Solution ({letter(self._to_solve)})")

    def _enable(self, control: QPushButton, is_enabled: bool) -> None:
        """Qt would pass a spent button's focus to the next one, where Space gives more away."""
        if control.hasFocus() and not is_enabled:
            self.sheet.boxes[self.sheet.current].field.setFocus()
        control.setEnabled(is_enabled)

    def shut(self) -> None:
        tasks = self._page.tasks
        if tasks.running and tasks.running.title == "Checking":
            tasks.cancel()
        self.sheet.shut()
