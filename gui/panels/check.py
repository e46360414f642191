"""The Check panel: type an answer, and learn whether it is right, or which slip made it wrong."""

import html
from collections.abc import Collection
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.grading.checking import check
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.scale import Axis
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import button, column, label, named, row, set_property
from mlchalk.gui.widgets.controls import combo_box

from .plot_area import PlotArea

_MAX_ENTRIES_SHOWN = 12
_ROLES = {"correct": "good", "close": "gold", "undecided": "gold"}  # the others are "bad"


class AnswerField(QPlainTextEdit):
    submitted = Signal()

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        named(self, name, "Your answer", "Enter checks it, and Shift+Enter starts a new line")
        self.setPlaceholderText(hint)
        self.setTabChangesFocus(True)

    def restyle(self, style: Style) -> None:
        self.setFixedHeight(style.px(52))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        else:
            super().keyPressEvent(event)


class VerdictBox(QWidget):
    """Judges an answer on a worker, and shows the diagnosis."""

    judged = Signal(object)

    def __init__(self, plot_area: PlotArea, worker: Worker) -> None:
        super().__init__()
        self._topic, self._worker = plot_area.topic, worker
        self._asked = 0
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.read_as, self.details = label(wrap=True), label(wrap=True)
        self.read_as.setTextFormat(Qt.TextFormat.RichText)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._style = Style()
        self.setLayout(column(self.read_as, self.text, self.details))

    def restyle(self, style: Style) -> None:
        self._style = style

    @property
    def message(self) -> str:
        return f"{self.text.text()}\n{self.details.text()}".strip()

    def show_diagnosis(self, found: Diagnosis) -> None:
        """Show the answer as it was read, with wrong entries marked, and then the verdict."""
        headline, _, details = found.message.partition("\n")
        self.say(headline, _ROLES.get(found.verdict, "bad"))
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

    def judge(
        self, state: Settings, output: str, typed: str, ruled_out: Collection[str] = ()
    ) -> None:
        def task(asked: int) -> Task[None]:
            found = yield partial(check, self._topic, state, output, typed, ruled_out)
            if asked == self._asked:
                self.show_diagnosis(found)
                self.judged.emit(found)

        self.say("Checking…", "muted")
        run_task(self._worker, task(self._asked), lambda why: self.say(why, "bad"), "Checking")

    def say(self, text: str = "", role: str = "") -> None:
        self._asked += 1
        self.text.setText(text)
        self.details.clear()
        self.details.hide()
        self.read_as.hide()
        self.setVisible(bool(text))
        set_property(self.text, "role", role)


class CheckPanel(QWidget):
    def __init__(self, plot_area: PlotArea, worker: Worker) -> None:
        super().__init__()
        self._plot_area, self._topic, self._worker = plot_area, plot_area.topic, worker
        self._shown: object = None
        self._question = combo_box()
        named(self._question, "question", "Question", "A course question brings its own settings")
        for index, question in enumerate(self._topic.questions):
            self._question.addItem(f"{question.source}: {question.asks}", index)
        self._question.addItem("Any quantity, at the current settings", "current")
        self._output = combo_box()
        named(self._output, "quantity", "Quantity", "What your answer is the value of")
        for name, output in self._topic.result.outputs().items():
            self._output.addItem(output.label, name)
        for box in (self._question, self._output):
            box.activated.connect(self._show_question)
            box.view().setMinimumWidth(480)
        self.settings, self.answer = label(role="muted", wrap=True), label(wrap=True)
        self._field = AnswerField("answer", "A number, arithmetic, a list or a table")
        self._field.submitted.connect(self._check)
        self.verdict = VerdictBox(plot_area, worker)
        self.verdict.judged.connect(self._overlay)
        self.curves = Plot("Your curve and ours", Axis("step", whole=True), "value")
        self.curves.setFixedHeight(230)
        self._ours, self._yours = (
            Curve(self.curves, "ours"),
            Curve(self.curves, "yours", role="negative", dash="dash"),
        )
        self._parting = Line(self.curves, "first parts", role="bad", dash="dot", width=1.5)
        buttons = row(
            button(
                "check", "Check", "Judge the answer to the digits typed", self._check, primary=True
            ),
            button("reveal", "Show the answer", "Give the right answer away", self._reveal),
            None,
        )
        self._closed = label("Check is closed while a practice question is open.", wrap=True)
        items = (
            self._closed,
            self._question,
            self._output,
            self.settings,
            self._field,
            buttons,
            self.verdict,
            self.answer,
            self.curves,
        )
        self.setLayout(column(*items, None, gap=8, margin=12))
        plot_area.drawn.connect(self._show_question)
        self._show_question()

    def _asked(self) -> tuple[Settings, str]:
        state = self._plot_area.store.state
        if self._question.currentData() == "current":
            return state, self._output.currentData()
        question = self._topic.questions[self._question.currentData()]
        return self._topic.start(question.example, state), question.output

    def showEvent(self, event: QShowEvent) -> None:
        self._show_question()

    def _show_question(self) -> None:
        if self._shown and not self.isVisible():
            return
        self.setEnabled(not self._plot_area.concealed)
        self._closed.setVisible(self._plot_area.concealed)
        asked, is_current = self._asked(), self._question.currentData() == "current"
        if (asked, is_current) == self._shown:
            return
        self._shown = asked, is_current
        self._output.setVisible(is_current)
        described = "; ".join(
            f"{name}: {value[:80]}" for name, value in asked[0].described().items()
        )
        whose = (
            "At the current settings."
            if is_current
            else f"{self._question.currentText().rstrip('.')}. At the question's own settings."
        )
        self.settings.setText(f"{whose}\n{described}")
        self.verdict.say()
        self.answer.hide()
        self.curves.hide()

    def _check(self) -> None:
        self.curves.hide()
        self.verdict.judge(*self._asked(), self._field.toPlainText())

    def _reveal(self) -> None:
        def task(state: Settings, output: str) -> Task[None]:
            value = yield lambda: show(getattr(self._topic.result(state), output), 6)[:2000]
            if (state, output) == self._asked():
                self.answer.setText(f"The answer is {value}.")
                self.answer.show()

        run_task(
            self._worker,
            task(*self._asked()),
            lambda why: self.verdict.say(why, "bad"),
            "Computing",
        )

    def _overlay(self, found: Diagnosis) -> None:
        if (
            (curves := found.curves) is None
            or curves.parts_at is None
            or found.verdict == "correct"
        ):
            return
        both = np.array([*curves.right, *curves.typed])
        self.curves.set_axes(y=Axis("value", log=bool((both > 0).all())))
        for curve, values in ((self._ours, curves.right), (self._yours, curves.typed)):
            curve.set(curves.first_step + np.arange(len(values)), values)
        self._parting.vertical(curves.parts_at)
        self.curves.fit([0, len(curves.right)], both)
        self.curves.reframe()
        self.curves.show()
