"""The window's commands for revision across topics: the mock exam, and the student's record."""

import random
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.exam_file import ExamFile, Sitting
from mlchalk.engine.output.practice_record import Record, outcome
from mlchalk.gui.panels.page import Page
from mlchalk.gui.panels.workspace import Workspace
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.tasks import Task, run_task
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
        self.dialog: Dialog | None = None  # only one is open at a time

    @property
    def busy(self) -> bool:
        if isinstance(self.dialog, ExamSetup):
            return bool(self.dialog.worker.running)
        if isinstance(self.dialog, ExamWindow):
            return self.dialog.busy
        return any(panel.busy for panel in self.panels.values())

    def build_panel(self, page: Page) -> PracticePanel:
        panel = self.panels[page] = PracticePanel(page)
        commands = {
            "mock-exam": self.set_exam,
            "record": self.show_record,
            "practise-missed": self.practise_missed,
        }
        panel.wanted.connect(lambda name: commands[name]())
        panel.tried.connect(self._add_to_record)
        return panel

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

    def _open(self, dialog: Dialog, width: int, height: int = 0) -> None:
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
        self._open(setup, 560)

    def _sit(self, sitting: Sitting, problems: list[PracticeProblem]) -> None:
        theme = self._workspace.theme
        window = ExamWindow(self._window, sitting, problems, self._exam_file, self.record, theme)
        window.practice_wanted.connect(self.practise_missed)
        self._open(window, 1280, 720)
        window.setGeometry(self._window.geometry())

    def show_record(self) -> None:
        dialog = RecordDialog(self._window, self.record, self._exam_file, self._workspace.theme)
        dialog.practice_wanted.connect(self.practise_missed)
        self._open(dialog, 640, 480)

    def practise_missed(self) -> None:
        def task() -> Task[None]:
            seed = random.randrange(10_000, 100_000)
            drawn = yield partial(self.record.next_problem, seed)
            self._open_panel(drawn.topic).show_drawn(drawn, seed, was_missed=True)

        self._close_dialog()
        page = self._workspace.page
        run_task(page.tasks, task(), page.plot_area.refuse, "Setting a problem")

    def shut(self) -> None:
        for panel in self.panels.values():
            panel.shut()
