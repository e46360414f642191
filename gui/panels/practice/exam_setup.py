"""The dialog that sets a new mock exam, or opens the last one again."""

import math
import random
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.grading.exam import ExamOptions
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.output import exam_file
from mlchalk.engine.output.exam_file import Sitting
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import Item, button, label, row, set_names, set_property
from mlchalk.gui.widgets.dialog import FormDialog

_ROWS = 9


class ExamSetup(FormDialog[ExamOptions]):
    ready = Signal(object, object)  # a sitting, and its problems

    def __init__(self, parent: QWidget, last: Sitting | None, topic: str) -> None:
        options = last.options if last else ExamOptions()
        super().__init__(parent, "Mock exam", options.changed({"seed": random.randrange(10**6)}))
        self.worker = Worker(self)
        self._would_lose_answers = bool(last and not last.is_handed_in)
        self._boxes, grid = {}, QGridLayout()
        for index, (name, entry) in enumerate(topics.CATALOGUE.items()):
            box = self._boxes[name] = QCheckBox(entry.title)
            set_names(box, f"exam-{name}", entry.title, "Set questions on this topic")
            box.setChecked(name in (last.topics if last else [topic]))
            grid.addWidget(box, index % _ROWS, index // _ROWS)
        heading = row(
            label("Topics", "heading"),
            None,
            button("all-topics", "All", "Tick every topic", partial(self._tick, True)),
            button("no-topics", "None", "Untick every topic", partial(self._tick, False)),
        )
        self.set_form_content(
            *(self._offer(last) if last else ()),
            heading,
            grid,
            label("There are no hints or verdicts until you hand it in.", "muted"),
            action=("start-exam", "Start", "Set a new exam, and start the clock", self._start),
        )

    @property
    def busy(self) -> bool:
        return bool(self.worker.running)

    def _offer(self, last: Sitting) -> list[Item]:
        left = counted(math.ceil(last.seconds_left / 60), "minute")
        words, title = (
            ("Your last exam is marked.", "Review it")
            if last.is_handed_in
            else (f"You have an unfinished exam, with {left} left.", "Carry on")
        )
        reopen = partial(self._set, lambda: (last, last.problems()))
        again = button("last-exam", title, "Open it", reopen, primary=not last.is_handed_in)
        return [row(label(words, "heading"), again, None)]

    def _tick(self, is_ticked: bool) -> None:
        for box in self._boxes.values():
            box.setChecked(is_ticked)

    def _start(self) -> None:
        names = [name for name, box in self._boxes.items() if box.isChecked()]
        if names and self._would_lose_answers:
            self._would_lose_answers = False
            raise InputError("This replaces your unfinished exam. Press Start again to go ahead.")
        self._set(partial(exam_file.start, names, self.values))

    def _set(self, work: Callable[[], tuple[Sitting, list[PracticeProblem]]]) -> None:
        def say(text: str, role: str = "bad") -> None:
            self.message.setText(text)
            set_property(self.message, "role", role)

        def open_exam(made: tuple[Sitting, list[PracticeProblem]]) -> None:
            self.accept()
            self.ready.emit(*made)

        say("Setting the questions…", "muted")
        self.worker.cancel()
        self.worker.submit(work, open_exam, say)

    def done(self, result: int) -> None:
        self.worker.close()
        super().done(result)
