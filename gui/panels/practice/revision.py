"""The window's commands that cross topics: the mock exam, the record and own questions."""

import random
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.exam_file import ExamFile, Sitting
from mlchalk.engine.output.own_questions import as_problem
from mlchalk.engine.output.practice_record import Record, outcome
from mlchalk.gui.panels.page import Page
from mlchalk.gui.panels.workspace import Workspace
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.dialog import Dialog

from .exam_setup import ExamSetup
from .exam_window import ExamWindow
from .panel import PracticePanel
from .record_dialog import RecordDialog


class Revision(QObject):
    """`clear_tabs` ends any presentation or course question, so that a problem can have a tab."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        preferences: Preferences,
        clear_tabs: Callable[[], object],
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._clear_tabs = window, workspace, clear_tabs
        self.record, self._exam_file = Record(preferences.folder), ExamFile(preferences.folder)
        self.panels: dict[Page, PracticePanel] = {}
        self._worker, self._own_index = Worker(self), 0
        self._waiting: int | None = None  # the own question whose corpus is being asked for
        workspace.replacing.connect(self._stop_waiting)
        workspace.page_dropped.connect(self._drop_panel)
        self.dialog: Dialog | None = None  # only one is open at a time

    @property
    def busy(self) -> bool:
        parts = (self.dialog, *self.panels.values())
        return bool(self._worker.running) or any(getattr(part, "busy", False) for part in parts)

    def build_panel(self, page: Page) -> PracticePanel:
        panel = self.panels[page] = PracticePanel(page)
        commands: dict[str, Callable[[], None]] = {
            "mock-exam": self.set_exam,
            "record": self.show_record,
            "practise-missed": self.practise_missed,
            "next-own": lambda: self.answer_own(self._own_index + 1),
        }
        panel.wanted.connect(lambda name: commands[name]())
        panel.tried.connect(self._add_to_record)
        return panel

    def _drop_panel(self, page: Page) -> None:
        if panel := self.panels.pop(page, None):
            panel.shut()

    def _open_panel(self, topic: str) -> PracticePanel:
        """End the exercise that is in sight, and bring a topic's Practice panel to the front."""
        self._clear_tabs()
        for page in (self._workspace.page, self._workspace.open_tab(topic)):
            page.store.give_back()
        page.show_panel(page.practice)
        return self.panels[page]

    def _add_to_record(
        self, drawn: PracticeProblem, seed: str, part: int, found: Diagnosis | None
    ) -> None:
        try:
            self.record.add([outcome(drawn, seed, part, found)])
        except InputError as error:
            self._workspace.page.announce(f"This is not in your record. {error}")
        if isinstance(self.dialog, RecordDialog):
            self.dialog.refresh()

    def _close_dialog(self) -> None:
        if self.dialog:
            self.dialog.reject()

    def open_dialog(self, dialog: Dialog, width: int, height: int = 0) -> None:
        def forget() -> None:
            if self.dialog is dialog:
                self.dialog = None

        self._close_dialog()
        self.dialog = dialog
        dialog.finished.connect(forget)
        dialog.open_styled(self._workspace.theme, width, height)

    def set_exam(self) -> None:
        self._close_dialog()
        setup = ExamSetup(self._window, self._exam_file.read(), self._workspace.page.topic.name)
        setup.ready.connect(self._sit)
        self.open_dialog(setup, 560)

    def _sit(self, sitting: Sitting, problems: list[PracticeProblem]) -> None:
        theme = self._workspace.theme
        window = ExamWindow(self._window, sitting, problems, self._exam_file, self.record, theme)
        window.practice_wanted.connect(self.practise_missed)
        self.open_dialog(window, 1280, 720)
        window.setGeometry(self._window.geometry())

    def show_record(self) -> None:
        dialog = RecordDialog(self._window, self.record, self._exam_file, self._workspace.theme)
        dialog.practice_wanted.connect(self.practise_missed)
        self.open_dialog(dialog, 640, 480)

    def practise_missed(self) -> None:
        def task() -> Task[None]:
            seed = random.randrange(10_000, 100_000)
            drawn = yield partial(self.record.next_problem, seed)
            self._open_panel(drawn.topic).show_drawn(drawn, seed, was_missed=True)

        self._close_dialog()
        page = self._workspace.page
        run_task(page.tasks, task(), page.plot_area.refuse, "Setting a problem")

    def answer_own(self, index: int) -> None:
        """Open one of the document's own questions. After the last comes the first."""
        questions, plot_area = self._workspace.questions, self._workspace.page.plot_area
        if not questions:
            plot_area.refuse("This document has no own questions.")
            return
        index %= len(questions)
        snapshot = questions[index].snapshot
        self._stop_waiting()
        if snapshot.lacks_data:  # its tab asks for the corpus, and `resume_own` then sets it
            self._clear_tabs()
            self._workspace.open_tab(snapshot.topic).store.replace_work(snapshot)
            self._waiting = index
            return

        def show(drawn: PracticeProblem) -> None:
            if not plot_area.store.set_aside:
                plot_area.conceal(False)
            self._own_index = index
            title = f"Question {index + 1} of {len(questions)}"
            self._open_panel(drawn.topic).show_own(drawn, title)

        def refuse(why: str) -> None:
            if not plot_area.store.set_aside:
                plot_area.conceal(False)
            plot_area.refuse(f"Question {index + 1} cannot be set. {why}")

        if not plot_area.store.set_aside:
            plot_area.conceal(True)  # the tab may be showing this very answer
        self._worker.submit(partial(as_problem, questions[index], index + 1), show, refuse)

    def resume_own(self) -> None:
        """Set the question that was waiting for a corpus, if that has now been found."""
        for index, each in enumerate(self._workspace.questions):
            if index == self._waiting and not each.snapshot.lacks_data:
                self.answer_own(index)

    def _stop_waiting(self) -> None:
        self._waiting = None

    def shut(self) -> None:
        self._worker.close()
        for panel in self.panels.values():
            panel.shut()
