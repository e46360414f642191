"""The Check panel: type any quantity or drop a program's run, and learn what went wrong."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.course import PAPERS, questions
from mlchalk.engine.grading.checking import check
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.chalk_file import is_saved_file
from mlchalk.gui.plots.comparison import ComparisonPlot
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import (
    button,
    column,
    label,
    restyle_children,
    row,
    set_names,
    widget_of,
)
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.drops import local_files

from .plot_area import PlotArea
from .verdict_box import AnswerField, VerdictBox

if TYPE_CHECKING:
    from .run_check import RunCheck


class Draft(NamedTuple):
    """What the user has chosen and typed in the panel."""

    kind: int
    quantity: int
    answer: str
    run: tuple[list[Path], dict[str, str]] | None  # its files, and the arrays chosen for roles


class CheckPanel(QWidget):
    question_wanted = Signal(str)  # the name of a part of a course question
    view_wanted = Signal(object)  # the widget to show in place of the picture, or None

    def __init__(self, plot_area: PlotArea, worker: Worker) -> None:
        super().__init__()
        self._plot_area, self._topic, self._worker = plot_area, plot_area.topic, worker
        self._shown: object = None
        self.run: RunCheck | None = None
        self._output = combo_box()
        set_names(self._output, "quantity", "Quantity", "What your answer is the value of")
        for name, output in self._topic.result.outputs().items():
            self._output.addItem(output.label, name)
        self._output.activated.connect(self._show_quantity)
        self._output.view().setMinimumWidth(400)
        self.settings, self.answer = label(role="muted", wrap=True), label(wrap=True)
        self.verdict = VerdictBox()
        self.verdict.judged.connect(self._overlay)
        self._field = AnswerField("answer", "A number, arithmetic, a list or a table")
        self._field.submitted.connect(self._check)
        self._field.textChanged.connect(self.verdict.clear)
        self.curves = ComparisonPlot()
        self.curves.setFixedHeight(230)
        buttons = row(
            button(
                "check", "Check", "Judge the answer to the digits typed", self._check, primary=True
            ),
            button("reveal", "Show the answer", "Give the right answer away", self._reveal),
            None,
        )
        self._closed = label("Check is closed while a practice question is open.", wrap=True)
        items = (self._output, self.settings, self._field, buttons, self.verdict, self.answer)
        self._answers = widget_of(column(*items, self.curves, None, self._build_questions(), gap=8))
        self._layout = column(
            self._closed, self._build_kinds(), (self._answers, 1), gap=8, margin=12
        )
        self.setLayout(self._layout)
        plot_area.drawn.connect(self._show_quantity)
        self._show_quantity()

    def _build_kinds(self) -> QWidget:
        self._kind = combo_box()
        set_names(self._kind, "check-kind", "What to check", "An answer, or a program's arrays")
        self._kind.addItem("Check an answer", "answer")
        self._kind.addItem("Check my program", "run")
        self._kind.currentIndexChanged.connect(self._show_kind)
        has_program = topics.has_program(self._topic.name)
        self.setAcceptDrops(has_program)
        if not has_program:
            self._kind.hide()
        return self._kind

    def _show_kind(self) -> None:
        is_run = self._kind.currentData() == "run"
        if is_run and self.run is None:
            from .run_check import RunCheck

            self.run = RunCheck(self._plot_area)
            self.run.view_wanted.connect(self.view_wanted)
            self._layout.addWidget(self.run, 1)
            restyle_children(self.run, self._plot_area.view.theme)
        self._answers.setVisible(not is_run)
        if self.run:
            self.run.setVisible(is_run)

    def draft(self) -> Draft:
        run = (self.run.paths, self.run.chosen) if self.run and self.run.paths else None
        answer = self._field.toPlainText()
        return Draft(self._kind.currentIndex(), self._output.currentIndex(), answer, run)

    def restore(self, draft: Draft) -> None:
        if draft.run:
            self.open_run(*draft.run)
        self._kind.setCurrentIndex(draft.kind)
        self._output.setCurrentIndex(draft.quantity)
        self._field.setPlainText(draft.answer)

    def open_run(self, paths: Sequence[Path], chosen: dict[str, str] | None = None) -> None:
        self._kind.setCurrentIndex(self._kind.findData("run"))
        assert self.run is not None
        self.run.open(paths, chosen)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        files = local_files(event.mimeData())
        event.setAccepted(bool(files) and not is_saved_file(files[0]))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_run(local_files(event.mimeData()))

    def _build_questions(self) -> QWidget:
        box = combo_box()
        set_names(
            box, "question", "Course questions", "Answer one in the form that the paper asks for"
        )
        box.setPlaceholderText("Go to a course question on this topic…")
        for name in PAPERS:
            for question in questions.paper(name):
                if question.parts[0].topic == self._topic.name:
                    box.addItem(f"{question.heading}: {question.title}", question.parts[0].name)

        def chosen() -> None:
            name = box.currentData()
            box.setCurrentIndex(-1)
            self.question_wanted.emit(name)

        box.activated.connect(chosen)
        return box

    def _asked(self) -> tuple[Settings, str]:
        return self._plot_area.store.state, self._output.currentData()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_quantity()

    def _show_quantity(self) -> None:
        if self._shown and not self.isVisible():
            return
        self.setEnabled(not self._plot_area.concealed)
        self._closed.setVisible(self._plot_area.concealed)
        if (asked := self._asked()) == self._shown:
            return
        self._shown = asked
        described = "; ".join(
            f"{name}: {value[:80]}" for name, value in asked[0].described().items()
        )
        self.settings.setText(f"At the current settings. {described}")
        self.verdict.clear()
        self.answer.hide()
        self.curves.hide()

    def _check(self) -> None:
        self.curves.hide()
        text, shown = self._field.toPlainText(), self._plot_area.result
        self.verdict.judge(
            self._worker, partial(check, self._topic, *self._asked(), text, computed=shown)
        )

    def _reveal(self) -> None:
        def task(state: Settings, output: str) -> Task[None]:
            value = yield lambda: show(getattr(self._topic.result(state), output), 6)[:2000]
            if (state, output) == self._asked():
                self.answer.setText(f"The answer is {value}.")
                self.answer.show()

        run_task(
            self._worker,
            task(*self._asked()),
            lambda why: self.verdict.set_text(why, "bad"),
            "Computing",
        )

    def _overlay(self, found: Diagnosis) -> None:
        curves = found.curves
        if curves and curves.parts_at is not None and found.verdict != "correct":
            self.curves.show_steps(curves.right, curves.typed, curves.first_step, curves.parts_at)
            self.curves.show()
