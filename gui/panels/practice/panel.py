"""The Practice panel: it sets a problem or a prediction, which borrows the tab until it ends."""

import random
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from mlchalk.engine.grading import practice
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.panels.page import Page
from mlchalk.gui.session.tasks import Task, run_task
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

from .prediction import PredictionPanel
from .problem_panel import ProblemPanel
from .problem_view import title_of

_WELCOME = (
    "Problems here are small enough to work by hand. The tab hides its answers until you are done."
)
_MISSED, _OWN = "*practise-missed", "*next-own"  # commands in the list of kinds


class PracticePanel(QWidget):
    tried = Signal(object, str, int, object)  # a problem, its seed, a part, and its verdict or None
    wanted = Signal(str)  # the name of a command that crosses topics

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._plot_area = page, page.plot_area
        self.exercise: ProblemPanel | PredictionPanel | None = None
        self._last_seed = ""
        self._chooser = self._build_chooser()
        others = (
            button(name, title, tip, partial(self.wanted.emit, name))
            for name, title, tip in (
                ("mock-exam", "Mock exam…", "Timed, across topics, and marked at the end"),
                ("record", "My record…", "What you missed, and through which slip"),
            )
        )
        self._welcome = widget_of(column(label(_WELCOME, "muted", wrap=True), row(*others, None)))
        self._column = column(self._chooser, self._welcome, None, gap=10, margin=12)
        self.setLayout(self._column)
        page.store.given_back.connect(self._end)

    def _build_chooser(self) -> QWidget:
        topic = self._page.topic
        self._kind = combo_box()
        set_names(self._kind, "exercise", "Exercise", "A problem to work, or a prediction to make")
        self._kind.addItem("Mixed problems", None)
        for kind in topic.problems:
            self._kind.addItem(kind.title, kind.name)
        self._kind.addItem("What I missed, in any topic", _MISSED)
        for index, prediction in enumerate(topic.predictions):
            self._kind.addItem(f"Predict: {prediction.source}", index)
        self._kind.activated.connect(lambda: self._start())
        self._kind.view().setMinimumWidth(240)
        self._seed = QLineEdit(
            str(random.randrange(1, 10_000)), alignment=Qt.AlignmentFlag.AlignRight
        )
        set_names(self._seed, "problem-seed", "Seed", "The same seed gives the same problem")
        self._seed.setFixedWidth(58)
        self._seed.returnPressed.connect(self._start)
        new = button("new-problem", "New", "Set a new exercise", self._next, primary=True)
        return widget_of(row((self._kind, 1), label("Seed"), self._seed, new))

    @property
    def problem(self) -> ProblemPanel | None:
        return self.exercise if isinstance(self.exercise, ProblemPanel) else None

    @property
    def busy(self) -> bool:
        return self.problem is not None and self.problem.sheet.busy

    def _next(self) -> None:
        if self._seed.text().isdecimal() and self._seed.text() == self._last_seed:
            self._seed.setText(str(int(self._seed.text()[:15]) + 1))
        self._start(after=self.problem.drawn.kind if self.problem else None)

    def _start(self, after: str | None = None) -> None:
        """In a mix, the seed moves on until the kind is not the one that came `after`."""
        page, choice = self._page, self._kind.currentData()
        if choice in (_MISSED, _OWN):
            self.wanted.emit(choice[1:])
        elif isinstance(choice, int):
            prediction = page.topic.predictions[choice]
            own = (page.store.set_aside or page.store.now).state
            self._borrow(Snapshot(page.topic.name, page.topic.start(prediction.example, own)))
            self.exercise = PredictionPanel(prediction, self._plot_area)
            self._welcome.hide()
            self._column.insertWidget(1, self.exercise)
            restyle_children(self, page.theme)
        else:
            run_task(
                page.tasks, self._setting(choice, after), page.plot_area.refuse, "Setting a problem"
            )

    def _setting(self, kind: str | None, after: str | None) -> Task[None]:
        seed = practice.WorksheetOptions().changed({"seed": self._seed.text()}).seed
        topic = self._page.topic
        while not kind and topic.problems[1:] and practice.drawn_kind(topic, seed).name == after:
            seed += 1
        drawn = yield partial(practice.draw, topic, seed, kind=kind)
        self.show_drawn(drawn, seed)

    def show_drawn(self, drawn: PracticeProblem, seed: int, *, was_missed: bool = False) -> None:
        """Set a problem whose outcome goes in the record. If it `was_missed`, so is the next."""
        panel = self.show_problem(drawn, title_of(drawn.topic, drawn.kind))
        panel.tried.connect(partial(self.tried.emit, drawn, str(seed)))
        self._last_seed = str(seed)
        self._seed.setText(self._last_seed)
        if was_missed:
            self._kind.setCurrentIndex(self._kind.findData(_MISSED))

    def show_own(self, drawn: PracticeProblem, title: str) -> None:
        """Set a teacher's question, with the concealed tab as its picture."""
        self.show_problem(drawn, title, covers_tab=False)
        if self._kind.findData(_OWN) < 0:
            self._kind.addItem("This document's questions", _OWN)
        self._kind.setCurrentIndex(self._kind.findData(_OWN))

    def show_problem(
        self, drawn: PracticeProblem, title: str, *, covers_tab: bool = True
    ) -> ProblemPanel:
        page = self._page
        self._borrow(Snapshot(drawn.topic, drawn.state))
        panel = self.exercise = ProblemPanel(drawn, title, page, covers_tab=covers_tab)
        panel.header.addWidget(self._chooser)
        for each in (panel, panel.sheet.view):
            restyle_children(each, page.theme)
        page.set_question(panel)
        if covers_tab:
            page.cover_picture(panel.sheet.view)
        panel.sheet.focus_part(0)
        return panel

    def _borrow(self, snapshot: Snapshot) -> None:
        self._plot_area.borrow(snapshot, concealed=True)  # which ends any earlier exercise

    def _end(self) -> None:
        exercise, self.exercise = self.exercise, None
        if exercise is None:
            return
        if isinstance(exercise, ProblemPanel):
            exercise.shut()
            self._column.insertWidget(0, self._chooser)
            self._page.cover_picture(None)
            self._page.set_question(None)
            self._page.show_panel(self._page.practice)
        exercise.hide()
        exercise.deleteLater()
        self._welcome.show()

    def shut(self) -> None:
        if self.problem:
            self.problem.shut()
