"""The three ways to give an answer: typing it, choosing it, and putting a proof together.

Each editor holds its answer as the text that `course.attempts.judge` reads.
"""

import re
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPixmap, QTextCursor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from mlchalk.engine.course.questions import Part
from mlchalk.engine.grading.proofs import Choice, Proof
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.gui.panels.verdict_box import AnswerField
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import ToolButton, column, label, row, set_names
from mlchalk.gui.widgets.keys import native
from mlchalk.gui.widgets.typeset_label import TypesetLabel

Typeset = Mapping[str, tuple[QPixmap, str]]  # by letter or number: a picture, and its text
_MARK = Qt.ItemDataRole.UserRole
_MAX_LINES = 8  # past this, the field scrolls
_PLACEHOLDERS = {
    "formula": "Plain text, Unicode, LaTeX or numpy. For a derivation, join lines with =",
    "numbers": "A number, arithmetic, a list or a table",
    "picture": "Answer on the figure, or type here",
    "big-O": "O( )",
    "range": "An interval, or inequalities",
}


class Editor(QWidget):
    edited = Signal()
    submitted = Signal()
    moved_to = Signal()  # the keyboard is on another step or option

    @property
    def entries(self) -> dict[str, str]:
        """The markup of each step or option, by its letter or number."""
        return {}

    def text(self) -> str:
        raise NotImplementedError

    def current_place(self) -> QRect | None:
        """Where the step or option is that the keyboard is on, in the editor's coordinates."""
        entries = self.focusWidget()
        if not isinstance(entries, QListWidget) or entries.currentRow() < 0:
            return None
        place = entries.visualItemRect(entries.currentItem())
        return place.translated(entries.viewport().mapTo(self, QPoint()))

    def show_entries(self, typeset: Typeset) -> None:
        """Show the `entries`, now that they are typeset."""

    def mark(self, found: Diagnosis | None) -> None:
        """Point to where the answer first fails, or with None stop pointing."""


def make_editor(part: Part, text: str) -> Editor:
    if isinstance(part.answer, Proof):
        return ProofEditor(part.answer, text)
    if isinstance(part.answer, Choice):
        return ChoiceEditor(part.answer, text)
    return TextEditor(part.form, text)


class _GrowingField(AnswerField):
    """It grows with its text, so that the lines of a derivation are all in sight."""

    def __init__(self, placeholder: str, height: int) -> None:
        super().__init__("course-answer", placeholder, height)
        self._least_height = height
        self.document().documentLayout().documentSizeChanged.connect(self._fit_text)

    def restyle(self, style: Style) -> None:
        super().restyle(style)
        self._least_height = self.minimumHeight()
        self._fit_text()

    def _fit_text(self) -> None:
        lines = min(self.document().lineCount(), _MAX_LINES)
        self.setFixedHeight(
            max(self._least_height, round((lines + 1.4) * self.fontMetrics().lineSpacing()))
        )


class TextEditor(Editor):
    """A field, and under it the answer as it is understood, or what stops it being read."""

    def __init__(self, form: str, text: str, height: int | None = None) -> None:
        super().__init__()
        height = height or (52 if form in ("big-O", "range") else 70)
        self.field = _GrowingField(_PLACEHOLDERS[form], height)
        self.field.setPlainText(text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.field.textChanged.connect(self.edited)
        self.field.submitted.connect(self.submitted)
        self.preview, self.problem = TypesetLabel("preview"), label(role="muted", wrap=True)
        self.setFocusProxy(self.field)
        self.setLayout(column(self.field, self.preview, self.problem, gap=2))
        self.show_problem("")

    def text(self) -> str:
        return self.field.toPlainText()

    def show_preview(self, pixmap: QPixmap) -> None:
        self.preview.show_picture(pixmap, "Your answer, typeset")
        self.preview.show()
        self.problem.hide()

    def show_problem(self, problem: str) -> None:
        self.preview.hide()
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


class _EntryList(QListWidget):
    """Typeset entries, one under another. It is as tall as they are, and never scrolls."""

    key_used = Signal()

    def __init__(self, name: str, title: str, tip: str) -> None:
        super().__init__()
        set_names(self, name, title, tip)
        self.setProperty("role", "entries")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self._style = Style()

    def restyle(self, style: Style) -> None:
        self._style = style

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        self.key_used.emit()

    @property
    def marks(self) -> list[str]:
        return [self.item(index).data(_MARK) for index in range(self.count())]

    def fill(self, marks: Sequence[str], typeset: Typeset) -> None:
        current = self.currentRow()
        self.blockSignals(True)
        self.clear()
        for mark in marks:
            item = QListWidgetItem(mark, self)
            item.setData(_MARK, mark)
            item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setForeground(self._style.colour("muted"))
            pixmap, text = typeset.get(mark, (QPixmap(), ""))
            item.setData(Qt.ItemDataRole.DecorationRole, pixmap)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{mark}. {text}")
            height = pixmap.deviceIndependentSize().toSize().height()
            item.setSizeHint(QSize(0, max(height, self._style.px(20)) + self._style.px(8)))
        self.setCurrentRow(min(current, len(marks) - 1))
        self.blockSignals(False)
        heights = [self.item(index).sizeHint().height() for index in range(self.count())]
        self.setFixedHeight(max(sum(heights), self._style.px(30)) + 2 * self.frameWidth())


class _OptionList(_EntryList):
    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would make the first row current unseen, and Down would then skip it."""
        self.update()


class ChoiceEditor(Editor):
    def __init__(self, choice: Choice, text: str) -> None:
        super().__init__()
        self._groups = (choice.lettered, choice.numbered)
        self.lists = (
            _OptionList("options", "Your answer", "Choose one"),
            _OptionList("reasons", "Because", "Choose one"),
        )
        for entries, group in zip(self.lists, self._groups, strict=True):
            entries.fill(list(group), {})
            entries.setCurrentRow(next((i for i, mark in enumerate(group) if mark in text), -1))
            entries.itemSelectionChanged.connect(self.edited)
            entries.key_used.connect(self.moved_to)
        self.setFocusProxy(self.lists[0])
        self.setLayout(column(self.lists[0], label("Because", "heading"), self.lists[1]))

    @property
    def entries(self) -> dict[str, str]:
        return self._groups[0] | self._groups[1]

    def text(self) -> str:
        return " ".join(
            item.data(_MARK) for entries in self.lists for item in entries.selectedItems()
        )

    def show_entries(self, typeset: Typeset) -> None:
        for entries in self.lists:
            entries.fill(entries.marks, typeset)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submitted.emit()
        else:
            super().keyPressEvent(event)


class _StepList(_EntryList):
    """Space or Enter takes the current step out of the list, and Shift with an arrow moves it."""

    taken = Signal()
    shifted = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        keys = (
            Qt.Key.Key_Space,
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Delete,
            Qt.Key.Key_Backspace,
        )
        if event.key() in steps and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.shifted.emit(steps[Qt.Key(event.key())])
        elif event.key() in keys:
            self.taken.emit()
        else:
            super().keyPressEvent(event)
            return
        self.key_used.emit()


class _StepBank(_StepList):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click took a step, and the second must not take the one that moved up."""


class ProofEditor(Editor):
    def __init__(self, proof: Proof, text: str) -> None:
        super().__init__()
        self._steps = {letter: step.text for letter, step in proof.lettered.items()}
        self._typeset: Typeset = {}
        self._style = Style()
        self.proof = _StepList(
            "proof", "Your proof", native("Drag a step, or use Shift+arrows. Space takes it out")
        )
        self.bank = _StepBank(
            "steps", "Steps to choose from", "Click a step, or press Space, to add it"
        )
        self.proof.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.proof.model().rowsMoved.connect(self.edited)
        self.proof.shifted.connect(self._shift)
        self.proof.taken.connect(self._remove)
        self.proof.itemDoubleClicked.connect(self._remove)
        self.proof.key_used.connect(self.moved_to)
        self.bank.key_used.connect(self.moved_to)
        self.bank.taken.connect(self._add)
        self.bank.itemClicked.connect(self._add)
        tools = []
        for name, title, tip, action in (
            ("step-up", "Up", "Move the chosen step earlier", lambda: self._shift(-1)),
            ("step-down", "Down", "Move the chosen step later", lambda: self._shift(1)),
            ("step-out", "Take out", "Put the chosen step back", self._remove),
        ):
            tools.append(ToolButton(name, title, tip))
            tools[-1].clicked.connect(action)
        heading = row(label("Your proof", "heading"), None, *tools, gap=2)
        choose = label(
            "Click steps to add them. Some are false, or not needed.",
            "muted",
            wrap=True,
        )
        self.setFocusProxy(self.bank)
        self.setLayout(column(heading, self.proof, choose, self.bank, gap=4))
        self._arrange(
            [letter for letter in dict.fromkeys(re.findall("[A-Z]", text)) if letter in self._steps]
        )

    def restyle(self, style: Style) -> None:
        self._style = style

    @property
    def entries(self) -> dict[str, str]:
        return self._steps

    def text(self) -> str:
        return " ".join(self.proof.marks)

    def show_entries(self, typeset: Typeset) -> None:
        self._typeset = typeset
        self._arrange(self.proof.marks)

    def mark(self, found: Diagnosis | None) -> None:
        for index, letter in enumerate(self.proof.marks):
            is_wrong = found is not None and found.first_wrong_line == index + 1
            item = self.proof.item(index)
            item.setText(f"✗ {letter}" if is_wrong else letter)
            item.setForeground(self._style.colour("bad" if is_wrong else "muted"))
            if is_wrong:
                self.proof.setCurrentRow(index)

    def _arrange(self, chosen: list[str]) -> None:
        self.proof.fill(chosen, self._typeset)
        self.bank.fill([letter for letter in self._steps if letter not in chosen], self._typeset)

    def _add(self) -> None:
        if (index := self.bank.currentRow()) >= 0:
            self._arrange([*self.proof.marks, self.bank.marks[index]])
            self.edited.emit()

    def _remove(self) -> None:
        if (index := self.proof.currentRow()) >= 0:
            self._arrange([mark for i, mark in enumerate(self.proof.marks) if i != index])
            self.edited.emit()

    def _shift(self, by: int) -> None:
        chosen, index = self.proof.marks, self.proof.currentRow()
        if index >= 0 and 0 <= index + by < len(chosen):
            chosen.insert(index + by, chosen.pop(index))
            self._arrange(chosen)
            self.proof.setCurrentRow(index + by)
            self.edited.emit()
