"""The Practice panel: question, answer, diagnosis, hint, and then the worked solution."""

import random
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from mlchalk.engine.core.exercises import Prediction
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import (
    Item,
    button,
    column,
    label,
    restyle_children,
    row,
    set_names,
)
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.table import TableView

from .plot_area import PlotArea
from .verdict_box import AnswerField, VerdictBox

_WELCOME = (
    "Problems here are small enough to work by hand. The tab hides its answers until you are done."
)


class _Problem(QWidget):
    def __init__(
        self, drawn: practice.PracticeProblem, plot_area: PlotArea, worker: Worker
    ) -> None:
        super().__init__()
        self._plot_area, self.drawn, problem = plot_area, drawn, drawn.problem
        self._field = AnswerField("practice-answer", "Your answer")
        self._field.submitted.connect(self._check)
        self.verdict = VerdictBox()
        self._worker = worker
        self._field.textChanged.connect(self.verdict.clear)
        self.verdict.judged.connect(self._judged)
        steps = [f"{number}. {step}" for number, step in enumerate(problem.parts[0].solution, 1)]
        self.hint = label(f"Hint: {problem.parts[0].hints[0]}", "muted", wrap=True)
        self.solution = label(
            "\n\n".join([*steps, f"Answer: {show(drawn.blanks[0].right, 5)}"]), wrap=True
        )
        buttons = row(
            button("practice-check", "Check", "Judge your answer", self._check, primary=True),
            button("hint", "Hint", "A nudge that does not give the answer", self.hint.show),
            button("solution", "Solution", "Show the worked solution and the picture", self._solve),
            None,
        )
        given = [self._given(problem.given)] if problem.given else []
        items: tuple[Item, ...] = (
            label(problem.text, wrap=True),
            *given,
            self._field,
            buttons,
            self.verdict,
            self.hint,
            self.solution,
        )
        self.setLayout(column(*items, gap=8))
        self.hint.hide()
        self.solution.hide()

    def _given(self, table: Table) -> TableView:
        view = TableView("given", table.title, table.title)
        view.set_table(table)
        view.setFixedHeight(self._plot_area.view.theme.px(24 * (len(table.rows) + 1) + 12))
        return view

    def _check(self) -> None:
        self.verdict.judge(self._worker, partial(self.drawn.judge, 0, [self._field.toPlainText()]))

    def _judged(self, found: Diagnosis) -> None:
        if found.verdict == "correct":
            self._solve()

    def _solve(self) -> None:
        self.solution.show()
        self._plot_area.store.reset()
        self._plot_area.conceal(False)


class _Choices(QWidget):
    """The first of `texts` is the right one. They are shown shuffled."""

    def __init__(self, name: str, texts: Sequence[str]) -> None:
        super().__init__()
        self.group, rows = QButtonGroup(self), []
        for index, text in random.sample(list(enumerate(texts)), len(texts)):
            choice, words = QRadioButton(), label(text, wrap=True)
            set_names(choice, f"{name}-{index}", text, text)
            self.group.addButton(choice, index)
            words.mousePressEvent = lambda _, choice=choice: choice.click()  # type: ignore[method-assign,misc]
            rows.append(row(choice, (words, 1), gap=2))
        self.setLayout(column(*rows, gap=4))


class _Predict(QWidget):
    def __init__(self, prediction: Prediction, plot_area: PlotArea) -> None:
        super().__init__()
        self._prediction, self._plot_area = prediction, plot_area
        self._options, self._reasons = (
            _Choices("option", prediction.options),
            _Choices("reason", prediction.reasons),
        )
        self.outcome = label(wrap=True)
        see = button(
            "see",
            "See what happens",
            "Judge your prediction, and show the picture",
            self._see,
            primary=True,
        )
        items = (
            label(prediction.text, wrap=True),
            self._options,
            label("Because", "heading"),
            self._reasons,
        )
        self.setLayout(column(*items, row(see, None), self.outcome, gap=8))

    def _see(self) -> None:
        option, reason, right = (
            self._options.group.checkedId(),
            self._reasons.group.checkedId(),
            self._prediction,
        )
        if min(option, reason) < 0:
            self.outcome.setText("Choose an answer and a reason first.")
            return
        if option:
            verdict = f"No. The answer is “{right.options[0]}”."
        else:
            verdict = (
                f"The right answer, but the reason is “{right.reasons[0]}”."
                if reason
                else "Right, and for the right reason."
            )
        self.outcome.setText(f"{verdict}\n\n{right.explanation}")
        self._plot_area.conceal(False)


class PracticePanel(QWidget):
    def __init__(self, plot_area: PlotArea, worker: Worker) -> None:
        super().__init__()
        self._plot_area, self._worker = plot_area, worker
        self._kind = combo_box()
        set_names(self._kind, "exercise", "Exercise", "A problem to work, or a prediction to make")
        kinds = plot_area.topic.problems
        self._kind.addItem("A problem of any kind" if kinds[1:] else "A problem", None)
        for kind in kinds if kinds[1:] else ():
            self._kind.addItem(kind.title, kind.name)
        for index, prediction in enumerate(plot_area.topic.predictions):
            self._kind.addItem(f"Predict: {prediction.source}", index)
        self._kind.activated.connect(self._start)
        self._kind.view().setMinimumWidth(220)
        self._seed = QLineEdit(
            str(random.randrange(1, 10_000)), alignment=Qt.AlignmentFlag.AlignRight
        )
        set_names(self._seed, "problem-seed", "Seed", "The same seed gives the same problem")
        self._seed.setFixedWidth(58)
        self._seed.returnPressed.connect(self._start)
        self.exercise: QWidget = label(_WELCOME, "muted", wrap=True)
        new = button("new-problem", "New", "Set a new exercise", self._next, primary=True)
        self._end = button(
            "end-practice", "End", "Go back to your own work on this tab", plot_area.store.give_back
        )
        self._end.hide()
        plot_area.store.given_back.connect(self._welcome)
        self._column = column(
            row((self._kind, 1), label("Seed"), self._seed, new),
            self.exercise,
            row(self._end, None),
            None,
            gap=10,
            margin=12,
        )
        self.setLayout(self._column)

    def _next(self) -> None:
        if isinstance(self.exercise, _Problem) and self._seed.text().isdecimal():
            self._seed.setText(str(int(self._seed.text()[:15]) + 1))
        self._start()

    def _start(self) -> None:
        plot_area, index = self._plot_area, self._kind.currentData()
        if not isinstance(index, int):
            run_task(self._worker, self._set_problem(index), plot_area.refuse, "Setting a problem")
            return
        prediction = plot_area.topic.predictions[index]
        state = plot_area.topic.start(
            prediction.example, (plot_area.store.set_aside or plot_area.store.now).state
        )
        self._show(_Predict(prediction, plot_area), Snapshot(plot_area.topic.name, state))

    def _set_problem(self, kind: str | None) -> Task[None]:
        seed = practice.WorksheetOptions().changed({"seed": self._seed.text()}).seed
        drawn = yield partial(practice.draw, self._plot_area.topic, seed, kind=kind)
        self._show(
            _Problem(drawn, self._plot_area, self._worker), Snapshot(drawn.topic, drawn.state)
        )

    def _welcome(self) -> None:
        self._replace(label(_WELCOME, "muted", wrap=True))
        self._end.hide()

    def _show(self, exercise: QWidget, snapshot: Snapshot) -> None:
        self._plot_area.borrow(snapshot, concealed=True)
        self._replace(exercise)
        self._end.show()

    def _replace(self, exercise: QWidget) -> None:
        self._column.replaceWidget(self.exercise, exercise)
        self.exercise.hide()
        self.exercise.deleteLater()
        self.exercise = exercise
        restyle_children(self, self._plot_area.view.theme)
