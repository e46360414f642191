"""The field that an answer is typed in, and the box that shows its verdict."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, label, set_names, set_property
from mlchalk.gui.widgets.keys import native

_MAX_ENTRIES_SHOWN = 12
_ROLES = {"correct": "good", "close": "gold", "undecided": "gold"}  # the others are "bad"


class AnswerField(QPlainTextEdit):
    submitted = Signal()

    def __init__(self, name: str, hint: str, height: int = 52) -> None:
        super().__init__()
        set_names(
            self, name, "Your answer", native("Enter checks it, and Shift+Enter starts a new line")
        )
        self.setPlaceholderText(hint)
        self.setTabChangesFocus(True)
        self._height = height

    def restyle(self, style: Style) -> None:
        self.setFixedHeight(style.px(self._height))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        else:
            super().keyPressEvent(event)


class VerdictBox(QWidget):
    """Runs a check on a worker, and shows its diagnosis."""

    judged = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._asked = 0  # counts messages, so that a late verdict never replaces a newer one
        self._style = Style()
        self.read_as, self.headline, self.details = (label(wrap=True) for _ in range(3))
        self.read_as.setTextFormat(Qt.TextFormat.RichText)
        self.headline.setObjectName("verdict")
        for each in (self.headline, self.details):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.read_as, self.headline, self.details, gap=4))
        self.clear()

    def restyle(self, style: Style) -> None:
        self._style = style

    @property
    def message(self) -> str:
        return f"{self.headline.text()}\n{self.details.text()}".strip()

    def judge(self, worker: Worker, check: Callable[[], Diagnosis]) -> None:
        def task() -> Task[None]:
            found = yield check
            if asked == self._asked:
                self.show_diagnosis(found)
                self.judged.emit(found)

        def refused(why: str) -> None:
            if asked == self._asked:
                self.set_text(why, "bad")

        self.set_text("Checking…", "muted")
        asked = self._asked
        worker.busy_changed.connect(self._drop_if_cancelled, Qt.ConnectionType.UniqueConnection)
        run_task(worker, task(), refused, "Checking")

    def _drop_if_cancelled(self) -> None:
        worker = self.sender()
        if isinstance(worker, Worker) and not worker.running and self.message == "Checking…":
            self.set_text("The check was cancelled.", "muted")

    def show_diagnosis(self, found: Diagnosis) -> None:
        """Show the answer as it was read, with wrong entries marked, and then the verdict."""
        headline, _, details = found.message.partition("\n")
        self.set_text(headline, _ROLES.get(found.verdict, "bad"))
        entries = [html.escape(entry) for entry in found.read_as[:_MAX_ENTRIES_SHOWN]]
        for number in found.wrong_entries if len(entries) > 1 else ():
            if number <= len(entries):
                colour = self._style.palette["bad"]
                entries[number - 1] = f'<b style="color:{colour}">✗&nbsp;{entries[number - 1]}</b>'
        more = ", …" if found.read_as[_MAX_ENTRIES_SHOWN:] else ""
        self.read_as.setText(f"Read as {', '.join(entries)}{more}")
        self.read_as.setVisible(bool(entries))
        self.details.setText(details)
        self.details.setVisible(bool(details))

    def set_text(self, text: str, role: str = "") -> None:
        self._asked += 1
        self.headline.setText(text)
        self.details.clear()
        self.details.hide()
        self.read_as.hide()
        self.setVisible(bool(text))
        set_property(self.headline, "role", role)

    def clear(self) -> None:
        """Call this when the answer is edited, since the verdict was on the old one."""
        self.set_text("")
